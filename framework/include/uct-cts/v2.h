/*
 * UCT's v2 API, whose header UCX does not install. It is here only if the build
 * defines UCT_V2_HEADER as the path of uct_v2.h, as -Ducx_source does.
 */
#ifndef UCT_CTS_V2_H
#define UCT_CTS_V2_H

#include <uct-cts/endpoint.h>
#include <uct-cts/region.h>

/* Whether the header is here, and is of this release or a later one. */
#ifdef UCT_V2_HEADER
#include UCT_V2_HEADER
#define CTS_V2_SINCE(_major, _minor) (UCT_API >= UCT_VERSION(_major, _minor))
#else
#define CTS_V2_SINCE(_major, _minor) 0
#endif

/* uct_md_mkey_pack_v2() takes the range only from 1.16 on. */
#if CTS_V2_SINCE(1, 16)
#define CTS_MKEY_PACK_V2 uct_md_mkey_pack_v2
#else
#define CTS_MKEY_PACK_V2(_md, _memh, _address, _length, _params, _packed) \
    uct_md_mkey_pack_v2(_md, _memh, _params, _packed)
#endif

/* So that an older UCX is refused by name and not by the loader. clang warns of
 * a `#pragma weak` for a function that the header lacks. */
__asm__(".weak uct_ep_connect_to_ep_v2\n"
        ".weak uct_ep_get_device_ep\n"
        ".weak uct_ep_invalidate\n"
        ".weak uct_ep_is_connected\n"
        ".weak uct_ep_put_sgl_zcopy\n"
        ".weak uct_iface_query_v2\n"
        ".weak uct_md_mem_attach\n"
        ".weak uct_md_mem_elem_pack\n"
        ".weak uct_md_mem_elem_release\n"
        ".weak uct_md_mem_query_v2\n"
        ".weak uct_md_mem_reg_v2\n"
        ".weak uct_md_mkey_pack_v2\n"
        ".weak uct_md_query_v2\n"
        ".weak uct_rkey_compare\n"
        ".weak uct_rkey_unpack_v2\n");

#endif

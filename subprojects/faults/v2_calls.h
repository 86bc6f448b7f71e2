/*
 * The calls of UCT's v2 API that a layer can hook, each under the name of its
 * function in uct_v2.h without "uct_". Most are hooked in the table where the
 * transport implements them, so they also see what UCX passes on from a v1
 * call.
 */
#ifndef FAULT_V2_CALLS_H
#define FAULT_V2_CALLS_H

#include <uct/api/uct.h>

#define FAULT_SINCE(_major, _minor) (UCT_API >= UCT_VERSION(_major, _minor))

/* Without the header there are two hooks, which cannot see into these types. */
#ifdef UCT_V2_HEADER
#include UCT_V2_HEADER
#define FAULT_V2_SINCE(_major, _minor) FAULT_SINCE(_major, _minor)
#else
#define FAULT_V2_SINCE(_major, _minor) 0
typedef struct fault_perf_attr uct_perf_attr_t;
typedef struct fault_reachable_params uct_iface_is_reachable_params_t;
#endif

/* The rule of a fault that needs no header. Without the header only UCP makes
 * the call, and it depends on it from 1.16 on. */
#if FAULT_V2_SINCE(1, 12)
#define FAULT_V2_OR_UCP(_v2_rule, _ucp_rule) _v2_rule
#elif FAULT_SINCE(1, 16)
#define FAULT_V2_OR_UCP(_v2_rule, _ucp_rule) _ucp_rule
#endif

/* The places in uct_iface_internal_ops_t, uct_md_ops_t and uct_component_t,
 * counted in pointers. No installed header has these structures. */
enum {
    FAULT_SLOT_iface_query_v2 = 0,
    FAULT_SLOT_iface_estimate_perf =
            (UCT_API == UCT_VERSION(1, 20)) || FAULT_SINCE(1, 22),
    FAULT_SLOT_ep_invalidate = FAULT_SLOT_iface_estimate_perf + 3 +
                               (UCT_API == UCT_VERSION(1, 20)),
    FAULT_SLOT_ep_connect_to_ep_v2,
    FAULT_SLOT_iface_is_reachable_v2,
    FAULT_SLOT_ep_is_connected,
    FAULT_SLOT_ep_put_sgl_zcopy = FAULT_SLOT_ep_is_connected + 2,

    FAULT_SLOT_md_mem_reg_v2 = 5,
    FAULT_SLOT_md_mem_dereg_v2,
    FAULT_SLOT_md_mem_query_v2,
    FAULT_SLOT_md_mkey_pack_v2,
    FAULT_SLOT_md_mem_attach,

    FAULT_SLOT_rkey_compare = 8
};

/* clang-format off */

/* Each keeps an entry only if this build has its function. */
#if FAULT_SINCE(1, 15)
#define FAULT_IF_15(...) __VA_ARGS__
#else
#define FAULT_IF_15(...)
#endif
#if FAULT_V2_SINCE(1, 12)
#define FAULT_IF_V2(...) __VA_ARGS__
#else
#define FAULT_IF_V2(...)
#endif
#if FAULT_V2_SINCE(1, 14)
#define FAULT_IF_V2_14(...) __VA_ARGS__
#else
#define FAULT_IF_V2_14(...)
#endif
#if FAULT_V2_SINCE(1, 16)
#define FAULT_IF_V2_16(...) __VA_ARGS__
#else
#define FAULT_IF_V2_16(...)
#endif
#if FAULT_V2_SINCE(1, 19)
#define FAULT_IF_V2_19(...) __VA_ARGS__
#else
#define FAULT_IF_V2_19(...)
#endif
#if FAULT_V2_SINCE(1, 22) || (FAULT_V2_SINCE(1, 20) && !FAULT_SINCE(1, 21))
#define FAULT_IF_V2_20_22(...) __VA_ARGS__
#else
#define FAULT_IF_V2_20_22(...)
#endif
#if FAULT_V2_SINCE(1, 21)
#define FAULT_IF_V2_21(...) __VA_ARGS__
#else
#define FAULT_IF_V2_21(...)
#endif
#if FAULT_V2_SINCE(1, 22)
#define FAULT_IF_V2_22(...) __VA_ARGS__
#else
#define FAULT_IF_V2_22(...)
#endif

/* In 1.16, uct_md_mkey_pack_v2() gained the range that the key is for. */
#if FAULT_V2_SINCE(1, 16)
#define FAULT_PACK_PARAMETERS (uct_md_h md, uct_mem_h memh, void *address, size_t length, const uct_md_mkey_pack_params_t *params, void *packed)
#define FAULT_PACK_ARGUMENTS  (md, memh, address, length, params, packed)
#define FAULT_PACK_SLOT(X)    X(ucs_status_t, md_mkey_pack_v2, FAULT_PACK_PARAMETERS, FAULT_PACK_ARGUMENTS, md)
#elif FAULT_V2_SINCE(1, 13)
#define FAULT_PACK_PARAMETERS (uct_md_h md, uct_mem_h memh, const uct_md_mkey_pack_params_t *params, void *packed)
#define FAULT_PACK_ARGUMENTS  (md, memh, params, packed)
#define FAULT_PACK_SLOT(X)    X(ucs_status_t, md_mkey_pack_v2, FAULT_PACK_PARAMETERS, FAULT_PACK_ARGUMENTS, md)
#else
#define FAULT_PACK_SLOT(X)
#endif

/* As in calls.h. The subject is the handle that has the table. */
#define FAULT_IFACE_SLOTS(X) \
    X(ucs_status_t, iface_estimate_perf, (uct_iface_h iface, uct_perf_attr_t *attr), (iface, attr), iface) \
    FAULT_IF_15(X(int, iface_is_reachable_v2, (uct_iface_h iface, const uct_iface_is_reachable_params_t *params), (iface, params), iface)) \
    FAULT_IF_V2_14(X(ucs_status_t, ep_connect_to_ep_v2, (uct_ep_h ep, const uct_device_addr_t *device, const uct_ep_addr_t *address, const uct_ep_connect_to_ep_params_t *params), (ep, device, address, params), ep->iface)) \
    FAULT_IF_V2_16(X(int, ep_is_connected, (uct_ep_h ep, const uct_ep_is_connected_params_t *params), (ep, params), ep->iface)) \
    FAULT_IF_V2_21(X(ucs_status_t, ep_invalidate, (uct_ep_h ep, const uct_ep_invalidate_params_t *params), (ep, params), ep->iface)) \
    FAULT_IF_V2_20_22(X(ucs_status_t, iface_query_v2, (uct_iface_h iface, uct_iface_attr_v2_t *attr), (iface, attr), iface)) \
    FAULT_IF_V2_22(X(ucs_status_t, ep_put_sgl_zcopy, (uct_ep_h ep, void *const *buffers, const size_t *lengths, const uct_mem_h *handles, const uint64_t *addresses, const uct_rkey_t *keys, const size_t *counts, const size_t *strides, size_t count, uct_completion_t *comp), (ep, buffers, lengths, handles, addresses, keys, counts, strides, count, comp), ep->iface))

#define FAULT_MD_SLOTS(X) \
    FAULT_PACK_SLOT(X) \
    FAULT_IF_V2(X(ucs_status_t, md_mem_dereg_v2, (uct_md_h md, const uct_md_mem_dereg_params_t *params), (md, params), md)) \
    FAULT_IF_V2_14(X(ucs_status_t, md_mem_reg_v2, (uct_md_h md, void *address, size_t length, const uct_md_mem_reg_params_t *params, uct_mem_h *memh), (md, address, length, params, memh), md)) \
    FAULT_IF_V2_14(X(ucs_status_t, md_mem_attach, (uct_md_h md, const void *packed, uct_md_mem_attach_params_t *params, uct_mem_h *memh), (md, packed, params, memh), md)) \
    FAULT_IF_V2_22(X(ucs_status_t, md_mem_query_v2, (uct_md_h md, const void *address, size_t length, uct_md_mem_attr_v2_t *attr), (md, address, length, attr), md))

#define FAULT_COMPONENT_SLOTS(X) \
    FAULT_IF_V2_16(X(ucs_status_t, rkey_compare, (uct_component_h component, uct_rkey_t first, uct_rkey_t second, const uct_rkey_compare_params_t *params, int *result), (component, first, second, params, result), component))

#define FAULT_SLOTS(X) FAULT_IFACE_SLOTS(X) FAULT_MD_SLOTS(X) FAULT_COMPONENT_SLOTS(X)

/* These are hooked by their symbols, as their slots take other arguments or
 * belong to a connection manager. */
#define FAULT_V2_EXPORTS(X) \
    FAULT_IF_V2(X(ucs_status_t, ep_query, (uct_ep_h ep, uct_ep_attr_t *attr), (ep, attr), ep)) \
    FAULT_IF_V2_14(X(ucs_status_t, md_query_v2, (uct_md_h md, uct_md_attr_v2_t *attr), (md, attr), md)) \
    FAULT_IF_V2_19(X(ucs_status_t, rkey_unpack_v2, (uct_component_h component, const void *packed, const uct_rkey_unpack_params_t *params, uct_rkey_bundle_t *key), (component, packed, params, key), component))

/* clang-format on */

#endif

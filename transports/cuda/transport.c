/* The transports of NVIDIA GPUs. */
#include <uct-cts/catalog.h>

#if UCT_API >= UCT_VERSION(1, 16)
/* From this release on, cuda_ipc can pack a key only if it is told the address,
 * which uct_md_mkey_pack() does not do. UCP calls this function instead, which
 * libuct exports but no installed header declares. */
typedef struct pack_params {
    uint64_t field_mask;
    unsigned flags;
} pack_params_t;

ucs_status_t uct_md_mkey_pack_v2(uct_md_h md, uct_mem_h memh, void *address,
                                 size_t length, const pack_params_t *params,
                                 void *packed);

/* So that an older UCX is refused by name and not by the loader. */
#pragma weak uct_md_mkey_pack_v2

static ucs_status_t pack_key(uct_md_h md, const cts_buffer_t *buffer,
                             void *packed)
{
    return uct_md_mkey_pack_v2(md, buffer->memh, buffer->data, buffer->length,
                               &(pack_params_t){0}, packed);
}

#define PACK_KEY pack_key
#else
#define PACK_KEY NULL
#endif

/* Without NVLink, cuda_ipc allows gets only if it is asked to. */
CTS_TRANSPORT(cuda_ipc, .names = "cuda_ipc", .pack_key = PACK_KEY,
              .variants = CTS_VARIANTS({"with_get", CTS_BIT(CTS_GET_ZCOPY),
                                        CTS_SETTINGS({"ENABLE_GET_ZCOPY", "on",
                                                      CTS_MISSING_SKIPS})}));

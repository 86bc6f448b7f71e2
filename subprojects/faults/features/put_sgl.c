/* Adds the scatter-gather put where a short put takes any length. */
#include "fault.h"

#if FAULT_V2_SINCE(1, 22)

#define ELEMENTS_MAX 50

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_v2_t *attr)
{
    ucs_status_t status = next.iface_query_v2(iface, attr);

    if (attr->field_mask & UCT_IFACE_ATTR_FIELD_CAP_FLAGS) {
        attr->cap.flags |= UCT_IFACE_FLAG_V2_PUT_SGL_ZCOPY;
    }
    if (attr->field_mask & UCT_IFACE_ATTR_FIELD_MAX_PUT_SGL_ZCOPY_COUNT) {
        attr->max_put_sgl_zcopy_count = ELEMENTS_MAX;
    }
    return status;
}

static ucs_status_t put(uct_ep_h ep, void *const *buffers,
                        const size_t *lengths, const uct_mem_h *handles,
                        const uint64_t *addresses, const uct_rkey_t *keys,
                        const size_t *counts, const size_t *strides,
                        size_t count, uct_completion_t *comp)
{
    if ((count > ELEMENTS_MAX) || (counts != NULL) || (strides != NULL)) {
        return UCS_ERR_INVALID_PARAM;
    }
    for (size_t i = 0; i < count; ++i) {
        ssize_t status = next.post(&(fault_op_t){.kind        = FAULT_PUT_SHORT,
                                                 .ep          = ep,
                                                 .buffer      = buffers[i],
                                                 .length      = lengths[i],
                                                 .remote_addr = addresses[i],
                                                 .rkey        = keys[i]});

        if (status != UCS_OK) {
            return (ucs_status_t)status;
        }
    }
    fault_complete_later(ep->iface, 1, comp, UCS_OK);
    return UCS_INPROGRESS;
}

FAULT_FEATURE(put_sgl, .on = "posix", .cases = "v2/*",
              .depth = FAULT_DEPTH_DEVICE,
              .about = "Shared memory gains V2_PUT_SGL_ZCOPY.",
              .hooks = {.iface_query_v2 = query, .ep_put_sgl_zcopy = put});

#endif

/* Faults in the v2 query of an iface, and in the scatter-gather put. */
#include "fault.h"

#if FAULT_V2_SINCE(1, 22) || (FAULT_V2_SINCE(1, 20) && !FAULT_SINCE(1, 21))

static ucs_status_t clear_first(uct_iface_h iface, uct_iface_attr_v2_t *attr)
{
    *attr = (uct_iface_attr_v2_t){.field_mask = attr->field_mask};
    return next.iface_query_v2(iface, attr);
}

FAULT(iface_query_clears_all, .rule = "V2-27", .on = "self",
      .about = "uct_iface_query_v2 zeroes each field, whatever the mask says.",
      .hooks.iface_query_v2 = clear_first);

#endif

#if FAULT_V2_SINCE(1, 22)

static ucs_status_t drop_last(uct_ep_h ep, void *const *buffers,
                              const size_t *lengths, const uct_mem_h *handles,
                              const uint64_t *addresses, const uct_rkey_t *keys,
                              const size_t *counts, const size_t *strides,
                              size_t count, uct_completion_t *comp)
{
    return next.ep_put_sgl_zcopy(ep, buffers, lengths, handles, addresses, keys,
                                 counts, strides, count - (count > 32), comp);
}

FAULT(long_scatter_loses_last, .rule = "V2-28", .on = "posix",
      .needs = "put_sgl",
      .about = "A put of more than 32 elements leaves the last one out.",
      .hooks.ep_put_sgl_zcopy = drop_last);

static ucs_status_t
complete_each(uct_ep_h ep, void *const *buffers, const size_t *lengths,
              const uct_mem_h *handles, const uint64_t *addresses,
              const uct_rkey_t *keys, const size_t *counts,
              const size_t *strides, size_t count, uct_completion_t *comp)
{
    for (size_t i = 1; i < count; ++i) {
        fault_complete_later(ep->iface, 1, comp, UCS_OK);
    }
    return next.ep_put_sgl_zcopy(ep, buffers, lengths, handles, addresses, keys,
                                 counts, strides, count, comp);
}

FAULT(scatter_completes_each_element, .rule = "V2-28", .on = "posix",
      .needs = "put_sgl",
      .about = "The completion is counted down once for each element.",
      .hooks.ep_put_sgl_zcopy = complete_each);

#endif

/* defer.c does the reordering; this withdraws the promise that it breaks. */
#include "fault.h"

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

#ifdef UCT_IFACE_FLAG_PUT_AM_ORDER
    attr->cap.flags &= ~UCT_IFACE_FLAG_PUT_AM_ORDER;
#endif
    return status;
}

FAULT_MODE(reorder, .needs = "defer", .depth = FAULT_DEPTH_QUEUE,
           .about = "Between fences and flushes, deferred operations run in "
                    "any order; active messages keep theirs.",
           .hooks.iface_query = query);

/* Known defects of self. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(self,
        {.id = "self-alloc-types-unwritten",
         .summary = "uct_md_query leaves alloc_mem_types unwritten.",
         .evidence = "uct_self_md_query does not set the field.",
         .harm = CTS_COSMETIC,
         .until = "1.12", .seen_on = "1.12.1",
         .cases = "self/*/md/attributes",
         .rule = "MD-01 MD-02", .status = CTS_FAIL,
         .finding = "query-differs undefined-types",
         .facts = "field=*alloc_mem_types"},

        {.id = "self-is-connected-missing",
         .summary = "uct_ep_is_connected crashes.",
         .evidence = "uct_self_iface_internal_ops leaves ep_is_connected "
                     "NULL.",
         .harm = CTS_CRASHES,
         .when = "uct_ep_is_connected is called",
         .since = "1.16", .until = "1.17", .seen_on = "1.16.0, 1.17.0",
         .cases = "self/*/v2/right_peer self/*/v2/other_iface",
         .rule = "V2-09 V2-10", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV frame=NULL"},

        {.id = "self-is-connected-wants-device",
         .summary = "uct_ep_is_connected logs an error and denies the peer, "
                    "for want of a device address, which self does not have.",
         .evidence = "uct_self_iface_is_reachable_v2 demands both addresses.",
         .harm = CTS_COSMETIC,
         .when = "uct_ep_is_connected is called",
         .since = "1.18", .until = "1.18", .seen_on = "1.18.1",
         .cases = "self/*/v2/right_peer self/*/v2/other_iface",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_iface_is_reachable_params_valid"},
        {.id = "self-is-connected-wants-device",
         .cases = "self/*/v2/right_peer",
         .rule = "V2-09", .status = CTS_FAIL, .finding = "peer-denied"},

        {.id = "self-segment-size-wraps",
         .summary = "With SEG_SIZE=inf or auto, messages overwrite the heap.",
         .evidence = "The size of the pool's elements wraps around, while "
                     "uct_self_iface_query advertises the setting as the "
                     "limit.",
         .harm = CTS_CRASHES,
         .setting = "SEG_SIZE",
         .remedy = "Give UCX_SELF_SEG_SIZE a number.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "self/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=SEG_SIZE=@(inf|auto) step=@(traffic|close)",
         .intermittent = true},
        /* What was overwritten decides how it shows. */
        {.id = "self-segment-size-wraps",
         .cases = "self/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_FAIL, .finding = "*",
         .facts = "trial=SEG_SIZE=@(inf|auto) step=@(traffic|close)",
         .intermittent = true},
        {.id = "self-segment-size-wraps",
         .cases = "self/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_TIMEOUT, .finding = "*",
         .facts = "trial=SEG_SIZE=@(inf|auto) step=@(traffic|close)",
         .intermittent = true});

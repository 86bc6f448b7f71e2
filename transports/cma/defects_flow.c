/* Known defects of cma in flushes and life-cycle steps. */
#include <uct-cts.h>

CTS_DEFECTS(
        cma_flow,
        {.id       = "scopy-cancel-ignored",
         .cases    = "cma/*/flush/send_after_cancel",
         .rule     = "FLUSH-11",
         .status   = CTS_FAIL,
         .message  = "an operation succeeded after the cancelling flush",
         .summary  = "An endpoint goes on sending after a cancelling flush.",
         .evidence = "uct_scopy_ep_flush does not read its flags."},
        {.id      = "scopy-destroy-aborts",
         .cases   = "cma/*/lifecycle/sender_destroys/*",
         .rule    = "LIFE-02",
         .status  = CTS_CRASH,
         .message = "died of signal 6 *",
         .summary = "Destroying an endpoint with a put or get in flight aborts "
                    "the process.",
         .evidence = "The cleanup of uct_scopy_ep_t does not purge its arbiter "
                     "group, which ucs_arbiter_group_cleanup asserts to be "
                     "empty."});

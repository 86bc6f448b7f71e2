/* Known defects of cma after a peer has failed. */
#include <uct-cts.h>

#define REPORTS_AGAIN \
    .id = "cma-reports-again", .rule = "ERR-02", .status = CTS_FAIL, \
    .summary  = "Each operation to a dead peer calls the error handler again.", \
    .evidence = "uct_cma_ep_tx_error calls uct_iface_handle_ep_err, and the " \
                "endpoint keeps no record of it."

CTS_DEFECTS(
        cma_error,
        {REPORTS_AGAIN, .cases = "cma/*/error/after_failure",
         .message = "more operations after the failure: the error handler ran "
                    "3 times *"},
        {REPORTS_AGAIN, .cases = "cma/*/error/in_flight/*",
         .message =
                 "with operations in flight: the error handler ran * times *"},
        {.id       = "cma-failure-status",
         .cases    = "cma/*/error/after_failure",
         .rule     = "ERR-03",
         .status   = CTS_FAIL,
         .message  = "*: it gave IO_ERROR, and the error handler had got "
                     "CONNECTION_RESET",
         .summary  = "Operations on a failed endpoint complete with another "
                     "status than the error handler got.",
         .evidence = "uct_cma_ep_tx returns IO_ERROR after uct_cma_ep_tx_error "
                     "has reported CONNECTION_RESET."});

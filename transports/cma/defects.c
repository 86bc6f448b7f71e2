/* Known defects of cma, which UCX builds from its scopy code. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(cma,
        {.id = "scopy-no-memory",
         .summary = "With TX_MAX_BUFS used up, a put or get fails with "
                    "NO_MEMORY in place of NO_RESOURCE.",
         .evidence = "uct_scopy_ep_tx_init returns UCS_ERR_NO_MEMORY when its "
                     "pool is empty.",
         .cases = "cma/*/rma/bounded_pool/*",
         .rule = "RMA-15", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=NO_MEMORY"},

        {.id = "cma-reports-again",
         .summary = "Each operation to a dead peer calls the error handler "
                    "again.",
         .evidence = "uct_cma_ep_tx_error calls uct_iface_handle_ep_err, and "
                     "the endpoint keeps no record of it.",
         .cases = "cma/*/error/after_failure",
         .rule = "ERR-02", .status = CTS_FAIL,
         .finding = "error-handler-repeated", .facts = "step=more-ops runs=3"},
        {.id = "cma-reports-again",
         .cases = "cma/*/error/in_flight/*",
         .rule = "ERR-02", .status = CTS_FAIL,
         .finding = "error-handler-repeated", .facts = "step=in-flight"},
        {.id = "cma-reports-again",
         .cases = "cma/*/explore/*exit*",
         .rule = "ERR-02", .status = CTS_FAIL,
         .finding = "error-handler-repeated"},

        {.id = "cma-failure-status",
         .summary = "Operations on a failed endpoint complete with another "
                    "status than the error handler got.",
         .evidence = "uct_cma_ep_tx returns IO_ERROR after uct_cma_ep_tx_error "
                     "has reported CONNECTION_RESET.",
         .cases = "cma/*/error/after_failure",
         .rule = "ERR-03", .status = CTS_FAIL, .finding = "status-differs",
         .facts = "status=IO_ERROR handler=CONNECTION_RESET"},

        {.id = "scopy-cancel-ignored",
         .summary = "An endpoint goes on sending after a cancelling flush.",
         .evidence = "uct_scopy_ep_flush does not read its flags.",
         .cases = "cma/*/flush/send_after_cancel",
         .rule = "FLUSH-11", .status = CTS_FAIL,
         .finding = "sent-after-cancel"},

        {.id = "scopy-destroy-aborts",
         .summary = "Destroying an endpoint with a put or get in flight aborts "
                    "the process.",
         .evidence = "The cleanup of uct_scopy_ep_t does not purge its arbiter "
                     "group, which ucs_arbiter_group_cleanup asserts to be "
                     "empty.",
         .cases = "cma/*/lifecycle/sender_destroys/*",
         .rule = "LIFE-02", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT"},

        {.id = "cma-multi-threaded-worker",
         .summary = "cma opens on a multi-threaded worker, but is not thread "
                    "safe.",
         .evidence = "Unlike the other transports, uct_scopy_iface_t does not "
                     "refuse UCS_THREAD_MODE_MULTI, and "
                     "uct_scopy_iface_progress runs its arbiter without a "
                     "lock.",
         .cases = "cma/*/thread/shared_worker/multi",
         .rule = "MT-03", .status = CTS_CRASH, .finding = "signal",
         .intermittent = true},
        {.id = "cma-multi-threaded-worker",
         .cases = "cma/*/thread/shared_worker/multi",
         .rule = "MT-03", .status = CTS_TIMEOUT, .finding = "await-*",
         .intermittent = true});

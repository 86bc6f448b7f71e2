/* Known defects of cma, which UCX builds from its scopy code. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(cma,
        {.id = "scopy-no-memory",
         .summary = "With TX_MAX_BUFS used up, a put or get fails with "
                    "NO_MEMORY in place of NO_RESOURCE.",
         .evidence = "uct_scopy_ep_tx_init returns UCS_ERR_NO_MEMORY when its "
                     "pool is empty.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .setting = "TX_MAX_BUFS",
         .remedy = "Leave UCX_CMA_TX_MAX_BUFS unlimited.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@scopy/*/rma/bounded_pool/*",
         .rule = "RMA-15", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=NO_MEMORY"},

        {.id = "cma-failure-status",
         .summary = "Operations on a failed endpoint complete with another "
                    "status than the error handler got.",
         .evidence = "uct_cma_ep_tx returns IO_ERROR after "
                     "uct_cma_ep_tx_error has reported CONNECTION_RESET.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .when = "an endpoint is used after its error handler",
         .spares_ucp = "UCP discards a failed endpoint",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "cma/*/error/after_failure",
         .rule = "ERR-03", .status = CTS_FAIL, .finding = "status-differs",
         .facts = "status=IO_ERROR handler=CONNECTION_RESET"},

        {.id = "cma-multi-threaded-worker",
         .summary = "cma and the CUDA transports open on a multi-threaded "
                    "worker, but are not thread safe.",
         .evidence = "They do not refuse UCS_THREAD_MODE_MULTI, and "
                     "uct_scopy_iface_progress and "
                     "uct_cuda_base_iface_progress take no lock.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_CRASHES,
         .when = "threads share a worker without a lock",
         .spares_ucp = "UCP asks for a serialized worker",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@scopy/*/thread/shared_worker/multi",
         .rule = "MT-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=@(SIGSEGV|SIGABRT|SIGBUS)", .intermittent = true},
        {.id = "cma-multi-threaded-worker",
         .cases = "@scopy/*/thread/shared_worker/multi",
         .rule = "MT-05", .status = CTS_TIMEOUT, .finding = "await-*",
         .intermittent = true});

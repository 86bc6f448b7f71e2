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
         .summary = "cma, rocm_ipc and the CUDA transports open on a "
"multi-threaded "
                    "worker, but are not thread safe.",
         .evidence = "They do not refuse UCS_THREAD_MODE_MULTI, and "
                     "uct_scopy_iface_progress and "
                     "uct_cuda_base_iface_progress take no lock. Nor does uct_rocm_ipc_ep_zcopy.",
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
         .intermittent = true},

        {.id = "iface-fence-per-endpoint",
         .summary = "uct_iface_fence does not order operations on different "
                    "endpoints.",
         .evidence = "cma and tcp keep the order within each endpoint, and "
                     "their iface fence waits for nothing.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_WRONG_DATA,
         .when = "two endpoints write the same memory",
         .spares_ucp = "UCP flushes if a fence must cover several lanes",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "cma/*/fence/across_endpoints tcp/*/fence/across_endpoints",
         .rule = "FENCE-07", .status = CTS_TIMEOUT,
         .finding = "await-fenced-data",
         .intermittent = true},

        {.id = "cma-partial-copy",
         .summary = "If the kernel copies only a part of a segment, the rest "
                    "is left out or misplaced, and the operation completes "
                    "with OK.",
         .evidence = "uct_cma_ep_tx reports the bytes that were copied, but "
                     "uct_iov_to_iovec has already moved the local position "
                     "past the whole segment.",
         .harm = CTS_WRONG_DATA,
         .when = "the kernel cannot pin a page of the peer",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "cma/*/syscall/fails",
         .rule = "HOST-07", .status = CTS_FAIL, .finding = "wrong-data",
         .facts = "trial=*:process_vm_readv:*:partial",
         .intermittent = true},
        {.id = "cma-partial-copy",
         .cases = "cma/*/syscall/fails",
         .rule = "HOST-07", .status = CTS_TIMEOUT, .finding = "await-arrival",
         .facts = "trial=*:process_vm_writev:*:partial",
         .intermittent = true},

        {.id = "scopy-extreme-settings",
         .summary = "An iface opens with SEG_SIZE=0, TX_QUOTA=0 or a huge "
                    "TX_BUFS_GROW, and then moves nothing or aborts.",
         .evidence = "The constructor of uct_scopy_iface_t checks none of "
                     "them.",
         .harm = CTS_HANGS,
         .setting = "SEG_SIZE TX_QUOTA TX_BUFS_GROW",
         .remedy = "Leave these at their defaults.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@scopy/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_TIMEOUT,
         .finding = "await-completion",
         .facts = "trial=*@(SEG_SIZE|TX_QUOTA)=0",
         .intermittent = true},
        {.id = "scopy-extreme-settings",
         .cases = "@scopy/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=*SEG_SIZE=0 assertion=*length_p*",
         .intermittent = true},
        {.id = "scopy-extreme-settings",
         .cases = "@scopy/*/config/each_extreme",
         .rule = "CFG-11", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "trial=*TX_BUFS_GROW=4294967295 status=NO_MEMORY",
         .intermittent = true});

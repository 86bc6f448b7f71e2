/* Known defects of cuda_copy and cuda_ipc, seen with UCX 1.22 on an H100. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(cuda,
        {.id = "cuda-ep-flush-early",
         .summary = "Without a completion, uct_ep_flush gives OK at once, "
                    "whatever is in flight.",
         .evidence = "uct_cuda_base_ep_flush treats a NULL completion like an "
                     "empty queue. Up to 1.20, cuda_ipc had "
                     "uct_base_ep_flush, which waits for nothing, as had "
                     "cuda_copy from 1.19.",
         .harm = CTS_WRONG_DATA,
         .when = "an endpoint is flushed without a completion",
         .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "@cuda/*/flush/* @cuda/*/lifecycle/* @cuda/*/event/* "
                  "@cuda/*/error/*",
         .rule = "FLUSH-02", .status = CTS_FAIL, .finding = "flush-early",
         .facts = "call=uct_ep_flush", .intermittent = true},
        {.id = "cuda-ep-flush-early",
         .cases = "@cuda/*/flush/long_run",
         .rule = "FLUSH-02", .status = CTS_FAIL, .finding = "flush-early",
         .intermittent = true},
        {.id = "cuda-ep-flush-early",
         .cases = "@cuda/*/rocm/flush/*/ep @cuda/*/rocm/flush/*/ep/*",
         .rule = "GPU-11", .status = CTS_FAIL, .finding = "flush-early",
         .intermittent = true},
        {.id = "cuda-ep-flush-early",
         .cases = "@cuda/*/completion/null_handle/*",
         .rule = "COMP-06", .status = CTS_FAIL,
         .finding = "wrong-data source-changed", .intermittent = true},
        {.id = "cuda-ep-flush-early",
         .cases = "@cuda/*/iface/reopen",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "log=*cuda*event*", .intermittent = true},

        {.id = "cuda-copy-fence",
         .summary = "A fence does nothing, so an operation on one CUDA stream "
                    "overtakes an earlier one on another.",
         .evidence = "cuda_copy uses uct_base_ep_fence and "
                     "uct_base_iface_fence, which only count, while it has a "
                     "stream for each pair of memory types and another for "
                     "short operations.",
         .harm = CTS_WRONG_DATA,
         .when = "a fence is to order copies of different kinds",
         .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "cuda_copy/*/fence/*_after_*",
         .rule = "FENCE-0[2-5]", .status = CTS_FAIL, .finding = "fence-order",
         .facts = "first=???_zcopy", .intermittent = true},
        {.id = "cuda-copy-fence",
         .cases = "cuda_copy/*/fence/write_after_*",
         .rule = "FENCE-0[245]", .status = CTS_TIMEOUT,
         .finding = "await-fenced-data", .facts = "first=???_zcopy",
         .intermittent = true},
        {.id = "cuda-copy-fence",
         .cases = "cuda_copy/*/rocm/fence/*",
         .rule = "FENCE-02 FENCE-04", .status = CTS_FAIL,
         .finding = "fence-order", .intermittent = true},

        {.id = "cuda-ipc-cannot-pack",
         .summary = "uct_md_mkey_pack always fails, so the public API cannot "
                    "use cuda_ipc.",
         .evidence = "uct_cuda_ipc_mkey_pack needs the address, for which "
                     "uct_md_mkey_pack passes NULL. The other cases pack keys "
                     "with uct_md_mkey_pack_v2, as UCP does.",
         .harm = CTS_COSMETIC,
         .spares_ucp = "UCP packs keys with uct_md_mkey_pack_v2",
         .since = "1.16", .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "cuda_ipc/*/rocm/pack_key",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_cuda_ipc_*"},
        {.id = "cuda-ipc-cannot-pack",
         .cases = "cuda_ipc/*/rocm/pack_key",
         .rule = "MD-15", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "call=uct_md_mkey_pack status=IO_ERROR"},

        {.id = "cuda-ipc-driver-leak",
         .summary = "Each new iface that puts to a new allocation of its peer "
                    "leaves 512 bytes of heap behind.",
         .evidence = "A tracing allocator shows two blocks a round that "
                     "libcuda.so of driver 580 allocates and never frees, "
                     "also with UCX_CUDA_IPC_CACHE=n.",
         .kind = CTS_PLATFORM, .harm = CTS_LEAKS,
         .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "cuda_ipc/*/iface/reopen",
         .rule = "IFACE-03", .status = CTS_FAIL, .finding = "steady-leak",
         .facts = "leaked=heap each<=2048", .intermittent = true},

        {.id = "cuda-no-entries",
         .summary = "A zero-copy operation with no iov entry reads one all "
                    "the same, and moves what that describes.",
         .evidence = "The puts and gets of both transports ignore iovcnt.",
         .harm = CTS_WRONG_DATA,
         .when = "an operation has no iov entry",
         .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "@cuda/*/rma/empty/*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "length=0 iovcnt=0 function=uct_cuda_*",
         .intermittent = true},
        {.id = "cuda-no-entries",
         .cases = "@cuda/*/rma/empty/*",
         .rule = "RMA-09", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "length=0 iovcnt=0 status=IO_ERROR", .intermittent = true},

        {.id = "iov-stride-ignored",
         .cases = "@cuda/*/rma/strided/put*",
         .rule = "RMA-10", .status = CTS_TIMEOUT, .finding = "await-blocks",
         .facts = "stride=48"},
        {.id = "iov-stride-ignored",
         .cases = "@cuda/*/rma/strided/get*",
         .rule = "RMA-10", .status = CTS_FAIL, .finding = "wrong-blocks",
         .facts = "stride=48"},

        {.id = "cma-multi-threaded-worker",
         .cases = "@cuda/*/thread/shared_worker/multi",
         .rule = "MT-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=@(SIGSEGV|SIGABRT|SIGBUS)", .intermittent = true},
        {.id = "cma-multi-threaded-worker",
         .cases = "@cuda/*/thread/shared_worker/multi",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .intermittent = true},
        {.id = "cma-multi-threaded-worker",
         .cases = "@cuda/*/thread/shared_worker/multi",
         .rule = "MT-05", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=IO_ERROR", .intermittent = true},

        {.id = "iface-flush-completion-unsupported",
         .cases = "@cuda/*/flush/iface_completion/*",
         .rule = "FLUSH-05", .status = CTS_FAIL,
         .finding = "iface-flush-refused", .facts = "status=UNSUPPORTED"},

        {.id = "cuda-query-unchecked",
         .summary = "uct_md_mem_query succeeds for a NULL address and for "
                    "length 0.",
         .evidence = "uct_cuda_copy_md_mem_query calls a NULL address host "
                     "memory, and does not check the length.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "cuda_copy/*/md/unknown_memory/query",
         .rule = "MD-25", .status = CTS_FAIL, .finding = "foreign-type",
         .facts = "status=OK type=0"},

        {.id = "cuda-copy-overlap",
         .summary = "A range of host memory cannot be registered if it ends "
                    "in, or encloses, one that is.",
         .evidence = "uct_cuda_copy_mem_reg tests only the first byte before "
                     "it calls cuMemHostRegister, which refuses overlaps.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .when = "registrations of host memory overlap",
         .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "cuda_copy/*/md/overlapping",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_cuda_copy_mem_reg log=cuMemHostRegister*"},
        {.id = "cuda-copy-overlap",
         .cases = "cuda_copy/*/md/overlapping",
         .rule = "MD-09 MD-10", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "call=uct_md_mem_reg status=IO_ERROR"},

        {.id = "cuda-ipc-estimate-unasked",
         .summary = "uct_iface_estimate_perf writes a part of the bandwidth, "
                    "whatever the mask says.",
         .evidence = "uct_cuda_ipc_estimate_perf clears bandwidth.dedicated "
                     "before it reads the mask.",
         .harm = CTS_COSMETIC,
         .since = "1.15", .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "cuda_ipc/*/v2/estimate_fields*",
         .rule = "V2-02", .status = CTS_FAIL, .finding = "field-unasked",
         .facts = "field=bandwidth"},

        {.id = "cuda-copy-is-connected-wants-device",
         .summary = "uct_ep_is_connected logs an error and denies the peer, "
                    "for want of a device address, which cuda_copy does not "
                    "have.",
         .evidence = "uct_cuda_copy_iface_is_reachable_v2 demands both "
                     "addresses.",
         .harm = CTS_COSMETIC,
         .when = "uct_ep_is_connected is called",
         .since = "1.16", .seen_on = "1.22.0 on an NVIDIA GPU",
         .cases = "cuda_copy/*/v2/right_peer*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_iface_is_reachable_params_valid"},
        {.id = "cuda-copy-is-connected-wants-device",
         .cases = "cuda_copy/*/v2/right_peer*",
         .rule = "V2-09", .status = CTS_FAIL, .finding = "peer-denied"});

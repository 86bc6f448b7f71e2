/* Known defects of cuda_copy and cuda_ipc, seen with UCX 1.22 on an H100. */
#include <uct-cts.h>

#define ON_COPY(_cases) "cuda_copy/*/" _cases " "
#define ON_IPC(_cases)  "cuda_ipc/*/" _cases " "
#define ON_BOTH(_cases) ON_COPY(_cases) ON_IPC(_cases)

/* The GPU's timing decides whether these show. */
CTS_DEFECTS(
        cuda_order,
        {.id    = "cuda-ep-flush-early",
         .cases = ON_BOTH("flush/*") ON_BOTH("lifecycle/*") ON_BOTH("event/*")
                 ON_BOTH("error/*"),
         .rule    = "FLUSH-02",
         .status  = CTS_FAIL,
         .message = "*uct_ep_flush gave OK before * earlier operations had "
                    "completed",
         .intermittent = true,
         .summary      = "Without a completion, uct_ep_flush gives OK at once, "
                         "whatever is in flight.",
         .evidence = "uct_cuda_base_ep_flush treats a NULL completion like an "
                     "empty queue."},
        {.id           = "cuda-ep-flush-early",
         .cases        = ON_BOTH("flush/long_run"),
         .rule         = "FLUSH-02",
         .status       = CTS_FAIL,
         .message      = "flush * finished with * operations in flight",
         .intermittent = true},
        {.id      = "cuda-ep-flush-early",
         .cases   = ON_BOTH("rocm/flush/*/ep") ON_BOTH("rocm/flush/*/ep/*"),
         .rule    = "GPU-11",
         .status  = CTS_FAIL,
         .message = "the flush succeeded with the operation still in flight",
         .intermittent = true},
        {.id           = "cuda-ep-flush-early",
         .cases        = ON_BOTH("completion/null_handle/*"),
         .rule         = "COMP-06",
         .status       = CTS_FAIL,
         .message      = "*byte * is *, expected *",
         .intermittent = true},
        {.id           = "cuda-ep-flush-early",
         .cases        = ON_BOTH("iface/reopen"),
         .rule         = "ERR-15",
         .status       = CTS_FAIL,
         .message      = "UCX logged in *cuda*event*",
         .intermittent = true},
        {.id      = "cuda-copy-fence",
         .cases   = ON_COPY("fence/*_after_*"),
         .rule    = "FENCE-0[2-5]",
         .status  = CTS_FAIL,
         .message = "???_zcopy, fence, *: on endpoint *, the * operation did "
                    "not read *",
         .intermittent = true,
         .summary = "A fence does nothing, so an operation on one CUDA stream "
                    "overtakes an earlier one on another.",
         .evidence =
                 "cuda_copy uses uct_base_ep_fence and uct_base_iface_fence, "
                 "which only count, while it has a stream for each pair of "
                 "memory types and another for short operations."},
        {.id      = "cuda-copy-fence",
         .cases   = ON_COPY("fence/write_after_*"),
         .rule    = "FENCE-0[245]",
         .status  = CTS_TIMEOUT,
         .message = "???_zcopy, fence, *: gave up waiting for the bytes of the "
                    "two in their order",
         .intermittent = true},
        {.id           = "cuda-copy-fence",
         .cases        = ON_COPY("rocm/fence/*"),
         .rule         = "FENCE-02 FENCE-04",
         .status       = CTS_FAIL,
         .message      = "the short put overtook the long one before the fence",
         .intermittent = true});

CTS_DEFECTS(
        cuda_ipc,
        {.id           = "cuda-ipc-never-reports",
         .cases        = ON_IPC("error/*") ON_IPC("lifecycle/*"),
         .rule         = "ERR-01 ERR-07",
         .status       = CTS_TIMEOUT,
         .message      = "gave up waiting for the error handler",
         .intermittent = true,
         .summary  = "cuda_ipc has ERRHANDLE_PEER_FAILURE, but never calls the "
                     "error handler: puts to a dead peer go on succeeding.",
         .evidence = "Nothing in cuda_ipc calls uct_iface_handle_ep_err, and "
                     "its uct_ep_check is unsupported."},
        {.id           = "cuda-ipc-empty-get",
         .cases        = ON_IPC("iface/attributes"),
         .rule         = "IFACE-05",
         .status       = CTS_FAIL,
         .message      = "get_zcopy: the lengths go from 0 to 0",
         .intermittent = true,
         .summary  = "Without NVLink, cuda_ipc has GET_ZCOPY with a maximum of "
                     "0 bytes.",
         .evidence = "uct_cuda_ipc_iface_query turns gets off by the limit, "
                     "and leaves the flag set."},
        {.id       = "cuda-ipc-cannot-pack",
         .cases    = ON_IPC("rocm/pack_key"),
         .rule     = "ERR-15",
         .status   = CTS_FAIL,
         .since    = "1.16",
         .message  = "UCX logged in uct_cuda_ipc_*",
         .summary  = "uct_md_mkey_pack always fails, so the public API cannot "
                     "use cuda_ipc.",
         .evidence = "uct_cuda_ipc_mkey_pack needs the address, for which "
                     "uct_md_mkey_pack passes NULL. The other cases pack keys "
                     "with uct_md_mkey_pack_v2, as UCP does."},
        {.id      = "cuda-ipc-cannot-pack",
         .cases   = ON_IPC("rocm/pack_key"),
         .rule    = "MD-15",
         .status  = CTS_FAIL,
         .since   = "1.16",
         .message = "uct_md_mkey_pack* gave IO_ERROR*"},
        {.id           = "cuda-ipc-driver-leak",
         .cases        = ON_IPC("iface/reopen"),
         .rule         = "IFACE-03",
         .status       = CTS_FAIL,
         .message      = "leaked * bytes of heap in * rounds, at a steady rate",
         .intermittent = true,
         .summary  = "Each new iface that puts to a new allocation of its peer "
                     "leaves 512 bytes of heap behind.",
         .evidence = "A tracing allocator shows two blocks a round that "
                     "libcuda.so of driver 580 allocates and never frees, also "
                     "with UCX_CUDA_IPC_CACHE=n."},
        {.id           = "cuda-cancel-ignored",
         .cases        = ON_BOTH("flush/send_after_cancel*"),
         .rule         = "FLUSH-11",
         .status       = CTS_FAIL,
         .message      = "an operation succeeded after the cancelling flush",
         .intermittent = true,
         .summary  = "An endpoint goes on sending after a cancelling flush.",
         .evidence = "uct_cuda_base_ep_flush does not read its flags."});

CTS_DEFECTS(cuda_entries,
            {.id           = "cuda-no-entries",
             .cases        = ON_BOTH("rma/empty/*"),
             .rule         = "ERR-15",
             .status       = CTS_FAIL,
             .message      = "*length 0, entries 0*: UCX logged in uct_cuda_*",
             .intermittent = true,
             .summary = "A zero-copy operation with no iov entry reads one all "
                        "the same, and moves what that describes.",
             .evidence = "The puts and gets of both transports ignore iovcnt."},
            {.id           = "cuda-no-entries",
             .cases        = ON_BOTH("rma/empty/*"),
             .rule         = "RMA-09",
             .status       = CTS_FAIL,
             .message      = "*length 0, entries 0*: the call gave IO_ERROR",
             .intermittent = true},
            {.id       = "cuda-count-ignored",
             .cases    = ON_BOTH("rma/strided/put*"),
             .rule     = "RMA-10",
             .status   = CTS_TIMEOUT,
             .message  = "3 blocks of 48 bytes, stride 48: gave up waiting for "
                         "the blocks to arrive",
             .summary  = "Of an iov entry with a count, only the first block "
                         "moves, and the call succeeds.",
             .evidence = "Both transports copy iov[0].length bytes."},
            {.id      = "cuda-count-ignored",
             .cases   = ON_BOTH("rma/strided/get*"),
             .rule    = "RMA-10",
             .status  = CTS_FAIL,
             .message = "3 blocks of 48 bytes, stride 48: other bytes moved "
                        "than the blocks"});

CTS_DEFECTS(cuda_threads,
            {.id           = "cuda-multi-threaded-worker",
             .cases        = ON_BOTH("thread/shared_worker/multi"),
             .rule         = "MT-03",
             .status       = CTS_CRASH,
             .message      = "died of signal *",
             .intermittent = true,
             .summary  = "Both transports open on a multi-threaded worker, but "
                         "are not thread safe.",
             .evidence = "They do not refuse UCS_THREAD_MODE_MULTI, and "
                         "uct_cuda_base_iface_progress walks its queues "
                         "without a lock."},
            {.id           = "cuda-multi-threaded-worker",
             .cases        = ON_BOTH("thread/shared_worker/multi"),
             .rule         = "ERR-15",
             .status       = CTS_FAIL,
             .message      = "UCX logged in *",
             .intermittent = true},
            {.id           = "cuda-multi-threaded-worker",
             .cases        = ON_BOTH("thread/shared_worker/multi"),
             .rule         = "MT-03",
             .status       = CTS_FAIL,
             .message      = "put_zcopy gave IO_ERROR",
             .intermittent = true});

CTS_DEFECTS(
        cuda_calls,
        {.id       = "cuda-iface-flush-completion",
         .cases    = ON_BOTH("flush/iface_completion/*"),
         .rule     = "FLUSH-05",
         .status   = CTS_FAIL,
         .message  = "uct_iface_flush with a completion gave UNSUPPORTED",
         .summary  = "uct_iface_flush refuses the completion that its "
                     "documentation offers.",
         .evidence = "uct_cuda_base_iface_flush returns UCS_ERR_UNSUPPORTED "
                     "for any completion."},
        {.id       = "cuda-query-unchecked",
         .cases    = ON_COPY("md/unknown_memory/query"),
         .rule     = "MD-21",
         .status   = CTS_FAIL,
         .message  = "* gave OK, and the type 0",
         .summary  = "uct_md_mem_query succeeds for a NULL address and for "
                     "length 0.",
         .evidence = "uct_cuda_copy_md_mem_query calls a NULL address host "
                     "memory, and does not check the length."},
        {.id       = "cuda-copy-overlap",
         .cases    = ON_COPY("md/overlapping"),
         .rule     = "ERR-15",
         .status   = CTS_FAIL,
         .message  = "*UCX logged in uct_cuda_copy_mem_reg: cuMemHostRegister* "
                     "already mapped",
         .summary  = "A range of host memory cannot be registered if it ends "
                     "in, or encloses, one that is.",
         .evidence = "uct_cuda_copy_mem_reg tests only the first byte before "
                     "it calls cuMemHostRegister, which refuses overlaps."},
        {.id      = "cuda-copy-overlap",
         .cases   = ON_COPY("md/overlapping"),
         .rule    = "MD-09 MD-10",
         .status  = CTS_FAIL,
         .message = "*uct_md_mem_reg* gave IO_ERROR*"});

/* Known defects of rocm_copy and rocm_ipc, seen over the stand-in runtime. */
#include <uct-cts.h>

#define ON_COPY(_cases) "rocm_copy/*/" _cases " "
#define ON_IPC(_cases)  "rocm_ipc/*/" _cases " "
#define ON_BOTH(_cases) ON_COPY(_cases) ON_IPC(_cases)

CTS_DEFECTS(
        rocm_order,
        {.id       = "rocm-ep-flush-early",
         .cases    = ON_BOTH("rocm/flush/*/ep*"),
         .rule     = "GPU-11",
         .status   = CTS_FAIL,
         .message  = "the flush succeeded with the operation still in flight",
         .until    = "1.20",
         .summary  = "uct_ep_flush gives OK at once, whatever is in flight.",
         .evidence = "Both transports use uct_base_ep_flush; fixed by "
                     "openucx/ucx#11474."},
        {.id    = "rocm-ep-flush-early",
         .cases = ON_BOTH("flush/*") ON_BOTH("lifecycle/*") ON_BOTH("event/*")
                 ON_BOTH("error/*"),
         .rule    = "FLUSH-02 FLUSH-03",
         .status  = CTS_FAIL,
         .message = "*uct_ep_flush gave OK before * earlier operations had "
                    "completed",
         .intermittent = true},
        {.id      = "rocm-ep-flush-early",
         .cases   = ON_IPC("completion/null_handle/*"),
         .rule    = "COMP-06",
         .status  = CTS_FAIL,
         .message = "*(a local guard byte: *"},
        {.id           = "rocm-ep-flush-early",
         .cases        = ON_BOTH("flush/long_run"),
         .rule         = "FLUSH-02 FLUSH-03",
         .status       = CTS_FAIL,
         .message      = "flush * finished with * operations in flight",
         .intermittent = true},
        {.id      = "rocm-ep-flush-early",
         .cases   = ON_BOTH("explore/*_zcopy*"),
         .rule    = "FLUSH-03",
         .status  = CTS_FAIL,
         .message = "a flush finished before an operation of endpoint * had "
                    "completed"},
        {.id       = "rocm-iface-flush-completion",
         .cases    = ON_BOTH("flush/iface_completion/*"),
         .rule     = "FLUSH-05",
         .status   = CTS_FAIL,
         .message  = "uct_iface_flush with a completion gave UNSUPPORTED",
         .summary  = "uct_iface_flush refuses the completion that its "
                     "documentation offers.",
         .evidence = "uct_rocm_copy_iface_flush and uct_rocm_ipc_iface_flush "
                     "return UCS_ERR_UNSUPPORTED for any completion."},
        {.id           = "rocm-copy-fence",
         .cases        = ON_COPY("rocm/fence/*"),
         .rule         = "FENCE-02 FENCE-04",
         .status       = CTS_FAIL,
         .message      = "the short put overtook the long one before the fence",
         .since        = "1.15",
         .intermittent = true,
         .summary  = "A fence does nothing, so an operation that the CPU does, "
                     "or waits for, overtakes one in the copy engine.",
         .evidence = "rocm_copy uses uct_base_ep_fence and "
                     "uct_base_iface_fence, which only count, while "
                     "uct_rocm_copy_ep_zcopy leaves copies in flight."},
        {.id           = "rocm-copy-fence",
         .cases        = ON_COPY("fence/*"),
         .rule         = "FENCE-0[2-5]",
         .status       = CTS_FAIL,
         .message      = "???_zcopy, *",
         .intermittent = true},
        {.id      = "rocm-copy-fence",
         .cases   = ON_COPY("fence/write_after_*"),
         .rule    = "FENCE-0[245]",
         .status  = CTS_TIMEOUT,
         .message = "???_zcopy, fence, *: gave up waiting for the bytes of the "
                    "two in their order",
         .intermittent = true},
        {.id           = "rocm-signal-pool",
         .cases        = ON_BOTH("rocm/many_in_flight/*"),
         .rule         = "GPU-10",
         .status       = CTS_FAIL,
         .message      = "*, with 1024 in flight: the call gave IO_ERROR",
         .intermittent = true,
         .summary =
                 "The 1025th operation in flight fails with IO_ERROR in place "
                 "of NO_RESOURCE. Until 1.18, rocm_ipc crashes instead.",
         .evidence = "uct_rocm_copy_ep_zcopy and uct_rocm_ipc_ep_zcopy give up "
                     "when their signal pool is empty, and the latter did not "
                     "check; openucx/ucx#9366."},
        {.id      = "rocm-signal-pool",
         .cases   = ON_IPC("rocm/many_in_flight/*") ON_IPC("pending/mixed*"),
         .rule    = "GPU-10 PEND-03",
         .status  = CTS_CRASH,
         .message = "*died of signal 11 *",
         .until   = "1.18"},
        {.id      = "rocm-signal-pool",
         .cases   = ON_IPC("explore/*burst_*burst_*"),
         .rule    = "SEQ-01",
         .status  = CTS_CRASH,
         .message = "rank * died: Segmentation fault",
         .until   = "1.18"},
        {.id      = "rocm-signal-pool",
         .cases   = ON_BOTH("explore/*burst_*burst_*"),
         .rule    = "*",
         .status  = CTS_FAIL,
         .message = "* gave Input/output error"});

CTS_DEFECTS(
        rocm_data,
        {.id       = "rocm-copy-wrong-host-range",
         .cases    = ON_COPY("rocm/sliding_host_buffer/*"),
         .rule     = "GPU-06",
         .status   = CTS_FAIL,
         .message  = "source at offset 4096 of its buffer, *(stale: *",
         .since    = "1.14",
         .summary  = "A transfer from inside a host range that is already "
                     "pinned, and of that range's length, moves the bytes at "
                     "the range's start.",
         .evidence = "When hsa_amd_pointer_info reports a locked range of the "
                     "transfer's size, uct_rocm_copy_ep_zcopy takes its base "
                     "address and drops the offset."},
        {.id      = "rocm-copy-no-entries",
         .cases   = ON_COPY("rma/empty/*"),
         .rule    = "ERR-15",
         .status  = CTS_FAIL,
         .message = "*length 0, entries 0*: UCX logged in uct_rocm_copy_*",
         .summary = "A zero-copy operation with no iov entry reads one all the "
                    "same, and moves what that describes.",
         .evidence = "uct_rocm_copy_ep_put_zcopy and "
                     "uct_rocm_copy_ep_get_zcopy ignore iovcnt."},
        {.id           = "rocm-copy-no-entries",
         .cases        = ON_COPY("rma/empty/*"),
         .rule         = "RMA-09",
         .status       = CTS_FAIL,
         .message      = "*length 0, entries 0*: the call gave IO_ERROR",
         .intermittent = true},
        {.id       = "rocm-iov-limit-unchecked",
         .cases    = ON_BOTH("error/over_limit*"),
         .rule     = "ERR-14",
         .status   = CTS_FAIL,
         .message  = "???_zcopy with an entry too many: it was accepted",
         .summary  = "A build that checks parameters takes more entries than "
                     "max_iov, and moves only the first.",
         .evidence = "Neither transport's put or get has UCT_CHECK_IOV_SIZE."},
        {.id       = "rocm-query-unchecked",
         .cases    = ON_COPY("md/unknown_memory/query"),
         .rule     = "MD-21",
         .status   = CTS_FAIL,
         .message  = "* gave OK, and the type 0",
         .summary  = "uct_md_mem_query succeeds for a NULL address and for "
                     "length 0.",
         .evidence = "uct_rocm_base_mem_query checks neither."},
        {.id           = "rocm-copy-no-entries",
         .cases        = ON_COPY("rma/empty/*"),
         .rule         = "*",
         .status       = CTS_CRASH,
         .message      = "*length 0, entries 0*: died of signal *",
         .intermittent = true},
        {.id           = "rocm-copy-locks-nothing",
         .cases        = ON_COPY("*"),
         .rule         = "*",
         .status       = CTS_CRASH,
         .message      = "*length 0*: died of signal 6 *",
         .since        = "1.14",
         .intermittent = true,
         .summary =
                 "With a threshold of 0, as a GPU without a large BAR needs, "
                 "an empty zero-copy operation on host memory aborts.",
         .evidence =
                 "uct_rocm_copy_cache_map_memhandle asks hsa_amd_memory_lock "
                 "for 0 bytes, and treats the refusal as fatal."},
        {.id           = "rocm-stride-ignored",
         .cases        = ON_BOTH("rma/strided/*"),
         .rule         = "RMA-10",
         .status       = CTS_FAIL,
         .message      = "*: the stride was ignored: *",
         .intermittent = true,
         .summary      = "An iov entry with a count moves that many adjacent "
                         "blocks, whatever its stride, and the call succeeds.",
         .evidence = "uct_rocm_copy_ep_zcopy and uct_rocm_ipc_ep_zcopy copy "
                     "uct_iov_get_length bytes in one piece."});

CTS_DEFECTS(
        rocm_memory,
        {.id           = "rocm-copy-handle-is-address",
         .cases        = ON_COPY("rocm/allocated_key/*"),
         .rule         = "GPU-04",
         .status       = CTS_FAIL,
         .message      = "*: the key changed with what the memory holds",
         .since        = "1.14",
         .intermittent = true,
         .summary  = "The key of memory that the domain allocated is made of "
                     "that memory's first bytes. Without a large BAR, packing "
                     "it crashes.",
         .evidence = "uct_rocm_copy_mem_alloc gives the GPU address as the "
                     "handle, and uct_rocm_copy_mkey_pack reads a "
                     "uct_rocm_copy_mem_t there."},
        {.id      = "rocm-copy-handle-is-address",
         .cases   = ON_COPY("rocm/allocated_key/*"),
         .rule    = "GPU-04",
         .status  = CTS_CRASH,
         .message = "packing the key of an allocation: died of signal 11 *",
         .intermittent = true},
        {.id      = "rocm-dmabuf-leak",
         .cases   = ON_COPY("rocm/dmabuf"),
         .rule    = "GPU-03",
         .status  = CTS_FAIL,
         .message = "*: a query for the dmabuf offset alone left a descriptor "
                    "open",
         .since   = "1.15",
         .summary =
                 "A query for the dmabuf offset alone leaks a file descriptor.",
         .evidence = "uct_rocm_base_mem_query exports the dmabuf to learn the "
                     "offset, and neither returns nor closes the descriptor."},
        {.id      = "rocm-ipc-registers-host",
         .cases   = ON_IPC("rocm/register_host"),
         .rule    = "GPU-05",
         .status  = CTS_FAIL,
         .message = "uct_md_mem_reg logged an error and gave OK",
         .summary = "Registering host memory logs an error, and gives OK and a "
                    "handle that was never filled in.",
         .evidence = "For memory of unknown type, uct_rocm_ipc_pack_key "
                     "returns the status of the query, which succeeded."},
        {.id      = "rocm-ipc-dead-key",
         .cases   = ON_IPC("rocm/dead_key/*"),
         .rule    = "GPU-09",
         .status  = CTS_CRASH,
         .message = "first use of the key*: died of signal 6 *",
         .until   = "1.22",
         .summary = "The first use of a key whose memory has been freed aborts "
                    "the process.",
         .evidence = "uct_rocm_ipc_cache_map_memhandle calls ucs_fatal when "
                     "hsa_amd_ipc_memory_attach fails."});

/* Known defects of rocm_copy and rocm_ipc, seen over the stand-in runtime. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(rocm,
        {.id = "rocm-ep-flush-early",
         .summary = "uct_ep_flush gives OK at once, whatever is in flight.",
         .evidence = "Both transports use uct_base_ep_flush; fixed by "
                     "openucx/ucx#11474.",
         .harm = CTS_WRONG_DATA,
         .until = "1.20", .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "@rocm/*/rocm/flush/*/ep*",
         .rule = "GPU-11", .status = CTS_FAIL, .finding = "flush-early"},
        {.id = "rocm-ep-flush-early",
         .cases = "@rocm/*/flush/* @rocm/*/lifecycle/* @rocm/*/event/* "
                  "@rocm/*/error/*",
         .rule = "FLUSH-02 FLUSH-03", .status = CTS_FAIL,
         .finding = "flush-early", .facts = "call=uct_ep_flush",
         .intermittent = true},
        {.id = "rocm-ep-flush-early",
         .cases = "rocm_ipc/*/completion/null_handle/*",
         .rule = "COMP-06", .status = CTS_FAIL,
         .finding = "wrong-data source-changed", .facts = "data=local-guard"},
        {.id = "rocm-ep-flush-early",
         .cases = "@rocm/*/flush/long_run",
         .rule = "FLUSH-02 FLUSH-03", .status = CTS_FAIL,
         .finding = "flush-early", .intermittent = true},
        {.id = "rocm-ep-flush-early",
         .cases = "@rocm/*/explore/*_zcopy*",
         .rule = "FLUSH-03", .status = CTS_FAIL, .finding = "flush-too-early"},

        {.id = "iface-flush-completion-unsupported",
         .cases = "@rocm/*/flush/iface_completion/*",
         .rule = "FLUSH-05", .status = CTS_FAIL,
         .finding = "iface-flush-refused", .facts = "status=UNSUPPORTED"},

        {.id = "rocm-copy-fence",
         .summary = "A fence does nothing, so an operation that the CPU does, "
                    "or waits for, overtakes one in the copy engine.",
         .evidence = "rocm_copy uses uct_base_ep_fence and "
                     "uct_base_iface_fence, which only count, while "
                     "uct_rocm_copy_ep_zcopy leaves copies in flight. "
                     "rocm_ipc has the same fence.",
         .harm = CTS_WRONG_DATA,
         .when = "a fence is to order copies of different kinds",
         .since = "1.15", .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "@rocm/*/rocm/fence/*",
         .rule = "FENCE-02 FENCE-04", .status = CTS_FAIL,
         .finding = "fence-order", .intermittent = true},
        {.id = "rocm-copy-fence",
         .cases = "@rocm/*/fence/*",
         .rule = "FENCE-0[2-5]", .status = CTS_FAIL,
         .finding = "fence-order signal-early wrong-data",
         .facts = "first=???_zcopy", .intermittent = true},
        {.id = "rocm-copy-fence",
         .cases = "@rocm/*/fence/write_after_*",
         .rule = "FENCE-0[245]", .status = CTS_TIMEOUT,
         .finding = "await-fenced-data", .facts = "first=???_zcopy",
         .intermittent = true},

        {.id = "rocm-signal-pool",
         .summary = "The 1025th operation in flight fails with IO_ERROR in "
                    "place of NO_RESOURCE. Until 1.18, rocm_ipc crashes "
                    "instead.",
         .evidence = "uct_rocm_copy_ep_zcopy and uct_rocm_ipc_ep_zcopy give "
                     "up when their signal pool is empty, and the latter did "
                     "not check; openucx/ucx#9366.",
         .harm = CTS_CRASHES,
         .when = "more than 1024 operations are in flight",
         .seen_on = "1.18.1 and 1.23.0-rc1 over the ROCm stand-in",
         .cases = "@rocm/*/rocm/many_in_flight/*",
         .rule = "GPU-10", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "in_flight=1024 status=IO_ERROR", .intermittent = true},
        {.id = "rocm-signal-pool",
         .until = "1.18",
         .cases = "rocm_ipc/*/rocm/many_in_flight/* rocm_ipc/*/pending/mixed*",
         .rule = "GPU-10 PEND-03", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV library=libuct_rocm"},
        {.id = "rocm-signal-pool",
         .since = "1.19",
         .cases = "rocm_ipc/*/pending/mixed*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_rocm_ipc_ep_zcopy log=*SIGPOOL_MAX_ELEMS",
         .intermittent = true},
        {.id = "rocm-signal-pool",
         .since = "1.19",
         .cases = "rocm_ipc/*/pending/mixed*",
         .rule = "PEND-03", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=IO_ERROR", .intermittent = true},
        {.id = "rocm-signal-pool",
         .until = "1.18",
         .cases = "rocm_ipc/*/explore/*burst_*burst_*",
         .rule = "SEQ-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV"},
        {.id = "rocm-signal-pool",
         .cases = "@rocm/*/explore/*burst_*burst_*",
         .rule = "*", .status = CTS_FAIL, .finding = "*-status",
         .facts = "status=IO_ERROR"},

        {.id = "rocm-copy-wrong-host-range",
         .summary = "A transfer from inside a host range that is already "
                    "pinned, and of that range's length, moves the bytes at "
                    "the range's start.",
         .evidence = "When hsa_amd_pointer_info reports a locked range of the "
                     "transfer's size, uct_rocm_copy_ep_zcopy takes its base "
                     "address and drops the offset.",
         .harm = CTS_WRONG_DATA,
         .when = "a transfer starts inside a pinned host range of its own "
                 "length",
         .since = "1.14", .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_copy/*/rocm/sliding_host_buffer/*",
         .rule = "GPU-06", .status = CTS_FAIL, .finding = "wrong-data",
         .facts = "offset=4096 data=stale"},
        /* UCP packs fragments at two offsets of a NIC's send buffers, so the
         * data overwrites the header. */
        {.id = "rocm-copy-wrong-host-range",
         .cases = "@ib/*/ucp/tagged/bcopy/rocm_to_* "
                  "@ib/*/ucp/tagged/bcopy/rocm-fine_to_*",
         .rule = "UCP-04", .status = CTS_FAIL, .finding = "request-failed",
         .facts = "status=MESSAGE_TRUNCATED", .intermittent = true},
        {.id = "rocm-copy-wrong-host-range",
         .cases = "@ib/*/ucp/tagged/bcopy/rocm_to_* "
                  "@ib/*/ucp/tagged/bcopy/rocm-fine_to_*",
         .rule = "UCP-04", .status = CTS_TIMEOUT, .finding = "await-request",
         .intermittent = true},

        {.id = "rocm-copy-no-entries",
         .summary = "A zero-copy operation with no iov entry reads one all "
                    "the same, and moves what that describes.",
         .evidence = "uct_rocm_copy_ep_put_zcopy and "
                     "uct_rocm_copy_ep_get_zcopy ignore iovcnt.",
         .harm = CTS_WRONG_DATA,
         .when = "an operation has no iov entry",
         .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_copy/*/rma/empty/*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "length=0 iovcnt=0 function=uct_rocm_copy_*"},
        {.id = "rocm-copy-no-entries",
         .cases = "rocm_copy/*/rma/empty/*",
         .rule = "RMA-09", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "length=0 iovcnt=0 status=IO_ERROR", .intermittent = true},
        {.id = "rocm-copy-no-entries",
         .cases = "rocm_copy/*/rma/empty/*",
         .rule = "*", .status = CTS_CRASH, .finding = "signal",
         .facts = "length=0 iovcnt=0", .intermittent = true},

        {.id = "rocm-query-unchecked",
         .summary = "uct_md_mem_query succeeds for a NULL address and for "
                    "length 0.",
         .evidence = "uct_rocm_base_mem_query checks neither.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_copy/*/md/unknown_memory/query",
         .rule = "MD-25", .status = CTS_FAIL, .finding = "foreign-type",
         .facts = "status=OK type=0"},

        {.id = "rocm-copy-locks-nothing",
         .summary = "With a threshold of 0, as a GPU without a large BAR "
                    "needs, an empty zero-copy operation on host memory "
                    "aborts.",
         .evidence = "uct_rocm_copy_cache_map_memhandle asks "
                     "hsa_amd_memory_lock for 0 bytes, and treats the refusal "
                     "as fatal.",
         .harm = CTS_CRASHES, .setting = "H2D_THRESH D2H_THRESH",
         .when = "an operation is empty",
         .since = "1.14", .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_copy/*/*",
         .rule = "*", .status = CTS_CRASH, .finding = "signal",
         .facts = "length=0 signal=SIGABRT library=libuct_rocm",
         .intermittent = true},

        {.id = "iov-stride-ignored",
         .cases = "@rocm/*/rma/strided/*",
         .rule = "RMA-10", .status = CTS_FAIL, .finding = "stride-ignored",
         .intermittent = true},

        {.id = "rocm-copy-handle-is-address",
         .summary = "The key of memory that the domain allocated is made of "
                    "that memory's first bytes. Without a large BAR, packing "
                    "it crashes.",
         .evidence = "uct_rocm_copy_mem_alloc gives the GPU address as the "
                     "handle, and uct_rocm_copy_mkey_pack reads a "
                     "uct_rocm_copy_mem_t there.",
         .harm = CTS_CRASHES,
         .when = "the key of memory that the domain allocated is packed",
         .since = "1.14", .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_copy/*/rocm/allocated_key/*",
         .rule = "GPU-04", .status = CTS_FAIL, .finding = "key-changed",
         .intermittent = true},
        {.id = "rocm-copy-handle-is-address",
         .cases = "rocm_copy/*/rocm/allocated_key/*",
         .rule = "GPU-04", .status = CTS_CRASH, .finding = "signal",
         .facts = "step=pack-key signal=SIGSEGV library=libuct_rocm",
         .intermittent = true},

        {.id = "rocm-dmabuf-leak",
         .summary = "A query for the dmabuf offset alone leaks a file "
                    "descriptor.",
         .evidence = "uct_rocm_base_mem_query exports the dmabuf to learn the "
                     "offset, and neither returns nor closes the descriptor.",
         .harm = CTS_LEAKS,
         .when = "only the dmabuf offset is asked for",
         .since = "1.15", .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_copy/*/rocm/dmabuf",
         .rule = "GPU-03", .status = CTS_FAIL, .finding = "dmabuf-leak"},

        {.id = "rocm-ipc-is-connected-missing",
         .summary = "uct_ep_is_connected crashes.",
         .evidence = "uct_rocm_ipc_iface_internal_ops leaves ep_is_connected "
                     "NULL.",
         .harm = CTS_CRASHES,
         .when = "uct_ep_is_connected is called",
         .since = "1.16", .until = "1.19",
         .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_ipc/*/v2/right_peer* rocm_ipc/*/v2/other_process*",
         .rule = "V2-09 V2-11", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV frame=NULL"},

        {.id = "rocm-copy-is-connected-wants-device",
         .summary = "uct_ep_is_connected logs an error and denies the peer, "
                    "for want of a device address, which rocm_copy does not "
                    "have.",
         .evidence = "uct_rocm_copy_iface_is_reachable_v2 demands both "
                     "addresses.",
         .harm = CTS_COSMETIC,
         .when = "uct_ep_is_connected is called",
         .since = "1.16", .seen_on = "1.18.1 over the ROCm stand-in",
         .cases = "rocm_copy/*/v2/right_peer*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_iface_is_reachable_params_valid"},
        {.id = "rocm-copy-is-connected-wants-device",
         .cases = "rocm_copy/*/v2/right_peer*",
         .rule = "V2-09", .status = CTS_FAIL, .finding = "peer-denied"},

        /* Two threads take the same signal from the pool. */
        {.id = "cma-multi-threaded-worker",
         .cases = "rocm_ipc/*/thread/shared_worker/multi",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_rocm_ipc_ep_zcopy", .intermittent = true},

        {.id = "cma-multi-threaded-worker",
         .cases = "rocm_ipc/*/thread/shared_worker/multi",
         .rule = "MT-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=@(SIGSEGV|SIGABRT|SIGBUS)", .intermittent = true},

        {.id = "cma-multi-threaded-worker",
         .cases = "rocm_ipc/*/thread/shared_worker/multi",
         .rule = "MT-05", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=IO_ERROR", .intermittent = true});

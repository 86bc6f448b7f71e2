/* Known defects of posix and sysv, which UCX builds from its mm code, and of
 * the sm code that self shares. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(shm,
        {.id = "debian12-fetch-bitwise",
         .summary = "In Debian 12's package, fetch-and and fetch-or leave the "
                    "word unchanged, and fetch-xor clears it.",
         .evidence = "uct_sm_ep_atomic32_fetch and uct_sm_ep_atomic64_fetch "
                     "are miscompiled: each compare-and-swap loop overwrites "
                     "the operand's register with the word's former value, as "
                     "`objdump --disassemble=uct_sm_ep_atomic64_fetch` "
                     "shows. The source is right.",
         .kind = CTS_PLATFORM, .harm = CTS_WRONG_DATA,
         .remedy = "Set UCX_ATOMIC_MODE=device, or use another build of UCX.",
         .build_ids = "3a16b6fd784e16e8791113e2c5d3e934eb595370",
         .seen_on = "1.13.1",
         .cases = "@sm/*/atomic/values/fetch_and?? "
                  "@sm/*/atomic/values/fetch_or??",
         .rule = "AMO-03", .status = CTS_FAIL, .finding = "wrong-word",
         .facts = "word=unchanged",
         .breaks = CTS_OPS(CTS_FETCH_AND32, CTS_FETCH_OR64)},
        {.id = "debian12-fetch-bitwise",
         .cases = "@sm/*/atomic/values/fetch_xor??",
         .rule = "AMO-03", .status = CTS_FAIL, .finding = "wrong-word",
         .facts = "word=cleared",
         .breaks = CTS_OPS(CTS_FETCH_XOR32, CTS_FETCH_XOR64)},
        {.id = "debian12-fetch-bitwise",
         .cases = "@sm/*/explore/connect+fetch_[aox][nro]*",
         .rule = "RMA-14", .status = CTS_TIMEOUT,
         .finding = "data-never-arrives"},
        {.id = "debian12-fetch-bitwise",
         .cases = "self/*/ucp/atomics/* @mm/*/ucp/atomics/allocated*",
         .rule = "UCP-07", .status = CTS_FAIL, .finding = "wrong-result",
         .facts = "op=fetch_[ao][nr]* word=unchanged"},
        {.id = "debian12-fetch-bitwise",
         .cases = "self/*/ucp/atomics/* @mm/*/ucp/atomics/allocated*",
         .rule = "UCP-07", .status = CTS_FAIL, .finding = "wrong-result",
         .facts = "op=fetch_xor word=cleared"},

        {.id = "mm-length-16-bits",
         .summary = "With a SEG_SIZE or FIFO_ELEM_SIZE over 64 KiB, a message "
                    "of the advertised maximum arrives cut to its length "
                    "modulo 65536.",
         .evidence = "uct_mm_ep_am_common_send stores the length in the 16 "
                     "bits of uct_mm_fifo_element_t.length, and "
                     "uct_mm_iface_query does not cap the limits.",
         .harm = CTS_LOST_DATA, .setting = "SEG_SIZE FIFO_ELEM_SIZE",
         .remedy = "Keep UCX_MM_SEG_SIZE and UCX_MM_FIFO_ELEM_SIZE below 64k.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/large_segments",
         .rule = "*", .status = CTS_FAIL, .finding = "length-16-bits",
         .intermittent = true},
        /* UCP takes the rest of a cut message for data or for a header, and
         * then goes wrong in any way. Its cases send long messages last. */
        {.id = "mm-length-16-bits",
         .cases = "@mm/*/ucp/*/large_segments",
         .rule = "*", .status = CTS_FAIL, .finding = "*", .facts = "size=long",
         .intermittent = true},
        {.id = "mm-length-16-bits",
         .cases = "@mm/*/ucp/*/large_segments",
         .rule = "*", .status = CTS_CRASH, .finding = "*",
         .facts = "size=long", .intermittent = true},
        {.id = "mm-length-16-bits",
         .cases = "@mm/*/ucp/*/large_segments",
         .rule = "*", .status = CTS_TIMEOUT, .finding = "*",
         .facts = "size=long", .intermittent = true},

        {.id = "mm-drops-without-descriptor",
         .summary = "While the handler keeps all descriptors that RX_MAX_BUFS "
                    "allows, bcopy messages that were accepted are dropped.",
         .evidence = "uct_mm_iface_process_recv returns without calling the "
                     "handler when the pool is empty, and "
                     "uct_mm_iface_poll_fifo moves past the message all the "
                     "same.",
         .harm = CTS_LOST_DATA, .setting = "RX_MAX_BUFS",
         .remedy = "Leave UCX_MM_RX_MAX_BUFS unlimited.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/am/all_descriptors_kept/short_queues",
         .rule = "AM-19", .status = CTS_FAIL, .finding = "messages-lost",
         .facts = "kept=12"},
        {.id = "mm-drops-without-descriptor",
         .cases = "@mm/*/explore/*keep*am_bcopy*/short_queues",
         .rule = "AM-13", .status = CTS_TIMEOUT, .finding = "am-never-arrives"},

        {.id = "mm-fifo-counter-wrap",
         .summary = "After 2^31 messages to one iface, an endpoint that has "
                    "been idle sends into a full FIFO, and the FIFO is never "
                    "read again.",
         .evidence = "UCT_MM_EP_IS_ABLE_TO_SEND compares the head with the "
                     "endpoint's stale tail in 32 signed bits; "
                     "openucx/ucx#10477.",
         .harm = CTS_HANGS,
         .when = "an iface has received 2^31 messages",
         .until = "1.18",
         .cases = "@mm/*/am/wrap",
         .rule = "AM-13", .status = CTS_TIMEOUT, .finding = "await-messages",
         .facts = "step=idle-endpoint"},

        {.id = "mm-forgets-failure",
         .summary = "Operations on a failed endpoint succeed, or complete "
                    "with another status than the error handler got.",
         .evidence = "The send paths of mm, rc and ud check only for "
                     "resources; their endpoints have no failed state to "
                     "test.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .when = "an endpoint is used after its error handler",
         .spares_ucp = "UCP discards a failed endpoint",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/error/after_failure*",
         .rule = "ERR-03", .status = CTS_FAIL, .finding = "status-differs",
         .facts = "status=OK"},

        {.id = "mm-cancel-ignored",
         .summary = "An endpoint whose queue to a dead or stalled peer is "
                    "full never accepts a cancelling flush.",
         .evidence = "uct_mm_ep_flush does not read its flags.",
         .harm = CTS_HANGS, .setting = "ERROR_HANDLING",
         .when = "the queue to a dead or stalled peer is full",
         .seen_on = "1.13.1 to 1.15.0",
         .cases = "@mm/*/explore/*cancel*",
         .rule = "ERR-04", .status = CTS_TIMEOUT,
         .finding = "flush-never-accepted"},
        {.id = "mm-cancel-ignored",
         .cases = "@mm/*/ucp/*/many_sends/*",
         .rule = "UCP-13 UCP-11", .status = CTS_TIMEOUT,
         .finding = "await-request", .facts = "step=failed-endpoint",
         .intermittent = true},

        {.id = "mm-no-peer-check",
         .summary = "UCP never learns that a peer has died.",
         .evidence = "UCP's keepalive sends a message and expects an error, "
                     "but uct_mm_ep_am_common_send does not look at the peer; "
                     "1.13 adds UCT_SEND_FLAG_PEER_CHECK.",
         .harm = CTS_HANGS, .setting = "ERROR_HANDLING",
         .when = "a peer dies",
         .until = "1.12", .seen_on = "1.12.1",
         .cases = "@mm/*/ucp/dead_peer/*",
         .rule = "UCP-11", .status = CTS_TIMEOUT, .finding = "await-error"},

        {.id = "mm-send-overtakes-requests",
         .summary = "A send from the request of another endpoint overtakes "
                    "the requests that are queued on its own.",
         .evidence = "uct_mm_ep_am_common_send looks at the pending queue "
                     "only if the FIFO seems full, and "
                     "uct_mm_ep_process_pending renews the cached tail before "
                     "the queue is empty.",
         .harm = CTS_WRONG_DATA,
         .when = "a pending request sends on another endpoint",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/pending/other_endpoint/busy",
         .rule = "PEND-07", .status = CTS_FAIL, .finding = "overtook-requests"},

        {.id = "mm-failed-connect-leaks",
         .summary = "Each failed uct_ep_create leaks a small hash table.",
         .evidence = "The constructor of uct_mm_ep_t does not destroy "
                     "remote_segs when uct_mm_ep_get_remote_seg fails.",
         .harm = CTS_LEAKS,
         .when = "a connection attempt fails",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/lifecycle/fail_often",
         .rule = "LIFE-07", .status = CTS_FAIL, .finding = "steady-leak",
         .facts = "leaked=heap each<=400"},

        {.id = "iface-flush-completion-unsupported",
         .summary = "uct_iface_flush refuses the completion that its "
                    "documentation offers.",
         .evidence = "Each transport's iface flush returns "
                     "UCS_ERR_UNSUPPORTED for any completion, and UCX's own "
                     "tests assert that.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .spares_ucp = "UCP passes no completion",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@mm/*/flush/iface_completion/* "
                  "tcp/*/flush/iface_completion/* "
                  "@scopy/*/flush/iface_completion/*",
         .rule = "FLUSH-05", .status = CTS_FAIL,
         .finding = "iface-flush-refused", .facts = "status=UNSUPPORTED"},

        {.id = "sm-rkey-ptr-unbounded",
         .summary = "uct_rkey_ptr gives a pointer for any address, also far "
                    "outside the key's region.",
         .evidence = "uct_sm_rkey_ptr (earlier uct_mm_rkey_ptr) only adds the "
                     "key's offset; the key holds no length.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .when = "an address outside the region is passed",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "@sm/*/md/rkey_ptr_outside",
         .rule = "MD-19", .status = CTS_FAIL, .finding = "outside-mapped"},

        {.id = "sysv-maps-over-hint",
         .summary = "An allocation is mapped over whatever is at its address, "
                    "even without the flag FIXED.",
         .evidence = "uct_sysv_mem_alloc passes the address on whatever the "
                     "flags, and ucs_sysv_alloc attaches there with "
                     "SHM_REMAP.",
         .harm = CTS_WRONG_DATA,
         .when = "an allocation has an address as a hint",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "sysv/*/md/address_hint",
         .rule = "MD-26", .status = CTS_FAIL, .finding = "mapped-over",
         .facts = "method=md"});

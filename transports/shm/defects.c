/* Known defects of posix and sysv, which UCX builds from its mm code, and of
 * the sm code that self shares. */
#include <uct-cts/catalog.h>

/* UCP emulates atomic operations on other memory with messages. */
#define UCP_ATOMICS \
    "self/*/ucp/atomics/* posix/*/ucp/atomics/allocated* " \
    "sysv/*/ucp/atomics/allocated*"

/* UCP takes the rest of a cut message for data or for a header, and then goes
 * wrong in any way. Its cases send the long messages last. */
#define CUT_UNDER_UCP(_status) \
    { \
        .id    = "mm-length-16-bits", \
        .cases = "posix/*/ucp/*/large_segments sysv/*/ucp/*/large_segments", \
        .rule = "*", .status = (_status), .finding = "*", \
        .facts = "size=long", .intermittent = true \
    }

/* clang-format off */
CTS_DEFECTS(shm,
        {.id = "debian12-fetch-bitwise",
         .summary = "In Debian 12's package, fetch-and and fetch-or leave the "
                    "word unchanged, and fetch-xor clears it.",
         .evidence = "uct_sm_ep_atomic32_fetch and uct_sm_ep_atomic64_fetch "
                     "are miscompiled: each compare-and-swap loop overwrites "
                     "the operand's register with the word's former value, as "
                     "`objdump --disassemble=uct_sm_ep_atomic64_fetch` shows. "
                     "The source is right.",
         .cases = "self/*/atomic/values/fetch_and?? "
                  "posix/*/atomic/values/fetch_and?? "
                  "sysv/*/atomic/values/fetch_and?? "
                  "self/*/atomic/values/fetch_or?? "
                  "posix/*/atomic/values/fetch_or?? "
                  "sysv/*/atomic/values/fetch_or??",
         .rule = "AMO-03", .status = CTS_FAIL, .finding = "wrong-word",
         .facts = "word=unchanged",
         .build_ids = "3a16b6fd784e16e8791113e2c5d3e934eb595370",
         .breaks = CTS_OPS(CTS_FETCH_AND32, CTS_FETCH_OR64)},
        {.id = "debian12-fetch-bitwise",
         .cases = "self/*/atomic/values/fetch_xor?? "
                  "posix/*/atomic/values/fetch_xor?? "
                  "sysv/*/atomic/values/fetch_xor??",
         .rule = "AMO-03", .status = CTS_FAIL, .finding = "wrong-word",
         .facts = "word=cleared",
         .breaks = CTS_OPS(CTS_FETCH_XOR32, CTS_FETCH_XOR64)},
        {.id = "debian12-fetch-bitwise",
         .cases = "self/*/explore/connect+fetch_[aox][nro]* "
                  "posix/*/explore/connect+fetch_[aox][nro]* "
                  "sysv/*/explore/connect+fetch_[aox][nro]*",
         .rule = "RMA-14", .status = CTS_TIMEOUT,
         .finding = "data-never-arrives"},
        {.id = "debian12-fetch-bitwise", .cases = UCP_ATOMICS,
         .rule = "UCP-07", .status = CTS_FAIL, .finding = "wrong-result",
         .facts = "op=fetch_[ao][nr]* word=unchanged"},
        {.id = "debian12-fetch-bitwise", .cases = UCP_ATOMICS,
         .rule = "UCP-07", .status = CTS_FAIL, .finding = "wrong-result",
         .facts = "op=fetch_xor word=cleared"},

        {.id = "mm-length-16-bits",
         .summary = "With a SEG_SIZE or FIFO_ELEM_SIZE over 64 KiB, a message "
                    "of the advertised maximum arrives cut to its length "
                    "modulo 65536.",
         .evidence = "uct_mm_ep_am_common_send stores the length in the 16 "
                     "bits of uct_mm_fifo_element_t.length, and "
                     "uct_mm_iface_query does not cap the limits.",
         .cases = "posix/*/large_segments sysv/*/large_segments",
         .rule = "*", .status = CTS_FAIL, .finding = "length-16-bits",
         .intermittent = true},
        CUT_UNDER_UCP(CTS_FAIL),
        CUT_UNDER_UCP(CTS_CRASH),
        CUT_UNDER_UCP(CTS_TIMEOUT),

        {.id = "mm-drops-without-descriptor",
         .summary = "While the handler keeps all descriptors that RX_MAX_BUFS "
                    "allows, bcopy messages that were accepted are dropped.",
         .evidence = "uct_mm_iface_process_recv returns without calling the "
                     "handler when the pool is empty, and "
                     "uct_mm_iface_poll_fifo moves past the message all the "
                     "same.",
         .cases = "posix/*/am/all_descriptors_kept/short_queues "
                  "sysv/*/am/all_descriptors_kept/short_queues",
         .rule = "AM-19", .status = CTS_FAIL, .finding = "messages-lost",
         .facts = "kept=12"},
        {.id = "mm-drops-without-descriptor",
         .cases = "posix/*/explore/*keep*am_bcopy*/short_queues "
                  "sysv/*/explore/*keep*am_bcopy*/short_queues",
         .rule = "AM-13", .status = CTS_TIMEOUT,
         .finding = "am-never-arrives"},

        {.id = "mm-fifo-counter-wrap",
         .summary = "After 2^31 messages to one iface, an endpoint that has "
                    "been idle sends into a full FIFO, and the FIFO is never "
                    "read again.",
         .evidence = "UCT_MM_EP_IS_ABLE_TO_SEND compares the head with the "
                     "endpoint's stale tail in 32 signed bits; "
                     "openucx/ucx#10477.",
         .cases = "posix/*/am/wrap sysv/*/am/wrap",
         .rule = "AM-13", .status = CTS_TIMEOUT, .finding = "await-messages",
         .facts = "step=idle-endpoint", .until = "1.18"},

        {.id = "mm-forgets-failure",
         .summary = "Operations on a failed endpoint succeed, and write to the "
                    "memory that the dead peer left.",
         .evidence = "uct_ep_keepalive_check schedules the error handler, but "
                     "uct_mm_ep_t has no failed state for "
                     "uct_mm_ep_am_common_send and the uct_sm_ep functions to "
                     "test.",
         .cases = "posix/*/error/after_failure* sysv/*/error/after_failure*",
         .rule = "ERR-03", .status = CTS_FAIL, .finding = "status-differs",
         .facts = "status=OK"},

        {.id = "keepalive-reports-again",
         .summary = "Each uct_ep_check of a failed endpoint calls the error "
                    "handler again.",
         .evidence = "uct_ep_keepalive_check calls uct_iface_schedule_ep_err "
                     "whenever the peer's process is gone, and keeps no record "
                     "of it.",
         .cases = "posix/*/error/after_failure* sysv/*/error/after_failure* "
                  "cma/*/error/after_failure",
         .rule = "ERR-02", .status = CTS_FAIL,
         .finding = "error-handler-repeated", .facts = "step=ep-check runs=2",
         .scope = CTS_SCOPE_COMMON},

        {.id = "mm-cancel-ignored",
         .summary = "An endpoint goes on sending after a cancelling flush, and "
                    "one whose queue to a dead peer is full never accepts that "
                    "flush.",
         .evidence = "uct_mm_ep_flush does not read its flags.",
         .cases = "posix/*/flush/send_after_cancel/* "
                  "sysv/*/flush/send_after_cancel/*",
         .rule = "FLUSH-11", .status = CTS_FAIL,
         .finding = "sent-after-cancel"},
        {.id = "mm-cancel-ignored",
         .cases = "posix/*/explore/*cancel* sysv/*/explore/*cancel*",
         .rule = "ERR-04", .status = CTS_TIMEOUT,
         .finding = "flush-never-accepted"},
        {.id = "mm-cancel-ignored",
         .cases = "posix/*/ucp/*/many_sends/* sysv/*/ucp/*/many_sends/*",
         .rule = "UCP-10 UCP-11", .status = CTS_TIMEOUT,
         .finding = "await-request", .facts = "step=failed-endpoint",
         .intermittent = true},

        {.id = "mm-no-peer-check",
         .summary = "UCP never learns that a peer has died.",
         .evidence = "UCP's keepalive sends a message and expects an error, "
                     "but uct_mm_ep_am_common_send does not look at the peer; "
                     "1.13 adds UCT_SEND_FLAG_PEER_CHECK.",
         .cases = "posix/*/ucp/dead_peer/* sysv/*/ucp/dead_peer/*",
         .rule = "UCP-11", .status = CTS_TIMEOUT, .finding = "await-error",
         .until = "1.12"},

        {.id = "mm-send-overtakes-requests",
         .summary = "A send from the request of another endpoint overtakes the "
                    "requests that are queued on its own.",
         .evidence = "uct_mm_ep_am_common_send looks at the pending queue only "
                     "if the FIFO seems full, and uct_mm_ep_process_pending "
                     "renews the cached tail before the queue is empty.",
         .cases = "posix/*/pending/other_endpoint/busy "
                  "sysv/*/pending/other_endpoint/busy",
         .rule = "PEND-07", .status = CTS_FAIL,
         .finding = "overtook-requests"},

        {.id = "mm-failed-connect-leaks",
         .summary = "Each failed uct_ep_create leaks a small hash table.",
         .evidence = "The constructor of uct_mm_ep_t does not destroy "
                     "remote_segs when uct_mm_ep_get_remote_seg fails.",
         .cases = "posix/*/lifecycle/fail_often sysv/*/lifecycle/fail_often",
         .rule = "LIFE-07", .status = CTS_FAIL, .finding = "steady-leak",
         .facts = "leaked=heap"},

        {.id = "iface-flush-completion-unsupported",
         .summary = "uct_iface_flush refuses the completion that its "
                    "documentation offers.",
         .evidence = "uct_tcp_iface_flush, uct_mm_iface_flush and "
                     "uct_scopy_iface_flush return UCS_ERR_UNSUPPORTED for any "
                     "completion.",
         .cases = "posix/*/flush/iface_completion/* "
                  "sysv/*/flush/iface_completion/* "
                  "tcp/*/flush/iface_completion/* "
                  "cma/*/flush/iface_completion/*",
         .rule = "FLUSH-05", .status = CTS_FAIL,
         .finding = "iface-flush-refused", .facts = "status=UNSUPPORTED"},

        {.id = "sm-rkey-ptr-unbounded",
         .summary = "uct_rkey_ptr gives a pointer for any address, also far "
                    "outside the key's region.",
         .evidence = "uct_sm_rkey_ptr (earlier uct_mm_rkey_ptr) only adds the "
                     "key's offset; the key holds no length.",
         .cases = "self/*/md/rkey_ptr_outside posix/*/md/rkey_ptr_outside "
                  "sysv/*/md/rkey_ptr_outside",
         .rule = "MD-19", .status = CTS_FAIL, .finding = "outside-mapped"});

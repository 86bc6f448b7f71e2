/* Known defects of rc_verbs, ud_verbs and rdmacm, seen on Soft-RoCE. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(verbs,
        {.id = "verbs-short-iov-count",
         .summary = "uct_ep_am_short_iov multiplies each entry's length by its "
                    "count, which the header says is ignored.",
         .evidence = "uct_ib_verbs_sge_fill_iov uses uct_iov_get_length.",
         .cases = "??_verbs/*/am/short_iov_fields",
         .rule = "AM-02", .status = CTS_FAIL, .finding = "message-length",
         .facts = "count=0 arrived=0"},

        {.id = "verbs-stride-ignored",
         .summary = "An iov entry with a count moves that many adjacent "
                    "blocks, whatever its stride, and the call succeeds.",
         .evidence = "uct_ib_verbs_sge_fill_iov makes one scatter entry of "
                     "uct_iov_get_length bytes.",
         .cases = "??_verbs/*/rma/strided/*",
         .rule = "RMA-10", .status = CTS_FAIL, .finding = "stride-ignored",
         .intermittent = true},

        {.id = "rc-verbs-short-iov-limit",
         .summary = "uct_ep_am_short_iov aborts on more than am.max_iov "
                    "entries, where it should refuse them.",
         .evidence = "uct_rc_verbs_ep_am_short_iov checks the count against "
                     "UCT_IB_MAX_IOV, not against the queue pair's "
                     "max_send_sge, and a failed ibv_post_send is fatal.",
         .cases = "rc_verbs/*/error/over_limit*",
         .rule = "ERR-14", .status = CTS_CRASH, .finding = "signal",
         .facts = "op=am_short_iov argument=iovcnt signal=SIGABRT"},

        {.id = "verbs-arm-misses-earlier",
         .summary = "uct_iface_event_arm gives OK while completions wait in "
                    "the queue, and the program then sleeps on them.",
         .evidence = "ibv_req_notify_cq promises an event only for a later "
                     "completion, so its caller must poll once more. "
                     "uct_rc_iface_event_arm and uct_ud_verbs_iface_event_arm "
                     "do not. A device that also signals earlier completions "
                     "hides this.",
         .cases = "rc_verbs/*/event/unread/* rc_verbs/*/event/race* "
                  "rc_verbs/*/event/send_completion/*",
         .rule = "EVENT-0[346]", .status = CTS_TIMEOUT, .finding = "await-fd",
         .intermittent = true},
        {.id = "verbs-arm-misses-earlier",
         .cases = "ud_verbs/*/event/unread/* ud_verbs/*/event/race* "
                  "ud_verbs/*/event/send_completion/*",
         .rule = "EVENT-07", .status = CTS_TIMEOUT,
         .finding = "await-event-cb", .intermittent = true},

        {.id = "verbs-iface-flush-completion",
         .summary = "uct_iface_flush refuses the completion that its "
                    "documentation offers.",
         .evidence = "uct_rc_iface_flush and uct_ud_iface_flush return "
                     "UCS_ERR_UNSUPPORTED for any completion.",
         .cases = "rc_verbs/*/flush/iface_completion/* "
                  "ud_verbs/*/flush/iface_completion/*",
         .rule = "FLUSH-05", .status = CTS_FAIL,
         .finding = "iface-flush-refused", .facts = "status=UNSUPPORTED"},

        {.id = "rc-remote-flush-without-key",
         .summary = "On a device other than mlx5, a remote flush fails the "
                    "endpoint.",
         .evidence = "Only the mlx5 domain makes a flush key. "
                     "uct_rc_verbs_ep_flush tests for one only in a build that "
                     "checks parameters, and else reads with the invalid key.",
         .cases = "rc_verbs/*/flush/remote",
         .rule = "FLUSH-03", .status = CTS_FAIL, .finding = "flush-status",
         .facts = "status=CONNECTION_RESET", .since = "1.14",
         .intermittent = true},

        {.id = "verbs-sends-after-cancel",
         .summary = "An endpoint accepts operations after a cancelling flush.",
         .evidence = "The send paths of rc_verbs and ud_verbs check only for "
                     "resources, not whether the endpoint was cancelled.",
         .cases = "rc_verbs/*/flush/send_after_cancel* "
                  "ud_verbs/*/flush/send_after_cancel*",
         .rule = "FLUSH-11", .status = CTS_FAIL,
         .finding = "sent-after-cancel"},

        {.id = "verbs-forgets-failure",
         .summary = "Operations on a failed endpoint succeed, or complete with "
                    "another status than the error handler got.",
         .evidence = "The send paths of rc_verbs and ud_verbs check only for "
                     "resources, not whether the endpoint has failed.",
         .cases = "rc_verbs/*/error/after_failure* "
                  "ud_verbs/*/error/after_failure*",
         .rule = "ERR-03", .status = CTS_FAIL, .finding = "status-differs",
         .facts = "handler=ENDPOINT_TIMEOUT"},

        {.id = "ud-reports-again",
         .summary = "Each operation on a failed endpoint times out in its "
                    "turn, and calls the error handler again.",
         .evidence = "A send starts uct_ud_ep_timer anew, which calls "
                     "uct_ud_ep_deferred_timeout_handler whether or not the "
                     "endpoint has failed before.",
         .cases = "ud_verbs/*/error/after_failure*",
         .rule = "ERR-02", .status = CTS_FAIL,
         .finding = "error-handler-repeated", .facts = "step=*",
         .intermittent = true},

        {.id = "rc-ignores-peer-check",
         .summary = "A sender that is out of flow-control credits never learns "
                    "that its peer has died, even with PEER_CHECK.",
         .evidence = "Only uct_mm_ep_am_common_send reads "
                     "UCT_SEND_FLAG_PEER_CHECK; rc_verbs gives NO_RESOURCE and "
                     "sends nothing.",
         .cases = "rc_verbs/*/error/peer_check/*/full",
         .rule = "ERR-10", .status = CTS_TIMEOUT,
         .finding = "await-peer-check"},

        {.id = "rc-unready-request-stalls",
         .summary = "A request that returns NO_RESOURCE without having filled "
                    "the endpoint never runs again; a build with assertions "
                    "aborts.",
         .evidence = "uct_rc_ep_process_pending takes the endpoint off the "
                     "arbiter until a completion, and asserts that it has no "
                     "send resources.",
         .cases = "rc_verbs/*/pending/stays_queued/unready*",
         .rule = "PEND-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT", .intermittent = true},
        {.id = "rc-unready-request-stalls",
         .cases = "rc_verbs/*/pending/stays_queued/unready*",
         .rule = "PEND-05", .status = CTS_TIMEOUT,
         .finding = "await-requests", .intermittent = true},

        {.id = "rc-keeps-queue-pairs",
         .summary = "On Soft-RoCE, the queue pair of a destroyed endpoint "
                    "stays until its iface is closed.",
         .evidence = "uct_rc_ep_cleanup_qp waits for "
                     "IBV_EVENT_QP_LAST_WQE_REACHED, and UCX's debug log shows "
                     "that the driver of Linux 6.1 never raises it.",
         .cases = "rc_verbs/rxe*/ep/reconnect "
                  "rc_verbs/rxe*/lifecycle/cancel_often/*",
         .rule = "EP-09 LIFE-07", .status = CTS_FAIL,
         .finding = "steady-leak", .intermittent = true},

        {.id = "ud-keeps-endpoints",
         .summary = "Memory grows with each connection: a destroyed endpoint "
                    "is kept for minutes, and the one that answers a peer "
                    "until the iface is closed.",
         .evidence = "uct_ud_ep_disconnect leaves the endpoint to a timer, on "
                     "purpose. Nothing disconnects those of "
                     "uct_ud_ep_create_passive.",
         .cases = "ud_verbs/*/ep/reconnect* "
                  "ud_verbs/*/lifecycle/cancel_often/* "
                  "ud_verbs/*/lifecycle/fail_often",
         .rule = "EP-09 LIFE-07", .status = CTS_FAIL,
         .finding = "steady-leak", .facts = "leaked=heap",
         .intermittent = true},

        {.id = "rdmacm-packing-client",
         .summary = "A client with a pack callback crashes if its connection "
                    "fails or is rejected.",
         .evidence = "uct_rdmacm_cm_ep_client_error_cb takes a client whose "
                     "resolve callback has not run for unresolved, and calls "
                     "that callback, which is NULL.",
         .cases = "rdmacm/*/sockaddr/reject_packing_client* "
                  "rdmacm/*/sockaddr/no_listener/pack* "
                  "rdmacm/*/sockaddr/no_route/pack*",
         .rule = "CM-07 CM-09", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV", .intermittent = true});

/* Known defects of the verbs transports in events, flushes and failures, seen
 * on Soft-RoCE. */
#include <uct-cts.h>

#define ON_RC(_cases)   "rc_verbs/*/" _cases " "
#define ON_UD(_cases)   "ud_verbs/*/" _cases " "
#define ON_BOTH(_cases) ON_RC(_cases) ON_UD(_cases)

CTS_DEFECTS(
        verbs_flow,
        {.id    = "verbs-arm-misses-earlier",
         .cases = ON_RC("event/unread/*") ON_RC("event/race*")
                 ON_RC("event/send_completion/*"),
         .rule   = "EVENT-0[346]",
         .status = CTS_TIMEOUT,
         .message =
                 "*gave up waiting for the armed descriptor to become readable",
         .intermittent = true,
         .summary  = "uct_iface_event_arm gives OK while completions wait in "
                     "the queue, and the program then sleeps on them.",
         .evidence = "ibv_req_notify_cq promises an event only for a later "
                     "completion, so its caller must poll once more. "
                     "uct_rc_iface_event_arm and uct_ud_verbs_iface_event_arm "
                     "do not. A device that also signals earlier completions "
                     "hides this."},
        {.id    = "verbs-arm-misses-earlier",
         .cases = ON_UD("event/unread/*") ON_UD("event/race*")
                 ON_UD("event/send_completion/*"),
         .rule         = "EVENT-07",
         .status       = CTS_TIMEOUT,
         .message      = "*gave up waiting for async_event_cb",
         .intermittent = true},
        {.id       = "verbs-iface-flush-completion",
         .cases    = ON_BOTH("flush/iface_completion/*"),
         .rule     = "FLUSH-05",
         .status   = CTS_FAIL,
         .message  = "uct_iface_flush with a completion gave UNSUPPORTED",
         .summary  = "uct_iface_flush refuses the completion that its "
                     "documentation offers.",
         .evidence = "uct_rc_iface_flush and uct_ud_iface_flush return "
                     "UCS_ERR_UNSUPPORTED for any completion."},
        {.id           = "rc-remote-flush-without-key",
         .cases        = ON_RC("flush/remote"),
         .rule         = "FLUSH-03",
         .status       = CTS_FAIL,
         .since        = "1.14",
         .message      = "a flush of a healthy endpoint completed with "
                         "CONNECTION_RESET",
         .intermittent = true,
         .summary  = "On a device other than mlx5, a remote flush fails the "
                     "endpoint.",
         .evidence = "Only the mlx5 domain makes a flush key. "
                     "uct_rc_verbs_ep_flush tests for one only in a build that "
                     "checks parameters, and else reads with the invalid key."},
        {.id       = "verbs-sends-after-cancel",
         .cases    = ON_BOTH("flush/send_after_cancel*"),
         .rule     = "FLUSH-11",
         .status   = CTS_FAIL,
         .message  = "an operation succeeded after the cancelling flush",
         .summary  = "An endpoint accepts operations after a cancelling flush.",
         .evidence = "The send paths of rc_verbs and ud_verbs check only for "
                     "resources, not whether the endpoint was cancelled."},
        {.id      = "verbs-forgets-failure",
         .cases   = ON_BOTH("error/after_failure*"),
         .rule    = "ERR-03",
         .status  = CTS_FAIL,
         .message = "* after the failure: it gave *, and the error handler had "
                    "got ENDPOINT_TIMEOUT",
         .summary = "Operations on a failed endpoint succeed, or complete with "
                    "another status than the error handler got.",
         .evidence = "The send paths of rc_verbs and ud_verbs check only for "
                     "resources, not whether the endpoint has failed."},
        {.id           = "ud-reports-again",
         .cases        = ON_UD("error/after_failure*"),
         .rule         = "ERR-02",
         .status       = CTS_FAIL,
         .intermittent = true,
         .message  = "* after the failure: the error handler ran * times for "
                     "one endpoint",
         .summary  = "Each operation on a failed endpoint times out in its "
                     "turn, and calls the error handler again.",
         .evidence = "A send starts uct_ud_ep_timer anew, which calls "
                     "uct_ud_ep_deferred_timeout_handler whether or not the "
                     "endpoint has failed before."},
        {.id      = "rc-ignores-peer-check",
         .cases   = ON_RC("error/peer_check/*/full"),
         .rule    = "ERR-10",
         .status  = CTS_TIMEOUT,
         .message = "gave up waiting for a send with PEER_CHECK to be accepted "
                    "or to fail",
         .summary = "A sender that is out of flow-control credits never learns "
                    "that its peer has died, even with PEER_CHECK.",
         .evidence = "Only uct_mm_ep_am_common_send reads "
                     "UCT_SEND_FLAG_PEER_CHECK; rc_verbs gives NO_RESOURCE and "
                     "sends nothing."},
        {.id           = "rc-unready-request-stalls",
         .cases        = ON_RC("pending/stays_queued/unready*"),
         .rule         = "PEND-05",
         .status       = CTS_CRASH,
         .message      = "died of signal 6 *",
         .intermittent = true,
         .summary =
                 "A request that returns NO_RESOURCE without having filled the "
                 "endpoint never runs again; a build with assertions aborts.",
         .evidence = "uct_rc_ep_process_pending takes the endpoint off the "
                     "arbiter until a completion, and asserts that it has no "
                     "send resources."},
        {.id           = "rc-unready-request-stalls",
         .cases        = ON_RC("pending/stays_queued/unready*"),
         .rule         = "PEND-05",
         .status       = CTS_TIMEOUT,
         .message      = "gave up waiting for the queued requests to run",
         .intermittent = true});

CTS_DEFECTS(verbs_leaks,
            {.id           = "rc-keeps-queue-pairs",
             .cases        = "rc_verbs/rxe*/ep/reconnect "
                             "rc_verbs/rxe*/lifecycle/cancel_often/*",
             .rule         = "EP-09 LIFE-07",
             .status       = CTS_FAIL,
             .message      = "leaked * at a steady rate",
             .intermittent = true,
             .summary  = "On Soft-RoCE, the queue pair of a destroyed endpoint "
                         "stays until its iface is closed.",
             .evidence = "uct_rc_ep_cleanup_qp waits for "
                         "IBV_EVENT_QP_LAST_WQE_REACHED, and UCX's debug log "
                         "shows that the driver of Linux 6.1 never raises it."},
            {.id    = "ud-keeps-endpoints",
             .cases = ON_UD("ep/reconnect*") ON_UD("lifecycle/cancel_often/*")
                     ON_UD("lifecycle/fail_often"),
             .rule    = "EP-09 LIFE-07",
             .status  = CTS_FAIL,
             .message = "leaked * bytes of heap in * rounds, at a steady rate",
             .intermittent = true,
             .summary      = "Memory grows with each connection: a destroyed "
                             "endpoint is kept for minutes, and the one that "
                             "answers a peer until the iface is closed.",
             .evidence = "uct_ud_ep_disconnect leaves the endpoint to a timer, "
                         "on purpose. Nothing disconnects those of "
                         "uct_ud_ep_create_passive."});

CTS_DEFECTS(rdmacm,
            {.id           = "rdmacm-packing-client",
             .cases        = "rdmacm/*/sockaddr/reject_packing_client* "
                             "rdmacm/*/sockaddr/no_listener/pack* "
                             "rdmacm/*/sockaddr/no_route/pack*",
             .rule         = "CM-07 CM-09",
             .status       = CTS_CRASH,
             .message      = "died of signal 11 *",
             .intermittent = true,
             .summary      = "A client with a pack callback crashes if its "
                             "connection fails or is rejected.",
             .evidence     = "uct_rdmacm_cm_ep_client_error_cb takes a client "
                             "whose resolve callback has not run for unresolved, "
                             "and calls that callback, which is NULL."});

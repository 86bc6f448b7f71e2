/* Known defects of rc_verbs, ud_verbs and rdmacm, and of the code that they
 * share with the mlx5 transports. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(verbs,
        {.id = "iov-stride-ignored",
         .cases = "@ib/*/rma/strided/*",
         .rule = "RMA-10", .status = CTS_FAIL, .finding = "stride-ignored",
         .intermittent = true},

        {.id = "verbs-arm-misses-earlier",
         .summary = "uct_iface_event_arm gives OK while completions wait in "
                    "the queue, and the program then sleeps on them.",
         .evidence = "ibv_req_notify_cq promises an event only for a later "
                     "completion, so its caller must poll once more. "
                     "uct_rc_iface_event_arm and uct_ud_verbs_iface_event_arm "
                     "do not. A device that also signals earlier completions "
                     "hides this.",
         .harm = CTS_HANGS,
         .when = "a completion arrives just before arming",
         .seen_on = "Soft-RoCE",
         .cases = "rc_verbs/*/event/unread/* rc_verbs/*/event/race* "
                  "rc_verbs/*/event/send_completion/*",
         .rule = "EVENT-0[346]", .status = CTS_TIMEOUT, .finding = "await-fd",
         .intermittent = true},
        {.id = "verbs-arm-misses-earlier",
         .cases = "ud_verbs/*/event/unread/* ud_verbs/*/event/race* "
                  "ud_verbs/*/event/send_completion/*",
         .rule = "EVENT-07", .status = CTS_TIMEOUT,
         .finding = "await-event-cb", .intermittent = true},

        {.id = "iface-flush-completion-unsupported",
         .cases = "@ib/*/flush/iface_completion/*",
         .rule = "FLUSH-05", .status = CTS_FAIL,
         .finding = "iface-flush-refused", .facts = "status=UNSUPPORTED"},

        {.id = "rc-remote-flush-without-key",
         .summary = "On a device other than mlx5, a remote flush fails the "
                    "endpoint, or is refused. So it does on mlx5 after "
                    "uct_ep_connect_to_ep.",
         .evidence = "Only the mlx5 domain makes a flush key, and only "
                     "uct_ep_connect_to_ep_v2 takes it over. "
                     "uct_rc_verbs_ep_flush tests for one only in a build "
                     "that checks parameters, and else reads with the invalid "
                     "key.",
         .harm = CTS_LOST_DATA,
         .when = "a remote flush is asked of a device other than mlx5",
         .since = "1.14", .seen_on = "Soft-RoCE; 1.16.0 to 1.20.1 over verbs-sim",
         .cases = "rc_verbs/*/flush/remote* rc_mlx5/*/flush/remote",
         .rule = "FLUSH-03", .status = CTS_FAIL, .finding = "flush-status",
         .facts = "status=CONNECTION_RESET", .intermittent = true},
        {.id = "rc-remote-flush-without-key",
         .until = "1.21",
         .cases = "rc_verbs/*/ucp/fenced_puts/*",
         .rule = "UCP-08", .status = CTS_CRASH, .finding = "ucx-fatal",
         .facts = "function=uct_rc_verbs_handle_failure", .intermittent = true},
        /* The rest are in builds that check parameters. */
        {.id = "rc-remote-flush-without-key",
         .cases = "rc_verbs/*/flush/remote* rc_mlx5/*/flush/remote "
                  "rc_verbs/*/ucp/fenced_puts/*",
         .rule = "FLUSH-09 UCP-08", .status = CTS_FAIL,
         .finding = "wrong-status request-failed",
         .facts = "status=UNSUPPORTED", .intermittent = true},
        {.id = "rc-remote-flush-without-key",
         .cases = "rc_verbs/*/flush/remote* rc_mlx5/*/flush/remote "
                  "rc_verbs/*/ucp/fenced_puts/*",
         .rule = "ERR-15", .status = CTS_FAIL,
         .finding = "ucx-log too-many-findings",
         .facts = "log=*@(flush?remote?_is_not_*|during_flush:_Unsupported*)",
         .intermittent = true},

        {.id = "mm-forgets-failure",
         .cases = "@ib/*/error/after_failure*",
         .rule = "ERR-03", .status = CTS_FAIL, .finding = "status-differs",
         .facts = "handler=ENDPOINT_TIMEOUT"},

        {.id = "rc-ignores-peer-check",
         .summary = "A sender that is out of flow-control credits never "
                    "learns that its peer has died, even with PEER_CHECK.",
         .evidence = "Only uct_mm_ep_am_common_send reads "
                     "UCT_SEND_FLAG_PEER_CHECK; rc_verbs gives NO_RESOURCE "
                     "and sends nothing.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_HANGS,
         .when = "a peer dies while the sender has no credits and nothing "
                 "in flight",
         .seen_on = "Soft-RoCE",
         .cases = "@rc/*/error/peer_check/*/full",
         .rule = "ERR-21", .status = CTS_TIMEOUT,
         .finding = "await-peer-check", .intermittent = true},

        {.id = "tcp-unready-request-stalls",
         .cases = "@rc/*/pending/stays_queued/unready*",
         .rule = "PEND-10", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT library=libuct_ib*", .intermittent = true},
        {.id = "tcp-unready-request-stalls",
         .cases = "@rc/*/pending/keeps_declining* @rc/*/error/purge_in_handler*",
         .rule = "PEND-10 ERR-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "assertion=*uct_rc_ep_has_tx_resources*",
         .intermittent = true},

        {.id = "iface-fence-per-endpoint",
         .cases = "@ib/*/fence/across_endpoints",
         .rule = "FENCE-07", .status = CTS_TIMEOUT,
         .finding = "await-fenced-data", .intermittent = true},

        {.id = "ucp-short-ignores-max-iov",
         .summary = "UCP sends a short active message in three iov entries, "
                    "even if the transport takes only two. rc_verbs then "
                    "aborts.",
         .evidence = "ucp_am_eager_short_probe_common does not look at "
                     "am.max_iov until 1.19.",
         .harm = CTS_CRASHES, .setting = "TX_MIN_SGE",
         .remedy = "Leave TX_MIN_SGE at its default.",
         .until = "1.18", .seen_on = "1.13.1, 1.16.0 and 1.18.1 over verbs-sim",
         .cases = "rc_verbs/*/ucp/active_messages/*/small_segments",
         .rule = "UCP-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT frame=uct_rc_verbs_ep_am_short_iov",
         .intermittent = true},
        {.id = "tcp-unready-request-stalls",
         .cases = "@rc/*/pending/stays_queued/unready*",
         .rule = "PEND-10", .status = CTS_TIMEOUT, .finding = "await-requests",
         .intermittent = true},

        {.id = "rc-keeps-queue-pairs",
         .summary = "On Soft-RoCE, the queue pair of a destroyed endpoint "
                    "stays until its iface is closed.",
         .evidence = "uct_rc_ep_cleanup_qp waits for "
                     "IBV_EVENT_QP_LAST_WQE_REACHED, and UCX's debug log "
                     "shows that the driver of Linux 6.1 never raises it.",
         .kind = CTS_PLATFORM, .harm = CTS_LEAKS,
         .seen_on = "Soft-RoCE",
         .cases = "rc_verbs/rxe*/ep/reconnect "
                  "rc_verbs/rxe*/ep/check_while_connecting "
                  "rc_verbs/rxe*/lifecycle/cancel_often/*",
         .rule = "EP-09 EP-10 LIFE-07", .status = CTS_FAIL,
         .finding = "steady-leak",
         .facts = "each<=1048576", .intermittent = true},

        {.id = "ud-keeps-endpoints",
         .summary = "Memory grows with each connection: a destroyed endpoint "
                    "is kept for minutes, and the one that answers a peer "
                    "until the iface is closed.",
         .evidence = "uct_ud_ep_disconnect leaves the endpoint to a timer, on "
                     "purpose. Nothing disconnects those of "
                     "uct_ud_ep_create_passive.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_LEAKS,
         .seen_on = "Soft-RoCE",
         .cases = "@ud/*/ep/reconnect* @ud/*/lifecycle/cancel_often/* "
                  "@ud/*/lifecycle/fail_often @ud/*/ep/check_while_connecting*",
         .rule = "EP-09 EP-10 LIFE-07", .status = CTS_FAIL, .finding = "steady-leak",
         .facts = "leaked=heap each<=16384", .intermittent = true},

        {.id = "ud-connect-request-overwritten",
         .summary = "If peers connect to each other at the same time, one may "
                    "get another packet, cut short, in place of the request. "
                    "It then aborts, or delivers a wrong message.",
         .evidence = "uct_ud_ep_rx_creq takes the peer's request as the "
                     "acknowledgment of its own, and frees that while the "
                     "card may not have read it. The next packet is written "
                     "into the same buffer.",
         .harm = CTS_WRONG_DATA,
         .when = "the request is too long to be sent inline, as on EFA, and "
                 "the card is slow to read it",
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "ud_verbs/*",
         .rule = "*", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT "
                  "assertion=*==_@(ctl->conn_rep.src_ep_id|UCT_UD_PACKET_CREQ)",
         .intermittent = true},
        /* The payload of a packet as long as the request is on EFA. */
        {.id = "ud-connect-request-overwritten",
         .cases = "ud_verbs/*",
         .rule = "*", .status = CTS_FAIL, .finding = "message-length",
         .facts = "arrived=51", .intermittent = true},
        /* A request whose address is overwritten has no LID and no GID. */
        {.id = "ud-connect-request-overwritten",
         .cases = "ud_verbs/*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_ib_device_create_ah "
                  "log=*dlid=0_*src_path_bits=0?_for_UD_verbs_connect*",
         .intermittent = true},

        {.id = "rdmacm-packing-client",
         .summary = "A client with a pack callback crashes if its connection "
                    "fails or is rejected.",
         .evidence = "uct_rdmacm_cm_ep_client_error_cb takes a client whose "
                     "resolve callback has not run for unresolved, and calls "
                     "that callback, which is NULL.",
         .harm = CTS_CRASHES,
         .when = "a connection with a pack callback fails",
         .spares_ucp = "UCP sets no pack callback",
         .seen_on = "Soft-RoCE",
         .cases = "rdmacm/*/sockaddr/reject_packing_client* "
                  "rdmacm/*/sockaddr/no_listener/pack* "
                  "rdmacm/*/sockaddr/no_route/pack*",
         .rule = "CM-07 CM-09", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV frame=NULL", .intermittent = true},

        {.id = "mlx5-rendezvous-wrong-argument",
         .summary = "The callback for an unexpected rendezvous gets the "
                    "argument of the eager one.",
         .evidence = "uct_rc_mlx5_iface_preinit stores eager_arg for both. "
                     "UCP passes the same for both.",
         .harm = CTS_CRASHES,
         .setting = "TM_ENABLE",
         .spares_ucp = "UCP passes one argument for both callbacks",
         .seen_on = "no device; read in the source of 1.22.0",
         .cases = "?c_mlx5/*/tag/*/tag_offload",
         .rule = "TAG-07", .status = CTS_FAIL, .finding = "callback-argument",
         .intermittent = true},

        {.id = "mlx5-truncation-is-fatal",
         .summary = "A tag message that is longer than its receive fails the "
                    "queue pair, and is not reported as truncated.",
         .evidence = "No transport returns UCS_ERR_MESSAGE_TRUNCATED; "
                     "uct_ib_mlx5_check_completion_with_err takes the error of a "
                     "receive for fatal.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_CRASHES,
         .setting = "TM_ENABLE",
         .seen_on = "no device; read in the source of 1.22.0",
         .cases = "?c_mlx5/*/tag/truncated/*/tag_offload",
         .rule = "TAG-06", .status = CTS_CRASH, .finding = "signal ucx-fatal",
         .intermittent = true});

/* Known defects of tcp and its connection manager. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(tcp,
        {.id = "tcp-connect-back-during-put",
         .summary = "A process that connects back to a peer whose put has "
                    "partly arrived crashes in its next progress.",
         .evidence = "uct_tcp_ep_replace_ep copies the PUT_RX flag, but "
                     "uct_tcp_ep_ctx_move leaves the buffer with the put's "
                     "header behind, so uct_tcp_ep_progress_put_rx follows "
                     "NULL.",
         .harm = CTS_CRASHES,
         .when = "a process connects back while a put arrives",
         .remedy = "Set UCX_TCP_PUT_ENABLE=n.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/connect_back/put_zcopy*",
         .rule = "LIFE-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV library=libuct frame=uct_tcp_*"},
        {.id = "tcp-connect-back-during-put",
         .cases = "tcp/*/explore/*connect*put_zcopy*connect*",
         .rule = "SEQ-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV"},

        {.id = "tcp-destroy-leaves-outstanding",
         .summary = "After an endpoint is destroyed with a put, a flush or "
                    "part of a message in flight, uct_iface_flush never gives "
                    "OK again, whether or not a cancelling flush came first.",
         .evidence = "Neither uct_tcp_ep_purge nor the cleanup of "
                     "uct_tcp_ep_t takes an awaited acknowledgment or the "
                     "unsent bytes of a copied message off "
                     "iface->outstanding, as uct_tcp_ep_handle_disconnected "
                     "does.",
         .harm = CTS_HANGS,
         .when = "an endpoint is cancelled with traffic in flight",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/flush/cancel_flushes "
                  "tcp/*/lifecycle/sender_cancels/am_short/one_way "
                  "tcp/*/lifecycle/sender_destroys/am_short/one_way "
                  "tcp/*/lifecycle/sender_cancels/am_short/*/to_ep "
                  "tcp/*/lifecycle/sender_destroys/am_short/*/to_ep "
                  "tcp/*/lifecycle/sender_cancels/am_bcopy/one_way "
                  "tcp/*/lifecycle/sender_destroys/am_bcopy/one_way "
                  "tcp/*/lifecycle/sender_cancels/am_bcopy/*/to_ep "
                  "tcp/*/lifecycle/sender_destroys/am_bcopy/*/to_ep "
                  "tcp/*/lifecycle/sender_cancels/put_zcopy/one_way* "
                  "tcp/*/lifecycle/sender_destroys/put_zcopy/one_way* "
                  "tcp/*/lifecycle/sender_cancels/put_zcopy/*/to_ep* "
                  "tcp/*/lifecycle/sender_destroys/put_zcopy/*/to_ep*",
         .rule = "FLUSH-10 LIFE-02", .status = CTS_TIMEOUT,
         .finding = "await-iface-settles"},
        {.id = "tcp-destroy-leaves-outstanding",
         .cases = "tcp/*/explore/*cancel*",
         .rule = "FLUSH-01", .status = CTS_TIMEOUT,
         .finding = "iface-flush-never-settles"},

        {.id = "tcp-event-after-fin",
         .summary = "If the peer destroys its endpoint while this side has "
                    "something to write on that socket, the next progress "
                    "uses freed memory.",
         .evidence = "uct_tcp_cm_handle_conn_fin frees the endpoint within "
                     "rx_progress, and uct_tcp_iface_handle_events then calls "
                     "tx_progress on it. AddressSanitizer shows it.",
         .harm = CTS_CRASHES,
         .when = "both sides close by force with traffic in flight",
         .seen_on = "1.18.1, 1.22.0 and a build of master",
         .cases = "tcp/*/ucp/close_force/*",
         .rule = "UCP-10", .status = CTS_CRASH, .finding = "signal",
         .facts = "step=closing", .intermittent = true},
        {.id = "tcp-event-after-fin",
         .cases = "tcp/*/ucp/close_force/*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "step=closing "
                  "function=@(ucs_socket_*|ucs_event_set_*|uct_tcp_*)",
         .intermittent = true},

        {.id = "tcp-failed-ack-leaves-outstanding",
         .summary = "If a peer goes away before its puts are acknowledged, "
                    "the target's uct_iface_flush never gives OK again.",
         .evidence = "uct_tcp_ep_handle_disconnected takes unsent bytes off "
                     "iface->outstanding only for an endpoint that sends, and "
                     "so not for the acknowledgment of one that only "
                     "receives.",
         .harm = CTS_HANGS,
         .when = "a peer dies or closes during traffic",
         .remedy = "Set UCX_TCP_PUT_ENABLE=n.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/unread_burst/put_zcopy",
         .rule = "LIFE-05", .status = CTS_TIMEOUT,
         .finding = "await-iface-settles"},
        /* Only if the kernel's window has let a second long put through. */
        {.id = "tcp-failed-ack-leaves-outstanding",
         .cases = "tcp/*/lifecycle/sender_closes/put_zcopy/one_way* "
                  "tcp/*/lifecycle/sender_exits/put_zcopy/one_way*",
         .rule = "LIFE-05", .status = CTS_TIMEOUT,
         .finding = "await-iface-settles", .intermittent = true},
        {.id = "tcp-failed-ack-leaves-outstanding",
         .cases = "tcp/*/explore/*put_zcopy*exit* "
                  "tcp/*/explore/*flush_start*exit* "
                  "tcp/*/explore/*put_zcopy*close* "
                  "tcp/*/explore/*flush_start*close*",
         .rule = "FLUSH-01", .status = CTS_TIMEOUT,
         .finding = "iface-flush-never-settles"},

        {.id = "tcp-cancel-jams-socket",
         .summary = "After an endpoint is cancelled or destroyed with a "
                    "zero-copy operation partly sent, the puts and flushes of "
                    "the peer's endpoint in the other direction never "
                    "complete.",
         .evidence = "uct_tcp_ep_purge marks the rest as sent but does not "
                     "reset ep->tx, so uct_tcp_ep_post_put_ack finds the "
                     "shared socket busy for ever.",
         .harm = CTS_HANGS,
         .when = "an endpoint is cancelled with traffic in flight",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/sender_cancels/am_zcopy/both_ways "
                  "tcp/*/lifecycle/sender_destroys/am_zcopy/both_ways "
                  "tcp/*/lifecycle/sender_cancels/put_zcopy/both_ways/short_queues "
                  "tcp/*/lifecycle/sender_destroys/put_zcopy/both_ways/short_queues",
         .rule = "LIFE-03", .status = CTS_TIMEOUT,
         .finding = "await-flush-completion", .facts = "step=other-direction"},
        {.id = "tcp-cancel-jams-socket",
         .cases = "tcp/*/explore/*connect*connect*_zcopy*cancel*",
         .rule = "FLUSH-03", .status = CTS_TIMEOUT,
         .finding = "flush-never-settles"},

        {.id = "tcp-connect-back-loses-ack",
         .summary = "A put or flush behind a partly received message never "
                    "completes if the target connects back just then.",
         .evidence = "uct_tcp_ep_post_put_ack puts the acknowledgment off "
                     "until a write event after connecting. If the callback "
                     "that uct_tcp_ep_replace_ep schedules reads the peer's "
                     "answer, uct_tcp_ep_pending_queue_dispatch stops polling "
                     "for that event first.",
         .harm = CTS_HANGS,
         .when = "a process connects back while a message arrives",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/connect_back_in_flush/zcopy/initiator_first",
         .rule = "LIFE-01", .status = CTS_TIMEOUT,
         .finding = "await-early-flush"},
        {.id = "tcp-connect-back-loses-ack",
         .cases = "tcp/*/explore/*connect*am_zcopy*flush_start*connect* "
                  "tcp/*/explore/*connect*am_zcopy*put_zcopy*connect*",
         .rule = "FLUSH-01 FLUSH-03", .status = CTS_TIMEOUT,
         .finding = "*flush-never-*"},

        {.id = "tcp-zcopy-completes-twice",
         .summary = "If the connection breaks while a zero-copy message is "
                    "partly sent, its completion is counted down twice; a "
                    "build with assertions aborts.",
         .evidence = "uct_tcp_ep_sendv calls uct_tcp_ep_zcopy_completed after "
                     "uct_tcp_ep_handle_send_err has done so through "
                     "uct_tcp_ep_purge.",
         .harm = CTS_CRASHES,
         .when = "a peer with unread data goes away during a zero-copy send",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/receiver_closes/am_zcopy/both_ways* "
                  "tcp/*/lifecycle/receiver_exits/am_zcopy/both_ways*",
         .rule = "LIFE-05 ERR-04", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=comp->count_>_0"},
        {.id = "tcp-zcopy-completes-twice",
         .cases = "tcp/*/lifecycle/receiver_closes/am_zcopy/both_ways* "
                  "tcp/*/lifecycle/receiver_exits/am_zcopy/both_ways*",
         .rule = "COMP-01", .status = CTS_FAIL, .finding = "completion-count",
         .facts = "count=-1"},
        {.id = "tcp-zcopy-completes-twice",
         .cases = "tcp/*/explore/*am_zcopy*exit* "
                  "tcp/*/explore/*am_zcopy*close*",
         .rule = "SEQ-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=comp->count_>_0"},

        {.id = "tcp-error-handler-twice",
         .summary = "If the peer goes away before it has answered a new "
                    "endpoint, the error handler runs twice.",
         .evidence = "uct_tcp_ep_set_failed is called when "
                     "uct_tcp_ep_create_socket_and_connect cannot reconnect, "
                     "and again by uct_tcp_ep_handle_disconnected; it marks "
                     "only internal endpoints as failed.",
         .harm = CTS_COSMETIC,
         .when = "a peer goes away while an endpoint connects",
         .spares_ucp = "UCP ignores the second call",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/peer_departs/*",
         .rule = "ERR-20", .status = CTS_FAIL,
         .finding = "error-handler-repeated", .facts = "runs=2"},

        {.id = "tcp-adopts-abandoned-socket",
         .summary = "A new endpoint fails if its peer has just connected the "
                    "other way and destroyed that endpoint.",
         .evidence = "uct_tcp_cm_simult_conn_accept_remote_conn closes the "
                     "endpoint's own socket for the one that the peer has "
                     "closed, and enters CONNECTED, from where "
                     "uct_tcp_ep_handle_io_err does not reconnect.",
         .harm = CTS_LOST_DATA,
         .when = "the peer has just destroyed an endpoint the other way",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/crossing/unanswered",
         .rule = "ERR-02", .status = CTS_FAIL, .finding = "healthy-peer-error"},
        /* Only if the request was not answered in time after all. */
        {.id = "tcp-adopts-abandoned-socket",
         .cases = "tcp/*/lifecycle/crossing/answered",
         .rule = "ERR-02", .status = CTS_FAIL, .finding = "healthy-peer-error",
         .intermittent = true},
        {.id = "tcp-adopts-abandoned-socket",
         .cases = "tcp/*/explore/*connect*destroy*connect*",
         .rule = "ERR-02 COMP-05 SEQ-02", .status = CTS_FAIL,
         .finding = "healthy-peer-* completion-failed"},

        {.id = "tcp-reconnected-unmatched",
         .summary = "If a new endpoint takes over a socket that the peer has "
                    "reset, a build with assertions aborts when it is "
                    "destroyed. 1.12 also logs an error.",
         .evidence = "uct_tcp_ep_connect leaves the endpoint out of "
                     "conn_match_ctx when sending CONN_REQ fails, though it "
                     "then reconnects; uct_tcp_ep_destroy removes it from "
                     "there all the same.",
         .harm = CTS_CRASHES,
         .when = "the peer has just destroyed an endpoint the other way",
         .seen_on = "1.12.1, 1.13.1",
         .cases = "tcp/*/lifecycle/crossing/answered",
         .rule = "LIFE-03", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=*ON_MATCH_CTX",
         .intermittent = true},
        {.id = "tcp-reconnected-unmatched",
         .until = "1.12",
         .cases = "tcp/*/lifecycle/crossing/answered",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_tcp_cm_trace_conn_pkt log=*CONN_REQ*"},
        {.id = "tcp-reconnected-unmatched",
         .cases = "tcp/*/explore/connect*progress*destroy*connect*",
         .rule = "SEQ-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=*ON_MATCH_CTX"},

        {.id = "tcp-destroy-closes-shared-socket",
         .summary = "Destroying an endpoint that is still connecting back "
                    "fails the peer's endpoint, and loses its traffic.",
         .evidence = "uct_tcp_ep_connect takes over the socket that the peer "
                     "sends on, and uct_tcp_ep_destroy keeps it open only in "
                     "the state CONNECTED.",
         .harm = CTS_LOST_DATA,
         .when = "an endpoint is destroyed while it connects back",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/abandoned_connect_back",
         .rule = "ERR-02", .status = CTS_FAIL, .finding = "healthy-peer-error"},
        {.id = "tcp-destroy-closes-shared-socket",
         .cases = "tcp/*/lifecycle/abandoned_connect_back",
         .rule = "FLUSH-03", .status = CTS_FAIL, .finding = "flush-status",
         .facts = "status=NOT_CONNECTED", .intermittent = true},
        {.id = "tcp-destroy-closes-shared-socket",
         .cases = "tcp/*/lifecycle/abandoned_connect_back",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_tcp_cm_trace_conn_pkt"},
        {.id = "tcp-destroy-closes-shared-socket",
         .cases = "tcp/*/explore/*connect*connect*destroy*",
         .rule = "ERR-02 COMP-05 SEQ-02", .status = CTS_FAIL,
         .finding = "healthy-peer-* completion-failed"},
        {.id = "tcp-destroy-closes-shared-socket",
         .cases = "tcp/*/explore/*connect*connect*destroy*",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_tcp_cm_trace_conn_pkt"},

        {.id = "tcp-put-no-memory",
         .summary = "With TX_MAX_BUFS used up, a put is sent and then fails "
                    "with NO_MEMORY.",
         .evidence = "uct_tcp_ep_put_zcopy sends first, and only then does "
                     "uct_tcp_ep_put_comp_add take a buffer for the "
                     "completion.",
         .harm = CTS_LOST_DATA, .setting = "TX_MAX_BUFS",
         .remedy = "Leave UCX_TCP_TX_MAX_BUFS unlimited.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/rma/bounded_pool/put_zcopy "
                  "tcp/*/rma/bounded_pool/put_zcopy/*_to_*",
         .rule = "RMA-15", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=NO_MEMORY"},
        {.id = "tcp-put-no-memory",
         .cases = "tcp/*/rma/bounded_pool/put_zcopy "
                  "tcp/*/rma/bounded_pool/put_zcopy/*_to_*",
         .rule = "ERR-02", .status = CTS_FAIL, .finding = "healthy-peer-error",
         .intermittent = true},
        {.id = "tcp-put-no-memory",
         .cases = "tcp/*/explore/*/short_queues",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=uct_tcp_ep_ctx_buf_alloc"},

        {.id = "tcp-cm-stale-write-event",
         .summary = "If a process destroys a client endpoint while it accepts "
                    "a connection, a build with assertions may abort.",
         .evidence = "uct_tcp_sockcm_ep_progress_send asserts for a write "
                     "event on a server endpoint that is not yet accepted, "
                     "and that is registered only for reading. The async "
                     "thread finds handlers by descriptor, so an event of the "
                     "closed socket can reach the one that takes its number.",
         .harm = CTS_CRASHES,
         .when = "a process destroys a client while it accepts another",
         .cases = "tcp/*/explore/*listen*dial*dial*",
         .rule = "SEQ-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=*cep->state*",
         .intermittent = true},

        {.id = "tcp-cm-freed-listener",
         .summary = "If a listener is destroyed after a client has resolved, "
                    "the request callback runs on the freed listener.",
         .evidence = "The cleanup of uct_tcp_listener_t leaves the sockets "
                     "that it has accepted in the manager's ep_list, and "
                     "uct_tcp_sockcm_ep_server_invoke_conn_req_cb follows "
                     "their listener pointer.",
         .harm = CTS_CRASHES,
         .when = "a listener is destroyed while a client connects",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/sockaddr/destroy_before_request",
         .rule = "CM-19", .status = CTS_FAIL,
         .finding = "request-after-destroy"},
        /* Only if the freed memory has been reused. */
        {.id = "tcp-cm-freed-listener",
         .cases = "tcp/*/sockaddr/destroy_before_request",
         .rule = "CM-19", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV", .intermittent = true},
        {.id = "tcp-cm-freed-listener",
         .cases = "tcp/*/explore/*listen*dial*request*",
         .rule = "CM-19", .status = CTS_FAIL,
         .finding = "request-after-listener-destroy"},

        {.id = "iov-stride-ignored",
         .summary = "An iov entry with a count moves that many adjacent "
                    "blocks, whatever its stride, and the call succeeds. The "
                    "CUDA transports move only the first block.",
         .evidence = "No transport reads the stride. Most take "
                     "uct_iov_get_length bytes in one piece, and the CUDA "
                     "transports iov[0].length.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_WRONG_DATA,
         .scope = CTS_SCOPE_COMMON,
         .when = "an iov entry has a count and a stride",
         .spares_ucp = "UCP passes a count of 1",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/rma/strided/* @scopy/*/rma/strided/*",
         .rule = "RMA-10", .status = CTS_FAIL, .finding = "stride-ignored"},

        {.id = "tcp-short-iov-count",
         .summary = "uct_ep_am_short_iov multiplies each entry's length by "
                    "its count, which the header says is ignored.",
         .evidence = "uct_iov_to_iovec, uct_ib_verbs_sge_fill_iov and "
                     "uct_base_ep_am_short_iov all use uct_iov_get_length.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_WRONG_DATA,
         .scope = CTS_SCOPE_COMMON,
         .when = "an iov entry has a count other than 1",
         .spares_ucp = "UCP passes a count of 1",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/am/short_iov_fields",
         .rule = "AM-24", .status = CTS_FAIL, .finding = "message-length",
         .facts = "count=0 arrived=[08]", .intermittent = true},

        {.id = "tcp-failure-status",
         .summary = "Operations on a failed endpoint give another status than "
                    "the error handler got.",
         .evidence = "uct_tcp_ep_set_failed reports ENDPOINT_TIMEOUT, and "
                     "uct_tcp_ep_check_tx_res returns CONNECTION_RESET. Fixed "
                     "by dd0d43da4f.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .when = "an endpoint is used after its error handler",
         .spares_ucp = "UCP discards a failed endpoint",
         .until = "1.13", .seen_on = "1.12.1, 1.13.1",
         .cases = "tcp/*/error/after_failure*",
         .rule = "ERR-03", .status = CTS_FAIL, .finding = "status-differs",
         .facts = "status=CONNECTION_RESET handler=ENDPOINT_TIMEOUT"},

        {.id = "tcp-waits-for-dead-peer",
         .summary = "An endpoint that is connected to a dead peer's endpoint "
                    "never fails if the peer has the lower address.",
         .evidence = "uct_tcp_ep_connect_to_ep leaves that side ACCEPTING, "
                     "with no socket and no time-out, and uct_tcp_ep_check "
                     "takes this state for a healthy one.",
         .harm = CTS_HANGS,
         .when = "a peer dies before its endpoint connects",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/error/connect_to_dead/lower/to_ep*",
         .rule = "ERR-07", .status = CTS_TIMEOUT,
         .finding = "await-error-handler"},

        {.id = "tcp-connect-back-from-handler",
         .summary = "A process that connects back from a message handler, "
                    "with more messages waiting, crashes.",
         .evidence = "uct_tcp_ep_progress_am_rx releases the receive buffer "
                     "that uct_tcp_ep_replace_ep has moved to the new "
                     "endpoint.",
         .harm = CTS_CRASHES,
         .when = "a message handler connects back",
         .until = "1.13", .seen_on = "1.12.1, 1.13.1",
         .cases = "tcp/*/lifecycle/connect_from_handler/*",
         .rule = "LIFE-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV library=libuct frame=uct_tcp_*"},

        {.id = "tcp-reconnect-keeps-stale-bytes",
         .summary = "An endpoint never connects if its peer had an endpoint "
                    "the other way, and destroyed it in the middle of a "
                    "message.",
         .evidence = "uct_tcp_ep_connect takes over the dead socket. When "
                     "uct_tcp_ep_handle_io_err reconnects, the partial "
                     "message stays in ep->rx and swallows the peer's answer.",
         .harm = CTS_HANGS,
         .when = "the peer has cancelled an endpoint in the middle of a "
                 "message",
         .seen_on = "1.13.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/late_connect_back/zcopy",
         .rule = "FLUSH-02", .status = CTS_TIMEOUT,
         .finding = "await-ep-flush"},
        /* Only if the kernel cuts the stream inside a message. */
        {.id = "tcp-reconnect-keeps-stale-bytes",
         .cases = "tcp/*/lifecycle/late_connect_back/bcopy",
         .rule = "FLUSH-02", .status = CTS_TIMEOUT,
         .finding = "await-ep-flush", .intermittent = true},

        {.id = "tcp-failed-connect-leaks",
         .summary = "A failed uct_ep_create leaks its endpoint and socket, "
                    "and uct_iface_flush never gives OK again.",
         .evidence = "uct_tcp_ep_create returns the error of "
                     "uct_tcp_ep_connect without destroying the endpoint, "
                     "which stays CONNECTING and counts in "
                     "iface->outstanding.",
         .harm = CTS_HANGS,
         .when = "a connection attempt fails",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/lifecycle/failed_connect/am_bcopy "
                  "tcp/*/lifecycle/failed_connect/put_zcopy",
         .rule = "LIFE-06", .status = CTS_TIMEOUT,
         .finding = "await-iface-settles"},
        {.id = "tcp-failed-connect-leaks",
         .cases = "tcp/*/error/connect_to_dead/*er",
         .rule = "ERR-07", .status = CTS_TIMEOUT,
         .finding = "await-iface-flush"},
        {.id = "tcp-failed-connect-leaks",
         .cases = "tcp/*/lifecycle/fail_often",
         .rule = "LIFE-07", .status = CTS_FAIL, .finding = "steady-leak",
         .facts = "leaked=descriptors each<=1"},
        {.id = "tcp-failed-connect-leaks",
         .cases = "tcp/*/lifecycle/fail_often",
         .rule = "LIFE-07", .status = CTS_FAIL, .finding = "steady-leak",
         .facts = "leaked=heap each<=1024", .intermittent = true},

        {.id = "tcp-unready-request-stalls",
         .summary = "A request that returns NO_RESOURCE without having filled "
                    "the endpoint never runs again; a build with assertions "
                    "aborts.",
         .evidence = "uct_tcp_ep_pending_queue_dispatch and "
                     "uct_rc_ep_process_pending take a refusal to mean that "
                     "the endpoint is full, and assert that.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_HANGS,
         .when = "a request refuses to run while there is room",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/pending/stays_queued/unready*",
         .rule = "PEND-10", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=*pending_q*"},
        {.id = "tcp-unready-request-stalls",
         .cases = "tcp/*/pending/stays_queued/unready*",
         .rule = "PEND-10", .status = CTS_TIMEOUT, .finding = "await-requests"},
        {.id = "tcp-unready-request-stalls",
         .cases = "tcp/*/pending/keeps_declining* tcp/*/explore/*decline*",
         .rule = "PEND-10 SEQ-01", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=*pending_q*",
         .intermittent = true},

        {.id = "tcp-flushes-feed-each-other",
         .summary = "Two peers that take turns to progress and poll "
                    "uct_ep_flush never get OK.",
         .evidence = "uct_tcp_ep_am_prepare sets NEED_FLUSH also for the "
                     "acknowledgment of the peer's flush, so each "
                     "uct_tcp_ep_flush sends another empty put.",
         .harm = CTS_HANGS,
         .when = "both peers poll uct_ep_flush without a completion",
         .spares_ucp = "UCP passes a completion",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/flush/both_sides",
         .rule = "FLUSH-02", .status = CTS_TIMEOUT,
         .finding = "await-both-flushes"},

        {.id = "tcp-cancel-drops-requests",
         .summary = "A cancelling flush loses the pending requests.",
         .evidence = "uct_tcp_ep_flush purges them with an empty callback; "
                     "fixed by openucx/ucx commit 45b89935f8.",
         .harm = CTS_HANGS,
         .when = "an endpoint is cancelled with requests pending",
         .until = "1.12", .seen_on = "1.12.1",
         .cases = "tcp/*/flush/cancel_requests*",
         .rule = "PEND-08", .status = CTS_FAIL, .finding = "purge-count",
         .facts = "step=after-cancel purged=0"},

        {.id = "tcp-cancel-completes-nothing",
         .summary = "A cancelling flush gives OK, and leaves the operations "
                    "in flight waiting for the peer.",
         .evidence = "uct_tcp_ep_flush purges only the pending requests; from "
                     "1.13 on it calls uct_tcp_ep_purge.",
         .harm = CTS_HANGS,
         .when = "an endpoint is cancelled with traffic in flight",
         .until = "1.12", .seen_on = "1.12.1",
         .cases = "tcp/*/flush/cancel_flushes tcp/*/lifecycle/*_closes/* "
                  "tcp/*/lifecycle/sender_cancels/* "
                  "tcp/*/lifecycle/late_connect_back/zcopy",
         .rule = "FLUSH-10", .status = CTS_TIMEOUT,
         .finding = "await-cancelled", .intermittent = true},

        {.id = "tcp-port-range-spins",
         .summary = "uct_iface_open never returns if all ports of PORT_RANGE "
                    "are taken.",
         .evidence = "uct_tcp_iface_server_init draws random ports of the "
                     "range for as long as binding gives BUSY.",
         .harm = CTS_HANGS, .setting = "PORT_RANGE",
         .when = "all ports of the range are taken",
         .remedy = "Give UCX_TCP_PORT_RANGE more ports than the host has "
                   "ifaces.",
         .since = "1.13.1", .seen_on = "1.13.1 to 1.22.0",
         .cases = "tcp/*/iface/no_free_port",
         .rule = "IFACE-19", .status = CTS_TIMEOUT,
         .finding = "await-iface-open"},

        {.id = "tcp-port-range-ephemeral",
         .summary = "A PORT_RANGE outside the kernel's ephemeral ports is "
                    "refused, although its ports are free.",
         .evidence = "uct_tcp_iface_set_port_range cuts it down to "
                     "ip_local_port_range; mended by commit 7fd951546d.",
         .harm = CTS_COSMETIC, .setting = "PORT_RANGE",
         .until = "1.13.0", .seen_on = "1.12.1",
         .cases = "tcp/*/port_range",
         .rule = "IFACE-01 IFACE-19", .status = CTS_FAIL,
         .finding = "wrong-status port-not-found",
         .facts = "status=INVALID_PARAM"},

        {.id = "tcp-loopback-unreachable",
         .summary = "An iface on the loopback device calls each peer "
                    "unreachable, and itself too.",
         .evidence = "uct_tcp_iface_is_reachable_v2 takes the namespace id in "
                     "a loopback address for an IP address, and looks for a "
                     "route to it; fixed by openucx/ucx#11202.",
         .harm = CTS_COSMETIC,
         .when = "tcp is to use the loopback device",
         .since = "1.20.1", .until = "1.20", .seen_on = "1.20.1",
         .cases = "tcp/lo/iface/addresses* tcp/lo/iface/reachable",
         .rule = "IFACE-13", .status = CTS_FAIL,
         .finding = "self-unreachable peer-reachability unreachable",
         .intermittent = true},
        {.id = "tcp-loopback-unreachable",
         .cases = "tcp/lo/ucp/*",
         .rule = "UCP-02", .status = CTS_FAIL, .finding = "not-selected",
         .intermittent = true},
        {.id = "tcp-loopback-unreachable",
         .cases = "*/ucp/by_sockaddr",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "function=ucp_wireup_select_transport", .intermittent = true},
        {.id = "tcp-loopback-unreachable",
         .cases = "*/ucp/by_sockaddr",
         .rule = "UCP-03", .status = CTS_FAIL, .finding = "request-failed",
         .facts = "status=UNREACHABLE", .intermittent = true},

        {.id = "tcp-cm-query-ignores-mask",
         .summary = "uct_ep_query writes both addresses, whatever the mask "
                    "says.",
         .evidence = "uct_tcp_sockcm_ep_query does not read field_mask.",
         .harm = CTS_COSMETIC,
         .until = "1.12", .seen_on = "1.12.1",
         .cases = "tcp/*/v2/query_connection*",
         .rule = "V2-24", .status = CTS_FAIL, .finding = "field-unasked"},

        {.id = "tcp-cm-packing-client",
         .summary = "A client with a pack callback never learns that its "
                    "connection failed or was rejected.",
         .evidence = "uct_tcp_sockcm_ep_invoke_error_cb takes a client whose "
                     "resolve callback has not run for unresolved, and calls "
                     "uct_tcp_sockcm_ep_resolve, which runs the pack callback "
                     "again and drops the status.",
         .harm = CTS_HANGS,
         .when = "a connection with a pack callback fails",
         .spares_ucp = "UCP sets no pack callback",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/sockaddr/reject_packing_client",
         .rule = "CM-05", .status = CTS_FAIL, .finding = "callback-repeated"},
        {.id = "tcp-cm-packing-client",
         .cases = "tcp/*/sockaddr/no_listener/pack*",
         .rule = "CM-09", .status = CTS_TIMEOUT, .finding = "await-conn-event",
         .facts = "event=connected"},

        {.id = "tcp-cm-accept-on-other-worker",
         .summary = "Accepting a request on the manager of another worker "
                    "races with the async thread, which aborts or sends no "
                    "answer.",
         .evidence = "uct_tcp_sockcm_ep_create blocks only the listener's "
                     "async context, while uct_tcp_sockcm_ep_server_create "
                     "arms the socket for writing on the other one before it "
                     "has packed the answer.",
         .harm = CTS_CRASHES,
         .when = "a request is accepted on another worker",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/sockaddr/other_manager/other_worker",
         .rule = "CM-08", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=*cep->state*",
         .intermittent = true},
        /* A build without assertions hangs instead. */
        {.id = "tcp-cm-accept-on-other-worker",
         .cases = "tcp/*/sockaddr/other_manager/other_worker",
         .rule = "CM-08", .status = CTS_TIMEOUT, .finding = "await-conn-event",
         .facts = "event=connected", .intermittent = true},

        {.id = "tcp-cm-pack-failure-not-rejected",
         .summary = "When the server's pack callback fails, the client gets "
                    "NOT_CONNECTED and not REJECTED.",
         .evidence = "uct_tcp_sockcm_ep_create deletes the endpoint without "
                     "the message that uct_tcp_listener_reject sends.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .when = "a server's pack callback fails",
         .spares_ucp = "UCP sets no pack callback",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "tcp/*/sockaddr/reject/by_pack*",
         .rule = "CM-22", .status = CTS_FAIL, .finding = "callback-status",
         .facts = "status=NOT_CONNECTED"},

        {.id = "tcp-cm-listener-destroy-unlocked",
         .summary = "uct_listener_destroy frees the listener under a running "
                    "request callback.",
         .evidence = "The cleanup of uct_tcp_listener_t does not block the "
                     "async context.",
         .harm = CTS_CRASHES,
         .when = "a listener is destroyed while a client connects",
         .until = "1.13", .seen_on = "1.12.1, 1.13.1",
         .cases = "tcp/*/sockaddr/destroy_during_request",
         .rule = "CM-14", .status = CTS_FAIL,
         .finding = "destroy-during-callback"});

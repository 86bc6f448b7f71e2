/* Known defects of tcp in flushes, pending queues and life-cycle steps. */
#include <uct-cts.h>

#define NEVER_SETTLES "gave up waiting for an iface flush to settle"

/* Instances of both cases that end an endpoint in mid-traffic. */
#define SENDER_ENDS(_instance) \
    "tcp/*/lifecycle/sender_cancels/" _instance " " \
    "tcp/*/lifecycle/sender_destroys/" _instance " "

#define OUTSTANDING_LEAK \
    .id = "tcp-destroy-leaves-outstanding", .rule = "FLUSH-10 LIFE-02", \
    .status = CTS_TIMEOUT, .message = NEVER_SETTLES, \
    .summary = \
            "After an endpoint is destroyed with a put, a flush or part of a " \
            "message in flight, uct_iface_flush never gives OK again, " \
            "whether or not a cancelling flush came first.", \
    .evidence = \
            "Neither uct_tcp_ep_purge nor the cleanup of uct_tcp_ep_t takes " \
            "an awaited acknowledgment or the unsent bytes of a copied " \
            "message off iface->outstanding, as " \
            "uct_tcp_ep_handle_disconnected does."

#define FAILED_CONNECT \
    .id       = "tcp-failed-connect-leaks", \
    .summary  = "A failed uct_ep_create leaks its endpoint and socket, and " \
                "uct_iface_flush never gives OK again.", \
    .evidence = "uct_tcp_ep_create returns the error of uct_tcp_ep_connect " \
                "without destroying the endpoint, which stays CONNECTING and " \
                "counts in iface->outstanding."

#define COMPLETES_TWICE \
    .id       = "tcp-zcopy-completes-twice", \
    .cases    = "tcp/*/lifecycle/receiver_closes/am_zcopy/both_ways* " \
                "tcp/*/lifecycle/receiver_exits/am_zcopy/both_ways*", \
    .summary  = "If the connection breaks while a zero-copy message is partly " \
                "sent, its completion is counted down twice; a build with " \
                "assertions aborts.", \
    .evidence = "uct_tcp_ep_sendv calls uct_tcp_ep_zcopy_completed after " \
                "uct_tcp_ep_handle_send_err has done so through " \
                "uct_tcp_ep_purge."

#define UNREADY_REQUEST \
    .id    = "tcp-unready-request-stalls", \
    .cases = "tcp/*/pending/stays_queued/unready*", .rule = "PEND-05", \
    .summary = "A request that returns NO_RESOURCE without having filled the " \
               "endpoint never runs again; a build with assertions aborts.", \
    .evidence = \
            "uct_tcp_ep_pending_queue_dispatch takes an empty send buffer " \
            "for an empty queue, and stops polling for write events."

#define STALE_BYTES \
    .id = "tcp-reconnect-keeps-stale-bytes", .rule = "FLUSH-02", \
    .status  = CTS_TIMEOUT, \
    .message = "gave up waiting for uct_ep_flush to give OK", \
    .summary = "An endpoint never connects if its peer had an endpoint the " \
               "other " \
               "way, and destroyed it in the middle of a message.", \
    .evidence = \
            "uct_tcp_ep_connect takes over the dead socket. When " \
            "uct_tcp_ep_handle_io_err reconnects, the partial message stays " \
            "in ep->rx and swallows the peer's answer."

#define FAILED_ACK \
    .id = "tcp-failed-ack-leaves-outstanding", .rule = "LIFE-05", \
    .status = CTS_TIMEOUT, .message = NEVER_SETTLES, \
    .summary = "If a peer goes away before its puts are acknowledged, the " \
               "target's uct_iface_flush never gives OK again.", \
    .evidence = \
            "uct_tcp_ep_handle_disconnected takes unsent bytes off " \
            "iface->outstanding only for an endpoint that sends, and so not " \
            "for the acknowledgment of one that only receives."

#define SHARED_SOCKET \
    .id    = "tcp-destroy-closes-shared-socket", \
    .cases = "tcp/*/lifecycle/abandoned_connect_back", .status = CTS_FAIL, \
    .summary  = "Destroying an endpoint that is still connecting back fails " \
                "the peer's endpoint, and loses its traffic.", \
    .evidence = "uct_tcp_ep_connect takes over the socket that the peer " \
                "sends on, and uct_tcp_ep_destroy keeps it open only in the " \
                "state CONNECTED."

CTS_DEFECTS(
        tcp_flow,
        {.id      = "tcp-connect-back-during-put",
         .cases   = "tcp/*/lifecycle/connect_back/put_zcopy*",
         .rule    = "LIFE-01",
         .status  = CTS_CRASH,
         .message = "died of signal 11 *",
         .summary = "A process that connects back to a peer whose put has "
                    "partly arrived crashes in its next progress.",
         .evidence =
                 "uct_tcp_ep_replace_ep copies the PUT_RX flag, but "
                 "uct_tcp_ep_ctx_move leaves the buffer with the put's "
                 "header behind, so uct_tcp_ep_progress_put_rx follows NULL."},
        {.id    = "tcp-connect-back-loses-ack",
         .cases = "tcp/*/lifecycle/connect_back_in_flush/zcopy/initiator_first",
         .rule  = "LIFE-01",
         .status   = CTS_TIMEOUT,
         .message  = "gave up waiting for the flush that began before the "
                     "target connected",
         .summary  = "A put or flush behind a partly received message never "
                     "completes if the target connects back just then.",
         .evidence = "uct_tcp_ep_post_put_ack puts the acknowledgment off "
                     "until a write event after connecting. If the callback "
                     "that uct_tcp_ep_replace_ep schedules reads the peer's "
                     "answer, uct_tcp_ep_pending_queue_dispatch stops polling "
                     "for that event first."},
        {.id      = "tcp-connect-back-from-handler",
         .cases   = "tcp/*/lifecycle/connect_from_handler/*",
         .rule    = "LIFE-01",
         .status  = CTS_CRASH,
         .message = "died of signal 11 *",
         .until   = "1.13",
         .summary = "A process that connects back from a message handler, with "
                    "more messages waiting, crashes.",
         .evidence =
                 "uct_tcp_ep_progress_am_rx releases the receive buffer that "
                 "uct_tcp_ep_replace_ep has moved to the new endpoint."},
        {OUTSTANDING_LEAK,
         .cases = "tcp/*/flush/cancel_flushes " SENDER_ENDS("am_short/one_way")
                 SENDER_ENDS("am_short/*/to_ep") SENDER_ENDS("am_bcopy/one_way")
                         SENDER_ENDS("am_bcopy/*/to_ep")
                                 SENDER_ENDS("put_zcopy/one_way*")
                                         SENDER_ENDS("put_zcopy/*/to_ep*")},
        {.id    = "tcp-cancel-jams-socket",
         .cases = SENDER_ENDS("am_zcopy/both_ways")
                 SENDER_ENDS("put_zcopy/both_ways/short_queues"),
         .rule    = "LIFE-03",
         .status  = CTS_TIMEOUT,
         .message = "in the other direction: gave up waiting for a flush to "
                    "complete",
         .summary =
                 "After an endpoint is cancelled or destroyed with a zero-copy "
                 "operation partly sent, the puts and flushes of the peer's "
                 "endpoint in the other direction never complete.",
         .evidence =
                 "uct_tcp_ep_purge marks the rest as sent but does not reset "
                 "ep->tx, so uct_tcp_ep_post_put_ack finds the shared socket "
                 "busy for ever."},
        {SHARED_SOCKET, .rule = "ERR-02",
         .message = "the error handler was called with * for a healthy peer"},
        {SHARED_SOCKET, .rule = "ERR-15",
         .message = "UCX logged in uct_tcp_cm_trace_conn_pkt: *"},
        {FAILED_ACK, .cases = "tcp/*/lifecycle/unread_burst/put_zcopy"},
        /* Only if the kernel's window has let a second long put through. */
        {FAILED_ACK,
         .cases        = "tcp/*/lifecycle/sender_closes/put_zcopy/one_way* "
                         "tcp/*/lifecycle/sender_exits/put_zcopy/one_way*",
         .intermittent = true},
        {.id       = "tcp-adopts-abandoned-socket",
         .cases    = "tcp/*/lifecycle/crossing/unanswered",
         .rule     = "ERR-02",
         .status   = CTS_FAIL,
         .message  = "the error handler was called with * for a healthy peer",
         .summary  = "A new endpoint fails if its peer has just connected the "
                     "other way and destroyed that endpoint.",
         .evidence = "uct_tcp_cm_simult_conn_accept_remote_conn closes the "
                     "endpoint's own socket for the one that the peer has "
                     "closed, and enters CONNECTED, from where "
                     "uct_tcp_ep_handle_io_err does not reconnect."},
        /* Only if the request was not answered in time after all. */
        {.id      = "tcp-adopts-abandoned-socket",
         .cases   = "tcp/*/lifecycle/crossing/answered",
         .rule    = "ERR-02",
         .status  = CTS_FAIL,
         .message = "the error handler was called with * for a healthy peer",
         .intermittent = true},
        {.id           = "tcp-reconnected-unmatched",
         .cases        = "tcp/*/lifecycle/crossing/answered",
         .rule         = "LIFE-03",
         .status       = CTS_CRASH,
         .message      = "died of signal 6 *",
         .intermittent = true,
         .summary = "If a new endpoint takes over a socket that the peer has "
                    "reset, a build with assertions aborts when it is "
                    "destroyed. 1.12 also logs an error.",
         .evidence =
                 "uct_tcp_ep_connect leaves the endpoint out of conn_match_ctx "
                 "when sending CONN_REQ fails, though it then reconnects; "
                 "uct_tcp_ep_destroy removes it from there all the same."},
        {.id      = "tcp-reconnected-unmatched",
         .cases   = "tcp/*/lifecycle/crossing/answered",
         .until   = "1.12",
         .rule    = "ERR-15",
         .status  = CTS_FAIL,
         .message = "UCX logged in uct_tcp_cm_trace_conn_pkt: *CONN_REQ*"},
        {.id      = "tcp-error-handler-twice",
         .cases   = "tcp/*/lifecycle/peer_departs/*",
         .rule    = "ERR-02",
         .status  = CTS_FAIL,
         .message = "the error handler ran 2 times for one endpoint",
         .summary = "If the peer goes away before it has answered a new "
                    "endpoint, the error handler runs twice.",
         .evidence =
                 "uct_tcp_ep_set_failed is called when "
                 "uct_tcp_ep_create_socket_and_connect cannot reconnect, and "
                 "again by uct_tcp_ep_handle_disconnected; it marks only "
                 "internal endpoints as failed."},
        {STALE_BYTES, .cases = "tcp/*/lifecycle/late_connect_back/zcopy"},
        /* The kernel decides whether it cuts the stream between two of these.
         */
        {STALE_BYTES, .cases = "tcp/*/lifecycle/late_connect_back/bcopy",
         .intermittent = true},
        {FAILED_CONNECT,
         .cases = "tcp/*/lifecycle/failed_connect/am_bcopy "
                  "tcp/*/lifecycle/failed_connect/put_zcopy",
         .rule = "LIFE-06", .status = CTS_TIMEOUT, .message = NEVER_SETTLES},
        {FAILED_CONNECT, .cases = "tcp/*/error/connect_to_dead/*er",
         .rule = "ERR-07", .status = CTS_TIMEOUT,
         .message = "gave up waiting for uct_iface_flush *"},
        {FAILED_CONNECT, .cases = "tcp/*/lifecycle/fail_often",
         .rule = "LIFE-07", .status = CTS_FAIL,
         .message = "leaked * at a steady rate"},
        {COMPLETES_TWICE, .rule = "LIFE-05 ERR-04", .status = CTS_CRASH,
         .message = "died of signal 6 *"},
        {COMPLETES_TWICE, .rule = "COMP-01", .status = CTS_FAIL,
         .message = "*the completion's count went from 1 to -1"},
        {UNREADY_REQUEST, .status = CTS_CRASH, .message = "died of signal 6 *"},
        {UNREADY_REQUEST, .status = CTS_TIMEOUT,
         .message = "gave up waiting for the queued requests to run"},
        {.id      = "tcp-flushes-feed-each-other",
         .cases   = "tcp/*/flush/both_sides",
         .rule    = "FLUSH-02",
         .status  = CTS_TIMEOUT,
         .message = "gave up waiting for the flushes of both sides to give OK",
         .summary =
                 "Two peers that take turns to progress and poll uct_ep_flush "
                 "never get OK.",
         .evidence = "uct_tcp_ep_am_prepare sets NEED_FLUSH also for the "
                     "acknowledgment of the peer's flush, so each "
                     "uct_tcp_ep_flush sends another empty put."},
        {.id      = "tcp-cancel-drops-requests",
         .cases   = "tcp/*/flush/cancel_requests*",
         .rule    = "PEND-08",
         .status  = CTS_FAIL,
         .until   = "1.12",
         .message = "after a cancelling flush: uct_ep_pending_purge gave back "
                    "0 of 3 requests",
         .summary = "A cancelling flush loses the pending requests.",
         .evidence =
                 "uct_tcp_ep_flush purges them with an empty callback; fixed "
                 "by openucx/ucx commit 45b89935f8."},
        {.id     = "tcp-cancel-completes-nothing",
         .cases  = "tcp/*/flush/cancel_flushes tcp/*/lifecycle/*_closes/* "
                   "tcp/*/lifecycle/sender_cancels/* "
                   "tcp/*/lifecycle/late_connect_back/zcopy",
         .rule   = "FLUSH-10",
         .status = CTS_TIMEOUT,
         .until  = "1.12",
         .intermittent = true,
         .message =
                 "gave up waiting for the completions of a cancelled endpoint",
         .summary = "A cancelling flush gives OK, and leaves the operations in "
                    "flight waiting for the peer.",
         .evidence = "uct_tcp_ep_flush purges only the pending requests; from "
                     "1.13 on it calls uct_tcp_ep_purge."},
        {.id       = "tcp-sends-after-cancel",
         .cases    = "tcp/*/flush/send_after_cancel",
         .rule     = "FLUSH-11",
         .status   = CTS_FAIL,
         .message  = "an operation succeeded after the cancelling flush",
         .summary  = "An endpoint goes on sending after a cancelling flush.",
         .evidence = "uct_tcp_ep_flush purges the endpoint and leaves it "
                     "CONNECTED."});

/* Known defects of the tcp connection manager. */
#include <uct-cts.h>

#define PACKING_CLIENT \
    .id       = "tcp-cm-packing-client", \
    .summary  = "A client with a pack callback never learns that its " \
                "connection failed or was rejected.", \
    .evidence = "uct_tcp_sockcm_ep_invoke_error_cb takes a client whose " \
                "resolve callback has not run for unresolved, and calls " \
                "uct_tcp_sockcm_ep_resolve, which runs the pack callback " \
                "again and drops the status."

#define FREED_LISTENER \
    .id    = "tcp-cm-freed-listener", \
    .cases = "tcp/*/sockaddr/destroy_before_request", .rule = "CM-19", \
    .summary = "If a listener is destroyed after a client has resolved, the " \
               "request callback runs on the freed listener.", \
    .evidence = \
            "The cleanup of uct_tcp_listener_t leaves the sockets that it " \
            "has accepted in the manager's ep_list, and " \
            "uct_tcp_sockcm_ep_server_invoke_conn_req_cb follows their " \
            "listener pointer."

#define OTHER_WORKER \
    .id    = "tcp-cm-accept-on-other-worker", \
    .cases = "tcp/*/sockaddr/other_manager/other_worker", .rule = "CM-08", \
    .summary  = "Accepting a request on the manager of another worker races " \
                "with the async thread, which aborts or sends no answer.", \
    .evidence = "uct_tcp_sockcm_ep_create blocks only the listener's async " \
                "context, while uct_tcp_sockcm_ep_server_create arms the " \
                "socket for writing on the other one before it has packed " \
                "the answer."

CTS_DEFECTS(
        tcp_sockaddr,
        {PACKING_CLIENT, .cases = "tcp/*/sockaddr/reject_packing_client",
         .rule = "CM-05", .status = CTS_FAIL,
         .message = "the pack callback ran twice"},
        {PACKING_CLIENT, .cases = "tcp/*/sockaddr/no_listener/pack*",
         .rule = "CM-09", .status = CTS_TIMEOUT,
         .message = "gave up waiting for the connect or notify callback"},
        {FREED_LISTENER, .status = CTS_FAIL,
         .message = "*a request came to a listener that had been destroyed"},
        /* If the freed memory has been reused. */
        {FREED_LISTENER, .status = CTS_CRASH, .intermittent = true,
         .message = "*died of signal 11 *"},
        /* Which of the two depends on whether the build has assertions. */
        {OTHER_WORKER, .status = CTS_CRASH, .intermittent = true,
         .message = "died of signal 6 *"},
        {OTHER_WORKER, .status = CTS_TIMEOUT, .intermittent = true,
         .message = "gave up waiting for the connect or notify callback"},
        {.id     = "tcp-cm-pack-failure-not-rejected",
         .cases  = "tcp/*/sockaddr/reject/by_pack*",
         .rule   = "CM-07",
         .status = CTS_FAIL,
         .message =
                 "the connect callback gave NOT_CONNECTED, expected REJECTED",
         .summary  = "When the server's pack callback fails, the client gets "
                     "NOT_CONNECTED and not REJECTED.",
         .evidence = "uct_tcp_sockcm_ep_create deletes the endpoint without "
                     "the message that uct_tcp_listener_reject sends."},
        {.id     = "tcp-cm-listener-destroy-unlocked",
         .cases  = "tcp/*/sockaddr/destroy_during_request",
         .rule   = "CM-14",
         .status = CTS_FAIL,
         .until  = "1.13",
         .message =
                 "uct_listener_destroy returned while its callback was running",
         .summary  = "uct_listener_destroy frees the listener under a running "
                     "request callback.",
         .evidence = "The cleanup of uct_tcp_listener_t does not block the "
                     "async context."});

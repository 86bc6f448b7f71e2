/* The orderly end of a connection. */
#include <uct-cts/sockaddr.h>

static void disconnect(cts_t *t)
{
    cts_conn_t *conn =
            cts_handshake(t, cts_serve(t, NULL), CTS_STAGE_ESTABLISHED, NULL);
    bool first =
            cts_is(t, cts_param_is(t, "client") ? CTS_INITIATOR : CTS_TARGET);

    if (first) {
        cts_check_ok("CM-10", uct_ep_disconnect(conn->ep, 0));
    } else {
        cts_conn_await(conn, CTS_CONN_DISCONNECTED);
    }
    cts_barrier(t);
    if (first) {
        cts_async_drain(cts_entity(t));
        cts_check("CM-10", "disconnect-early",
                  !cts_conn_has(conn, CTS_CONN_DISCONNECTED),
                  "the disconnect callback ran before the peer had replied");
        cts_check_status("CM-11", uct_ep_disconnect(conn->ep, 0),
                         UCS_INPROGRESS);
    }
    cts_barrier(t);
    if (first) {
        cts_conn_await(conn, CTS_CONN_DISCONNECTED);
    } else {
        cts_check_ok("CM-10", uct_ep_disconnect(conn->ep, 0));
    }

    /* Neither side destroys its endpoint, because that too would run the peer's
     * disconnect callback. */
    cts_barrier(t);
    cts_log_allow();
    cts_check_status("CM-11", uct_ep_disconnect(conn->ep, 0),
                     UCS_ERR_NOT_CONNECTED);
    cts_log_forbid();
}

CTS_CASE(disconnect,
         .about = "A disconnect and its reply each reach the peer once, and a "
                  "repeated call tells how far they are.",
         .rules = "CM-10 CM-11", .resource_type = CTS_RESOURCE_CM,
         .params = "client server", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_IP_VERSION);

static void disconnect_together(cts_t *t)
{
    cts_listener_t *listener = cts_serve(t, NULL);

    for (unsigned round = 0; round < 8; ++round) {
        cts_conn_disconnect(
                cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, NULL), true);
    }
}

CTS_CASE(disconnect_together,
         .about = "Both sides can disconnect at the same time.",
         .rules = "CM-10", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

static void disconnect_early(cts_t *t)
{
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn = cts_handshake(t, listener, CTS_STAGE_RESOLVED, NULL);

    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_status("CM-11", uct_ep_disconnect(conn->ep, 0), UCS_ERR_BUSY);
        cts_check_ok("CM-11", cts_conn_connect(conn));
        cts_check_status("CM-11", uct_ep_disconnect(conn->ep, 0), UCS_ERR_BUSY);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        conn = cts_listener_next(listener);
        cts_conn_accept(conn, cts_entity(t), NULL);
        cts_check_status("CM-11", uct_ep_disconnect(conn->ep, 0), UCS_ERR_BUSY);
    }
    cts_barrier(t);

    /* The refused calls must have changed nothing. */
    cts_check_ok("CM-11", cts_conn_await(conn, CTS_CONN_CONNECTED));
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("CM-11", uct_cm_client_ep_conn_notify(conn->ep));
    }
    cts_conn_disconnect(conn, cts_is(t, CTS_TARGET));
}

CTS_CASE(disconnect_early,
         .about = "A disconnect before the connection is up is refused, and "
                  "does no harm.",
         .rules = "CM-11", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

/*
 * One side goes away at each stage of a connection: it destroys its endpoint,
 * or its process ends. The other side must learn so, and go on working.
 */
#include <uct-cts/endpoint.h>
#include <uct-cts/ranks.h>
#include <uct-cts/sockaddr.h>

#define STAGES \
    "resolved requested accepted established awaiting_reply before_reply"

static cts_stage_t stage_of(const cts_t *t)
{
    static const char *const names[] = {[CTS_STAGE_CREATED]   = "created",
                                        [CTS_STAGE_RESOLVED]  = "resolved",
                                        [CTS_STAGE_REQUESTED] = "requested",
                                        [CTS_STAGE_ACCEPTED]  = "accepted"};
    cts_stage_t stage                = CTS_STAGE_CREATED;

    while ((stage < CTS_STAGE_ESTABLISHED) && !cts_param_is(t, names[stage])) {
        ++stage;
    }
    return stage;
}

/* Connects as far as the parameter says, and then one side leaves. In
 * "awaiting_reply" that side has called uct_ep_disconnect(), and in
 * "before_reply" the other has. Gives the connection of the side that stays,
 * and NULL to the other. */
static cts_conn_t *connect_and_leave(cts_t *t, cts_listener_t *listener,
                                     cts_role_t leaver, bool exits)
{
    cts_conn_t *conn = cts_handshake(t, listener, stage_of(t), NULL);
    bool leaves      = cts_is(t, leaver);

    if (cts_param_is(t, leaves ? "awaiting_reply" : "before_reply")) {
        cts_check_ok("CM-10", uct_ep_disconnect(conn->ep, 0));
        cts_ep_flush(conn->ep);
    } else if (leaves && cts_param_is(t, "before_reply")) {
        cts_conn_await(conn, CTS_CONN_DISCONNECTED);
    }
    cts_log_allow();

    /* Let the server accept the socket first; one that is still in the backlog
     * would end in another way. */
    cts_async_drain(cts_entity(t));
    cts_barrier(t);

    if (leaves && exits) {
        cts_exit(t);
    } else if (exits) {
        cts_await_exit(t, cts_peer(t));
    } else {
        if (leaves && (conn != NULL)) {
            cts_conn_close(conn);
        }
        if (leaves && leaver.is_target) {
            cts_entity_close_iface(cts_entity(t));
        }
        cts_barrier(t);
    }
    return leaves ? NULL : conn;
}

static void expect_reset(cts_t *t, cts_conn_t *conn)
{
    ucs_status_t status = cts_conn_await(conn, CTS_CONN_CONNECTED);

    cts_check("CM-17", "dead-peer-ok", status < 0,
              "the peer has gone, yet the callback gave %s",
              cts_status_fact(status));
    cts_expect("CM-16", "callback-status",
               (status == UCS_ERR_CONNECTION_RESET) ||
                       (status == UCS_ERR_REJECTED),
               "the peer has gone, and the callback gave %s, expected "
               "CONNECTION_RESET",
               cts_status_fact(status));
}

static void expect_disconnect(cts_t *t, cts_conn_t *conn)
{
    ucs_status_t status;

    cts_conn_await(conn, CTS_CONN_DISCONNECTED);
    status = uct_ep_disconnect(conn->ep, 0);
    cts_check("CM-11", "wrong-status",
              cts_param_is(t, "before_reply") ?
                      (status == UCS_ERR_NOT_CONNECTED) :
                      ((status == UCS_OK) || (status == UCS_ERR_NOT_CONNECTED)),
              "after the disconnect callback, uct_ep_disconnect gave %s",
              cts_status_fact(status));
}

/* Checks that the listener still works. The peer is gone, so the rank connects
 * to itself. */
static void expect_service(cts_t *t, cts_listener_t *listener)
{
    cts_conn_params_t params = {.length = 1, .by_callback = true};
    cts_conn_t *client =
            cts_conn_open(cts_entity(t), &listener->address, &params);
    cts_conn_t *server = cts_listener_next(listener);

    cts_context("the next connection");
    cts_check("CM-17", "phantom-request", server->length == params.length,
              "a request came from a client that never connected");
    cts_conn_accept(server, cts_entity(t), NULL);
    cts_check_ok("CM-17", cts_conn_await(client, CTS_CONN_CONNECTED));
    cts_check_ok("CM-17", uct_cm_client_ep_conn_notify(client->ep));
    cts_check_ok("CM-17", cts_conn_await(server, CTS_CONN_CONNECTED));
}

static void client_leaves(cts_t *t, bool exits)
{
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn    = connect_and_leave(t, listener, CTS_INITIATOR, exits);
    ucs_status_t status = UCS_OK;

    if ((conn != NULL) && (stage_of(t) == CTS_STAGE_REQUESTED)) {
        cts_async_drain(cts_entity(t));
        cts_conn_accept(conn, cts_entity(t),
                        &(cts_conn_params_t){.status = &status});
    }
    if ((conn != NULL) && (stage_of(t) == CTS_STAGE_ESTABLISHED)) {
        expect_disconnect(t, conn);
    } else if ((conn != NULL) && (status == UCS_OK)) {
        expect_reset(t, conn);
    }
    if (cts_is(t, CTS_TARGET)) {
        expect_service(t, listener);
    }
}

static void server_leaves(cts_t *t, bool exits)
{
    cts_conn_t *conn =
            connect_and_leave(t, cts_serve(t, NULL), CTS_TARGET, exits);
    struct sockaddr_storage address = cts_sockaddr(t);
    cts_stage_t stage               = stage_of(t);
    ucs_status_t status             = UCS_OK;

    if (conn == NULL) {
        return;
    }
    if (stage == CTS_STAGE_RESOLVED) {
        status = cts_conn_connect(conn);
    } else if (stage == CTS_STAGE_ACCEPTED) {
        status = uct_cm_client_ep_conn_notify(conn->ep);
    }
    if ((status == UCS_OK) && (stage >= CTS_STAGE_ACCEPTED)) {
        expect_disconnect(t, conn);
    } else if (status == UCS_OK) {
        expect_reset(t, conn);
    }
    expect_service(t, cts_listen(cts_entity(t), &(cts_listener_params_t){
                                                        .address = &address}));
}

static void client_destroys(cts_t *t)
{
    client_leaves(t, false);
}

CTS_CASE(client_destroys,
         .about = "The server learns that the client has destroyed its "
                  "endpoint, at any stage.",
         .rules = "CM-17 CM-12 CM-08 CM-16", .resource_type = CTS_RESOURCE_CM,
         .params = "created " STAGES, .setup = CTS_SETUP_IFACE);

static void client_exits(cts_t *t)
{
    client_leaves(t, true);
}

CTS_CASE(client_exits,
         .about = "The server learns that the client has died, at any stage.",
         .rules = "CM-17 CM-08 CM-16", .resource_type = CTS_RESOURCE_CM,
         .params = STAGES, .setup = CTS_SETUP_IFACE);

static void server_destroys(cts_t *t)
{
    server_leaves(t, false);
}

CTS_CASE(server_destroys,
         .about = "The client learns that the server has closed its manager, "
                  "at any stage.",
         .rules = "CM-17 CM-12 CM-16", .resource_type = CTS_RESOURCE_CM,
         .params = STAGES, .setup = CTS_SETUP_IFACE);

static void server_exits(cts_t *t)
{
    server_leaves(t, true);
}

CTS_CASE(server_exits,
         .about = "The client learns that the server has died, at any stage.",
         .rules = "CM-17 CM-16", .resource_type = CTS_RESOURCE_CM,
         .params = STAGES, .setup = CTS_SETUP_IFACE);

static void reject_too_late(cts_t *t)
{
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn = connect_and_leave(t, listener, CTS_INITIATOR, false);

    if (conn != NULL) {
        cts_async_drain(cts_entity(t));
        cts_check("CM-08", "reject-in-progress",
                  cts_conn_reject(conn) != UCS_INPROGRESS,
                  "uct_listener_reject gave INPROGRESS");
        expect_service(t, listener);
    }
}

CTS_CASE(reject_too_late,
         .about = "A request can be rejected after its client has gone.",
         .rules = "CM-08 CM-17", .resource_type = CTS_RESOURCE_CM,
         .params = "requested", .setup = CTS_SETUP_IFACE);

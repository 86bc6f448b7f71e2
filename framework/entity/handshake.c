/* Connections by socket address between two ranks. */
#include "entity/entity.h"

#include <stdlib.h>
#include <uct-cts/sockaddr.h>

struct sockaddr_storage cts_sockaddr(const cts_t *t)
{
    return t->instance.ipv6 ? cts_resource(t)->ipv6 : cts_resource(t)->ipv4;
}

cts_listener_t *cts_serve(cts_t *t, const cts_listener_params_t *params)
{
    struct sockaddr_storage address = cts_sockaddr(t);
    cts_listener_params_t full      = {0};
    cts_listener_t *listener;

    if (cts_is(t, CTS_TARGET)) {
        full         = (params != NULL) ? *params : full;
        full.address = (full.address != NULL) ? full.address : &address;
        listener     = cts_listen(t->entity, &full);

        /* The listener may be on a wildcard address, so take only its port. */
        cts_sockaddr_set_port(&address, cts_sockaddr_port(&listener->address));
    } else {
        listener = cts_alloc(sizeof(*listener));
        cts_entity_defer(t->entity, free, listener);
    }
    cts_bcast(t, CTS_TARGET, &address, sizeof(address));
    listener->address = address;
    return listener;
}

static void await_ok(cts_conn_t *conn, cts_conn_event_t event, const char *rule,
                     const char *what)
{
    cts_set_rule(rule);
    cts_compare_status(rule, what, cts_conn_await(conn, event), UCS_OK);
}

static cts_conn_t *client_steps(cts_t *t, const cts_listener_t *listener,
                                cts_stage_t stage,
                                const cts_conn_params_t *params)
{
    cts_conn_t *conn = cts_conn_open(t->entity, &listener->address, params);

    if ((stage >= CTS_STAGE_RESOLVED) && !params->by_callback) {
        await_ok(conn, CTS_CONN_RESOLVED, "CM-04", "the resolve callback");
        if (stage >= CTS_STAGE_REQUESTED) {
            cts_check_ok("CM-04", cts_conn_connect(conn));
        }
    }
    return conn;
}

cts_conn_t *cts_handshake(cts_t *t, cts_listener_t *listener, cts_stage_t stage,
                          const cts_conn_params_t *params)
{
    static const cts_conn_params_t usual;
    cts_rank_state_t outer = *cts_rank_state();
    cts_conn_t *client = NULL, *server = NULL;

    params = (params != NULL) ? params : &usual;
    if (cts_is(t, CTS_INITIATOR)) {
        client = client_steps(t, listener, stage, params);
    }
    if (cts_is(t, CTS_TARGET) && (stage >= CTS_STAGE_REQUESTED)) {
        server = cts_listener_next(listener);
        if (stage >= CTS_STAGE_ACCEPTED) {
            cts_conn_accept(server, t->entity, params);
        }
    }
    if ((client != NULL) && (stage >= CTS_STAGE_ACCEPTED)) {
        await_ok(client, CTS_CONN_CONNECTED, "CM-06", "the connect callback");
    }
    if ((client != NULL) && (stage >= CTS_STAGE_ESTABLISHED)) {
        cts_check_ok("CM-06", uct_cm_client_ep_conn_notify(client->ep));
    }
    if ((server != NULL) && (stage >= CTS_STAGE_ESTABLISHED)) {
        await_ok(server, CTS_CONN_CONNECTED, "CM-06", "the notify callback");
    }
    cts_set_rule(outer.rule);
    cts_barrier(t);
    return (client != NULL) ? client : server;
}

void cts_conn_disconnect(cts_conn_t *conn, bool first)
{
    cts_rank_state_t outer = *cts_rank_state();

    cts_set_rule("CM-10");
    if (!first) {
        cts_conn_await(conn, CTS_CONN_DISCONNECTED);
    }
    cts_check_ok("CM-10", uct_ep_disconnect(conn->ep, 0));
    cts_conn_await(conn, CTS_CONN_DISCONNECTED);
    cts_conn_close(conn);
    cts_set_rule(outer.rule);
}

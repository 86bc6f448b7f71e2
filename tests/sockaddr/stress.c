/* Many connections, at once and one after another. */
#include <uct-cts/process.h>
#include <uct-cts/sockaddr.h>

#include <stdlib.h>

/* Enough to tell a thousand clients apart, and within any manager's limit. */
#define NAME_LENGTH 8

/* The order of requests is open, so each says which client it is from. */
static size_t client_of(cts_t *t, const cts_conn_t *conn, size_t count)
{
    for (size_t i = 0; (i < count) && (conn->length == NAME_LENGTH); ++i) {
        if (cts_pattern_scan(conn->data, NAME_LENGTH, cts_seed(t) + i, 0) ==
            NAME_LENGTH) {
            return i;
        }
    }
    cts_fail("CM-05", "private-data-wrong",
             "a request has private data that no client sent");
}

static bool is_rejected(size_t client)
{
    return client % 7 == 3;
}

static void answer_all(cts_t *t, cts_listener_t *listener, cts_conn_t **conns,
                       size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        cts_conn_t *conn = cts_listener_next(listener);
        size_t client    = client_of(t, conn, count);

        cts_check("CM-04", "request-repeated", conns[client] == NULL,
                  "client %zu made two requests", client);
        conns[client] = conn;
    }
    for (size_t i = count; i-- > 0;) {
        if (is_rejected(i)) {
            cts_check_ok("CM-07", cts_conn_reject(conns[i]));
        } else {
            cts_conn_accept(conns[i], cts_entity(t),
                            &(cts_conn_params_t){.length = NAME_LENGTH,
                                                 .seed   = ~(cts_seed(t) + i)});
        }
    }
}

static void many_connections(cts_t *t)
{
    size_t count             = cts_instance(t)->full_tier ? 1000 : 100;
    cts_conn_t **conns       = cts_alloc(count * sizeof(cts_conn_t *));
    cts_listener_t *listener = cts_serve(t, NULL);
    bool is_client           = cts_is(t, CTS_INITIATOR);

    cts_need_descriptors(count + 16);
    for (size_t i = 0; is_client && (i < count); ++i) {
        conns[i] = cts_conn_open(cts_entity(t), &listener->address,
                                 &(cts_conn_params_t){.length = NAME_LENGTH,
                                                      .seed = cts_seed(t) + i});
        cts_check_ok("CM-04", cts_conn_await(conns[i], CTS_CONN_RESOLVED));
        cts_check_ok("CM-04", cts_conn_connect(conns[i]));
    }
    if (!is_client) {
        answer_all(t, listener, conns, count);
    }
    for (size_t i = 0; i < count; ++i) {
        cts_context("connection %zu", i);
        if (is_client || !is_rejected(i)) {
            cts_check_status("CM-14",
                             cts_conn_await(conns[i], CTS_CONN_CONNECTED),
                             is_rejected(i) ? UCS_ERR_REJECTED : UCS_OK);
        }
        if (is_client && !is_rejected(i)) {
            cts_conn_check_data(conns[i], NAME_LENGTH, ~(cts_seed(t) + i));
            cts_check_ok("CM-06", uct_cm_client_ep_conn_notify(conns[i]->ep));
        }
    }
    cts_barrier(t);

    /* Each side starts half of the disconnects, all at once. */
    for (size_t i = is_client; i < count; i += 2) {
        if (!is_rejected(i)) {
            cts_check_ok("CM-10", uct_ep_disconnect(conns[i]->ep, 0));
        }
    }
    for (size_t i = !is_client; i < count; i += 2) {
        if (!is_rejected(i)) {
            cts_conn_disconnect(conns[i], false);
        }
    }
    for (size_t i = is_client; i < count; i += 2) {
        if (!is_rejected(i)) {
            cts_conn_await(conns[i], CTS_CONN_DISCONNECTED);
            cts_conn_close(conns[i]);
        }
    }
    free(conns);
}

CTS_CASE(many_connections,
         .about = "A hundred clients, or a thousand, connect and disconnect at "
                  "once, and each gets its own answer.",
         .rules = "CM-14 CM-05 CM-07 CM-10", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

static void connect_and_end(cts_t *t, cts_listener_t *listener)
{
    cts_stage_t stage = cts_param_is(t, "rejected")  ? CTS_STAGE_REQUESTED :
                        cts_param_is(t, "abandoned") ? CTS_STAGE_ACCEPTED :
                                                       CTS_STAGE_ESTABLISHED;
    cts_conn_params_t params = {.length      = NAME_LENGTH,
                                .by_callback = cts_param_is(t, "abandoned")};
    cts_conn_t *conn         = cts_handshake(t, listener, stage, &params);

    if (stage == CTS_STAGE_ESTABLISHED) {
        cts_conn_disconnect(conn, cts_is(t, CTS_INITIATOR));
        return;
    }

    /* One side closes at once, and the other waits to learn of that. */
    if (cts_is(t, cts_param_is(t, "rejected") ? CTS_INITIATOR : CTS_TARGET)) {
        cts_conn_await(conn, CTS_CONN_CONNECTED);
    }
    cts_conn_close(conn);
}

static void connection_round(cts_t *t, void *listener)
{
    connect_and_end(t, listener);

    /* UCS queues each event that found the worker busy, until the program polls
     * for missed events. No connection is left that they could reach. */
    cts_barrier(t);
    __ucs_async_poll_missed(cts_entity(t)->async);
    cts_barrier(t);
}

static void connection_leaks(cts_t *t)
{
    cts_check_steady(t, "CM-18", 8, connection_round, cts_serve(t, NULL));
}

CTS_CASE(connection_leaks,
         .about = "Connections leave nothing behind, however they end.",
         .rules = "CM-18", .resource_type = CTS_RESOURCE_CM,
         .params = "disconnected rejected abandoned", .setup = CTS_SETUP_IFACE);

static void manager_round(cts_t *t, void *arg)
{
    struct sockaddr_storage address = cts_sockaddr(t);
    cts_entity_t *entity            = cts_entity_open(cts_resource(t), NULL);
    cts_listener_params_t params    = {.address = &address};
    ucs_status_t status;

    address       = cts_listen(entity, &params)->address;
    params.status = &status;
    cts_log_allow();
    cts_listen(entity, &params);
    cts_log_forbid();
    cts_check_status("CM-03", status, UCS_ERR_BUSY);
    cts_entity_close(entity);
}

static void manager_leaks(cts_t *t)
{
    cts_check_steady(t, "CM-18", 4, manager_round, NULL);
}

CTS_CASE(manager_leaks,
         .about = "Managers and listeners, also refused ones, leave nothing "
                  "behind.",
         .rules = "CM-18 CM-01", .resource_type = CTS_RESOURCE_CM, .ranks = 1,
         .setup = CTS_SETUP_NOTHING);

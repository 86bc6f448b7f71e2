/* Connections that never come up. */
#include <uct-cts/process.h>
#include <uct-cts/sockaddr.h>

#include <unistd.h>

static void reject_at_once(cts_conn_t *conn, cts_conn_event_t event)
{
    cts_check_ok("CM-07", cts_conn_reject(conn));
}

static void reject(cts_t *t)
{
    bool at_once             = cts_param_is(t, "in_callback");
    cts_listener_t *listener = cts_serve(
            t,
            &(cts_listener_params_t){.hook = at_once ? reject_at_once : NULL});
    cts_conn_t *conn = cts_handshake(t, listener, CTS_STAGE_RESOLVED, NULL);
    ucs_status_t status;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("CM-04", cts_conn_connect(conn));
        status = cts_conn_await(conn, CTS_CONN_CONNECTED);
        cts_expect((cts_param_is(t, "by_pack") && (status < 0)) ? "CM-22" :
                                                                  "CM-07",
                   "callback-status", status == UCS_ERR_REJECTED,
                   "the connect callback gave %s, expected REJECTED",
                   cts_status_fact(status));
    } else if (cts_param_is(t, "later")) {
        cts_check_ok("CM-07", cts_conn_reject(cts_listener_next(listener)));
    } else if (!at_once) {
        cts_conn_accept(
                cts_listener_next(listener), cts_entity(t),
                &(cts_conn_params_t){.by_callback     = true,
                                     .callback_status = UCS_ERR_REJECTED,
                                     .status          = &status});
        cts_check("CM-07", "created-despite-pack", status < 0,
                  "uct_ep_create succeeded, although its pack callback failed");
    }
    cts_barrier(t);

    /* A disconnect callback would be caught meanwhile. */
    cts_handshake(t, at_once ? cts_serve(t, NULL) : listener,
                  CTS_STAGE_ESTABLISHED, NULL);
}

CTS_CASE(reject,
         .about = "A rejected client learns so, and the next one can connect.",
         .rules = "CM-07 CM-08 CM-22", .resource_type = CTS_RESOURCE_CM,
         .params = "later in_callback by_pack", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_IP_VERSION);

static void reject_packing_client(cts_t *t)
{
    cts_conn_t *conn = cts_handshake(t, cts_serve(t, NULL), CTS_STAGE_REQUESTED,
                                     &(cts_conn_params_t){.by_callback = true});

    if (cts_is(t, CTS_TARGET)) {
        cts_check_ok("CM-07", cts_conn_reject(conn));
    } else {
        cts_check_status("CM-07", cts_conn_await(conn, CTS_CONN_CONNECTED),
                         UCS_ERR_REJECTED);
    }
}

CTS_CASE(reject_packing_client,
         .about = "A client that uses a pack callback also learns that it is "
                  "rejected.",
         .rules = "CM-07", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

static void client_gives_up(cts_t *t)
{
    cts_conn_params_t params = {.callback_status = UCS_ERR_CANCELED,
                                .by_callback     = cts_param_is(t, "pack")};
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn = cts_handshake(t, listener, CTS_STAGE_RESOLVED, &params);

    if ((conn != NULL) && params.by_callback) {
        cts_conn_await(conn, CTS_CONN_PACKED);
    }
    cts_barrier(t);
    cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, NULL);
    cts_check("CM-20", "phantom-request", listener->requests <= 1,
              "a request came from a client whose callback had failed");
    if ((conn != NULL) && cts_conn_has(conn, CTS_CONN_CONNECTED)) {
        cts_check("CM-20", "connected",
                  cts_conn_await(conn, CTS_CONN_CONNECTED) < 0,
                  "a client whose callback had failed was connected");
    }
}

CTS_CASE(client_gives_up,
         .about = "A client whose own callback fails makes no request.",
         .rules = "CM-20", .resource_type = CTS_RESOURCE_CM,
         .params = "resolve pack", .setup = CTS_SETUP_IFACE);

/* Takes each step for as long as none fails. */
static void expect_failure(cts_t *t, cts_entity_t *entity,
                           const struct sockaddr_storage *server)
{
    ucs_status_t status;
    cts_conn_params_t params = {.by_callback = cts_param_is(t, "pack"),
                                .status      = &status};
    cts_conn_t *conn         = cts_conn_open(entity, server, &params);

    if ((status == UCS_OK) && !params.by_callback) {
        status = cts_conn_await(conn, CTS_CONN_RESOLVED);
        if (status == UCS_OK) {
            status = cts_conn_connect(conn);
        } else {
            cts_expect("CM-16", "resolve-status", status == UCS_ERR_UNREACHABLE,
                       "the resolve callback gave %s, expected UNREACHABLE",
                       cts_status_fact(status));
        }
    }
    if (status == UCS_OK) {
        status = cts_conn_await(conn, CTS_CONN_CONNECTED);
    }
    cts_check("CM-09", "connect-status", status < 0,
              "connecting to nobody gave %s", cts_status_fact(status));
    cts_async_drain(entity);
    cts_conn_close(conn);
}

static void no_listener(cts_t *t)
{
    struct sockaddr_storage address = cts_sockaddr(t);
    socklen_t size                  = cts_sockaddr_size(&address);
    int holder                      = socket(address.ss_family, SOCK_STREAM, 0);

    /* A socket that does not listen keeps everyone else off the port. */
    if ((holder < 0) || (bind(holder, (void *)&address, size) != 0) ||
        (getsockname(holder, (void *)&address, &size) != 0)) {
        cts_broken("cannot reserve a port: %m");
    }
    cts_bcast(t, CTS_TARGET, &address, sizeof(address));
    if (cts_is(t, CTS_INITIATOR)) {
        cts_log_allow();
        expect_failure(t, cts_entity(t), &address);
        cts_log_forbid();
    }
    cts_barrier(t);
    close(holder);

    cts_handshake(t, cts_serve(t, NULL), CTS_STAGE_ESTABLISHED, NULL);
}

CTS_CASE(no_listener,
         .about = "A client of a port where nobody listens gets an error.",
         .rules = "CM-09 CM-16", .resource_type = CTS_RESOURCE_CM,
         .params = "resolve pack", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_IP_VERSION);

static void no_route(cts_t *t)
{
    struct sockaddr_storage address = cts_sockaddr(t);

    /* With no device up, even the host's own address has no route. */
    cts_isolate_network(false);
    cts_sockaddr_set_port(&address, 1);
    cts_log_allow();
    expect_failure(t, cts_entity_open(cts_resource(t), NULL), &address);
    cts_log_forbid();
}

CTS_CASE(no_route,
         .about = "A client of an address without a route gets an error.",
         .rules = "CM-09 CM-16", .resource_type = CTS_RESOURCE_CM, .ranks = 1,
         .params = "resolve pack", .setup = CTS_SETUP_NOTHING,
         .each = CTS_EACH_IP_VERSION);

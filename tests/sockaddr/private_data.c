/* The data that client and server exchange while they connect. */
#include <uct-cts/sockaddr.h>

static void private_data(cts_t *t)
{
    size_t max               = cts_resource(t)->max_conn_priv;
    uint64_t random          = cts_seed(t);
    size_t lengths[]         = {max,
                                0,
                                0,
                                1,
                                7,
                                8,
                                9,
                                255,
                                256,
                                257,
                                65535,
                                65536,
                                max / 2,
                                max - 1,
                                cts_random_in(&random, 0, max),
                                cts_random_in(&random, 0, max)};
    cts_listener_t *listener = cts_serve(t, NULL);
    bool is_client           = cts_is(t, CTS_INITIATOR);

    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        /* The two ways differ, so that an echo shows. */
        size_t back   = CTS_MIN(lengths[(i + 3) % CTS_COUNT(lengths)], max);
        size_t forth  = CTS_MIN(lengths[i], max);
        uint64_t seed = cts_seed(t) + i;
        cts_conn_params_t params = {.length      = is_client ? forth : back,
                                    .seed        = is_client ? seed : ~seed,
                                    .by_callback = cts_param_is(t, "pack")};
        cts_conn_t *conn;

        cts_context("%zu bytes to the server, %zu back", forth, back);
        conn = cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, &params);
        cts_conn_check_data(conn, is_client ? back : forth, ~params.seed);
        cts_conn_disconnect(conn, is_client);
    }
}

CTS_CASE(private_data,
         .about = "Private data of each length up to the limit arrives whole, "
                  "both ways.",
         .rules = "CM-05", .resource_type = CTS_RESOURCE_CM,
         .params = "direct pack", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_SIZE_VARIANT);

static void client_data_too_long(cts_t *t)
{
    cts_conn_params_t params = {.length = cts_resource(t)->max_conn_priv + 1,
                                .by_callback = cts_param_is(t, "pack")};
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn;

    cts_log_allow();
    conn = cts_handshake(t, listener, CTS_STAGE_RESOLVED, &params);
    if ((conn != NULL) && params.by_callback) {
        cts_conn_await(conn, CTS_CONN_PACKED);
    } else if (conn != NULL) {
        cts_check("CM-05", "connect-over-limit", cts_conn_connect(conn) < 0,
                  "uct_ep_connect took more than max_conn_priv bytes");
    }
    cts_barrier(t);
    cts_progress_for(0.002);
    cts_async_drain(cts_entity(t));
    cts_check("CM-05", "request-over-limit", listener->requests == 0,
              "a request came of private data that was too long");
    if (conn != NULL) {
        cts_check(
                "CM-05", "callback-after-refusal",
                params.by_callback || !cts_conn_has(conn, CTS_CONN_CONNECTED),
                "the connect callback ran although uct_ep_connect had failed");
        cts_conn_close(conn);
    }
    cts_barrier(t);
    cts_log_forbid();

    cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, NULL);
}

CTS_CASE(client_data_too_long,
         .about = "A client's private data over the limit makes no request.",
         .rules = "CM-05", .resource_type = CTS_RESOURCE_CM,
         .params = "direct pack", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_SIZE_VARIANT);

static void server_data_too_long(cts_t *t)
{
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn = cts_handshake(t, listener, CTS_STAGE_REQUESTED, NULL);
    ucs_status_t status;

    cts_log_allow();
    if (cts_is(t, CTS_TARGET)) {
        cts_conn_accept(conn, cts_entity(t),
                        &(cts_conn_params_t){
                                .length = cts_resource(t)->max_conn_priv + 1,
                                .by_callback = cts_param_is(t, "pack"),
                                .status      = &status});
    } else {
        status = cts_conn_await(conn, CTS_CONN_CONNECTED);
    }
    cts_check("CM-05", "accept-over-limit", status < 0,
              "a request was accepted with more than max_conn_priv bytes");
    cts_barrier(t);
    cts_log_forbid();

    cts_handshake(t, listener, CTS_STAGE_ESTABLISHED, NULL);
}

CTS_CASE(server_data_too_long,
         .about = "A server's private data over the limit fails on both sides.",
         .rules = "CM-05", .resource_type = CTS_RESOURCE_CM,
         .params = "direct pack", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_SIZE_VARIANT);

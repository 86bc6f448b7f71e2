/*
 * A round of the scenario on a connection manager. Its traffic is the private
 * data of a handshake.
 */
#include "traffic/scenario.h"

#include <uct-cts/ranks.h>

#define DATA_LENGTH ((size_t)40)

/* The caller adds the status. */
static cts_conn_params_t params_of(const cts_play_t *play, bool is_client)
{
    uct_cm_attr_t attr = {.field_mask = UCT_CM_ATTR_FIELD_MAX_CONN_PRIV};

    cts_check_ok(NULL, uct_cm_query(play->entity->cm, &attr));
    return (cts_conn_params_t){
            .length = CTS_MIN(DATA_LENGTH, attr.max_conn_priv),
            .seed   = cts_mix(cts_seed(play->t),
                              (2 * play->recovers) + is_client)};
}

static bool has_data_of(const cts_conn_t *conn, cts_conn_params_t params)
{
    return (conn->length == params.length) &&
           (cts_pattern_scan(conn->data, params.length, params.seed, 0) ==
            params.length);
}

static bool run_client(cts_play_t *play, const struct sockaddr_storage *server,
                       cts_conn_t **conn_p)
{
    cts_conn_params_t params = params_of(play, true);
    cts_conn_params_t answer = params_of(play, false);
    static CTS_PER_JOB ucs_status_t status;
    cts_conn_t *conn;

    params.status = &status;
    conn = *conn_p = cts_conn_open(play->entity, server, &params);
    if (!cts_play_check(play, "uct_ep_create", status) ||
        !cts_play_check(play, "resolve_callback",
                        cts_conn_await(conn, CTS_CONN_RESOLVED)) ||
        !cts_play_check(play, "uct_ep_connect", cts_conn_connect(conn)) ||
        !cts_play_check(play, "connect_callback",
                        cts_conn_await(conn, CTS_CONN_CONNECTED))) {
        return false;
    }
    cts_conn_check_data(conn, answer.length, answer.seed);
    return cts_play_check(play, "uct_cm_client_ep_conn_notify",
                          uct_cm_client_ep_conn_notify(conn->ep));
}

/* Answers until the client has finished. A request with other data is a
 * stranger's, or is left from the round before. */
static cts_conn_t *run_server(cts_play_t *play, bool *accepted)
{
    cts_conn_params_t params = params_of(play, false);
    cts_wait_t wait          = {.progress = true, .endless = true};
    cts_conn_t *own          = NULL;
    static CTS_PER_JOB ucs_status_t status;

    params.status = &status;
    while (!cts_oob_has(play->t, cts_peer(play->t))) {
        cts_conn_t *conn = cts_listener_try_next(play->listener);

        if ((conn == NULL) && play->may_fail && (own != NULL) &&
            cts_conn_has(own, CTS_CONN_CONNECTED) &&
            (cts_conn_await(own, CTS_CONN_CONNECTED) != UCS_OK)) {
            /* Only this tells the client. */
            cts_conn_close(own);
            own       = NULL;
            *accepted = false;
        } else if (conn == NULL) {
            cts_wait_step(&wait);
        } else if ((own == NULL) && has_data_of(conn, params_of(play, true))) {
            cts_conn_accept(own = conn, play->entity, &params);
            *accepted = cts_play_check(play, "uct_ep_create", status);
        } else {
            cts_conn_close(conn);
        }
    }
    return own;
}

static struct sockaddr_storage listen_once(cts_play_t *play)
{
    const cts_resource_t *resource = play->entity->resource;
    struct sockaddr_storage address =
            (resource->ipv4.ss_family != 0) ? resource->ipv4 : resource->ipv6;

    if (play->receives && (play->listener == NULL)) {
        play->listener = cts_listen(
                play->entity, &(cts_listener_params_t){.address = &address});
    }
    if (play->receives) {
        address = play->listener->address;
    }
    cts_bcast(play->t, CTS_TARGET, &address, sizeof(address));
    return address;
}

void cts_sockaddr_round(cts_play_t *play)
{
    struct sockaddr_storage server;
    cts_conn_t *conn;
    bool is_up = false;

    cts_play_step(play, CTS_SCENARIO_ALLOCATE);
    server = listen_once(play);
    cts_play_step(play, CTS_SCENARIO_CONNECT);
    if (play->sends) {
        is_up = run_client(play, &server, &conn);
    } else {
        conn = run_server(play, &is_up);
    }
    is_up = cts_play_agree(play, is_up);
    if (is_up && play->receives) {
        is_up = cts_play_check(play, "notify_callback",
                               cts_conn_await(conn, CTS_CONN_CONNECTED));
    }
    is_up = cts_play_agree(play, is_up);

    cts_play_step(play, CTS_SCENARIO_TRAFFIC);
    if (is_up && !play->may_fail) {
        cts_conn_disconnect(conn, play->sends);
    } else if (conn != NULL) {
        cts_conn_close(conn);
    }
}

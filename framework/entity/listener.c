#include "entity/conn.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

typedef struct cts_listener_private {
    cts_listener_t listener;
    cts_handle_t handle;
    cts_conn_hook_t hook;
    pthread_mutex_t lock;
    TAILQ_HEAD(, cts_conn_private) unanswered;
    bool closing;
} listener_t;

static void read_request(cts_conn_private_t *conn,
                         const uct_cm_listener_conn_request_args_t *args)
{
    const uint64_t fields =
            UCT_CM_LISTENER_CONN_REQUEST_ARGS_FIELD_DEV_NAME |
            UCT_CM_LISTENER_CONN_REQUEST_ARGS_FIELD_CONN_REQUEST |
            UCT_CM_LISTENER_CONN_REQUEST_ARGS_FIELD_REMOTE_DATA |
            UCT_CM_LISTENER_CONN_REQUEST_ARGS_FIELD_CLIENT_ADDR;
    const ucs_sock_addr_t *client = &args->client_address;

    cts_check("CM-04", "request-fields", (args->field_mask & fields) == fields,
              "a request has only the fields 0x%jx",
              (uintmax_t)args->field_mask);
    cts_conn_take_device(&conn->conn, args->dev_name);
    cts_conn_take_data(&conn->conn, args->remote_data);
    memcpy(&conn->conn.client, client->addr,
           CTS_MIN(client->addrlen, sizeof(conn->conn.client)));
    cts_check("CM-04", "client-address-length",
              (client->addrlen >= cts_sockaddr_size(&conn->conn.client)) &&
                      (client->addrlen <= sizeof(conn->conn.client)),
              "the client's address has the length %u", client->addrlen);
    conn->request = args->conn_request;
}

static void on_request(uct_listener_h listener, void *token,
                       const uct_cm_listener_conn_request_args_t *args)
{
    cts_handle_t *handle = cts_handle_find(token, "CM-04");
    cts_conn_private_t *conn;
    listener_t *own;
    bool closing;

    cts_check("CM-19", "request-after-destroy", handle != NULL,
              "a request came to a listener that had been destroyed");
    own = ucs_container_of(handle, listener_t, handle);
    cts_check("CM-04", "other-listener", listener == own->listener.handle,
              "a request names another listener than its own");

    pthread_mutex_lock(&own->lock);
    closing = own->closing;
    if (!closing) {
        conn = cts_conn_create(handle->entity);
        read_request(conn, args);
        conn->listener    = own;
        conn->params.hook = own->hook;
        TAILQ_INSERT_TAIL(&own->unanswered, conn, in_listener);
    }
    pthread_mutex_unlock(&own->lock);

    if (closing) {
        uct_listener_reject(listener, args->conn_request);
    } else {
        ++own->listener.requests;
        cts_conn_finish_event(conn, CTS_CONN_REQUESTED, UCS_OK);
    }
}

static void close_handle(cts_handle_t *handle)
{
    cts_listener_close(&ucs_container_of(handle, listener_t, handle)->listener);
}

static void query_address(cts_listener_t *listener,
                          const struct sockaddr_storage *asked)
{
    uct_listener_attr_t attr = {.field_mask = UCT_LISTENER_ATTR_FIELD_SOCKADDR};

    cts_check_retried("CM-02", uct_listener_query(listener->handle, &attr));
    cts_sockaddr_check("CM-02", "the listener's address", &attr.sockaddr,
                       asked);
    listener->address = attr.sockaddr;
}

cts_listener_t *cts_listen(cts_entity_t *entity,
                           const cts_listener_params_t *params)
{
    struct sockaddr_storage address = *params->address;
    listener_t *own                 = cts_alloc(sizeof(*own));
    uct_listener_params_t create;
    ucs_status_t status;

    own->hook = params->hook;
    pthread_mutex_init(&own->lock, NULL);
    TAILQ_INIT(&own->unanswered);
    cts_handle_add(&own->handle, entity, close_handle);

    memset(&create, CTS_POISON, sizeof(create));
    create.field_mask = UCT_LISTENER_PARAM_FIELD_CONN_REQUEST_CB |
                        UCT_LISTENER_PARAM_FIELD_USER_DATA;
    create.conn_request_cb = on_request;
    create.user_data       = own->handle.token;
    if (params->backlog != 0) {
        create.field_mask |= UCT_LISTENER_PARAM_FIELD_BACKLOG;
        create.backlog = params->backlog;
    }
    status = CTS_RETRIED(uct_listener_create(
            entity->cm, (struct sockaddr *)&address,
            cts_sockaddr_size(&address), &create, &own->listener.handle));
    explicit_bzero(&address, sizeof(address));
    explicit_bzero(&create, sizeof(create));

    if (params->status != NULL) {
        *params->status = status;
    } else {
        cts_compare_status("CM-02", "uct_listener_create", status, UCS_OK);
    }
    if (status == UCS_OK) {
        query_address(&own->listener, params->address);
    } else {
        own->listener.handle = NULL;
    }
    return &own->listener;
}

static cts_conn_private_t *oldest_to_reject(listener_t *own)
{
    cts_conn_private_t *conn;

    pthread_mutex_lock(&own->lock);
    own->closing = true;
    TAILQ_FOREACH (conn, &own->unanswered, in_listener) {
        /* Skip a request whose hook is still running and may answer it. */
        if (conn->happened[CTS_CONN_REQUESTED] || (own->hook == NULL)) {
            break;
        }
    }
    pthread_mutex_unlock(&own->lock);
    return conn;
}

void cts_listener_close(cts_listener_t *listener)
{
    listener_t *own = (listener_t *)listener;

    for (cts_conn_private_t *conn; (conn = oldest_to_reject(own)) != NULL;) {
        cts_conn_await(&conn->conn, CTS_CONN_REQUESTED);
        cts_conn_close(&conn->conn);
    }
    if (listener->handle != NULL) {
        uct_listener_destroy(listener->handle);
    }
    cts_handle_remove(&own->handle);
    free(own);
}

cts_conn_t *cts_listener_try_next(cts_listener_t *listener)
{
    listener_t *own = (listener_t *)listener;
    cts_conn_private_t *conn;

    pthread_mutex_lock(&own->lock);
    TAILQ_FOREACH (conn, &own->unanswered, in_listener) {
        if (!conn->given && conn->happened[CTS_CONN_REQUESTED]) {
            conn->given = true;
            break;
        }
    }
    pthread_mutex_unlock(&own->lock);
    return (conn != NULL) ? &conn->conn : NULL;
}

cts_conn_t *cts_listener_next(cts_listener_t *listener)
{
    cts_conn_t *conn;

    cts_await("CM-04", "await-conn-request", "a connection request",
              (conn = cts_listener_try_next(listener)) != NULL);
    return conn;
}

uct_conn_request_h cts_conn_claim_request(cts_conn_private_t *own)
{
    listener_t *listener = own->listener;

    if (listener == NULL) {
        cts_broken("a request can be answered only once");
    }
    pthread_mutex_lock(&listener->lock);
    TAILQ_REMOVE(&listener->unanswered, own, in_listener);
    pthread_mutex_unlock(&listener->lock);
    own->listener = NULL;
    return own->request;
}

ucs_status_t cts_conn_reject(cts_conn_t *conn)
{
    cts_conn_private_t *own    = (cts_conn_private_t *)conn;
    const listener_t *listener = own->listener;
    uct_conn_request_h request = cts_conn_claim_request(own);

    return uct_listener_reject(listener->listener.handle, request);
}

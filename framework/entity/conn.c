#include "entity/conn.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

static void close_handle(cts_handle_t *handle)
{
    cts_conn_close(&ucs_container_of(handle, cts_conn_private_t, handle)->conn);
}

cts_conn_private_t *cts_conn_create(cts_entity_t *entity)
{
    cts_conn_private_t *own = cts_alloc(sizeof(*own));

    own->conn.entity = entity;
    cts_handle_add(&own->handle, entity, close_handle);
    return own;
}

static void *make_private_data(const cts_conn_params_t *params)
{
    void *data = cts_alloc(params->length + 1);

    cts_pattern_fill(data, params->length, params->seed, 0);
    return data;
}

/* UCX must have copied what it needs. */
static void spoil_private_data(void *data, const cts_conn_params_t *params)
{
    explicit_bzero(data, params->length);
    free(data);
}

static uct_ep_params_t begin_params(cts_conn_private_t *own,
                                    const cts_conn_params_t *params)
{
    uct_ep_params_t create;

    own->params = (params != NULL) ? *params : (cts_conn_params_t){0};
    memset(&create, CTS_POISON, sizeof(create));
    create.field_mask = UCT_EP_PARAM_FIELD_CM;
    create.cm         = own->conn.entity->cm;
    cts_conn_set_callbacks(own, &create);
    return create;
}

static void create_ep(cts_conn_private_t *own, uct_ep_params_t *create,
                      const char *rule)
{
    uct_ep_h ep = NULL, known = NULL;
    ucs_status_t status = uct_ep_create(create, &ep);

    explicit_bzero(create, sizeof(*create));
    if (own->params.status != NULL) {
        *own->params.status = status;
    } else {
        cts_compare_status(rule, "uct_ep_create", status, UCS_OK);
    }
    if ((status == UCS_OK) &&
        !atomic_compare_exchange_strong(&own->conn.ep, &known, ep)) {
        cts_check("CM-06", "other-endpoint", ep == known,
                  "a callback named another endpoint");
    }
}

static ucs_sock_addr_t wrap(const struct sockaddr_storage *address)
{
    return (ucs_sock_addr_t){(const struct sockaddr *)address,
                             cts_sockaddr_size(address)};
}

cts_conn_t *cts_conn_open(cts_entity_t *entity,
                          const struct sockaddr_storage *server,
                          const cts_conn_params_t *params)
{
    cts_conn_private_t *own      = cts_conn_create(entity);
    struct sockaddr_storage copy = *server;
    ucs_sock_addr_t addresses[2] = {wrap(&copy)};
    uct_ep_params_t create;

    own->is_client = true;
    create         = begin_params(own, params);
    create.field_mask |= UCT_EP_PARAM_FIELD_SOCKADDR;
    create.sockaddr = &addresses[0];
    if (own->params.source != NULL) {
#if UCT_API >= UCT_VERSION(1, 13)
        addresses[1] = wrap(own->params.source);
        create.field_mask |= UCT_EP_PARAM_FIELD_LOCAL_SOCKADDR;
        create.local_sockaddr = &addresses[1];
#else
        cts_skip("no-local-sockaddr",
                 "needs local_sockaddr, which came with UCX 1.13");
#endif
    }
    create_ep(own, &create, "CM-04");
    explicit_bzero(&copy, sizeof(copy));
    return &own->conn;
}

ucs_status_t cts_conn_connect(cts_conn_t *conn)
{
    const cts_conn_params_t *params = &((cts_conn_private_t *)conn)->params;
    void *data                      = make_private_data(params);
    uct_ep_connect_params_t connect;
    ucs_status_t status;

    memset(&connect, CTS_POISON, sizeof(connect));
    connect.field_mask = 0;
    if ((params->length > 0) || (params->seed % 2 == 1)) {
        connect.field_mask = UCT_EP_CONNECT_PARAM_FIELD_PRIVATE_DATA |
                             UCT_EP_CONNECT_PARAM_FIELD_PRIVATE_DATA_LENGTH;
        connect.private_data        = data;
        connect.private_data_length = params->length;
    }
    /* Like UCP, connect only once the resolve callback has returned. */
    cts_async_drain(conn->entity);
    status = uct_ep_connect(conn->ep, &connect);
    spoil_private_data(data, params);
    return status;
}

void cts_conn_accept(cts_conn_t *conn, cts_entity_t *entity,
                     const cts_conn_params_t *params)
{
    cts_conn_private_t *own = (cts_conn_private_t *)conn;
    uct_ep_params_t create;
    void *data;

    conn->entity = own->handle.entity = entity;
    create                            = begin_params(own, params);
    params                            = &own->params;
    data                              = make_private_data(params);
    create.field_mask |= UCT_EP_PARAM_FIELD_CONN_REQUEST;
    create.conn_request = cts_conn_claim_request(own);
    if (!params->by_callback &&
        ((params->length > 0) || (params->seed % 2 == 1))) {
        create.field_mask |= UCT_EP_PARAM_FIELD_PRIV_DATA |
                             UCT_EP_PARAM_FIELD_PRIV_DATA_LENGTH;
        create.private_data        = data;
        create.private_data_length = params->length;
    }
    create_ep(own, &create, "CM-06");
    spoil_private_data(data, params);
}

void cts_conn_close(cts_conn_t *conn)
{
    cts_conn_private_t *own = (cts_conn_private_t *)conn;

    if (own->listener != NULL) {
        cts_conn_reject(conn);
    } else if (conn->ep != NULL) {
        uct_ep_destroy(conn->ep);
    }

    /* The async thread may have fetched an event for the closed socket, and
     * would deliver it to the next socket with the same descriptor. */
    cts_async_drain(conn->entity);
    cts_handle_remove(&own->handle);
    free(conn->data);
    free(own);
}

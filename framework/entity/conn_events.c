/* The callbacks of a connection, and what a case learns from them. */
#include "entity/conn.h"

#include <stdatomic.h>
#include <string.h>

static const struct {
    const char *name;
    const char *rule;
    const char *fact;
} events[] = {
        [CTS_CONN_RESOLVED]  = {"the resolve callback", "CM-04", "resolved"},
        [CTS_CONN_PACKED]    = {"the pack callback", "CM-05", "packed"},
        [CTS_CONN_REQUESTED] = {"a connection request", "CM-04", "requested"},
        [CTS_CONN_CONNECTED] = {"the connect or notify callback", "CM-06",
                                "connected"},
        [CTS_CONN_DISCONNECTED] = {"the disconnect callback", "CM-10",
                                   "disconnected"}};

static cts_conn_private_t *begin_event(void *token, uct_ep_h ep,
                                       cts_conn_event_t event)
{
    cts_handle_t *handle = cts_handle_find(token, "CM-06");
    const char *name     = events[event].name;
    uct_ep_h known       = NULL;
    cts_conn_private_t *own;

    cts_check("CM-12", "callback-after-destroy", handle != NULL,
              "%s ran after uct_ep_destroy", name);
    own = ucs_container_of(handle, cts_conn_private_t, handle);
    cts_check(events[event].rule, "callback-repeated",
              !atomic_exchange(&own->entered[event], true), "%s ran twice",
              name);

    /* A callback may come before uct_ep_create() has returned. */
    if ((ep != NULL) &&
        !atomic_compare_exchange_strong(&own->conn.ep, &known, ep)) {
        cts_check("CM-06", "other-endpoint", ep == known,
                  "%s names another endpoint", name);
    }
    return own;
}

void cts_conn_finish_event(cts_conn_private_t *own, cts_conn_event_t event,
                           ucs_status_t status)
{
    own->statuses[event] = status;
    if ((own->params.hook != NULL) && (status == UCS_OK)) {
        own->params.hook(&own->conn, event);
    }
    own->happened[event] = true;
}

void cts_conn_take_device(cts_conn_t *conn, const char *name)
{
    size_t length = strnlen(name, UCT_DEVICE_NAME_MAX);

    cts_check("CM-04", "bad-device-name",
              (length > 0) && (length < UCT_DEVICE_NAME_MAX),
              "a callback's device name is empty or not terminated");
    CTS_COPY(conn->device, name);
}

void cts_conn_take_data(cts_conn_t *conn, const uct_cm_remote_data_t *remote)
{
    const uint64_t fields = UCT_CM_REMOTE_DATA_FIELD_DEV_ADDR |
                            UCT_CM_REMOTE_DATA_FIELD_DEV_ADDR_LENGTH |
                            UCT_CM_REMOTE_DATA_FIELD_CONN_PRIV_DATA |
                            UCT_CM_REMOTE_DATA_FIELD_CONN_PRIV_DATA_LENGTH;
    size_t length = remote->conn_priv_data_length;

    cts_check("CM-04", "remote-data-fields",
              (remote->field_mask & fields) == fields,
              "the remote data has only the fields 0x%jx",
              (uintmax_t)remote->field_mask);
    cts_check("CM-04", "no-device-address",
              (remote->dev_addr != NULL) && (remote->dev_addr_length > 0) &&
                      (remote->dev_addr_length <= CTS_ADDRESS_MAX),
              "the remote data has no device address (length %zu)",
              remote->dev_addr_length);
    cts_check("CM-05", "private-data-over-limit",
              length <= conn->entity->resource->max_conn_priv,
              "%zu bytes of private data arrived, more than max_conn_priv",
              length);
    conn->length = length;
    conn->data   = cts_alloc(length + 1);
    if (length > 0) {
        memcpy(conn->data, remote->conn_priv_data, length);
    }
}

static ucs_status_t on_resolve(void *token,
                               const uct_cm_ep_resolve_args_t *args)
{
    cts_conn_private_t *own = begin_event(token, NULL, CTS_CONN_RESOLVED);
    ucs_status_t answer     = own->params.callback_status;

    cts_check("CM-04", "resolve-no-status",
              args->field_mask & UCT_CM_EP_RESOLVE_ARGS_FIELD_STATUS,
              "the resolve callback has no status");
    if (args->status == UCS_OK) {
        cts_check("CM-04", "resolve-no-device",
                  args->field_mask & UCT_CM_EP_RESOLVE_ARGS_FIELD_DEV_NAME,
                  "the resolve callback has no device name");
        cts_conn_take_device(&own->conn, args->dev_name);
    }
    cts_conn_finish_event(own, CTS_CONN_RESOLVED, args->status);
    return answer;
}

static ssize_t on_pack(void *token, const uct_cm_ep_priv_data_pack_args_t *args,
                       void *data)
{
    cts_conn_private_t *own  = begin_event(token, NULL, CTS_CONN_PACKED);
    cts_conn_params_t params = own->params;
    size_t room              = own->conn.entity->resource->max_conn_priv;

    cts_check("CM-05", "pack-no-device",
              args->field_mask &
                      UCT_CM_EP_PRIV_DATA_PACK_ARGS_FIELD_DEVICE_NAME,
              "the pack callback has no device name");
    cts_conn_take_device(&own->conn, args->dev_name);
    cts_pattern_fill(data, CTS_MIN(params.length, room), params.seed, 0);
    cts_conn_finish_event(own, CTS_CONN_PACKED, UCS_OK);
    return (params.callback_status != UCS_OK) ? params.callback_status :
                                                (ssize_t)params.length;
}

static void on_connect(uct_ep_h ep, void *token,
                       const uct_cm_ep_client_connect_args_t *args)
{
    cts_conn_private_t *own = begin_event(token, ep, CTS_CONN_CONNECTED);

    cts_check("CM-06", "connect-no-status",
              args->field_mask & UCT_CM_EP_CLIENT_CONNECT_ARGS_FIELD_STATUS,
              "the connect callback has no status");
    if (args->status == UCS_OK) {
        cts_check("CM-06", "connect-no-data",
                  args->field_mask &
                          UCT_CM_EP_CLIENT_CONNECT_ARGS_FIELD_REMOTE_DATA,
                  "the connect callback has no remote data");
        cts_conn_take_data(&own->conn, args->remote_data);
    }
    cts_conn_finish_event(own, CTS_CONN_CONNECTED, args->status);
}

static void on_notify(uct_ep_h ep, void *token,
                      const uct_cm_ep_server_conn_notify_args_t *args)
{
    cts_conn_private_t *own = begin_event(token, ep, CTS_CONN_CONNECTED);

    cts_check("CM-06", "notify-no-status",
              args->field_mask & UCT_CM_EP_SERVER_CONN_NOTIFY_ARGS_FIELD_STATUS,
              "the notify callback has no status");
    cts_conn_finish_event(own, CTS_CONN_CONNECTED, args->status);
}

static void on_disconnect(uct_ep_h ep, void *token)
{
    cts_conn_private_t *own = begin_event(token, ep, CTS_CONN_DISCONNECTED);

    cts_check("CM-07", "disconnect-unconnected",
              own->entered[CTS_CONN_CONNECTED] &&
                      (own->statuses[CTS_CONN_CONNECTED] == UCS_OK),
              "the disconnect callback ran for a connection that was never up");
    cts_conn_finish_event(own, CTS_CONN_DISCONNECTED, UCS_OK);
}

void cts_conn_set_callbacks(const cts_conn_private_t *own,
                            uct_ep_params_t *params)
{
    params->field_mask |= UCT_EP_PARAM_FIELD_USER_DATA |
                          UCT_EP_PARAM_FIELD_SOCKADDR_CB_FLAGS |
                          UCT_EP_PARAM_FIELD_SOCKADDR_DISCONNECT_CB;
    params->user_data         = own->handle.token;
    params->sockaddr_cb_flags = UCT_CB_FLAG_ASYNC;
    params->disconnect_cb     = on_disconnect;
    if (own->is_client) {
        params->field_mask |= UCT_EP_PARAM_FIELD_SOCKADDR_CONNECT_CB_CLIENT;
        params->sockaddr_cb_client = on_connect;
    } else {
        params->field_mask |= UCT_EP_PARAM_FIELD_SOCKADDR_NOTIFY_CB_SERVER;
        params->sockaddr_cb_server = on_notify;
    }
    if (own->params.by_callback) {
        params->field_mask |= UCT_EP_PARAM_FIELD_SOCKADDR_PACK_CB;
        params->sockaddr_pack_cb = on_pack;
    } else if (own->is_client) {
        params->field_mask |= UCT_EP_PARAM_FIELD_CM_RESOLVE_CB;
        params->cm_resolve_cb = on_resolve;
    }
}

bool cts_conn_has(const cts_conn_t *conn, cts_conn_event_t event)
{
    return ((const cts_conn_private_t *)conn)->happened[event];
}

ucs_status_t cts_conn_await(cts_conn_t *conn, cts_conn_event_t event)
{
    cts_context_fact("event", "%s", events[event].fact);
    cts_await(NULL, "await-conn-event", events[event].name,
              cts_conn_has(conn, event));
    return ((const cts_conn_private_t *)conn)->statuses[event];
}

void cts_conn_check_data(const cts_conn_t *conn, size_t length, uint64_t seed)
{
    size_t good;

    cts_check("CM-05", "private-data-length", conn->length == length,
              "%zu bytes of private data arrived in place of %zu", conn->length,
              length);
    good = cts_pattern_scan(conn->data, length, seed, 0);
    cts_check("CM-05", "private-data-wrong", good == length,
              "byte %zu of %zu bytes of private data is wrong", good, length);
}

/* Faults in the endpoints of a connection manager, and in their callbacks. */
#include "fault.h"

/* What the program gave, by its user data. */
#define GIVEN(_user_data) FAULT_STATE(uct_ep_params_t, _user_data)

/* A fault that replaces one callback of each endpoint that has it. */
#define FAULT_CALLBACK(_name, _bit, _field, _callback, ...) \
    static ucs_status_t _name##_create(const uct_ep_params_t *params, \
                                       uct_ep_h *ep) \
    { \
        uct_ep_params_t changed = *params; \
\
        if (params->field_mask & UCT_EP_PARAM_FIELD_##_bit) { \
            *GIVEN(params->user_data) = *params; \
            changed._field            = _callback; \
        } \
        return next.ep_create(&changed, ep); \
    } \
    FAULT(_name, .on = "tcp", .hooks.ep_create = _name##_create, __VA_ARGS__)

static void notify_twice(uct_ep_h ep, void *arg,
                         const uct_cm_ep_server_conn_notify_args_t *args)
{
    GIVEN(arg)->sockaddr_cb_server(ep, arg, args);
    GIVEN(arg)->sockaddr_cb_server(ep, arg, args);
}

FAULT_CALLBACK(server_is_notified_twice, SOCKADDR_NOTIFY_CB_SERVER,
               sockaddr_cb_server, notify_twice, .rule = "CM-06",
               .about = "The server's notify callback runs twice.");

static void blur_rejection(uct_ep_h ep, void *arg,
                           const uct_cm_ep_client_connect_args_t *args)
{
    uct_cm_ep_client_connect_args_t changed = *args;

    if (args->status == UCS_ERR_REJECTED) {
        changed.status = UCS_ERR_UNREACHABLE;
    }
    GIVEN(arg)->sockaddr_cb_client(ep, arg, &changed);
}

FAULT_CALLBACK(rejection_reads_as_unreachable, SOCKADDR_CONNECT_CB_CLIENT,
               sockaddr_cb_client, blur_rejection, .rule = "CM-07",
               .about = "A rejected client is told UNREACHABLE.");

static uct_cm_h listening_manager;

static ucs_status_t note_manager(uct_cm_h cm, const struct sockaddr *address,
                                 socklen_t length,
                                 const uct_listener_params_t *params,
                                 uct_listener_h *listener)
{
    listening_manager = cm;
    return next.listener_create(cm, address, length, params, listener);
}

static ucs_status_t accept_on_own(const uct_ep_params_t *params, uct_ep_h *ep)
{
    if ((params->field_mask & UCT_EP_PARAM_FIELD_CONN_REQUEST) &&
        (params->cm != listening_manager)) {
        return UCS_ERR_INVALID_PARAM;
    }
    return next.ep_create(params, ep);
}

FAULT(only_own_manager_accepts, .rule = "CM-08", .on = "tcp",
      .cases = "sockaddr/other_manager*",
      .about = "A request cannot be accepted on another manager.",
      .hooks = {.listener_create = note_manager, .ep_create = accept_on_own});

static ucs_status_t hide_failed_resolve(void *arg,
                                        const uct_cm_ep_resolve_args_t *args)
{
    return (args->status == UCS_OK) ? GIVEN(arg)->cm_resolve_cb(arg, args) :
                                      args->status;
}

FAULT_CALLBACK(failed_resolve_is_silent, CM_RESOLVE_CB, cm_resolve_cb,
               hide_failed_resolve, .rule = "CM-09",
               .about = "A client that finds no listener is never told.");

static void disconnect_twice(uct_ep_h ep, void *arg)
{
    GIVEN(arg)->disconnect_cb(ep, arg);
    if (FAULT_EVERY(3)) {
        GIVEN(arg)->disconnect_cb(ep, arg);
    }
}

FAULT_CALLBACK(third_disconnect_comes_twice, SOCKADDR_DISCONNECT_CB,
               disconnect_cb, disconnect_twice, .rule = "CM-10",
               .about = "One disconnect callback in three runs twice.");

static ucs_status_t repeat_is_ok(uct_ep_h ep, unsigned flags)
{
    ucs_status_t status = next.ep_disconnect(ep, flags);

    return (status == UCS_ERR_NOT_CONNECTED) ? UCS_OK : status;
}

FAULT(late_disconnect_succeeds, .rule = "CM-11", .on = "tcp",
      .about               = "Disconnecting a closed connection gives OK.",
      .hooks.ep_disconnect = repeat_is_ok);

static void lose_disconnect(uct_ep_h ep, void *arg)
{
}

FAULT_CALLBACK(destroy_is_not_announced, SOCKADDR_DISCONNECT_CB, disconnect_cb,
               lose_disconnect, .rule = "CM-12",
               .about = "The disconnect callback never runs.");

#if UCT_API >= UCT_VERSION(1, 13)
static ucs_status_t ignore_source(const uct_ep_params_t *params, uct_ep_h *ep)
{
    uct_ep_params_t changed = *params;

    changed.field_mask &= ~UCT_EP_PARAM_FIELD_LOCAL_SOCKADDR;
    return next.ep_create(&changed, ep);
}

FAULT(source_address_is_ignored, .rule = "CM-13", .on = "tcp",
      .about           = "local_sockaddr has no effect.",
      .hooks.ep_create = ignore_source);
#else
FAULT_IMPOSSIBLE(CM_13, .rule = "CM-13",
                 .about = "UCX has no local_sockaddr before 1.13.");
#endif

static void blur_reset(uct_ep_h ep, void *arg,
                       const uct_cm_ep_server_conn_notify_args_t *args)
{
    uct_cm_ep_server_conn_notify_args_t changed = *args;

    if (args->status != UCS_OK) {
        changed.status = UCS_ERR_NO_MEMORY;
    }
    GIVEN(arg)->sockaddr_cb_server(ep, arg, &changed);
}

FAULT_CALLBACK(lost_client_reads_as_no_memory, SOCKADDR_NOTIFY_CB_SERVER,
               sockaddr_cb_server, blur_reset, .rule = "CM-16",
               .about = "A server whose client goes away is told NO_MEMORY.");

static void hide_reset(uct_ep_h ep, void *arg,
                       const uct_cm_ep_server_conn_notify_args_t *args)
{
    if (args->status == UCS_OK) {
        GIVEN(arg)->sockaddr_cb_server(ep, arg, args);
    }
}

FAULT_CALLBACK(lost_client_goes_unnoticed, SOCKADDR_NOTIFY_CB_SERVER,
               sockaddr_cb_server, hide_reset, .rule = "CM-17",
               .about = "A server whose client goes away before it notifies is "
                        "never told.");

static ssize_t pack_regardless(void *arg,
                               const uct_cm_ep_priv_data_pack_args_t *args,
                               void *data)
{
    ssize_t length = GIVEN(arg)->sockaddr_pack_cb(arg, args, data);

    return (length < 0) ? 0 : length;
}

FAULT_CALLBACK(
        failed_pack_sends_nothing, SOCKADDR_PACK_CB, sockaddr_pack_cb,
        pack_regardless, .rule = "CM-20",
        .about = "A client whose pack callback fails makes an empty request.");

FAULT_IMPOSSIBLE(CM_22, .rule = "CM-22",
                 .about = "tcp, the only manager here, breaks it already.");

static ucs_status_t assume_async(const uct_ep_params_t *params, uct_ep_h *ep)
{
    uct_ep_params_t async = *params;

    async.field_mask |= UCT_EP_PARAM_FIELD_SOCKADDR_CB_FLAGS;
    async.sockaddr_cb_flags = UCT_CB_FLAG_ASYNC;
    return next.ep_create(&async, ep);
}

FAULT(callbacks_are_always_async, .rule = "CM-23", .on = "tcp",
      .about = "Callbacks run on the async thread without CB_FLAG_ASYNC.",
      .hooks.ep_create = assume_async);

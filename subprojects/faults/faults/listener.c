/* Faults in connection managers and their listeners. */
#include "fault.h"

#include <fcntl.h>
#include <netinet/in.h>

#define LISTEN_PARAMETERS \
    uct_cm_h cm, const struct sockaddr *address, socklen_t length, \
            const uct_listener_params_t *params, uct_listener_h *listener

static ucs_status_t write_unasked(uct_cm_h cm, uct_cm_attr_t *attr)
{
    attr->max_conn_priv = 0;
    return next.cm_query(cm, attr);
}

FAULT(private_limit_is_always_written, .rule = "CM-01", .on = "tcp",
      .about          = "max_conn_priv is written though not asked for.",
      .hooks.cm_query = write_unasked);

static ucs_status_t report_other_host(uct_listener_h listener,
                                      uct_listener_attr_t *attr)
{
    ucs_status_t status         = next.listener_query(listener, attr);
    struct sockaddr_in *address = (struct sockaddr_in *)&attr->sockaddr;

    if ((attr->field_mask & UCT_LISTENER_ATTR_FIELD_SOCKADDR) &&
        (address->sin_family == AF_INET) &&
        (address->sin_addr.s_addr == INADDR_ANY)) {
        address->sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    }
    return status;
}

FAULT(wildcard_reads_as_loopback, .rule = "CM-02", .on = "tcp",
      .about = "A listener on the wildcard address reports loopback.",
      .hooks.listener_query = report_other_host);

static ucs_status_t blur_busy(LISTEN_PARAMETERS)
{
    ucs_status_t status =
            next.listener_create(cm, address, length, params, listener);

    return (status == UCS_ERR_BUSY) ? UCS_ERR_IO_ERROR : status;
}

FAULT(port_in_use_is_an_io_error, .rule = "CM-03", .on = "tcp",
      .about                 = "A port in use gives IO_ERROR.",
      .hooks.listener_create = blur_busy);

static ucs_status_t overstate_limit(uct_cm_h cm, uct_cm_attr_t *attr)
{
    ucs_status_t status = next.cm_query(cm, attr);

    attr->max_conn_priv +=
            (attr->field_mask & UCT_CM_ATTR_FIELD_MAX_CONN_PRIV) != 0;
    return status;
}

FAULT(private_limit_is_overstated, .rule = "CM-05", .on = "tcp",
      .about          = "max_conn_priv is one more than fits.",
      .hooks.cm_query = overstate_limit);

/* A fault that changes what the request callback is given. */
#define FAULT_REQUEST(_name, _statement, ...) \
    static void _name##_request( \
            uct_listener_h listener, void *arg, \
            const uct_cm_listener_conn_request_args_t *real) \
    { \
        uct_cm_listener_conn_request_args_t args = *real; \
        uct_cm_remote_data_t data                = *real->remote_data; \
\
        args.remote_data = &data; \
        _statement; \
        FAULT_STATE(uct_listener_params_t, arg) \
                ->conn_request_cb(listener, arg, &args); \
    } \
    static ucs_status_t _name##_create(LISTEN_PARAMETERS) \
    { \
        uct_listener_params_t changed = *params; \
\
        *FAULT_STATE(uct_listener_params_t, params->user_data) = *params; \
        changed.conn_request_cb = _name##_request; \
        return next.listener_create(cm, address, length, &changed, listener); \
    } \
    FAULT(_name, .on = "tcp", .hooks.listener_create = _name##_create, \
          __VA_ARGS__)

FAULT_REQUEST(request_names_no_device, args.dev_name[0] = '\0', .rule = "CM-04",
              .about = "A request has an empty device name.");

FAULT_REQUEST(
        private_data_loses_a_byte,
        data.conn_priv_data_length -= data.conn_priv_data_length == 255,
        .rule  = "CM-05",
        .about = "Of 255 bytes of the client's private data, 254 arrive.");

FAULT_REQUEST(
        twentieth_request_is_lost, if (FAULT_NTH(20)) { return; },
        .rule  = "CM-14",
        .about = "The twentieth request never reaches its callback.");

FAULT_IMPOSSIBLE(CM_15, .rule = "CM-15",
                 .about = "No transport has this route.");

static ucs_status_t leak_on_reject(uct_listener_h listener,
                                   uct_conn_request_h request)
{
    (void)open("/dev/null", O_RDONLY | O_CLOEXEC);
    return next.listener_reject(listener, request);
}

FAULT(rejection_leaks_a_descriptor, .rule = "CM-18", .on = "tcp",
      .about                 = "Each rejection leaks a file descriptor.",
      .hooks.listener_reject = leak_on_reject);

static void keep_listening(uct_listener_h listener)
{
}

FAULT(destroyed_listener_listens_on, .rule = "CM-19", .on = "tcp",
      .cases                  = "sockaddr/several_listeners*",
      .about                  = "uct_listener_destroy does nothing.",
      .hooks.listener_destroy = keep_listening);

static ucs_status_t reject_lazily(uct_listener_h listener,
                                  uct_conn_request_h request)
{
    return UCS_OK;
}

FAULT(rejection_dies_with_its_listener, .rule = "CM-21", .on = "tcp",
      .about = "A rejection is still unsent when its listener is destroyed.",
      .hooks.listener_reject = reject_lazily);

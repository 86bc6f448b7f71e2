/* Faults that show only if an iface is opened or connected as UCP does it. */
#include "fault.h"

static ucs_status_t drop_async_error(uct_iface_h iface, uct_ep_h ep,
                                     ucs_status_t status)
{
    return (fault_iface(iface)->params.err_handler_flags & UCT_CB_FLAG_ASYNC) ?
                   UCS_OK :
                   next.error(iface, ep, status);
}

FAULT(async_error_handler_is_not_called, .rule = "ERR-01", .on = "tcp",
      .cases       = "error/*/as_ucp",
      .about       = "An error handler with the flag ASYNC is never called.",
      .hooks.error = drop_async_error);

static ssize_t overlook_headroom(fault_op_t *op)
{
    const fault_iface_t *iface = fault_iface(op->ep->iface);

    if ((op->kind == FAULT_AM_SHORT) && (op->length > 0) &&
        (fault_length(op) + iface->params.rx_headroom >
         iface->attr.cap.am.max_short)) {
        --op->length;
    }
    return next.post(op);
}

FAULT(headroom_shortens_messages, .rule = "AM-01", .on = "tcp",
      .cases = "am/*/as_ucp",
      .about = "A short message loses a byte if it and the headroom together "
               "exceed max_short.",
      .hooks.post = overlook_headroom);

#if FAULT_SINCE(1, 18)

static ucs_status_t refuse_length(const uct_ep_params_t *params, uct_ep_h *ep)
{
    return (params->field_mask & UCT_EP_PARAM_FIELD_IFACE_ADDR_LENGTH) ?
                   UCS_ERR_INVALID_PARAM :
                   next.ep_create(params, ep);
}

FAULT(endpoint_refuses_address_length, .rule = "EP-01", .on = "posix",
      .cases = "ep/*/as_ucp",
      .about = "uct_ep_create refuses the length of the iface address.",
      .hooks.ep_create = refuse_length);

#endif

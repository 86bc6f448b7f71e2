/* Faults as an application meets them, through UCP. */
#include "fault.h"

static ucs_status_t refuse_statistics(uct_md_h md, uct_worker_h worker,
                                      const uct_iface_params_t *params,
                                      const uct_iface_config_t *config,
                                      uct_iface_h *iface)
{
    return (params->field_mask & UCT_IFACE_PARAM_FIELD_STATS_ROOT) ?
                   UCS_ERR_INVALID_PARAM :
                   next.iface_open(md, worker, params, config, iface);
}

FAULT(open_refuses_parameters_of_ucp, .rule = "UCP-01", .on = "posix",
      .about = "uct_iface_open refuses a statistics root, which UCP passes.",
      .hooks.iface_open = refuse_statistics);

static ucs_status_t refuse_connect(uct_ep_h ep,
                                   const uct_ep_connect_params_t *params)
{
    return UCS_ERR_IO_ERROR;
}

FAULT(client_cannot_connect, .rule = "UCP-03", .on = "tcp",
      .about = "uct_ep_connect fails.", .hooks.ep_connect = refuse_connect);

static size_t flip_at_limit(const fault_op_t *op, void *data, size_t length)
{
    if (length == fault_iface(op->ep->iface)->attr.cap.am.max_bcopy) {
        ((uint8_t *)data)[length - 1] ^= 1;
    }
    return length;
}

static ssize_t damage_full_fragment(fault_op_t *op)
{
    return fault_post_edited(next.post, op, flip_at_limit);
}

FAULT(full_fragment_is_damaged, .rule = "UCP-04", .on = "posix",
      .about      = "The last byte of a message of max_bcopy bytes is wrong.",
      .hooks.post = damage_full_fragment);

static ssize_t shorten(fault_op_t *op, fault_kind_t kinds, size_t least)
{
    if ((op->kind & kinds) && (fault_length(op) > least)) {
        --FAULT_OWN_IOV(op)[op->iovcnt - 1].length;
    }
    return next.post(op);
}

static ssize_t shorten_long_get(fault_op_t *op)
{
    return shorten(op, FAULT_GET_ZCOPY, 100000);
}

FAULT(rendezvous_loses_last_byte, .rule = "UCP-04", .on = "cma",
      .about      = "A get of over 100,000 bytes lacks its last.",
      .hooks.post = shorten_long_get);

static ssize_t shorten_long_message(fault_op_t *op)
{
    return shorten(op, FAULT_AM_ZCOPY, 3000);
}

FAULT(zcopy_fragment_loses_last_byte, .rule = "UCP-05", .on = "tcp",
      .cases      = "ucp/active_messages/zcopy ucp/stream/zcopy",
      .about      = "A zero-copy message of over 3,000 bytes lacks its last.",
      .hooks.post = shorten_long_message);

static ssize_t misplace_put(fault_op_t *op)
{
    if ((op->kind & FAULT_PUT) && (op->remote_addr % 8 == 3)) {
        --op->remote_addr;
    }
    return next.post(op);
}

FAULT(unaligned_put_lands_early, .rule = "UCP-06", .on = "posix",
      .about = "A put to an address of 3 modulo 8 lands one byte too early.",
      .hooks.post = misplace_put);

static ssize_t turn_or_into_xor(fault_op_t *op)
{
    if ((op->kind == FAULT_ATOMIC_POST) && (op->opcode == UCT_ATOMIC_OP_OR)) {
        op->opcode = UCT_ATOMIC_OP_XOR;
    }
    return next.post(op);
}

FAULT(posted_or_is_xor, .rule = "UCP-07", .on = "posix",
      .about      = "A posted atomic or is carried out as xor.",
      .hooks.post = turn_or_into_xor);

static ucs_status_t skip_fence(uct_iface_h iface, unsigned flags)
{
    return UCS_OK;
}

static ucs_status_t skip_flush(uct_ep_h ep, unsigned flags,
                               uct_completion_t *comp)
{
    return UCS_OK;
}

static ucs_status_t skip_iface_flush(uct_iface_h iface, unsigned flags,
                                     uct_completion_t *comp)
{
    return UCS_OK;
}

/* From 1.16 on, UCP's fence is a flush of the worker. */
FAULT(worker_fence_orders_nothing, .rule = "UCP-08", .on = "posix",
      .needs = "reorder", .about = "The call behind UCP's fence does nothing.",
      .hooks = {.iface_fence = skip_fence,
                .iface_flush = FAULT_SINCE(1, 16) ? skip_iface_flush : NULL});

static ucs_status_t skip_arming(uct_iface_h iface, unsigned events)
{
    return UCS_OK;
}

FAULT(worker_sleeps_through_message, .rule = "UCP-09", .on = "posix",
      .about                 = "uct_iface_event_arm gives OK and does nothing.",
      .hooks.iface_event_arm = skip_arming);

FAULT(close_leaves_messages_queued, .rule = "UCP-10", .on = "posix",
      .needs = "defer", .cases = "ucp/close_flush",
      .about          = "uct_ep_flush gives OK while sends are still queued.",
      .hooks.ep_flush = skip_flush);

static ucs_status_t keep_quiet(uct_iface_h iface, uct_ep_h ep,
                               ucs_status_t status)
{
    return UCS_OK;
}

FAULT(death_never_reaches_ucp, .rule = "UCP-11", .on = "tcp",
      .about = "The error handler is never called.", .hooks.error = keep_quiet);

static ucs_status_t never_cancel(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    return (flags & UCT_FLUSH_FLAG_CANCEL) ? UCS_INPROGRESS :
                                             next.ep_flush(ep, flags, comp);
}

FAULT(forced_close_never_ends, .rule = "UCP-13", .on = "tcp",
      .about          = "A cancelling flush never completes.",
      .hooks.ep_flush = never_cancel);

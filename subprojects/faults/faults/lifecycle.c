/* Life-cycle steps that damage the traffic around them, or leak. */
#include "fault.h"

/* What this process has been through. */
static bool has_received, is_damaged;
static unsigned in_flight;

/* Loses the first message after the step that did the damage. */
static ucs_status_t lose_if_damaged(fault_message_t *message)
{
    has_received = true;
    if (is_damaged) {
        is_damaged = false;
        return UCS_OK;
    }
    return next.receive(message);
}

static ucs_status_t damage_by_connecting(const uct_ep_params_t *params,
                                         uct_ep_h *ep)
{
    is_damaged = has_received;
    return next.ep_create(params, ep);
}

FAULT(connecting_back_loses_message, .rule = "LIFE-01", .on = "posix",
      .cases = "lifecycle/connect_back/am_*",
      .about = "Creating an endpoint during traffic loses the next message.",
      .hooks = {.ep_create = damage_by_connecting, .receive = lose_if_damaged});

static ucs_status_t damage_by_opening(uct_md_h md, uct_worker_h worker,
                                      const uct_iface_params_t *params,
                                      const uct_iface_config_t *config,
                                      uct_iface_h *iface)
{
    is_damaged = has_received;
    return next.iface_open(md, worker, params, config, iface);
}

FAULT(second_iface_loses_message, .rule = "LIFE-01", .on = "posix",
      .cases = "lifecycle/neighbours/am_*",
      .about = "Opening another iface during traffic loses the next message.",
      .hooks = {.iface_open = damage_by_opening, .receive = lose_if_damaged});

static void repeat_if_cancelled(fault_op_t *op, ucs_status_t status)
{
    fault_complete(op->comp, status);
    if (status == UCS_ERR_CANCELED) {
        fault_complete(op->comp, status);
    }
}

static ssize_t complete_twice(fault_op_t *op)
{
    return fault_post_watched(next.post, op, repeat_if_cancelled);
}

FAULT(destroy_completes_twice, .rule = "LIFE-02", .on = "tcp",
      .cases      = "lifecycle/sender_destroys/put_zcopy/both_ways",
      .about      = "Destroying an endpoint counts the completions of its "
                    "operations down twice.",
      .hooks.post = complete_twice);

static void damage_by_destroying(uct_ep_h ep)
{
    is_damaged = has_received;
    next.ep_destroy(ep);
}

FAULT(destroy_loses_incoming_message, .rule = "LIFE-03", .on = "posix",
      .cases = "lifecycle/receiver_leaves/am_*",
      .about = "Destroying an idle endpoint loses a message that comes the "
               "other way.",
      .hooks = {.ep_destroy = damage_by_destroying,
                .receive    = lose_if_damaged});

static ucs_status_t damage_by_cancelling(uct_ep_h ep, unsigned flags,
                                         uct_completion_t *comp)
{
    is_damaged |= flags & UCT_FLUSH_FLAG_CANCEL;
    return next.ep_flush(ep, flags, comp);
}

static ucs_status_t refuse_if_damaged(const uct_ep_params_t *params,
                                      uct_ep_h *ep)
{
    return is_damaged ? UCS_ERR_UNREACHABLE : next.ep_create(params, ep);
}

FAULT(no_endpoint_after_cancel, .rule = "LIFE-03", .on = "cma",
      .cases = "lifecycle/sender_cancels/*",
      .about = "After a cancelling flush, no new endpoint can be created.",
      .hooks = {.ep_flush  = damage_by_cancelling,
                .ep_create = refuse_if_damaged});

static fault_op_t last_put;

static ssize_t note_put(fault_op_t *op)
{
    last_put = (op->kind & FAULT_PUT) ? *op : last_put;
    return next.post(op);
}

static ucs_status_t scribble(uct_ep_h ep, unsigned flags,
                             uct_completion_t *comp)
{
    uint64_t zero = 0;

    if ((flags & UCT_FLUSH_FLAG_CANCEL) && (last_put.ep == ep)) {
        next.post(&(fault_op_t){.kind        = FAULT_PUT_SHORT,
                                .ep          = ep,
                                .buffer      = &zero,
                                .length      = sizeof(zero),
                                .remote_addr = last_put.remote_addr,
                                .rkey        = last_put.rkey});
    }
    return next.ep_flush(ep, flags, comp);
}

FAULT(cancel_zeroes_last_put, .rule = "LIFE-04", .on = "posix",
      .cases = "lifecycle/sender_closes/put_*",
      .about =
              "A cancelling flush zeroes a word at the target of the last put.",
      .hooks = {.post = note_put, .ep_flush = scribble});

static uint8_t last_id;

static ucs_status_t note_id(fault_message_t *message)
{
    last_id = message->id;
    return next.receive(message);
}

static ucs_status_t deliver_fragment(uct_iface_h iface, uct_ep_h ep,
                                     ucs_status_t status)
{
    uint8_t fragment[100] = {0};

    next.receive(
            &(fault_message_t){iface, last_id, fragment, sizeof(fragment)});
    return next.error(iface, ep, status);
}

FAULT(broken_connection_delivers_fragment, .rule = "LIFE-04", .on = "tcp",
      .cases = "lifecycle/sender_exits/am_bcopy/both_ways",
      .about = "When a connection breaks, part of a message reaches the "
               "handler.",
      .hooks = {.receive = note_id, .error = deliver_fragment});

static ucs_status_t damage_by_failure(uct_iface_h iface, uct_ep_h ep,
                                      ucs_status_t status)
{
    is_damaged = true;
    return next.error(iface, ep, status);
}

static ssize_t fail_if_damaged(fault_op_t *op)
{
    return is_damaged ? UCS_ERR_IO_ERROR : next.post(op);
}

FAULT(closed_peer_breaks_iface, .rule = "LIFE-05", .on = "tcp",
      .cases = "lifecycle/receiver_closes/am_bcopy/*",
      .about = "Once a peer has closed its iface, sends to any other fail.",
      .hooks = {.error = damage_by_failure, .post = fail_if_damaged});

static ucs_status_t damage_by_failing(const uct_ep_params_t *params,
                                      uct_ep_h *ep)
{
    ucs_status_t status = next.ep_create(params, ep);

    is_damaged = status != UCS_OK;
    return status;
}

FAULT(failed_connect_loses_message, .rule = "LIFE-06", .on = "tcp",
      .cases = "lifecycle/failed_connect/am_bcopy",
      .about = "A connection attempt that fails loses the next message of "
               "another peer.",
      .hooks = {.ep_create = damage_by_failing, .receive = lose_if_damaged});

static void *volatile lost;

static ucs_status_t leak_on_cancel(uct_ep_h ep, unsigned flags,
                                   uct_completion_t *comp)
{
    if (flags & UCT_FLUSH_FLAG_CANCEL) {
        lost = fault_alloc(48);
    }
    return next.ep_flush(ep, flags, comp);
}

FAULT(cancel_leaks_memory, .rule = "LIFE-07", .on = "cma",
      .cases          = "lifecycle/cancel_often/*",
      .about          = "Each cancelling flush leaks 48 bytes.",
      .hooks.ep_flush = leak_on_cancel);

static void leak_on_purge(uct_ep_h ep, uct_pending_purge_callback_t callback,
                          void *arg)
{
    lost = fault_alloc(16);
    next.ep_pending_purge(ep, callback, arg);
}

FAULT(purge_leaks_memory, .rule = "LIFE-07", .on = "posix",
      .cases = "pending/reuse/*", .about = "Each purge leaks 16 bytes.",
      .hooks.ep_pending_purge = leak_on_purge);

static void count_off(fault_op_t *op, ucs_status_t status)
{
    --in_flight;
    fault_complete(op->comp, status);
}

static ssize_t count_in_flight(fault_op_t *op)
{
    ssize_t result = fault_post_watched(next.post, op, count_off);

    in_flight += (op->kind & FAULT_ZCOPY) && (result == UCS_INPROGRESS);
    return result;
}

static void crash_if_busy(uct_ep_h ep)
{
    if (in_flight > 0) {
        abort();
    }
    next.ep_destroy(ep);
}

FAULT(destroy_in_flight_aborts, .rule = "LIFE-02", .on = "tcp",
      .cases = "lifecycle/sender_destroys/put_zcopy/both_ways",
      .about = "Destroying an endpoint aborts while an operation is in flight.",
      .hooks = {.post = count_in_flight, .ep_destroy = crash_if_busy});

static ucs_status_t crash_if_cancelled(uct_ep_h ep, unsigned flags,
                                       uct_completion_t *comp)
{
    if ((flags & UCT_FLUSH_FLAG_CANCEL) && (in_flight > 0)) {
        abort();
    }
    return next.ep_flush(ep, flags, comp);
}

FAULT(cancel_in_flight_aborts, .rule = "SEQ-01", .on = "tcp",
      .cases = "lifecycle/sender_cancels/put_zcopy/both_ways",
      .about = "A cancelling flush aborts while an operation is in flight.",
      .hooks = {.post = count_in_flight, .ep_flush = crash_if_cancelled});

static void damage_neighbour(uct_ep_h ep)
{
    is_damaged = true;
    next.ep_destroy(ep);
}

static ssize_t fail_once_if_damaged(fault_op_t *op)
{
    ssize_t result = fail_if_damaged(op);

    is_damaged = false;
    return result;
}

FAULT(destroy_fails_next_send, .rule = "SEQ-02", .on = "posix",
      .cases = "lifecycle/neighbours/*",
      .about = "After an endpoint is destroyed, the next operation on another "
               "fails.",
      .hooks = {.ep_destroy = damage_neighbour, .post = fail_once_if_damaged});

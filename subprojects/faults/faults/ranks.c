/* Faults that need a third rank, or a job's way of life, to show. */
#include "fault.h"

/* Longer than any signal of a workload, so that it is data that goes wrong. */
#define BULK 256

#define TABLE_SIZE 16

typedef struct iface_state {
    uct_ep_h table[TABLE_SIZE];
    unsigned created;
    bool has_destroyed;
    fault_op_t last;
    uct_iov_t in_flight;
    uint8_t tail[8];
} iface_state_t;

typedef struct ep_state {
    unsigned index;
    bool is_successor;
    bool flushed;
} ep_state_t;

static iface_state_t *state_of(uct_ep_h ep)
{
    return FAULT_STATE(iface_state_t, ep->iface);
}

static ucs_status_t number_ep(const uct_ep_params_t *params, uct_ep_h *ep)
{
    ucs_status_t status = next.ep_create(params, ep);

    if (status == UCS_OK) {
        iface_state_t *iface = state_of(*ep);

        *FAULT_STATE(ep_state_t, *ep) =
                (ep_state_t){iface->created++, iface->has_destroyed};
        if (iface->created <= TABLE_SIZE) {
            iface->table[iface->created - 1] = *ep;
        }
    }
    return status;
}

static ssize_t wrap_table(fault_op_t *op)
{
    if (op->kind & FAULT_AM) {
        op->ep =
                state_of(op->ep)->table[FAULT_STATE(ep_state_t, op->ep)->index %
                                        TABLE_SIZE];
    }
    return next.post(op);
}

FAULT(seventeenth_peer_is_the_first, .rule = "COLL-01", .on = "posix",
      .cases = "collective/many_ranks/am",
      .about = "Messages for an iface's 17th peer go to its first.",
      .hooks = {.ep_create = number_ep, .post = wrap_table});

static ssize_t keep_destination(fault_op_t *op, fault_kind_t family)
{
    fault_op_t *last = &state_of(op->ep)->last;
    size_t length    = fault_length(op);

    if (!(op->kind & family) || (length < BULK)) {
        return next.post(op);
    }
    if ((last->ep != NULL) && (last->ep != op->ep) &&
        (last->length == length)) {
        op->ep          = last->ep;
        op->rkey        = last->rkey;
        op->remote_addr = last->remote_addr;
    }
    *last        = *op;
    last->length = length;
    return next.post(op);
}

static ssize_t put_to_last_peer(fault_op_t *op)
{
    return keep_destination(op, FAULT_PUT);
}

FAULT(put_goes_to_the_last_peer, .rule = "COLL-01", .on = "cma",
      .cases      = "collective/scatter/put",
      .about      = "A put as long as the one before goes to that one's peer.",
      .hooks.post = put_to_last_peer);

static ssize_t get_from_last_peer(fault_op_t *op)
{
    return keep_destination(op, FAULT_GET);
}

FAULT(get_reads_the_last_peer, .rule = "COLL-01", .on = "posix",
      .cases = "collective/gather/get",
      .about = "A get as long as the one before reads from that one's peer.",
      .hooks.post = get_from_last_peer);

static void end_flight(fault_op_t *op, ucs_status_t status)
{
    state_of(op->ep)->last.ep = NULL;
    fault_complete(op->comp, status);
}

static ssize_t share_first_line(fault_op_t *op)
{
    iface_state_t *iface = state_of(op->ep);
    uct_iov_t halves[2];

    if ((op->kind != FAULT_PUT_ZCOPY) || (op->iovcnt != 1) ||
        (op->iov->length < BULK)) {
        return next.post(op);
    }
    if ((iface->last.ep != NULL) && (iface->last.ep != op->ep)) {
        halves[0]        = iface->in_flight;
        halves[0].length = 64;
        halves[1]        = *op->iov;
        halves[1].buffer = (uint8_t *)halves[1].buffer + 64;
        halves[1].length -= 64;
        op->iov    = halves;
        op->iovcnt = 2;
        return next.post(op);
    }
    iface->last.ep   = op->ep;
    iface->in_flight = *op->iov;
    return fault_post_watched(next.post, op, end_flight);
}

FAULT(puts_in_flight_share_a_line, .rule = "COLL-02", .on = "cma",
      .about = "A put takes its first 64 bytes from one that is in flight to "
               "another peer.",
      .hooks.post = share_first_line);

static size_t keep_tail(const fault_op_t *op, void *data, size_t length)
{
    iface_state_t *iface = state_of(op->ep);

    if ((op->kind == FAULT_AM_BCOPY) && (length >= BULK)) {
        uint8_t *tail = (uint8_t *)data + length - sizeof(iface->tail);

        if ((iface->last.ep != NULL) && (iface->last.ep != op->ep)) {
            memcpy(tail, iface->tail, sizeof(iface->tail));
        }
        memcpy(iface->tail, tail, sizeof(iface->tail));
        iface->last.ep = op->ep;
    }
    return length;
}

static ssize_t share_tail(fault_op_t *op)
{
    return fault_post_edited(next.post, op, keep_tail);
}

FAULT(messages_share_a_tail, .rule = "COLL-02", .on = "posix",
      .about = "A message ends as the one before did, if that was for another "
               "peer.",
      .hooks.post = share_tail);

static ucs_status_t share_handlers(fault_message_t *message)
{
    static _Atomic(uct_iface_h) first;
    uct_iface_h none = NULL;

    atomic_compare_exchange_strong(&first, &none, message->iface);
    message->iface = first;
    return next.receive(message);
}

FAULT(ifaces_share_their_handlers, .rule = "COLL-03", .on = "posix",
      .about         = "The ifaces of a process all use the handlers of one.",
      .hooks.receive = share_handlers);

static void note_destroyed(uct_ep_h ep)
{
    state_of(ep)->has_destroyed = true;
    next.ep_destroy(ep);
}

static ssize_t drop_bulk(fault_op_t *op, bool applies)
{
    return (applies && (op->kind & FAULT_PUT) && (fault_length(op) >= BULK)) ?
                   fault_pretend(op) :
                   next.post(op);
}

static ssize_t drop_on_successor(fault_op_t *op)
{
    return drop_bulk(op, FAULT_STATE(ep_state_t, op->ep)->is_successor);
}

FAULT(later_endpoints_lose_puts, .rule = "COLL-04", .on = "cma",
      .about = "Once an iface has lost an endpoint, its new ones drop long "
               "puts.",
      .hooks = {.ep_create  = number_ep,
                .ep_destroy = note_destroyed,
                .post       = drop_on_successor});

static ucs_status_t note_flushed(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    FAULT_STATE(ep_state_t, ep)->flushed = true;
    return next.ep_flush(ep, flags, comp);
}

static ssize_t drop_before_flush(fault_op_t *op)
{
    const ep_state_t *ep = FAULT_STATE(ep_state_t, op->ep);

    return drop_bulk(op, (ep->index > 0) && !ep->flushed);
}

FAULT(second_endpoint_needs_a_flush, .rule = "COLL-05", .on = "cma",
      .about = "Each endpoint but the first drops long puts until it is "
               "flushed.",
      .hooks = {.ep_create = number_ep,
                .ep_flush  = note_flushed,
                .post      = drop_before_flush});

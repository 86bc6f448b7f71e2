/* Faults that need several ifaces on one worker, or several paths, to show. */
#include "fault.h"

#define BULK 256

typedef struct worker_state {
    unsigned opened;
    uct_iface_h first;
    uct_ep_h first_ep;
} worker_state_t;

static worker_state_t *worker_of(uct_iface_h iface)
{
    return FAULT_STATE(worker_state_t, fault_iface(iface)->worker);
}

static ucs_status_t number_iface(uct_md_h md, uct_worker_h worker,
                                 const uct_iface_params_t *params,
                                 const uct_iface_config_t *config,
                                 uct_iface_h *iface)
{
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    if (status == UCS_OK) {
        worker_state_t *state = FAULT_STATE(worker_state_t, worker);

        *FAULT_STATE(unsigned, *iface) = state->opened++;
        state->first = (state->first != NULL) ? state->first : *iface;
    }
    return status;
}

static unsigned rail_of(uct_iface_h iface)
{
    return *FAULT_STATE(unsigned, iface);
}

static ssize_t put_early(fault_op_t *op)
{
    if ((op->kind & FAULT_PUT) && (rail_of(op->ep->iface) == 2) &&
        (fault_length(op) >= BULK)) {
        op->remote_addr -= 128;
    }
    return next.post(op);
}

FAULT(third_rail_puts_at_the_wrong_offset, .rule = "RAIL-01", .on = "cma",
      .about = "Long puts on a worker's third iface land 128 bytes early.",
      .hooks = {.iface_open = number_iface, .post = put_early});

static ssize_t get_from_sibling(fault_op_t *op)
{
    static fault_op_t last;
    fault_op_t own = *op;

    if ((op->kind != FAULT_GET_BCOPY) || (op->length < BULK)) {
        return next.post(op);
    }
    if ((last.ep != NULL) && (last.ep->iface != op->ep->iface) &&
        (last.length == op->length)) {
        op->remote_addr = last.remote_addr;
    }
    last = own;
    return next.post(op);
}

FAULT(stripe_is_read_twice, .rule = "RAIL-01", .on = "posix",
      .about      = "A get as long as the last one of another iface takes that "
                    "one's offset.",
      .hooks.post = get_from_sibling);

static ssize_t send_on_first_rail(fault_op_t *op)
{
    worker_state_t *worker = worker_of(op->ep->iface);

    if (rail_of(op->ep->iface) == 0) {
        worker->first_ep = op->ep;
    } else if ((op->kind & FAULT_AM) && (worker->first_ep != NULL)) {
        op->ep = worker->first_ep;
    }
    return next.post(op);
}

FAULT(messages_change_rails, .rule = "RAIL-01", .on = "posix",
      .about = "Messages of a worker's later ifaces take its first.",
      .hooks = {.iface_open = number_iface, .post = send_on_first_rail});

static ucs_status_t hide_error(uct_iface_h iface, uct_ep_h ep,
                               ucs_status_t status)
{
    return (rail_of(iface) > 0) ? UCS_OK : next.error(iface, ep, status);
}

FAULT(second_rail_fails_silently, .rule = "RAIL-02", .on = "tcp",
      .about = "Only a worker's first iface reports the failure of a peer.",
      .hooks = {.iface_open = number_iface, .error = hide_error});

static void stop_sibling(uct_iface_h iface)
{
    if (rail_of(iface) > 0) {
        next.iface_progress_disable(worker_of(iface)->first,
                                    UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
    }
    next.iface_close(iface);
}

FAULT(closing_a_rail_stops_the_first, .rule = "RAIL-02", .on = "posix",
      .about = "Closing an iface ends the progress of its worker's first.",
      .hooks = {.iface_open = number_iface, .iface_close = stop_sibling});

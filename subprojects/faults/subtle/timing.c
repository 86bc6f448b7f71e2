/*
 * Faults of order and completion that need a queue, many endpoints, a callback
 * or a long run.
 */
#include "fault.h"

#include <sys/socket.h>

static ssize_t note_kind(fault_op_t *op)
{
    ssize_t result = next.post(op);

    if (result >= 0) {
        *FAULT_STATE(fault_kind_t, op->ep) = op->kind;
    }
    return result;
}

#define LAST_KIND(_ep) (*FAULT_STATE(fault_kind_t, _ep))

#define FLUSH_FORGETS(_name, _kinds, ...) \
    static ucs_status_t _name(uct_ep_h ep, unsigned flags, \
                              uct_completion_t *comp) \
    { \
        return (LAST_KIND(ep) & (_kinds)) ? UCS_OK : \
                                            next.ep_flush(ep, flags, comp); \
    } \
    FAULT(_name, .hooks = {.post = note_kind, .ep_flush = _name}, __VA_ARGS__)

FLUSH_FORGETS(flush_forgets_posted_atomics, FAULT_ATOMIC_POST,
              .rule = "FLUSH-07", .on = "posix", .needs = "defer",
              .about = "An endpoint flush does not wait for posted atomics.");
FLUSH_FORGETS(
        flush_forgets_fetches, FAULT_ATOMIC_CSWAP, .rule = "FLUSH-03",
        .on = "posix", .needs = "defer",
        .about = "An endpoint flush does not wait for a compare-and-swap.");
FLUSH_FORGETS(flush_forgets_gets, FAULT_GET_ZCOPY, .rule = "FLUSH-03",
              .on    = "cma",
              .about = "An endpoint flush does not wait for gets.");

#define FENCE_FORGETS(_name, _kinds, ...) \
    static ucs_status_t _name(uct_ep_h ep, unsigned flags) \
    { \
        return (LAST_KIND(ep) & (_kinds)) ? UCS_OK : next.ep_fence(ep, flags); \
    } \
    FAULT(_name, .on = "posix", .needs = "reorder", \
          .hooks = {.post = note_kind, .ep_fence = _name}, __VA_ARGS__)

FENCE_FORGETS(fence_forgets_bcopy_puts, FAULT_PUT_BCOPY, .rule = "FENCE-02",
              .about = "A fence after a bcopy put orders nothing.");
FENCE_FORGETS(fence_forgets_posted_atomics, FAULT_ATOMIC_POST,
              .rule  = "FENCE-03",
              .about = "A fence after a posted atomic orders nothing.");
FENCE_FORGETS(fence_forgets_gets, FAULT_GET, .rule = "FENCE-05",
              .about = "A put after a fence can overtake a get before it.");

static void complete_twice_rarely(fault_op_t *op, ucs_status_t status)
{
    if (FAULT_NTH(40000)) {
        fault_complete(op->comp, status);
    }
    fault_complete(op->comp, status);
}

static ssize_t watch_rarely(fault_op_t *op)
{
    return fault_post_watched(next.post, op, complete_twice_rarely);
}

FAULT(completion_40000_counts_twice, .rule = "COMP-01", .on = "cma",
      .about      = "Completion 40000 is counted twice.",
      .hooks.post = watch_rarely);

static ssize_t finish_large_early(fault_op_t *op)
{
    uct_completion_t *comp = op->comp;
    ssize_t result;

    if ((op->kind != FAULT_PUT_ZCOPY) || (fault_length(op) <= (512 << 10))) {
        return next.post(op);
    }
    op->comp = NULL;
    result   = next.post(op);
    if (result == UCS_INPROGRESS) {
        fault_complete_later(op->ep->iface, 1, comp, UCS_OK);
    }
    return result;
}

FAULT(large_put_completes_early, .rule = "COMP-07", .on = "cma",
      .about = "A put of more than 512 KiB completes after its first segment.",
      .hooks.post = finish_large_early);

static void touch_afterwards(fault_op_t *op, ucs_status_t status)
{
    fault_complete(op->comp, status);
    if (op->comp != NULL) {
        op->comp->status = status;
    }
}

static ssize_t watch_and_touch(fault_op_t *op)
{
    return fault_post_watched(next.post, op, touch_afterwards);
}

FAULT(completion_is_written_after_callback, .rule = "COMP-07", .on = "cma",
      .about = "The status is stored again after the callback, which may have "
               "freed the handle.",
      .hooks.post = watch_and_touch);

static ucs_status_t number_endpoint(const uct_ep_params_t *params, uct_ep_h *ep)
{
    ucs_status_t status = next.ep_create(params, ep);

    if (status == UCS_OK) {
        *FAULT_STATE(uint64_t, *ep) = FAULT_COUNT();
    }
    return status;
}

static ssize_t drop_on_late_endpoint(fault_op_t *op)
{
    bool drops =
            (op->kind & FAULT_PUT) && (*FAULT_STATE(uint64_t, op->ep) == 65);

    return drops ? fault_pretend(op) : next.post(op);
}

FAULT(endpoint_65_drops_puts, .rule = "EP-07", .on = "posix",
      .about = "The 65th endpoint drops puts, and carries messages.",
      .hooks = {.ep_create = number_endpoint, .post = drop_on_late_endpoint});

static __thread bool in_handler;

static ucs_status_t note_handler(fault_message_t *message)
{
    ucs_status_t status;

    in_handler = true;
    status     = next.receive(message);
    in_handler = false;
    return status;
}

static ssize_t drop_put_in_handler(fault_op_t *op)
{
    return (in_handler && (op->kind & FAULT_PUT)) ? fault_pretend(op) :
                                                    next.post(op);
}

FAULT(put_from_handler_is_dropped, .rule = "AM-20", .on = "posix",
      .about = "A put from within a handler is dropped.",
      .hooks = {.receive = note_handler, .post = drop_put_in_handler});

static ucs_status_t skip_arming_rarely(uct_iface_h iface, unsigned events)
{
    static unsigned armed;
    ucs_status_t status;
    char signal;
    int fd;

    if (armed == 29999) {
        next.iface_event_fd_get(iface, &fd);
        recv(fd, &signal, 1, MSG_DONTWAIT);
        status = UCS_OK;
    } else {
        status = next.iface_event_arm(iface, events);
    }
    armed += status == UCS_OK;
    return status;
}

FAULT(arming_30000_is_lost, .rule = "EVENT-03", .on = "posix",
      .cases = "event/many_*",
      .about = "Arming 30000 clears the descriptor and asks for no wake-up.",
      .hooks.iface_event_arm = skip_arming_rarely);

static ucs_status_t lose_deep_request(uct_ep_h ep, uct_pending_req_t *request,
                                      unsigned flags)
{
    return FAULT_NTH(257) ? UCS_OK : next.ep_pending_add(ep, request, flags);
}

FAULT(pending_request_257_is_lost, .rule = "PEND-03", .on = "posix",
      .about = "The 257th pending request is accepted and forgotten.",
      .hooks.ep_pending_add = lose_deep_request);

static ucs_status_t swap_rarely(fault_message_t *message)
{
    static fault_message_t held;
    ucs_status_t status;

    if (FAULT_NTH(45000)) {
        held       = *message;
        held.data  = fault_copy(message->data, message->length);
        held.flags = 0;
        return UCS_OK;
    }
    status = next.receive(message);
    if (held.data != NULL) {
        next.receive(&held);
        free(held.data);
        held.data = NULL;
    }
    return status;
}

FAULT(message_45000_is_overtaken, .rule = "AM-14", .on = "posix",
      .about         = "Message 45000 arrives after the next.",
      .hooks.receive = swap_rarely);

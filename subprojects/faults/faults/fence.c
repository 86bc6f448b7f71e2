/* Faults in fences. Most stand on a transport that reorders. */
#include "fault.h"

#define WRITES (FAULT_PUT | FAULT_ATOMIC)

#define ON_REORDERING .on = "posix", .needs = "reorder"

typedef struct lane {
    fault_kind_t last;
    bool owes_fence;
} lane_t;

static ucs_status_t fail_at_wrap(uct_ep_h ep, unsigned flags)
{
    return FAULT_NTH(65536) ? UCS_ERR_NO_RESOURCE : next.ep_fence(ep, flags);
}

FAULT(fence_65536_fails, .rule = "FENCE-01", .on = "self",
      .cases = "fence/idle", .about = "The 65,536th fence gives NO_RESOURCE.",
      .hooks.ep_fence = fail_at_wrap);

static ucs_status_t fence_by_flush(uct_iface_h iface, unsigned flags)
{
    return next.iface_flush(iface, 0, NULL);
}

FAULT(busy_fence_is_in_progress, .rule = "FENCE-01", .on = "cma",
      .cases = "fence/flag/iface",
      .about = "An iface fence with work outstanding gives INPROGRESS.",
      .hooks.iface_fence = fence_by_flush);

static ucs_status_t skip_every_other(uct_ep_h ep, unsigned flags)
{
    return FAULT_EVERY(2) ? UCS_OK : next.ep_fence(ep, flags);
}

FAULT(every_other_fence_does_nothing, .rule = "FENCE-02", ON_REORDERING,
      .cases          = "fence/write_after_write/ep",
      .about          = "Every other fence orders nothing.",
      .hooks.ep_fence = skip_every_other);

static ucs_status_t owe_fence(uct_ep_h ep, unsigned flags)
{
    FAULT_STATE(lane_t, ep)->owes_fence = true;
    return UCS_OK;
}

/* A fault whose fences hold between all kinds of operation but two. */
#define FAULT_UNFENCED(_name, _before, _after, ...) \
    static ssize_t _name##_post(fault_op_t *op) \
    { \
        return post_fenced(op, _before, _after); \
    } \
    FAULT(_name, ON_REORDERING, \
          .hooks = {.ep_fence = owe_fence, .post = _name##_post}, __VA_ARGS__)

static ssize_t post_fenced(fault_op_t *op, fault_kind_t before,
                           fault_kind_t after)
{
    lane_t *lane = FAULT_STATE(lane_t, op->ep);

    if (lane->owes_fence && !((lane->last & before) && (op->kind & after))) {
        next.ep_fence(op->ep, 0);
    }
    *lane = (lane_t){op->kind};
    return next.post(op);
}

FAULT_UNFENCED(put_passes_fenced_atomic, FAULT_ATOMIC_POST, FAULT_PUT_BCOPY,
               .rule = "FENCE-02", .cases = "fence/write_after_write/ep",
               .about = "A bcopy put may pass a fenced atomic.");

FAULT_UNFENCED(flag_passes_fenced_put, FAULT_PUT, FAULT_PUT, .rule = "FENCE-02",
               .cases = "fence/flag/ep",
               .about = "A put may pass a fenced put.");

FAULT_UNFENCED(get_passes_fenced_put, FAULT_PUT, FAULT_GET, .rule = "FENCE-03",
               .cases = "fence/read_after_write/ep",
               .about = "A get may pass a fenced put.");

FAULT_UNFENCED(write_passes_fenced_get, FAULT_GET, WRITES, .rule = "FENCE-05",
               .cases = "fence/write_after_read/ep",
               .about = "A put or atomic may pass a fenced get.");

FAULT_UNFENCED(message_passes_fenced_put, FAULT_PUT, FAULT_AM,
               .rule = "FENCE-06", .cases = "fence/message/ep",
               .about = "A message may pass a fenced put.");

static uct_ep_h last_used;

static ssize_t note_endpoint(fault_op_t *op)
{
    last_used = op->ep;
    return next.post(op);
}

static ucs_status_t fence_last_used(uct_iface_h iface, unsigned flags)
{
    return (last_used == NULL) ? UCS_OK : next.ep_fence(last_used, flags);
}

FAULT(iface_fence_covers_one_endpoint, .rule = "FENCE-04", ON_REORDERING,
      .cases = "fence/write_after_write/iface",
      .about = "An iface fence orders only the endpoint that was used last.",
      .hooks = {.post = note_endpoint, .iface_fence = fence_last_used});

static bool owes_iface_fence;

static ucs_status_t owe_iface_fence(uct_iface_h iface, unsigned flags)
{
    owes_iface_fence = true;
    return UCS_OK;
}

static ssize_t fence_unless_short_puts(fault_op_t *op)
{
    static fault_op_t last;

    if (owes_iface_fence &&
        ((last.ep != op->ep) || (last.kind != FAULT_PUT_SHORT) ||
         (op->kind != FAULT_PUT_SHORT))) {
        next.iface_fence(op->ep->iface, 0);
    }
    owes_iface_fence = false;
    last             = *op;
    return next.post(op);
}

FAULT(short_put_passes_iface_fence, .rule = "FENCE-04", ON_REORDERING,
      .cases = "fence/write_after_write/iface",
      .about = "An iface fence is ignored between two short puts on one "
               "endpoint.",
      .hooks = {.post        = fence_unless_short_puts,
                .iface_fence = owe_iface_fence});

static fault_op_t held_put;

static ssize_t hold_first_put(fault_op_t *op)
{
    void *data;

    if (!(op->kind & FAULT_PUT) || (held_put.ep != NULL)) {
        return next.post(op);
    }
    data     = fault_alloc(FAULT_PACK_MAX);
    held_put = (fault_op_t){FAULT_PUT_SHORT,
                            op->ep,
                            .buffer      = data,
                            .length      = fault_gather(op, data),
                            .remote_addr = op->remote_addr,
                            .rkey        = op->rkey};
    return (op->kind & FAULT_PACKED) ? (ssize_t)held_put.length : UCS_OK;
}

static ucs_status_t release_put(uct_iface_h iface, unsigned flags,
                                uct_completion_t *comp)
{
    if (held_put.buffer != NULL) {
        next.post(&held_put);
        free(held_put.buffer);
        held_put.buffer = NULL;
    }
    return next.iface_flush(iface, flags, comp);
}

FAULT(put_passes_fence_on_other_endpoint, .rule = "FENCE-07", .on = "posix",
      .about = "The first put waits for a flush, whatever other endpoints do.",
      .hooks = {.post = hold_first_put, .iface_flush = release_put});

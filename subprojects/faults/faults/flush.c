/* Flushes that end too early, too often or never, and cancels that go wrong. */
#include "fault.h"

typedef struct history {
    fault_kind_t last_kind;
    size_t last_length;
    size_t operations;
    unsigned flushes; /* In flight */
    unsigned number;  /* Of the endpoint, in the order of first use */
    bool cancelled;
} history_t;

/* The endpoint that was used last. */
static history_t latest;

static ssize_t remember(fault_op_t *op)
{
    history_t *history = FAULT_STATE(history_t, op->ep);
    ssize_t result     = next.post(op);

    if (result >= 0) {
        history->number =
                (history->number != 0) ? history->number : FAULT_COUNT();
        history->last_kind   = op->kind;
        history->last_length = fault_length(op);
        ++history->operations;
        latest = *history;
    }
    return result;
}

static ucs_status_t fail_rarely(uct_iface_h iface, unsigned flags,
                                uct_completion_t *comp)
{
    return FAULT_NTH(256) ? UCS_ERR_NO_PROGRESS :
                            next.iface_flush(iface, flags, comp);
}

FAULT(idle_iface_flush_fails_once, .rule = "FLUSH-01", .on = "self",
      .cases             = "flush/idle",
      .about             = "The 256th iface flush gives NO_PROGRESS.",
      .hooks.iface_flush = fail_rarely);

static ucs_status_t count_down_at_once(uct_ep_h ep, unsigned flags,
                                       uct_completion_t *comp)
{
    ucs_status_t status = next.ep_flush(ep, flags, comp);

    if ((status == UCS_OK) && (comp != NULL)) {
        --comp->count;
    }
    return status;
}

FAULT(idle_flush_counts_down, .rule = "FLUSH-01", .on = "self",
      .cases = "flush/idle",
      .about = "A flush that gives OK also lowers the count of its completion.",
      .hooks.ep_flush = count_down_at_once);

static ucs_status_t overlook_get(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    return ((comp == NULL) &&
            (FAULT_STATE(history_t, ep)->last_kind & FAULT_GET)) ?
                   UCS_OK :
                   next.ep_flush(ep, flags, comp);
}

FAULT(polled_flush_overlooks_get, .rule = "FLUSH-02", .on = "cma",
      .cases = "flush/endpoint/*",
      .about = "A flush without a completion does not wait for a get.",
      .hooks = {.post = remember, .ep_flush = overlook_get});

static ucs_status_t say_busy(uct_ep_h ep, unsigned flags,
                             uct_completion_t *comp)
{
    ucs_status_t status = next.ep_flush(ep, flags, comp);

    return (status == UCS_ERR_NO_RESOURCE) ? UCS_ERR_BUSY : status;
}

FAULT(full_flush_gives_busy, .rule = "FLUSH-02", .on = "posix",
      .cases          = "flush/endpoint/am_*",
      .about          = "The flush of a full endpoint gives BUSY in place of "
                        "NO_RESOURCE.",
      .hooks.ep_flush = say_busy);

static ucs_status_t complete_soon(uct_ep_h ep, unsigned flags,
                                  uct_completion_t *comp)
{
    ucs_status_t status;

    if (FAULT_STATE(history_t, ep)->last_length <= (1 << 20)) {
        return next.ep_flush(ep, flags, comp);
    }
    status = next.ep_flush(ep, flags, NULL);
    if (status == UCS_INPROGRESS) {
        fault_complete_later(ep->iface, 1, comp, UCS_OK);
    }
    return status;
}

FAULT(flush_outruns_long_transfer, .rule = "FLUSH-03", .on = "cma",
      .cases = "flush/lengths/*",
      .about = "After a transfer of over 1 MiB, a flush completes from the "
               "next progress.",
      .hooks = {.post = remember, .ep_flush = complete_soon});

static ucs_status_t flush_watched(uct_ep_h ep, unsigned flags,
                                  uct_completion_t *comp, fault_done_t done)
{
    uct_completion_t *watch =
            fault_watch(&(fault_op_t){.ep = ep, .comp = comp}, done);
    ucs_status_t status = fault_watched(watch, next.ep_flush(ep, flags, watch));

    FAULT_STATE(history_t, ep)->flushes += status == UCS_INPROGRESS;
    return status;
}

static void finish_twice(fault_op_t *op, ucs_status_t status)
{
    fault_complete(op->comp, status);
    if (FAULT_NTH(50)) {
        fault_complete(op->comp, status);
    }
}

static ucs_status_t repeat_completion(uct_ep_h ep, unsigned flags,
                                      uct_completion_t *comp)
{
    return flush_watched(ep, flags, comp, finish_twice);
}

FAULT(flush_completes_twice, .rule = "FLUSH-03", .on = "cma",
      .cases          = "flush/several",
      .about          = "The 50th flush counts its completion down twice.",
      .hooks.ep_flush = repeat_completion);

static void finish_unless_crowded(fault_op_t *op, ucs_status_t status)
{
    if (FAULT_STATE(history_t, op->ep)->flushes-- <= 16) {
        fault_complete(op->comp, status);
    }
}

static ucs_status_t keep_sixteen(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    return (comp == NULL) ?
                   next.ep_flush(ep, flags, NULL) :
                   flush_watched(ep, flags, comp, finish_unless_crowded);
}

FAULT(seventeenth_flush_displaces_first, .rule = "FLUSH-03", .on = "cma",
      .cases = "flush/several",
      .about = "Of more than 16 flushes in flight, the oldest never complete.",
      .hooks.ep_flush = keep_sixteen);

static ucs_status_t wrap_counter(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    return (FAULT_STATE(history_t, ep)->operations > UINT16_MAX) ?
                   UCS_OK :
                   next.ep_flush(ep, flags, comp);
}

FAULT(flush_counter_wraps, .rule = "FLUSH-03", .on = "self", .needs = "defer",
      .cases = "flush/long_run",
      .about = "After 2^16 operations, a flush no longer waits.",
      .hooks = {.post = remember, .ep_flush = wrap_counter});

static ucs_status_t slip_once(uct_iface_h iface, unsigned flags,
                              uct_completion_t *comp)
{
    ucs_status_t status = next.iface_flush(iface, flags, comp);

    return ((status == UCS_INPROGRESS) && FAULT_NTH(12000)) ? UCS_OK : status;
}

FAULT(iface_flush_slips_rarely, .rule = "FLUSH-04", .on = "cma",
      .cases             = "flush/long_run",
      .about             = "The 12000th iface flush that should wait gives OK.",
      .hooks.iface_flush = slip_once);

static ucs_status_t see_64_endpoints(uct_iface_h iface, unsigned flags,
                                     uct_completion_t *comp)
{
    return (latest.number > 64) ? UCS_OK : next.iface_flush(iface, flags, comp);
}

FAULT(iface_flush_sees_64_endpoints, .rule = "FLUSH-04", .on = "cma",
      .cases = "flush/many_endpoints",
      .about = "An iface flush does not wait for the 65th endpoint, or later "
               "ones.",
      .hooks = {.post = remember, .iface_flush = see_64_endpoints});

static ucs_status_t overlook_message(uct_iface_h iface, unsigned flags,
                                     uct_completion_t *comp)
{
    return (latest.last_kind == FAULT_AM_ZCOPY) ?
                   UCS_OK :
                   next.iface_flush(iface, flags, comp);
}

FAULT(iface_flush_overlooks_zcopy_message, .rule = "FLUSH-04", .on = "tcp",
      .cases = "flush/iface/am_zcopy",
      .about = "An iface flush does not wait for a zero-copy message.",
      .hooks = {.post = remember, .iface_flush = overlook_message});

static ucs_status_t accept_and_ignore(uct_iface_h iface, unsigned flags,
                                      uct_completion_t *comp)
{
    return (comp != NULL) ? UCS_OK : next.iface_flush(iface, flags, NULL);
}

FAULT(iface_flush_with_completion_lies, .rule = "FLUSH-05", .on = "cma",
      .cases             = "flush/iface_completion/busy",
      .about             = "An iface flush with a completion gives OK at once.",
      .hooks.iface_flush = accept_and_ignore);

static ucs_status_t leave_queued(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    return UCS_OK;
}

FAULT(flushed_operations_die_with_endpoint, .rule = "FLUSH-06", .on = "posix",
      .needs = "defer", .cases = "flush/then_leave/destroy",
      .about = "A flush gives OK for operations that destroying the endpoint "
               "still drops.",
      .hooks.ep_flush = leave_queued);

static ucs_status_t leave_short_message(uct_ep_h ep, unsigned flags,
                                        uct_completion_t *comp)
{
    return (FAULT_STATE(history_t, ep)->last_kind == FAULT_AM_SHORT) ?
                   UCS_OK :
                   next.ep_flush(ep, flags, comp);
}

FAULT(flush_leaves_short_message_behind, .rule = "FLUSH-07", .on = "posix",
      .needs = "defer", .cases = "flush/endpoint/am_short",
      .about = "A short message that was flushed leaves only with a later "
               "progress.",
      .hooks = {.post = remember, .ep_flush = leave_short_message});

static ucs_status_t never_refuse(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    ucs_status_t status = next.ep_flush(ep, flags, comp);

    return (status == UCS_ERR_NO_RESOURCE) ? UCS_OK : status;
}

FAULT(flush_overtakes_requests, .rule = "FLUSH-08", .on = "posix",
      .cases          = "pending/flush_waits",
      .about          = "A flush gives OK while requests are queued.",
      .hooks.ep_flush = never_refuse);

static bool flush_was_refused;

static ucs_status_t note_refusal(uct_ep_h ep, unsigned flags,
                                 uct_completion_t *comp)
{
    ucs_status_t status = next.ep_flush(ep, flags, comp);

    flush_was_refused = status == UCS_ERR_NO_RESOURCE;
    return status;
}

static ucs_status_t refuse_retry(uct_ep_h ep, uct_pending_req_t *request,
                                 unsigned flags)
{
    return flush_was_refused ? UCS_ERR_BUSY :
                               next.ep_pending_add(ep, request, flags);
}

FAULT(refused_flush_cannot_wait, .rule = "FLUSH-08", .on = "posix",
      .cases = "pending/flush_refused",
      .about = "After a refused flush, uct_ep_pending_add gives BUSY.",
      .hooks = {.ep_flush = note_refusal, .ep_pending_add = refuse_retry});

#if UCT_API >= UCT_VERSION(1, 14)
static ucs_status_t skip_remote(uct_ep_h ep, unsigned flags,
                                uct_completion_t *comp)
{
    bool is_posted = FAULT_STATE(history_t, ep)->last_kind == FAULT_ATOMIC_POST;

    return ((flags & UCT_FLUSH_FLAG_REMOTE) && is_posted) ?
                   UCS_OK :
                   next.ep_flush(ep, flags, comp);
}

FAULT(remote_flush_overlooks_atomic, .rule = "FLUSH-09", .on = "posix",
      .needs = "defer", .cases = "flush/remote",
      .about = "A remote flush does not wait for a posted atomic operation.",
      .hooks = {.post = remember, .ep_flush = skip_remote});
#else
FAULT_IMPOSSIBLE(FLUSH_09, .rule = "FLUSH-09",
                 .about = "UCX has no remote flush before 1.14.");
#endif

static void drop_cancelled(fault_op_t *op, ucs_status_t status)
{
    if (status != UCS_ERR_CANCELED) {
        fault_complete(op->comp, status);
    }
}

static ssize_t lose_cancelled(fault_op_t *op)
{
    return fault_post_watched(next.post, op, drop_cancelled);
}

FAULT(cancelled_operation_never_completes, .rule = "FLUSH-10", .on = "tcp",
      .cases      = "lifecycle/sender_cancels/am_zcopy/one_way",
      .about      = "An operation that is cancelled never completes.",
      .hooks.post = lose_cancelled);

static ucs_status_t complete_cancel_too(uct_ep_h ep, unsigned flags,
                                        uct_completion_t *comp)
{
    ucs_status_t status = next.ep_flush(ep, flags, comp);

    if ((flags & UCT_FLUSH_FLAG_CANCEL) && (status == UCS_OK)) {
        fault_complete_later(ep->iface, 1, comp, UCS_OK);
    }
    return status;
}

FAULT(cancel_gives_ok_and_completes, .rule = "FLUSH-10", .on = "tcp",
      .cases = "flush/cancel_flushes",
      .about = "A cancelling flush gives OK, and later completes as well.",
      .hooks.ep_flush = complete_cancel_too);

static ucs_status_t note_cancel(uct_ep_h ep, unsigned flags,
                                uct_completion_t *comp)
{
    FAULT_STATE(history_t, ep)->cancelled |= flags & UCT_FLUSH_FLAG_CANCEL;
    return next.ep_flush(ep, flags, comp);
}

static ssize_t send_but_fail(fault_op_t *op)
{
    ssize_t result = next.post(op);

    return FAULT_STATE(history_t, op->ep)->cancelled ? UCS_ERR_CANCELED :
                                                       result;
}

FAULT(cancelled_endpoint_sends_secretly, .rule = "FLUSH-11", .on = "tcp",
      .cases = "flush/send_after_cancel",
      .about = "After a cancelling flush, a send fails and is delivered all "
               "the same.",
      .hooks = {.post = send_but_fail, .ep_flush = note_cancel});

static ucs_status_t cancel_needs_room(uct_ep_h ep, unsigned flags,
                                      uct_completion_t *comp)
{
    if ((flags & UCT_FLUSH_FLAG_CANCEL) &&
        (next.ep_flush(ep, 0, NULL) == UCS_ERR_NO_RESOURCE)) {
        return UCS_ERR_NO_RESOURCE;
    }
    return next.ep_flush(ep, flags, comp);
}

FAULT(cancel_waits_for_room, .rule = "FLUSH-12", .on = "tcp",
      .cases          = "flush/cancel_stalled",
      .about          = "A full endpoint refuses a cancelling flush.",
      .hooks.ep_flush = cancel_needs_room);

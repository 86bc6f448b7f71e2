/* Faults in workers, and in when they call back. */
#include "fault.h"

static void keep_worker(uct_worker_h worker)
{
}

FAULT(worker_is_never_freed, .rule = "PROG-01", .on = "self",
      .about                = "uct_worker_destroy does nothing.",
      .hooks.worker_destroy = keep_worker);

static unsigned count_nothing(uct_iface_h iface)
{
    next.iface_progress(iface);
    return 0;
}

FAULT(progress_counts_nothing, .rule = "PROG-02", .on = "posix",
      .about                = "Progress gives 0 though it has delivered.",
      .hooks.iface_progress = count_nothing);

static unsigned count_always(uct_iface_h iface)
{
    return 1 + next.iface_progress(iface);
}

FAULT(progress_never_settles, .rule = "PROG-02", .on = "posix",
      .about = "Progress never gives 0.", .hooks.iface_progress = count_always);

static void stay_enabled(uct_iface_h iface, unsigned flags)
{
}

FAULT(progress_cannot_be_disabled, .rule = "PROG-03", .on = "posix",
      .about = "uct_iface_progress_disable does nothing.",
      .hooks.iface_progress_disable = stay_enabled);

static void count_enable(uct_iface_h iface, unsigned flags)
{
    int *disables = FAULT_STATE(int, iface);

    *disables -= *disables > 0;
    if (*disables == 0) {
        next.iface_progress_enable(iface, flags);
    }
}

static void count_disable(uct_iface_h iface, unsigned flags)
{
    ++*FAULT_STATE(int, iface);
    next.iface_progress_disable(iface, flags);
}

FAULT(disables_are_counted, .rule = "PROG-04", .on = "posix",
      .about = "It takes as many enables as there were disables.",
      .hooks = {.iface_progress_enable  = count_enable,
                .iface_progress_disable = count_disable});

static unsigned progress_if_enabled(uct_iface_h iface)
{
    return (*FAULT_STATE(int, iface) > 0) ? 0 : next.iface_progress(iface);
}

FAULT(disabled_iface_cannot_be_polled, .rule = "PROG-05", .on = "posix",
      .about = "uct_iface_progress does nothing on a disabled iface.",
      .hooks = {.iface_progress_enable  = count_enable,
                .iface_progress_disable = count_disable,
                .iface_progress         = progress_if_enabled});

static ucs_status_t deliver_in_flush(uct_iface_h iface, unsigned flags,
                                     uct_completion_t *comp)
{
    next.iface_progress(iface);
    return next.iface_flush(iface, flags, comp);
}

FAULT(flush_calls_handlers, .rule = "PROG-06", .on = "posix",
      .about             = "uct_iface_flush delivers the messages that wait.",
      .hooks.iface_flush = deliver_in_flush);

static ucs_status_t claim_async(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.flags |= UCT_IFACE_FLAG_CB_ASYNC;
    return status;
}

FAULT(async_handler_needs_progress, .rule = "PROG-07", .on = "posix",
      .about = "An iface with CB_ASYNC delivers only from progress.",
      .hooks.iface_query = claim_async);

static void register_again(uct_worker_h worker, ucs_callback_t callback,
                           void *arg, unsigned flags, uct_worker_cb_id_t *id)
{
    *id = UCS_CALLBACKQ_ID_NULL;
    next.worker_progress_register_safe(worker, callback, arg, flags, id);
}

FAULT(callback_is_registered_twice, .rule = "PROG-08", .on = "self",
      .about = "A callback is added though its id is set.",
      .hooks.worker_progress_register_safe = register_again);

static unsigned puts_in_flight;

static void complete_first(fault_op_t *op, ucs_status_t status)
{
    --puts_in_flight;
    fault_complete(op->comp, status);
}

static void complete_nothing(fault_op_t *op, ucs_status_t status)
{
}

/* tcp holds back the answer to a put while it receives the next. This acts as
 * if that answer had come, after the time that it would take. */
static ssize_t share_acknowledgment(fault_op_t *op)
{
    bool is_behind = puts_in_flight > 0;
    ssize_t result;

    if (op->kind != FAULT_PUT_ZCOPY) {
        return next.post(op);
    }
    result = fault_post_watched(next.post, op,
                                is_behind ? complete_nothing : complete_first);
    if ((result == UCS_INPROGRESS) && is_behind) {
        fault_complete_later(op->ep->iface, 200, op->comp, UCS_OK);
    }
    puts_in_flight += (result == UCS_INPROGRESS) && !is_behind;
    return result;
}

FAULT(small_put_acknowledges_large, .rule = "PROG-09", .on = "tcp",
      .cases      = "progress/small_then_large/*put_zcopy*",
      .about      = "The answer to one put also completes the put behind it.",
      .hooks.post = share_acknowledgment);

/* Faults in the handling of completions. */
#include "faults/payload.h"

/* A fault whose function takes the place of each completion. */
#define FAULT_AT_COMPLETION(_name, _done, ...) \
    static ssize_t _name##_post(fault_op_t *op) \
    { \
        return (op->comp == NULL) ? next.post(op) : \
                                    fault_post_watched(next.post, op, _done); \
    } \
    FAULT(_name, .on = "cma", .hooks.post = _name##_post, __VA_ARGS__)

static ssize_t complete_inside(fault_post_t post, fault_op_t *op)
{
    fault_complete(op->comp, (ucs_status_t)post(op));
    return UCS_INPROGRESS;
}

FAULT_WHEN(completion_runs_inside_the_call, FAULT_GET_BCOPY, op->length == 255,
           complete_inside, .rule = "COMP-01", .on = "self",
           .cases = "completion/once",
           .about = "A get of 255 bytes completes inside its call, which gives "
                    "INPROGRESS.");

static void count_twice_at_wrap(fault_op_t *op, ucs_status_t status)
{
    op->comp->count -= FAULT_NTH(65536);
    fault_complete(op->comp, status);
}

FAULT_AT_COMPLETION(
        completion_65536_counts_twice, count_twice_at_wrap, .rule = "COMP-01",
        .cases = "rma/stream/get_zcopy",
        .about = "The 65,536th completion lowers the count by two.");

static ssize_t count_down_at_once(fault_post_t post, fault_op_t *op)
{
    --op->comp->count;
    return post(op);
}

FAULT_WHEN(
        ok_lowers_the_count, FAULT_ATOMIC_CSWAP, op->width == 4,
        count_down_at_once, .rule = "COMP-02", .on = "self",
        .cases = "completion/once",
        .about = "A 32-bit compare-swap that gives OK also lowers the count.");

static ssize_t record_refusal(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    if (result == UCS_ERR_NO_RESOURCE) {
        op->comp->status = UCS_ERR_NO_RESOURCE;
    }
    return result;
}

FAULT_WHEN(refusal_sets_the_status, FAULT_AM_ZCOPY,
           (serial > 2) && (op->comp != NULL), record_refusal,
           .rule = "COMP-02", .on = "tcp", .cases = "am/stalled/zcopy",
           .about = "A refused message leaves NO_RESOURCE in its handle.");

static void call_each_time(fault_op_t *op, ucs_status_t status)
{
    if ((op->comp->count > 1) && (op->comp->func != NULL)) {
        op->comp->func(op->comp);
    }
    fault_complete(op->comp, status);
}

FAULT_AT_COMPLETION(
        callback_runs_for_each_operation, call_each_time, .rule = "COMP-03",
        .cases = "completion/shared",
        .about = "The callback also runs while the count is above 0.");

static void call_twice(fault_op_t *op, ucs_status_t status)
{
    fault_complete(op->comp, status);
    if ((op->comp->count == 0) && FAULT_NTH(30)) {
        op->comp->func(op->comp);
    }
}

FAULT_AT_COMPLETION(callback_30_runs_twice, call_twice, .rule = "COMP-03",
                    .cases = "completion/once",
                    .about = "The 30th callback runs twice.");

static void call_with_copy(fault_op_t *op, ucs_status_t status)
{
    uct_completion_t copy = *op->comp;

    --op->comp->count;
    fault_complete(&copy, status);
}

FAULT_AT_COMPLETION(callback_gets_a_copy, call_with_copy, .rule = "COMP-03",
                    .cases = "completion/shared",
                    .about = "The callback gets a copy of a shared handle.");

static void count_again_on_new_endpoint(fault_op_t *op, ucs_status_t status)
{
    static fault_op_t former;

    if ((op->comp == former.comp) && (op->ep != former.ep) &&
        (op->comp->count > 1)) {
        --op->comp->count;
    }
    former = *op;
    fault_complete(op->comp, status);
}

FAULT_AT_COMPLETION(handle_miscounts_across_endpoints,
                    count_again_on_new_endpoint, .rule = "COMP-04",
                    .cases = "completion/shared",
                    .about = "A completion counts twice if the handle's last "
                             "one was on another endpoint.");

static void overwrite_status(fault_op_t *op, ucs_status_t status)
{
    op->comp->status = status;
    fault_complete(op->comp, status);
}

FAULT_AT_COMPLETION(
        success_erases_an_error, overwrite_status, .rule = "COMP-05",
        .cases = "completion/first_error",
        .about = "A successful operation sets the status back to OK.");

FAULT_WHEN(null_completion_is_refused, FAULT_GET_ZCOPY, op->comp == NULL,
           fault_reject, .rule = "COMP-06", .on = "cma",
           .cases = "completion/null_handle/get_zcopy",
           .about = "A get without a completion gives INVALID_PARAM.");

static ssize_t use_former_handle(fault_op_t *op)
{
    static uct_completion_t *former;

    former   = op->comp ?: former;
    op->comp = former;
    return next.post(op);
}

FAULT(null_completion_takes_the_former, .rule = "COMP-06", .on = "cma",
      .cases = "completion/null_handle/put_zcopy",
      .about = "An operation without a completion counts on that of the one "
               "before.",
      .hooks.post = use_former_handle);

static ssize_t complete_on_next_progress(fault_post_t post, fault_op_t *op)
{
    fault_complete_later(op->ep->iface, 1, op->comp, UCS_OK);
    op->comp = NULL;
    return post(op);
}

FAULT_WHEN(put_completes_before_source_is_read, FAULT_PUT_ZCOPY,
           fault_length(op) > 100000, complete_on_next_progress,
           .rule = "COMP-07", .on = "cma", .cases = "completion/once",
           .about = "A long put completes with the next progress, and reads "
                    "its source later.");

static void read_after_callback(fault_op_t *op, ucs_status_t status)
{
    fault_complete(op->comp, status);
    fault_touch(op->comp);
}

FAULT_AT_COMPLETION(
        handle_is_read_after_callback, read_after_callback, .rule = "COMP-07",
        .cases = "completion/chain",
        .about = "The handle is read after its callback has returned.");

/* Faults in reporting a dead peer and bad arguments. */
#include "fault.h"

#include <pthread.h>
#include <ucs/debug/log_def.h>

#define ON_ERROR(_name) \
    static ucs_status_t _name(uct_iface_h iface, uct_ep_h ep, \
                              ucs_status_t status)

ON_ERROR(swallow)
{
    return UCS_OK;
}

FAULT(error_handler_never_runs, .rule = "ERR-01", .on = "tcp",
      .about = "A dead peer is not reported.", .hooks.error = swallow);

ON_ERROR(report_ok)
{
    return next.error(iface, ep, UCS_OK);
}

FAULT(error_handler_is_given_ok, .rule = "ERR-01", .on = "posix",
      .about       = "The error handler is given the status OK.",
      .hooks.error = report_ok);

ON_ERROR(lose_argument)
{
    return fault_iface(iface)->params.err_handler(iface, ep, status);
}

FAULT(error_handler_loses_argument, .rule = "ERR-01", .on = "cma",
      .cases       = "error/*",
      .about       = "The error handler is given the iface as its argument.",
      .hooks.error = lose_argument);

ON_ERROR(report_twice)
{
    next.error(iface, ep, status);
    return next.error(iface, ep, status);
}

FAULT(error_handler_runs_twice, .rule = "ERR-20", .on = "cma",
      .about = "Each failure is reported twice.", .hooks.error = report_twice);

typedef struct report {
    uct_iface_h iface;
    uct_ep_h ep;
    ucs_status_t status;
} report_t;

static void *report_now(void *arg)
{
    const report_t *report = arg;

    next.error(report->iface, report->ep, report->status);
    return NULL;
}

ON_ERROR(report_on_thread)
{
    report_t report = {iface, ep, status};
    pthread_t thread;

    pthread_create(&thread, NULL, report_now, &report);
    pthread_join(thread, NULL);
    return UCS_OK;
}

FAULT(error_handler_runs_on_other_thread, .rule = "ERR-02", .on = "sysv",
      .about       = "A synchronous error handler runs on another thread.",
      .hooks.error = report_on_thread);

ON_ERROR(name_first_endpoint)
{
    uct_ep_h *first = FAULT_STATE(uct_ep_h, iface);

    return next.error(iface, *first = *first ?: ep, status);
}

FAULT(error_handler_names_first_endpoint, .rule = "ERR-02", .on = "tcp",
      .cases = "error/many_*",
      .about = "Each failure is blamed on the endpoint that failed first.",
      .hooks.error = name_first_endpoint);

ON_ERROR(note_failure)
{
    *FAULT_STATE(bool, ep)    = true;
    *FAULT_STATE(bool, iface) = true;
    return next.error(iface, ep, status);
}

static ssize_t succeed_when_failed(fault_op_t *op)
{
    return (*FAULT_STATE(bool, op->ep) && (op->kind & FAULT_PUT)) ?
                   fault_pretend(op) :
                   next.post(op);
}

FAULT(failed_endpoint_takes_puts, .rule = "ERR-03", .on = "cma",
      .about = "A put on a failed endpoint gives OK.",
      .hooks = {.error = note_failure, .post = succeed_when_failed});

static void drop_error(fault_op_t *op, ucs_status_t status)
{
    if (status == UCS_OK) {
        fault_complete(op->comp, status);
    }
}

static ssize_t lose_failed(fault_op_t *op)
{
    return fault_post_watched(next.post, op, drop_error);
}

FAULT(failed_operation_never_completes, .rule = "ERR-04", .on = "tcp",
      .cases = "error/*", .about = "An operation that fails does not complete.",
      .hooks.post = lose_failed);

static void hide_error(fault_op_t *op, ucs_status_t status)
{
    fault_complete(op->comp, UCS_OK);
}

static ssize_t bless_failed(fault_op_t *op)
{
    return fault_post_watched(next.post, op, hide_error);
}

FAULT(failed_operation_completes_with_ok, .rule = "ERR-04", .on = "tcp",
      .cases = "error/*", .about = "An operation that fails completes with OK.",
      .hooks.post = bless_failed);

static ucs_status_t never_settle(uct_iface_h iface, unsigned flags,
                                 uct_completion_t *comp)
{
    return *FAULT_STATE(bool, iface) ? UCS_INPROGRESS :
                                       next.iface_flush(iface, flags, comp);
}

FAULT(iface_flush_hangs_after_failure, .rule = "ERR-04", .on = "cma",
      .cases = "error/*",
      .about = "Once an endpoint has failed, an iface flush stays in progress.",
      .hooks = {.error = note_failure, .iface_flush = never_settle});

static void forget_request(uct_pending_req_t *request, void *arg)
{
}

ON_ERROR(purge_first)
{
    next.ep_pending_purge(ep, forget_request, NULL);
    return next.error(iface, ep, status);
}

FAULT(failure_drops_pending_requests, .rule = "ERR-05", .on = "posix",
      .about = "A failure empties the pending queue before the handler runs.",
      .hooks.error = purge_first);

static ssize_t fail_all(fault_op_t *op)
{
    return *FAULT_STATE(bool, op->ep->iface) ? UCS_ERR_CONNECTION_RESET :
                                               next.post(op);
}

FAULT(failure_spreads_to_other_endpoints, .rule = "ERR-06", .on = "tcp",
      .about = "Once an endpoint has failed, all of its iface do.",
      .hooks = {.error = note_failure, .post = fail_all});

FAULT(late_connection_error_is_lost, .rule = "ERR-07", .on = "tcp",
      .about = "A connection that fails in the background is not reported.",
      .hooks.error = swallow);

static ucs_status_t remember_health(uct_ep_h ep, unsigned flags,
                                    uct_completion_t *comp)
{
    bool *checked = FAULT_STATE(bool, ep);

    if (*checked) {
        return UCS_OK;
    }
    *checked = true;
    return next.ep_check(ep, flags, comp);
}

FAULT(check_remembers_first_answer, .rule = "ERR-08", .on = "sysv",
      .about = "Only the first check of an endpoint looks at the peer.",
      .hooks.ep_check = remember_health);

static ucs_status_t claim_keepalive(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.flags |= UCT_IFACE_FLAG_EP_KEEPALIVE;
    return status;
}

FAULT(keepalive_is_only_claimed, .rule = "ERR-09", .on = "cma",
      .about             = "The iface reports EP_KEEPALIVE and has none.",
      .hooks.iface_query = claim_keepalive);

static ssize_t drop_flags(fault_op_t *op)
{
    op->flags &= UCT_SEND_FLAG_SIGNALED;
    return next.post(op);
}

FAULT(refused_send_checks_nothing, .rule = "ERR-21", .on = "posix",
      .cases      = "error/peer_check/*/full*",
      .about      = "A refused send with PEER_CHECK checks nothing.",
      .hooks.post = drop_flags);

FAULT(peer_check_flag_is_ignored, .rule = "ERR-10", .on = "posix",
      .about      = "A send with PEER_CHECK checks nothing.",
      .hooks.post = drop_flags);

static ssize_t hide_refusal(fault_op_t *op)
{
    ssize_t result = next.post(op);

    return ((result < 0) && (result != UCS_ERR_NO_RESOURCE)) ? UCS_OK : result;
}

FAULT(bad_buffer_is_dropped_silently, .rule = "ERR-11", .on = "self",
      .needs      = "error_reports",
      .about      = "A short operation on a bad buffer gives OK.",
      .hooks.post = hide_refusal);
FAULT(bad_address_is_dropped_silently, .rule = "ERR-12", .on = "cma",
      .needs = "error_reports",
      .about = "An operation on a bad remote address completes with OK.",
      .hooks = {.post = bless_failed, .error = swallow});
FAULT(unserved_id_is_dropped_silently, .rule = "ERR-12", .on = "self",
      .needs      = "error_reports",
      .about      = "A message for an id without a handler gives OK.",
      .hooks.post = hide_refusal);
FAULT(overlong_pack_is_dropped_silently, .rule = "ERR-13", .on = "self",
      .needs      = "error_reports",
      .about      = "A message that is packed too long gives OK.",
      .hooks.post = hide_refusal);

static ssize_t wrap_id(fault_op_t *op)
{
    op->id %= UCT_AM_ID_MAX;
    return next.post(op);
}

FAULT(id_out_of_range_wraps, .rule = "ERR-14", .on = "tcp",
      .about = "A message id is taken modulo 32.", .hooks.post = wrap_id);

static ssize_t cut_entries(fault_op_t *op)
{
    size_t most = fault_iface(op->ep->iface)->attr.cap.get.max_iov;

    if ((op->kind == FAULT_GET_ZCOPY) && (op->iovcnt > most)) {
        op->iovcnt = most;
    }
    return next.post(op);
}

FAULT(entries_over_limit_are_cut, .rule = "ERR-14", .on = "cma",
      .about      = "A get leaves out the entries beyond the limit.",
      .hooks.post = cut_entries);

static ucs_status_t warn_on_fence(uct_ep_h ep, unsigned flags)
{
    ucs_warn("ep %p: fence on an idle endpoint", ep);
    return next.ep_fence(ep, flags);
}

FAULT(fence_logs_warning, .rule = "ERR-15", .on = "self",
      .about = "A fence logs a warning.", .hooks.ep_fence = warn_on_fence);

static ucs_status_t report_in_check(uct_ep_h ep, unsigned flags,
                                    uct_completion_t *comp)
{
    ucs_status_t status = next.ep_check(ep, flags, comp);

    uct_worker_progress(fault_iface(ep->iface)->worker);
    return status;
}

FAULT(error_handler_runs_inside_check, .rule = "ERR-17", .on = "posix",
      .about          = "The error handler runs inside uct_ep_check.",
      .hooks.ep_check = report_in_check);

static ssize_t fail_otherwise(fault_op_t *op)
{
    bool *failed = FAULT_STATE(bool, op->ep);

    next.ep_check(op->ep, 0, NULL);
    uct_worker_progress(fault_iface(op->ep->iface)->worker);
    return *failed ? UCS_ERR_IO_ERROR : next.post(op);
}

FAULT(call_and_handler_disagree, .rule = "ERR-18", .on = "posix",
      .about = "The call that meets a failure gives IO_ERROR, unlike the "
               "handler.",
      .hooks = {.error = note_failure, .post = fail_otherwise});

static ucs_status_t note_check(uct_ep_h ep, unsigned flags,
                               uct_completion_t *comp)
{
    *FAULT_STATE(bool, ep) = true;
    return next.ep_check(ep, flags, comp);
}

ON_ERROR(report_only_checks)
{
    return *FAULT_STATE(bool, ep) ? next.error(iface, ep, status) : UCS_OK;
}

FAULT(only_checks_reach_error_handler, .rule = "ERR-19", .on = "cma",
      .about = "A failed operation does not lead to the error handler; a check "
               "does.",
      .hooks = {.ep_check = note_check, .error = report_only_checks});

static uct_iface_h iface_of_destroyed;

static void report_destroyed(void *ep)
{
    next.error(iface_of_destroyed, ep, UCS_ERR_ENDPOINT_TIMEOUT);
}

static void destroy_then_report(uct_ep_h ep)
{
    iface_of_destroyed = ep->iface;
    fault_later(ep->iface, 1, report_destroyed, ep);
    next.ep_destroy(ep);
}

FAULT(error_follows_destroy, .rule = "ERR-22", .on = "tcp",
      .about =
              "The error handler runs for an endpoint that has been destroyed.",
      .hooks.ep_destroy = destroy_then_report);

static ucs_status_t abort_on_error(void *arg, uct_ep_h ep, ucs_status_t status)
{
    abort();
}

static ucs_status_t open_with_fatal_handler(uct_md_h md, uct_worker_h worker,
                                            const uct_iface_params_t *params,
                                            const uct_iface_config_t *config,
                                            uct_iface_h *iface)
{
    uct_iface_params_t fatal = *params;

    if (!(params->field_mask & UCT_IFACE_PARAM_FIELD_ERR_HANDLER)) {
        fatal.field_mask |= UCT_IFACE_PARAM_FIELD_ERR_HANDLER;
        fatal.err_handler = abort_on_error;
    }
    return next.iface_open(md, worker, &fatal, config, iface);
}

FAULT(failure_without_handler_aborts, .rule = "ERR-23", .on = "tcp",
      .about =
              "Without an error handler, the death of a peer ends the process.",
      .hooks.iface_open = open_with_fatal_handler);

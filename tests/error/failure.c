#include "failure.h"

#include <pthread.h>
#include <uct-cts/flow.h>
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>

#define FAILURES_MAX 128

/* Rounds of progress in which a second call of the handler would come. */
#define REPEAT_ROUNDS 256

static CTS_PER_JOB struct {
    failure_t failures[FAILURES_MAX];
    size_t count;
    pthread_t thread;
    bool may_be_async;
} record;

static ucs_status_t on_error(void *arg, uct_ep_h ep, ucs_status_t status)
{
    bool is_on_worker  = pthread_equal(pthread_self(), record.thread);
    failure_t *failure = NULL;

    cts_check("ERR-01", "handler-argument", arg == &record,
              "the error handler was given another argument");
    cts_check("ERR-02", "handler-thread", is_on_worker || record.may_be_async,
              "the error handler ran on another thread than the worker's");
    for (size_t i = 0; i < record.count; ++i) {
        failure = (record.failures[i].ep == ep) ? &record.failures[i] : failure;
    }
    cts_check("ERR-02", "healthy-peer-error", failure != NULL,
              "the error handler was called with %s for no endpoint whose peer "
              "is gone",
              cts_status_fact(status));
    cts_check("ERR-01", "handler-status",
              UCS_STATUS_IS_ERR(status) && (status != UCS_ERR_NO_RESOURCE),
              "the error handler was given %s", cts_status_fact(status));

    if (failure->calls == 0) {
        failure->status           = status;
        failure->outside_progress = is_on_worker && !cts_is_progressing();
    }
    if ((failure->calls++ == 0) && (failure->purge != NULL)) {
        cts_stream_purge(failure->purge);
    }
    return UCS_OK;
}

void failure_prepare_sync(cts_t *t, cts_entity_params_t *params)
{
    record.thread = pthread_self();
    params->iface.field_mask |= UCT_IFACE_PARAM_FIELD_ERR_HANDLER |
                                UCT_IFACE_PARAM_FIELD_ERR_HANDLER_ARG |
                                UCT_IFACE_PARAM_FIELD_ERR_HANDLER_FLAGS;
    params->iface.err_handler       = on_error;
    params->iface.err_handler_arg   = &record;
    params->iface.err_handler_flags = 0;
}

void failure_prepare(cts_t *t, cts_entity_params_t *params)
{
    failure_prepare_sync(t, params);
    if (cts_instance(t)->as_ucp) {
        record.may_be_async             = true;
        params->iface.err_handler_flags = UCT_CB_FLAG_ASYNC;
    }
}

cts_stream_t *failure_open_stream(cts_t *t, unsigned send_flags)
{
    cts_stream_t *stream =
            cts_stream_open(t, &(cts_stream_params_t){.flags = send_flags});

    cts_stream_send(stream, 1);
    cts_stream_finish(stream);
    return stream;
}

failure_t *failure_expect(uct_ep_h ep)
{
    if (record.count == FAILURES_MAX) {
        cts_broken("the case expects more than %d failures", FAILURES_MAX);
    }
    record.failures[record.count].ep = ep;
    return &record.failures[record.count++];
}

void failure_kill(cts_t *t, unsigned rank)
{
    cts_barrier_idle(t);
    if (cts_rank(t) == rank) {
        cts_exit(t);
    }
    cts_await_exit(t, rank);
}

failure_t *failure_kill_peer(cts_t *t, uct_ep_h ep)
{
    failure_kill(t, 1);
    return failure_expect(ep);
}

void failure_provoke(cts_t *t, failure_t *failure, cts_stream_t *stream)
{
    cts_provoke_failure(cts_entity(t), failure->ep, stream, &failure->calls);
}

void failure_expect_once(const failure_t *failure)
{
    for (unsigned round = 0; round < REPEAT_ROUNDS; ++round) {
        cts_progress();
    }
    cts_expect("ERR-20", "error-handler-repeated", failure->calls == 1,
               "the error handler ran %s times for one endpoint",
               cts_fact("runs", "%u", failure->calls));
}

void failure_clean_up(cts_t *t, cts_stream_t *stream)
{
    cts_context_clear();
    cts_stream_discard(stream);
    cts_await("ERR-04", "await-iface-flush",
              "uct_iface_flush to give OK after a failure",
              uct_iface_flush(cts_entity(t)->iface, 0, NULL) == UCS_OK);
}

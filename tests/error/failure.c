#include "failure.h"

#include <pthread.h>
#include <uct-cts/flow.h>
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>

#define FAILURES_MAX 128

/* Rounds of progress: for a step to have its effect, and to give up on one. */
#define SETTLE_ROUNDS   8
#define PATIENCE_ROUNDS 256

static struct {
    failure_t failures[FAILURES_MAX];
    size_t count;
    pthread_t thread;
} record;

static ucs_status_t on_error(void *arg, uct_ep_h ep, ucs_status_t status)
{
    failure_t *failure = NULL;

    cts_check("ERR-01", "handler-argument", arg == &record,
              "the error handler was given another argument");
    cts_check("ERR-02", "handler-thread",
              pthread_equal(pthread_self(), record.thread),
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

    if (failure->calls++ == 0) {
        failure->status           = status;
        failure->outside_progress = !cts_is_progressing();
        if (failure->purge != NULL) {
            cts_stream_purge(failure->purge);
        }
    }
    return UCS_OK;
}

void failure_prepare(cts_t *t, cts_entity_params_t *params)
{
    record.thread = pthread_self();
    params->iface.field_mask |= UCT_IFACE_PARAM_FIELD_ERR_HANDLER |
                                UCT_IFACE_PARAM_FIELD_ERR_HANDLER_ARG |
                                UCT_IFACE_PARAM_FIELD_ERR_HANDLER_FLAGS;
    params->iface.err_handler       = on_error;
    params->iface.err_handler_arg   = &record;
    params->iface.err_handler_flags = 0;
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

typedef struct provocation {
    cts_t *t;
    failure_t *failure;
    cts_stream_t *stream;
    unsigned rounds;
    unsigned steps;
    bool refused;
} provocation_t;

static bool has_failed_operation(const provocation_t *p)
{
    return (p->stream != NULL) &&
           (p->refused || (cts_stream_status(p->stream) != UCS_OK));
}

static bool provoke(provocation_t *p)
{
    cts_stream_t *stream = p->stream;
    bool is_busy = (stream != NULL) && (cts_stream_in_flight(stream) > 0);
    bool checks  = cts_has(cts_entity(p->t), UCT_IFACE_FLAG_EP_CHECK);

    if ((p->failure->calls > 0) || has_failed_operation(p)) {
        return true;
    }
    if (p->rounds++ % (is_busy ? PATIENCE_ROUNDS : SETTLE_ROUNDS) != 0) {
        return false;
    }
    if ((stream != NULL) && (stream->queued == 0) &&
        (p->steps++ < (checks ? 1 : CTS_STREAM_SPARE - 1))) {
        ucs_status_t status = cts_stream_try(stream);

        p->refused = (status != UCS_OK) && (status != UCS_ERR_NO_RESOURCE);
    } else if (checks) {
        uct_ep_check(p->failure->ep, 0, NULL);
    }
    return false;
}

void failure_provoke(cts_t *t, failure_t *failure, cts_stream_t *stream)
{
    provocation_t provocation = {t, failure, stream};

    cts_await((stream != NULL) ? "ERR-01" : NULL, "await-error-handler",
              "the error handler", provoke(&provocation));
    cts_await("ERR-19", "await-late-handler",
              "the error handler, after an operation had failed",
              failure->calls > 0);
}

void failure_check(cts_t *t, failure_t *failure)
{
    failure_provoke(t, failure, NULL);
}

void failure_expect_once(const failure_t *failure)
{
    for (unsigned round = 0; round < PATIENCE_ROUNDS; ++round) {
        cts_progress();
    }
    cts_expect("ERR-02", "error-handler-repeated", failure->calls == 1,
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

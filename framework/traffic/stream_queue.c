#include "traffic/stream.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

/* Resources may come and go between the two calls, but not this often. */
#define MAX_DISAGREEMENTS 1000

typedef cts_stream_private_t stream_t;

typedef enum state {
    REFUSED,
    QUEUED,
    FINISHED,
    PURGED
} state_t;

typedef struct cts_stream_request {
    uint8_t before[16];
    uct_pending_req_t pending;
    uint8_t after[16];
    stream_t *own;
    cts_request_params_t params;
    size_t index;
    state_t state;
} request_t;

/* What a request that UCT does not hold has gone through, and the rule that
 * forbids UCT to use it. */
static const struct {
    const char *history;
    const char *rule;
} states[] = {[REFUSED]  = {"was refused with BUSY", "PEND-01"},
              [QUEUED]   = {"is queued", "PEND-04"},
              [FINISHED] = {"had returned OK", "PEND-04"},
              [PURGED]   = {"had been purged", "PEND-08"}};

static ucs_status_t on_dispatch(uct_pending_req_t *pending);

static bool holds_guard(const void *data, size_t length)
{
    return cts_memory_scan_byte(&cts_host_memory, data, length,
                                cts_local_guard()) == length;
}

static void check_memory(const request_t *request)
{
    const uct_pending_req_t *pending = &request->pending;

    cts_check("PEND-04", "request-overrun",
              holds_guard(request->before, sizeof(request->before)) &&
                      holds_guard(request->after, sizeof(request->after)) &&
                      (pending->func == on_dispatch),
              "a request was written outside its priv field");
    cts_check(states[request->state].rule, "request-written-late",
              (request->state == QUEUED) ||
                      holds_guard(pending->priv, sizeof(pending->priv)),
              "a request was written after it %s",
              states[request->state].history);
}

/* UCP frees a request at this point, while UCT's call is still under way. */
static void take_back(request_t *request, state_t state)
{
    request->state = state;
    memset(request->pending.priv, cts_local_guard(),
           sizeof(request->pending.priv));
}

static request_t *oldest_queued(stream_t *own)
{
    while (own->requests[own->oldest_request]->state != QUEUED) {
        ++own->oldest_request;
    }
    return own->requests[own->oldest_request];
}

static ucs_status_t on_dispatch(uct_pending_req_t *pending)
{
    request_t *request = ucs_container_of(pending, request_t, pending);
    stream_t *own      = request->own;
    ucs_status_t status;

    cts_check(states[request->state].rule, "request-unqueued",
              request->state == QUEUED, "a request ran that %s",
              states[request->state].history);
    cts_check("PEND-03", "request-outside-progress",
              (request->params.flags & UCT_CB_FLAG_ASYNC) ||
                      (cts_is_progressing() &&
                       pthread_equal(pthread_self(), own->thread)),
              "a request ran outside the progress of its worker");
    cts_check("PEND-06", "request-order", request == oldest_queued(own),
              "request %zu ran before request %zu had finished", request->index,
              own->oldest_request);
    check_memory(request);

    own->in_request = true;
    status          = (request->params.run != NULL) ?
                              request->params.run(&own->stream, request->params.arg) :
                              cts_stream_try(&own->stream);
    own->in_request = false;
    cts_check("SEQ-02", "wrong-status",
              !UCS_STATUS_IS_ERR(status) || (status == UCS_ERR_NO_RESOURCE) ||
                      own->may_fail || own->params.entity->errors.expected,
              "a call from a request gave %s", cts_status_fact(status));
    if (status == UCS_OK) {
        take_back(request, FINISHED);
        --own->stream.queued;
    }
    return status;
}

bool cts_stream_try_queue(cts_stream_t *stream,
                          const cts_request_params_t *params)
{
    stream_t *own      = cts_stream_private(stream);
    request_t *request = cts_alloc(sizeof(*request));
    ucs_status_t status;

    memset(request, cts_local_guard(), offsetof(request_t, own));
    request->pending.func = on_dispatch;
    request->own          = own;
    request->params       = (params != NULL) ? *params : request->params;
    request->index        = own->request_count;
    request->state        = QUEUED;
    *CTS_APPEND(own->requests, own->request_count) = request;

    ++stream->queued;
    status = uct_ep_pending_add(stream->ep, &request->pending,
                                request->params.flags);
    cts_check("PEND-01", "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_BUSY),
              "uct_ep_pending_add gave %s", cts_status_fact(status));
    if (status == UCS_ERR_BUSY) {
        cts_check("PEND-01", "request-unqueued", request->state == QUEUED,
                  "a request ran that %s", states[REFUSED].history);
        take_back(request, REFUSED);
        --stream->queued;
    }
    return status == UCS_OK;
}

bool cts_stream_queue(cts_stream_t *stream, size_t count,
                      const cts_request_params_t *params)
{
    unsigned disagreements = 0;

    while (count > 0) {
        size_t sent = stream->sent;

        if ((stream->queued == 0) && !cts_stream_fill(stream)) {
            return false;
        }
        if (cts_stream_try_queue(stream, params)) {
            --count;
        } else {
            disagreements = (stream->sent == sent) ? disagreements + 1 : 0;
            cts_check("PEND-02", "always-busy",
                      disagreements < MAX_DISAGREEMENTS,
                      "uct_ep_pending_add gave BUSY %u times in a row, though "
                      "the endpoint takes no operation",
                      disagreements);
        }
    }
    return true;
}

static __thread stream_t *purging;

static void on_purge(uct_pending_req_t *pending, void *arg)
{
    request_t *request = ucs_container_of(pending, request_t, pending);

    cts_check("PEND-08", "purge-argument", arg == purging,
              "the purge callback was given another argument");
    cts_check(
            "PEND-08", "purge-unknown", pending->func == on_dispatch,
            "the purge callback was given a request that the case never made");
    cts_check("PEND-08", "purge-other-endpoint", request->own == purging,
              "the purge callback was given another endpoint's request");
    cts_check("PEND-08", "purge-unqueued", request->state == QUEUED,
              "the purge callback was given a request that %s",
              states[request->state].history);
    take_back(request, PURGED);
    --purging->stream.queued;
}

void cts_stream_purge(cts_stream_t *stream)
{
    size_t queued = stream->queued;

    purging = cts_stream_private(stream);
    uct_ep_pending_purge(stream->ep, on_purge, purging);
    purging = NULL;
    cts_check("PEND-08", "purge-count", stream->queued == 0,
              "uct_ep_pending_purge gave back %s of %zu requests",
              cts_fact("purged", "%zu", queued - stream->queued), queued);
}

void cts_stream_close_requests(stream_t *own)
{
    for (size_t i = 0; i < own->request_count; ++i) {
        check_memory(own->requests[i]);
        free(own->requests[i]);
    }
    free(own->requests);
}

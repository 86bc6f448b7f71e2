/* Requests that do not finish at once, and several endpoints with requests. */
#include "requests.h"

#define ENDPOINTS 4

/* More messages than fill any queue. */
#define STARVATION 20000

/* Sends one message a call, until `left` is used up. */
static ucs_status_t send_one_of(cts_stream_t *stream, void *left)
{
    ucs_status_t status = cts_stream_try(stream);

    if (status != UCS_OK) {
        return status;
    }
    return (--*(size_t *)left == 0) ? UCS_OK : UCS_INPROGRESS;
}

/* Sends until `left` is used up, or a message is refused. */
static ucs_status_t send_all_of(cts_stream_t *stream, void *left)
{
    ucs_status_t status;

    do {
        status = send_one_of(stream, left);
    } while (status == UCS_INPROGRESS);
    return status;
}

/* Sends nothing, as a request does that waits for something outside UCT. */
static ucs_status_t refuse_until_last(cts_stream_t *stream, void *left)
{
    return (--*(size_t *)left == 0) ? UCS_OK : UCS_ERR_NO_RESOURCE;
}

static void stays_queued(cts_t *t)
{
    cts_stream_t *stream         = cts_stream_open(t, NULL);
    size_t left                  = 3;
    cts_request_params_t request = {.run = refuse_until_last, .arg = &left};

    cts_set_rule(cts_param_is(t, "unready") ? "PEND-10" : "PEND-05");
    if (cts_is(t, CTS_INITIATOR)) {
        queue_or_skip(stream, 1, NULL);
        /* More than the queue took, so that it has to wait again. */
        if (!cts_param_is(t, "unready")) {
            left = stream->sent + (stream->sent / 4) + 2;
            request.run =
                    cts_param_is(t, "in_progress") ? send_one_of : send_all_of;
        }
        queue_or_skip(stream, 1, &request);
        queue_or_skip(stream, 2, NULL);
    }
    cts_barrier_idle(t);
    cts_stream_finish(stream);
}

CTS_CASE(stays_queued,
         .about =
                 "A request that returns INPROGRESS or NO_RESOURCE runs again, "
                 "and still before those behind it.",
         .rules  = "PEND-05 PEND-06 PEND-10",
         .params = "in_progress no_resource unready",
         .each = CTS_EACH_QUEUE_VARIANT, .flags = CTS_NEEDS_PEER | CTS_ANY_MODE,
         REQUESTS);

typedef struct refusals {
    size_t total;
    size_t in_this_call; /* Of progress */
} refusals_t;

static ucs_status_t always_refuse(cts_stream_t *stream, void *arg)
{
    refusals_t *refusals = arg;

    ++refusals->total;
    cts_check("PEND-11", "progress-endless",
              ++refusals->in_this_call < STARVATION,
              "one call of progress has run a declining request %d times",
              STARVATION);
    return UCS_ERR_NO_RESOURCE;
}

static void keeps_declining(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);
    refusals_t refusals  = {0};

    queue_or_skip(stream, 1, &(cts_request_params_t){always_refuse, &refusals});
    cts_barrier_idle(t);
    cts_set_rule("PEND-10");
    for (unsigned call = 0; stream->sends && (call < 64); ++call) {
        cts_await_idle("PEND-03", "await-request", "the request to run",
                       (refusals.in_this_call = 0, cts_progress(),
                        refusals.total > 0));
    }
    if (stream->sends) {
        cts_stream_purge(stream);
    }
    cts_stream_finish(stream);
}

CTS_CASE(keeps_declining,
         .about = "Progress returns although a request declines each time it "
                  "runs.",
         .rules = "PEND-11 PEND-10", .flags = CTS_NEEDS_PEER | CTS_ANY_MODE,
         REQUESTS);

/* If the initiator passes `again`, the target and then the initiator progress
 * until they are idle. As the two never progress together, a queue always
 * fills. Both get the initiator's `again` as the result. */
static bool take_turns(cts_t *t, bool again)
{
    if (cts_is(t, CTS_INITIATOR)) {
        cts_oob_send(t, cts_peer(t), &again, sizeof(again));
    } else {
        cts_oob_recv_idle(t, cts_peer(t), &again, sizeof(again));
    }
    for (unsigned turn = 0; again && (turn < 2); ++turn) {
        if (cts_is(t, (turn == 0) ? CTS_TARGET : CTS_INITIATOR)) {
            progress_until_idle();
        }
        cts_barrier_idle(t);
    }
    return again;
}

/* Takes turns until the condition holds at the initiator. */
#define await_in_turns(_t, _what, _condition) \
    cts_await_idle(NULL, "await-step", _what, !take_turns(_t, !(_condition)))

typedef struct turns {
    bool had[ENDPOINTS];
    unsigned waiting;
} turns_t;

/* Wants to send for as long as any endpoint has had no turn. */
static ucs_status_t send_until_all_have_run(cts_stream_t *stream, void *had)
{
    turns_t *turns = stream->arg;
    ucs_status_t status;

    if (turns->waiting == 0) {
        return UCS_OK;
    }
    cts_check(NULL, "starved", stream->sent < STARVATION,
              "%u endpoints had no turn while another sent %zu messages",
              turns->waiting, stream->sent);
    status = cts_stream_try(stream);
    if ((status == UCS_OK) && !*(bool *)had) {
        *(bool *)had = true;
        --turns->waiting;
    }
    return (status == UCS_OK) ? UCS_INPROGRESS : status;
}

static void fairness(cts_t *t)
{
    turns_t turns = {.waiting = ENDPOINTS};
    cts_stream_t *streams[ENDPOINTS];

    open_streams(t, streams, ENDPOINTS);
    for (unsigned i = 0; (i < ENDPOINTS) && cts_is(t, CTS_INITIATOR); ++i) {
        streams[i]->arg = &turns;
        queue_or_skip(streams[i], 1,
                      &(cts_request_params_t){send_until_all_have_run,
                                              &turns.had[i]});
    }
    await_in_turns(t, "each endpoint to have a turn", turns.waiting == 0);
    for (unsigned i = 0; i < ENDPOINTS; ++i) {
        cts_stream_finish(streams[i]);
    }
}

CTS_CASE(
        fairness,
        .about =
                "Each endpoint's request gets a turn, though the others always "
                "have more to send.",
        .rules = "PEND-09", .each = CTS_EACH_QUEUE_VARIANT,
        .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, REQUESTS);

/* As UCP does: sends on another endpoint, or else queues a request there. */
static ucs_status_t send_on_other(cts_stream_t *stream, void *other)
{
    cts_stream_try_send(other);
    cts_stream_queue(other, 2, NULL);
    return UCS_OK;
}

static void other_endpoint(cts_t *t)
{
    cts_stream_t *streams[2];

    open_streams(t, streams, CTS_COUNT(streams));
    if (cts_is(t, CTS_INITIATOR)) {
        /* The busy endpoint comes first, so that it has had a turn by then. */
        if (cts_param_is(t, "busy")) {
            queue_or_skip(streams[1], 3, NULL);
        }
        queue_or_skip(streams[0], 1,
                      &(cts_request_params_t){send_on_other, streams[1]});
    }
    await_in_turns(t, "the queued requests to run", streams[0]->queued == 0);
    cts_stream_finish(streams[0]);
    cts_stream_finish(streams[1]);
}

CTS_CASE(other_endpoint,
         .about =
                 "A request may queue requests on another endpoint, which run, "
                 "and cannot overtake those that wait there.",
         .rules = "PEND-09 PEND-07", .params = "idle busy",
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, REQUESTS);

static void purge(cts_t *t)
{
    cts_stream_t *streams[3];

    open_streams(t, streams, CTS_COUNT(streams));
    /* Destroying an endpoint is a failure to the endpoint that it is connected
     * to. */
    cts_entity(t)->errors.expected = cts_instance(t)->mode == CTS_TO_EP;
    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_purge(streams[0]);
        queue_or_skip(streams[0], 3, NULL);
        queue_or_skip(streams[1], 300, NULL);
        cts_stream_purge(streams[2]);
        cts_stream_purge(streams[1]);
        cts_stream_purge(streams[1]);
        queue_or_skip(streams[1], 1, NULL);
        cts_stream_purge(streams[1]);
        /* The queue works as before. */
        queue_or_skip(streams[1], 2, NULL);
        cts_stream_disconnect(streams[2]);
    }
    cts_barrier_idle(t);
    cts_stream_finish(streams[0]);
    cts_stream_finish(streams[1]);
}

CTS_CASE(purge,
         .about =
                 "A purge gives back each request of its endpoint once, and no "
                 "other; they never run, and later ones do.",
         .rules = "PEND-08", .each = CTS_EACH_QUEUE_VARIANT,
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, REQUESTS);

static void purge_started(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);
    size_t endless       = SIZE_MAX;

    queue_or_skip(stream, 2, NULL);
    queue_or_skip(stream, 1, &(cts_request_params_t){send_one_of, &endless});
    queue_or_skip(stream, 2, NULL);
    await_in_turns(t, "the third request to begin", endless < SIZE_MAX);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_purge(stream);
        cts_stream_send(stream, 2);
    }
    cts_stream_finish(stream);
}

CTS_CASE(purge_started,
         .about =
                 "A purge also gives back a request that has begun to run, and "
                 "frees the endpoint for plain sends.",
         .rules = "PEND-08", .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, REQUESTS);

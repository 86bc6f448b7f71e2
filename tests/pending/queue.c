/* When requests are taken, when they run, and in which order. */
#include "requests.h"

#include <string.h>

static void idle(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    /* A fresh endpoint, one that has sent, and one that has been full. */
    for (unsigned round = 0; round < 3; ++round) {
        if (cts_is(t, CTS_INITIATOR)) {
            cts_ep_flush(stream->ep);
            cts_check(NULL, "queued-when-idle",
                      !cts_stream_try_queue(stream, NULL),
                      "uct_ep_pending_add gave OK on an idle endpoint");
        }
        cts_barrier(t);
        if (round == 0) {
            cts_stream_send(stream, 1);
        } else if (round == 1) {
            cts_stream_fill(stream);
        }
        (round == 1 ? cts_barrier_idle : cts_barrier)(t);
        cts_stream_finish(stream);
    }
}

CTS_CASE(idle,
         .about =
                 "An idle endpoint refuses a request with BUSY, and never runs "
                 "or touches it.",
         .rules = "PEND-01", .needs.iface = UCT_IFACE_FLAG_PENDING);

static void order(cts_t *t)
{
    static const size_t counts[] = {1, 40};
    cts_stream_t *stream         = cts_stream_open(t, NULL);

    for (size_t i = 0; i < CTS_COUNT(counts); ++i) {
        queue_or_skip(stream, counts[i], NULL);
        cts_barrier_idle(t);
        cts_stream_finish(stream);
    }
}

CTS_CASE(order,
         .about = "Requests behind a full queue run from progress, once each "
                  "and in order, when the peer reads again.",
         .rules = "PEND-03 PEND-02 PEND-04 PEND-06",
         .each  = CTS_EACH_AM_FORM | CTS_EACH_QUEUE_VARIANT,
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_PENDING);

static void mixed(cts_t *t)
{
    bool by_messages         = cts_param_is(t, "behind_messages");
    cts_stream_params_t fill = {
            .ops    = cts_usable_ops(t, ~CTS_EACH_AM_FORM & CTS_EACH_OP),
            .length = 8,
            .depth  = 1100};
    cts_stream_t *filler = cts_stream_open(t, by_messages ? NULL : &fill);
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){.ops    = cts_usable_ops(t, CTS_EACH_OP),
                                      .id     = 1,
                                      .length = 600,
                                      .depth  = 128});

    if (cts_is(t, CTS_INITIATOR)) {
        queue_or_skip(filler, 1, NULL);
        for (unsigned i = 0; i < 128; ++i) {
            cts_check("PEND-02", "busy-behind-request",
                      cts_stream_try_queue(stream, NULL),
                      "uct_ep_pending_add gave BUSY behind a queued request");
        }
    }
    cts_barrier_idle(t);
    cts_stream_finish(filler);
    cts_stream_finish(stream);
}

CTS_NEED("filling-op", "lacks such an operation",
         cts_op_first(&resource->attr,
                      (strcmp(instance->param, "behind_messages") == 0) ?
                              CTS_EACH_AM_FORM :
                              (CTS_EACH_OP & ~CTS_EACH_AM_FORM)) !=
                 CTS_OP_NONE);

CTS_CASE(mixed,
         .about  = "Requests wait behind messages, or behind puts, gets and "
                   "atomics, and then send operations of every type.",
         .rules  = "PEND-03 PEND-02 PEND-06",
         .params = "behind_messages behind_memory_access",
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, .needs.also = "filling-op",
         .needs.iface = UCT_IFACE_FLAG_PENDING);

static void while_connecting(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    stream->ep = cts_connect(t, cts_entity(t), cts_peer(t));
    queue_or_skip(stream, 8, NULL);
    cts_barrier_idle(t);
    cts_stream_finish(stream);
}

CTS_CASE(while_connecting,
         .about = "Requests queued on an endpoint that is still connecting run "
                  "in order once it is ready.",
         .rules = "PEND-03 PEND-02 PEND-06", .setup = CTS_SETUP_IFACE,
         .each = CTS_EACH_SETUP_VARIANT, .flags = CTS_NEEDS_PEER | CTS_CONNECTS,
         REQUESTS);

static ucs_status_t do_nothing(cts_stream_t *stream, void *arg)
{
    return UCS_OK;
}

static void long_queue(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    queue_or_skip(stream, (1 << 16) + 100,
                  &(cts_request_params_t){.run = do_nothing});
    queue_or_skip(stream, 1, NULL);
    cts_barrier_idle(t);
    cts_stream_finish(stream);
}

CTS_CASE(long_queue,
         .about = "More than 2^16 requests run once each and in order.",
         .rules = "PEND-03 PEND-04 PEND-06",
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, REQUESTS);

static void async_allowed(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    /* It may run on any thread, so it does not touch the stream. */
    queue_or_skip(stream, 1,
                  &(cts_request_params_t){.run   = do_nothing,
                                          .flags = UCT_CB_FLAG_ASYNC});
    cts_barrier_idle(t);
    cts_stream_finish(stream);
}

CTS_CASE(async_allowed,
         .about = "A request that may run asynchronously runs once.",
         .rules = "PEND-03", .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, REQUESTS);

/* The stream fails any send that is accepted while requests are queued. */
static void try_to_overtake(cts_stream_t *stream)
{
    if (stream->queued > 0) {
        cts_stream_try_send(stream);
    }
}

static ucs_status_t overtake_in_handler(void *arg, void *data, size_t length,
                                        unsigned flags)
{
    try_to_overtake(arg);
    return UCS_OK;
}

static void no_overtaking(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    if (cts_is(t, CTS_INITIATOR)) {
        stream->on_complete = try_to_overtake;
        cts_check_ok("AM-09",
                     uct_iface_set_am_handler(cts_entity(t)->iface, 1,
                                              overtake_in_handler, stream, 0));
        queue_or_skip(stream, 100, NULL);
        try_to_overtake(stream);
    }
    cts_barrier_idle(t);
    /* While the initiator makes no call, the target empties its queue and sends
     * a message for the initiator's handler. */
    if (cts_is(t, CTS_TARGET)) {
        cts_transfer_start(
                t, &(cts_transfer_params_t){
                           .id = 1, .length = cts_fit(t, cts_op(t), 8)});
        progress_until_idle();
    }
    cts_barrier_idle(t);
    cts_await("PEND-03", "await-requests", "the queued requests to run",
              (try_to_overtake(stream), stream->queued == 0));
    cts_stream_finish(stream);
}

CTS_CASE(no_overtaking,
         .about = "While requests are queued, no send is accepted: between "
                  "rounds of progress, from a handler or from a completion.",
         .rules = "PEND-07", .each = CTS_EACH_AM_FORM,
         .flags       = CTS_NEEDS_PEER | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_PENDING | UCT_IFACE_FLAG_CB_SYNC);

static void flush_waits(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    queue_or_skip(stream, 5, NULL);
    cts_barrier_idle(t);
    if (cts_is(t, CTS_TARGET)) {
        progress_until_idle();
    }
    cts_barrier_idle(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_status(NULL, cts_stream_try_flush(stream, 0),
                         UCS_ERR_NO_RESOURCE);
        cts_check_status(NULL, uct_ep_flush(stream->ep, 0, NULL),
                         UCS_ERR_NO_RESOURCE);
        cts_check(NULL, "busy-after-refusal",
                  cts_stream_try_queue(
                          stream, &(cts_request_params_t){.run = retry_flush}),
                  "uct_ep_pending_add gave BUSY after a refused flush");
        cts_await(NULL, "await-queued-flush",
                  "a flush from the pending queue to finish",
                  stream->queued + stream->flushing == 0);
    }
    cts_stream_finish_idle(stream);
}

CTS_CASE(flush_waits,
         .about = "A flush is refused while requests are queued, and covers "
                  "them when it is retried from the queue.",
         .rules = "FLUSH-08 PEND-03", .each = CTS_EACH_QUEUE_VARIANT,
         .flags = CTS_NEEDS_PEER, REQUESTS);

static void flush_refused(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);
    unsigned attempts    = 0;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_fill(stream);
        while (!cts_stream_start_flush(stream, 0) &&
               !cts_stream_try_queue(
                       stream, &(cts_request_params_t){.run = retry_flush})) {
            cts_check(NULL, "always-busy", ++attempts < 1000,
                      "uct_ep_pending_add keeps giving BUSY, though the flush "
                      "is refused");
        }
    }
    cts_barrier_idle(t);
    cts_await(NULL, "await-queued-flush",
              "a flush from the pending queue to finish",
              stream->queued + stream->flushing == 0);
    cts_stream_finish_idle(stream);
}

CTS_CASE(flush_refused,
         .about = "The flush of a full endpoint is accepted, or else can wait "
                  "in the pending queue as its only request.",
         .rules = "FLUSH-08", .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, REQUESTS);

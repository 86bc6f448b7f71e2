/* Local flushes of an endpoint and of an iface. */
#include "../flow_helpers.h"

#define ENDPOINTS 3

static void idle(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    for (unsigned round = 0; round < 3; ++round) {
        if (cts_is(t, CTS_INITIATOR)) {
            /* The target makes no progress meanwhile. */
            for (unsigned i = 0; i < 300; ++i) {
                cts_await_ok(NULL, "await-idle-flush",
                             "the flush of an idle endpoint to give OK",
                             cts_stream_try_flush(stream, 0));
                cts_iface_flush(cts_entity(t));
            }
        }
        cts_barrier_idle(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_stream_send(stream, 1);
            cts_ep_flush(stream->ep);
        }
        cts_stream_finish(stream);
    }
}

CTS_CASE(idle,
         .about = "With nothing outstanding, both flushes give OK, again and "
                  "again, and leave the completion alone.",
         .rules = "FLUSH-01");

/* A transport may need the target's progress for the first operation of an
 * endpoint. */
static void open_path(cts_stream_t *stream)
{
    cts_stream_send(stream, 1);
    cts_stream_finish(stream);
}

/* A size of 0 sends as many operations as a stalled target lets through. */
static void start_burst(cts_stream_t *stream, unsigned size)
{
    cts_context("after %s", (size == 0) ? "a fill" : "a short burst");
    if (size == 0) {
        cts_stream_fill(stream);
    } else {
        cts_stream_send(stream, size);
    }
}

/* Each burst is flushed once by polling and once with a completion. The
 * initiator makes no call after its flush, so what the flush has left behind
 * never arrives. */
static void endpoint(cts_t *t)
{
    static const unsigned bursts[] = {1, 3, 0, 1};
    cts_stream_t *stream           = cts_stream_open(t, NULL);

    open_path(stream);
    for (size_t i = 0; i < 2 * CTS_COUNT(bursts); ++i) {
        start_burst(stream, bursts[i / 2]);
        cts_barrier_idle(t);
        if (cts_is(t, CTS_INITIATOR) && (i % 2 == 0)) {
            cts_ep_flush(stream->ep);
            check_all_complete("FLUSH-02", "uct_ep_flush", stream);
        } else if (cts_is(t, CTS_INITIATOR)) {
            cts_set_rule("FLUSH-03");
            cts_stream_flush(stream, 0);
        }
        cts_set_rule("FLUSH-07");
        cts_stream_finish_idle(stream);
    }
}

CTS_CASE(endpoint,
         .about = "An endpoint flush, polled or with a completion, ends after "
                  "all earlier operations, which then need no further call.",
         .rules = "FLUSH-02 FLUSH-03 FLUSH-07",
         .each  = CTS_EACH_TYPICAL_OP | CTS_EACH_QUEUE_VARIANT,
         .flags = CTS_ANY_MODE);

static void iface(cts_t *t)
{
    cts_stream_t *streams[ENDPOINTS];

    open_streams(t, streams, ENDPOINTS);
    for (unsigned i = 0; i < ENDPOINTS; ++i) {
        open_path(streams[i]);
    }
    /* Each endpoint is busy alone, and then all together. */
    for (unsigned round = 0; round <= ENDPOINTS; ++round) {
        for (unsigned i = 0; i < ENDPOINTS; ++i) {
            if ((round == i) || (round == ENDPOINTS)) {
                start_burst(streams[i], (round == 1) ? 0 : 1);
            }
        }
        cts_barrier_idle(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_iface_flush(cts_entity(t));
        }
        for (unsigned i = 0; i < ENDPOINTS; ++i) {
            cts_context("endpoint %u", i);
            check_all_complete("FLUSH-04", "uct_iface_flush", streams[i]);
            cts_stream_finish_idle(streams[i]);
        }
    }
}

CTS_CASE(iface,
         .about = "An iface flush gives OK only when the operations of each "
                  "endpoint have completed and need no further call.",
         .rules = "FLUSH-04 FLUSH-07", .each = CTS_EACH_TYPICAL_OP,
         .flags = CTS_ANY_MODE);

static void several(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){.ops    = cts_usable_ops(t, CTS_EACH_OP),
                                      .length = 2000,
                                      .depth  = 64});
    uint64_t random = cts_seed(t);

    for (unsigned round = 0; round < 8; ++round) {
        /* In even rounds the target stalls, so that flushes pile up. */
        for (unsigned i = 0; (i < 64) && cts_is(t, CTS_INITIATOR); ++i) {
            cts_stream_try_send(stream);
            for (uint64_t n = cts_random_in(&random, 0, 2); n > 0; --n) {
                cts_stream_start_flush(stream, 0);
            }
            if (round % 2 == 1) {
                cts_progress();
            }
        }
        (round % 2 == 0 ? cts_barrier_idle : cts_barrier)(t);
        cts_await(NULL, "await-flush-completion", "each flush to complete",
                  stream->flushing == 0);
        cts_stream_finish(stream);
    }
}

CTS_CASE(several,
         .about = "Flushes that are in flight together each complete once, "
                  "after the operations that came before them.",
         .rules = "FLUSH-03");

/* One of the three ways to flush, each in its turn. */
static void flush_in_turn(cts_t *t, cts_stream_t *stream, unsigned turn)
{
    if (turn % 3 == 0) {
        cts_iface_flush(cts_entity(t));
        check_all_complete("FLUSH-04", "uct_iface_flush", stream);
    } else if (turn % 3 == 1) {
        cts_ep_flush(stream->ep);
        check_all_complete("FLUSH-02", "uct_ep_flush", stream);
    } else {
        cts_stream_flush(stream, 0);
    }
}

static void any_operation(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){.ops    = cts_usable_ops(t, CTS_EACH_OP),
                                      .length = 24,
                                      .depth  = 300});
    uint64_t random = cts_seed(t);

    /* Most bursts are short, so that each operation is at times the last. */
    for (unsigned round = 0; round < 400; ++round) {
        size_t burst = cts_random_in(&random, 1, (round % 50 == 0) ? 300 : 3);

        if (cts_is(t, CTS_INITIATOR)) {
            cts_stream_send(stream, burst);
            flush_in_turn(t, stream, round);
        }
        cts_stream_finish_idle(stream);
    }
}

CTS_CASE(any_operation,
         .about = "Each way to flush covers whichever operation came last.",
         .rules = "FLUSH-07 FLUSH-02 FLUSH-03 FLUSH-04", .flags = CTS_ANY_MODE);

static void on_iface_flushed(uct_completion_t *completion)
{
    cts_check("FLUSH-05", "completion-early", completion->count == 0,
              "the completion ran with a count of %d", completion->count);
}

static void iface_completion(cts_t *t)
{
    static CTS_PER_JOB uct_completion_t completion = {on_iface_flushed, 1,
                                                      UCS_OK};
    cts_stream_t *stream                           = cts_stream_open(t, NULL);
    ucs_status_t status                            = UCS_OK;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_send(stream, cts_param_is(t, "busy") ? 3 : 0);
        cts_await(NULL, "await-flush-accepted", "an iface flush to be accepted",
                  (status = uct_iface_flush(cts_entity(t)->iface, 0,
                                            &completion)) !=
                          UCS_ERR_NO_RESOURCE);
        cts_check(NULL, "iface-flush-refused", !UCS_STATUS_IS_ERR(status),
                  "uct_iface_flush with a completion gave %s",
                  cts_status_fact(status));
        cts_await(NULL, "await-flush-completion", "an iface flush to complete",
                  (status == UCS_OK) || (completion.count == 0));
        check_all_complete("FLUSH-05", "uct_iface_flush", stream);
    }
    cts_stream_finish_idle(stream);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_progress();
        cts_check_equal(NULL, "completion-count", completion.count,
                        status == UCS_OK);
        cts_check_ok(NULL, completion.status);
    }
}

CTS_CASE(iface_completion,
         .about = "An iface flush with a completion gives OK, or completes it "
                  "once, after all earlier operations.",
         .rules = "FLUSH-05", .params = "idle busy", .flags = CTS_ANY_MODE);

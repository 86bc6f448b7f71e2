/* Cancelling flushes. tests/lifecycle has those in the middle of traffic. */
#include <uct-cts/flow.h>
#include <uct-cts/ranks.h>

#define CANCELS \
    .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE, \
    .setup       = CTS_SETUP_ONE_WAY

/* Cancelling an endpoint is a failure to the endpoint that it is connected to.
 */
static cts_stream_t *open_stream(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);

    cts_entity(t)->errors.expected = cts_instance(t)->mode == CTS_TO_EP;
    return stream;
}

static void cancel_stalled(cts_t *t)
{
    cts_stream_t *stream = open_stream(t);
    ucs_status_t status  = UCS_ERR_NO_RESOURCE;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_fill(stream);
        for (unsigned i = 0; (i < 20) && (status == UCS_ERR_NO_RESOURCE); ++i) {
            status = cts_stream_try_flush(stream, UCT_FLUSH_FLAG_CANCEL);
            cts_progress_for((status == UCS_ERR_NO_RESOURCE) ? 100e-6 : 0);
        }
        cts_expect(
                "FLUSH-12", "cancel-refused", status != UCS_ERR_NO_RESOURCE,
                "a cancelling flush gives NO_RESOURCE while the peer stalls");
        cts_check("FLUSH-10", "wrong-status",
                  !UCS_STATUS_IS_ERR(status) || (status == UCS_ERR_NO_RESOURCE),
                  "a cancelling flush gave %s", cts_status_fact(status));
        cts_await(
                "FLUSH-10", "await-cancelled",
                "the completions of a cancelled endpoint",
                (status == UCS_ERR_NO_RESOURCE) ||
                        (cts_stream_in_flight(stream) + stream->flushing == 0));
    }
    cts_barrier_idle(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_discard(stream);
        cts_abandon_traffic(t);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_stream_collect(stream);
    }
}

CTS_CASE(cancel_stalled,
         .about = "A cancelling flush is accepted and finishes while the peer "
                  "has stalled and its queue is full.",
         .rules = "FLUSH-10 FLUSH-12", .each = CTS_EACH_FAILURE_VARIANT,
         CANCELS);

static void cancel_flushes(cts_t *t)
{
    cts_stream_t *stream = open_stream(t);

    if (cts_is(t, CTS_INITIATOR)) {
        for (unsigned i = 0; i < 3; ++i) {
            cts_stream_try_send(stream);
            cts_stream_start_flush(stream, 0);
        }
        cts_stream_discard(stream);
    }
    cts_barrier_idle(t);
    cts_await(NULL, "await-iface-settles", "an iface flush to settle",
              uct_iface_flush(cts_entity(t)->iface, 0, NULL) == UCS_OK);
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_stream_collect(stream);
    }
}

CTS_CASE(
        cancel_flushes,
        .about = "A cancelling flush also ends the flushes that are in flight.",
        .rules = "FLUSH-10", .each = CTS_EACH_FAILURE_VARIANT,
        .flags = CTS_ANY_MODE, CANCELS);

static void cancel_requests(cts_t *t)
{
    cts_stream_t *stream = open_stream(t);

    if (cts_is(t, CTS_INITIATOR)) {
        if (!cts_stream_queue(stream, 3, NULL)) {
            cts_skip("no-back-pressure", "never refuses an operation");
        }
        cts_stream_start_flush(stream, UCT_FLUSH_FLAG_CANCEL);
        cts_context("after a cancelling flush");
        cts_context_fact("step", "after-cancel");
        cts_stream_discard(stream);
        cts_abandon_traffic(t);
    }
    cts_barrier_idle(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_stream_collect(stream);
    }
}

CTS_CASE(cancel_requests,
         .about = "A cancelling flush leaves the pending requests to the purge "
                  "that follows it.",
         .rules = "PEND-08 FLUSH-10", .each = CTS_EACH_FAILURE_VARIANT,
         .needs.any_op = CTS_EACH_AM_FORM, CANCELS);

/* Whether the endpoint takes an operation, and completes it with OK. */
static bool still_sends(cts_stream_t *stream)
{
    ucs_status_t status = UCS_ERR_NO_RESOURCE;

    for (unsigned i = 0; (i < 20) && (status == UCS_ERR_NO_RESOURCE); ++i) {
        status = cts_stream_try(stream);
        cts_progress();
    }
    cts_await(NULL, "await-completion",
              "an operation after the cancel to complete",
              cts_stream_in_flight(stream) == 0);
    return (status == UCS_OK) && (cts_stream_status(stream) == UCS_OK);
}

static void send_after_cancel(cts_t *t)
{
    cts_stream_t *stream = open_stream(t);
    bool by_messages     = cts_usable_ops(t, CTS_EACH_AM_FORM) != 0;
    bool succeeded       = false;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_flush(stream, UCT_FLUSH_FLAG_CANCEL);
        cts_log_allow();
        cts_entity(t)->errors.expected = true;
        succeeded                      = still_sends(stream);
        cts_expect(NULL, "sent-after-cancel", !succeeded,
                   "an operation succeeded after the cancelling flush");
    }
    cts_bcast(t, CTS_INITIATOR, &succeeded, sizeof(succeeded));
    if (cts_is(t, CTS_TARGET)) {
        cts_progress_for(1e-3);
        cts_stream_collect(stream);
        cts_check(NULL, "failed-took-effect",
                  succeeded ||
                          !(by_messages ? (stream->received > 0) :
                                          cts_stream_is_visible(stream, 1)),
                  "an operation that failed after the cancelling flush took "
                  "effect");
    }
}

CTS_CASE(send_after_cancel,
         .about = "An endpoint that has been cancelled takes no more "
                  "operations, and sends nothing.",
         .rules = "FLUSH-11", .each = CTS_EACH_FAILURE_VARIANT,
         .needs.any_op = CTS_EACH_AM_FORM | CTS_EACH_PUT_FORM,
         .flags        = CTS_ANY_MODE, CANCELS);

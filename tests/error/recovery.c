/* An endpoint and its iface after the peer has been killed. */
#include "../flow_helpers.h"
#include "failure.h"

#include <uct-cts/ranks.h>
#include <uct-cts/steps.h>

#define ENDPOINTS 70

static ucs_status_t final_status(cts_t *t, cts_op_t op, cts_region_t *region)
{
    cts_transfer_t *transfer = cts_transfer_create(
            t, &(cts_transfer_params_t){.op        = op,
                                        .length    = cts_fit(t, op, 64),
                                        .region    = region,
                                        .unchecked = true});
    ucs_status_t status;

    cts_await(NULL, "await-answer",
              "an operation on a failed endpoint to be answered",
              (status = cts_transfer_try(transfer)) != UCS_ERR_NO_RESOURCE);
    if (status == UCS_OK) {
        cts_await(NULL, "await-completion",
                  "an operation on a failed endpoint to complete",
                  transfer->done);
        status = transfer->status;
    }
    cts_transfer_free(transfer);
    return status;
}

static void after_failure(cts_t *t)
{
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, 64 * CTS_KIB);
    cts_stream_t *stream = failure_open_stream(t, 0);
    failure_t *failure   = failure_kill_peer(t, stream->ep);

    failure_provoke(t, failure, stream);
    failure_expect_once(failure);

    CTS_FOR_OPS (t, op, CTS_EACH_OP) {
        ucs_status_t status = final_status(t, op, region);

        cts_context("%s after the failure", cts_op_info(op)->name);
        cts_context_fact("step", "each-op");
        cts_expect(NULL, "status-differs", status == failure->status,
                   "it gave %s, and the error handler had got %s",
                   cts_status_fact(status),
                   cts_fact("handler", "%s", cts_ucs_name(failure->status)));
    }
    cts_context("more operations after the failure");
    cts_context_fact("step", "more-ops");
    failure_expect_once(failure);

    if (cts_has(cts_entity(t), UCT_IFACE_FLAG_EP_CHECK)) {
        failure->calls = 1;
        cts_context("uct_ep_check after the failure");
        cts_context_fact("step", "ep-check");
        uct_ep_check(stream->ep, 0, NULL);
        failure_expect_once(failure);
    }
    failure_clean_up(t, stream);
}

CTS_CASE(after_failure,
         .about = "After the error handler each operation fails with its "
                  "status, and the handler does not run again.",
         .rules = "ERR-03 ERR-20", FAILURE_CASE(0, 0));

/* Whether operations stay in flight for as long as the peer stalls. */
static bool is_stuck(cts_stream_t *stream)
{
    cts_progress_for(0.002);
    progress_until_idle();
    return cts_stream_in_flight(stream) > 0;
}

static void in_flight(cts_t *t)
{
    cts_stream_t *stream = failure_open_stream(t, 0);
    bool stuck           = false;
    failure_t *failure;

    if (stream->sends) {
        cts_stream_fill(stream);
        stuck = is_stuck(stream);
        cts_stream_try_send(stream);
        cts_stream_start_flush(stream, 0);
    }
    failure = failure_kill_peer(t, stream->ep);
    failure_provoke(t, failure, stream);

    cts_await(NULL, "await-completion",
              "the operations of a failed endpoint to complete",
              cts_stream_in_flight(stream) == 0);
    cts_await(NULL, "await-flush-completion",
              "the flush of a failed endpoint to complete",
              stream->flushing == 0);
    cts_expect(NULL, "dead-peer-ok",
               !stuck || (cts_stream_status(stream) != UCS_OK),
               "operations that waited for the peer completed with OK after it "
               "was killed");
    cts_context("with operations in flight");
    cts_context_fact("step", "in-flight");
    failure_expect_once(failure);
    failure_clean_up(t, stream);
}

CTS_CASE(in_flight,
         .about = "Operations and a flush that wait for a peer each complete "
                  "once, with an error, when it is killed.",
         .rules = "ERR-04 COMP-05",
         FAILURE_CASE(CTS_EACH_ZCOPY | CTS_BIT(CTS_GET_BCOPY) |
                              CTS_BIT(CTS_FETCH_ADD64),
                      CTS_ANY_MODE));

/* It never sends, so the failure cannot come to light inside it. */
static ucs_status_t stay_queued(cts_stream_t *stream, void *arg)
{
    return UCS_ERR_NO_RESOURCE;
}

static void purge_in_handler(cts_t *t)
{
    cts_stream_t *stream = failure_open_stream(t, 0);
    /* Without a check, only the requests' own sends can find the failure. */
    cts_request_params_t params = {
            .run = cts_has(cts_entity(t), UCT_IFACE_FLAG_EP_CHECK) ?
                           stay_queued :
                           NULL};
    failure_t *failure;

    if (stream->sends && !cts_stream_queue(stream, 20, &params)) {
        cts_skip("no-back-pressure",
                 "takes all operations without pushing back");
    }
    failure        = failure_kill_peer(t, stream->ep);
    failure->purge = stream;
    failure_provoke(t, failure, stream);
    failure_clean_up(t, stream);
}

CTS_NEED("pending-queue", "lacks PENDING",
         resource->attr.cap.flags &UCT_IFACE_FLAG_PENDING);

CTS_CASE(purge_in_handler,
         .about = "The error handler gets all pending requests back by a "
                  "purge, and the endpoint can then be destroyed.",
         .rules = "ERR-05", .each = CTS_EACH_FAILURE_VARIANT,
         .flags = CTS_NEEDS_PEER, .prepare = failure_prepare_sync,
         .needs = {.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE,
                   .also  = "pending-queue"});

static void many_endpoints(cts_t *t)
{
    cts_stream_t *stream = cts_stream_open(t, NULL);
    uct_ep_h eps[ENDPOINTS];
    failure_t *failures[ENDPOINTS];

    for (size_t i = 0; i < ENDPOINTS; ++i) {
        eps[i] = (i == 0) ? stream->ep :
                            cts_connect(t, cts_entity(t), cts_peer(t));
    }
    for (size_t i = 0; i < ENDPOINTS; ++i) {
        cts_ep_flush(eps[i]);
    }
    cts_barrier(t);
    failure_kill(t, 1);
    for (size_t i = 0; i < ENDPOINTS; ++i) {
        failures[i] = failure_expect(eps[i]);
    }
    /* A network's time-outs then run side by side. */
    for (size_t i = 0; i < ENDPOINTS; ++i) {
        uct_ep_check(eps[i], 0, NULL);
    }
    cts_progress_for(0.001);
    for (size_t i = 0; i < ENDPOINTS; ++i) {
        cts_context("endpoint %zu", i);
        failure_provoke(t, failures[i], NULL);
    }
    failure_expect_once(failures[0]);
    for (size_t i = 1; i < ENDPOINTS; ++i) {
        cts_context("endpoint %zu", i);
        cts_check_equal("ERR-02", "handler-runs", failures[i]->calls, 1);
    }
    cts_abandon_traffic(t);
}

CTS_NEED("ep-check", "lacks EP_CHECK",
         resource->attr.cap.flags &UCT_IFACE_FLAG_EP_CHECK);

CTS_CASE(many_endpoints,
         .about = "Each of many endpoints to one killed peer is reported once.",
         .rules = "ERR-01 ERR-02 ERR-20", .needs.also = "ep-check",
         FAILURE_CASE(0, CTS_ANY_MODE));

static cts_stream_t *open_between(cts_t *t, unsigned from, unsigned to,
                                  uint8_t id, bool connect)
{
    return cts_stream_open(t, &(cts_stream_params_t){.from    = CTS_RANK(from),
                                                     .to      = CTS_RANK(to),
                                                     .id      = id,
                                                     .length  = 4 * CTS_KIB,
                                                     .depth   = 300,
                                                     .connect = connect});
}

/* Rank 2 loses rank 1, and goes on with rank 0. */
static void other_endpoints(cts_t *t)
{
    cts_stream_t *lost  = open_between(t, 2, 1, 0, false);
    cts_stream_t *forth = open_between(t, 2, 0, 1, false);
    cts_stream_t *back  = open_between(t, 0, 2, 2, false);
    cts_stream_t *fresh;

    cts_stream_send(lost, 1);
    cts_stream_finish(lost);
    cts_barrier(t);
    cts_barrier_idle(t);
    if (forth->sends && cts_has(cts_entity(t), UCT_IFACE_FLAG_PENDING)) {
        cts_stream_queue(forth, 2, NULL);
    }
    cts_stream_fill(back);
    failure_kill(t, 1);
    if (lost->sends) {
        failure_provoke(t, failure_expect(lost->ep), lost);
        cts_stream_discard(lost);
    }
    cts_barrier_idle(t);

    fresh = open_between(t, 2, 0, 3, true);
    /* First what was in flight finishes, and then one more operation each. */
    for (unsigned round = 0; round < 2; ++round) {
        cts_stream_send(forth, round);
        cts_stream_send(back, round);
        cts_stream_send(fresh, round);
        cts_stream_finish(forth);
        cts_stream_finish(back);
        cts_stream_finish(fresh);
    }
}

CTS_CASE(other_endpoints,
         .about = "Traffic and pending requests to and from a healthy peer, "
                  "and new endpoints, outlast the death of another peer.",
         .rules = "ERR-06 ERR-02", .ranks = 3, FAILURE_CASE(0, 0));

static void destroy_at_failure(cts_t *t)
{
    cts_stream_t *stream = failure_open_stream(t, 0);
    failure_t *failure;
    unsigned calls;

    cts_transfer_flush(t);
    cts_barrier(t);
    failure = failure_kill_peer(t, stream->ep);
    /* These meet the failure, and may leave the handler to a later progress. */
    if (cts_has(cts_entity(t), UCT_IFACE_FLAG_EP_CHECK)) {
        uct_ep_check(stream->ep, 0, NULL);
    } else if (cts_stream_try(stream) == UCS_OK) {
        cts_stream_try(stream);
    }
    if (cts_stream_in_flight(stream) > 0) {
        cts_stream_discard(stream);
    } else {
        cts_stream_disconnect(stream);
    }
    calls = failure->calls;
    cts_progress_for(0.002);
    cts_check(NULL, "handler-after-destroy", failure->calls == calls,
              "the error handler ran for an endpoint that was destroyed");
    cts_abandon_traffic(t);
}

CTS_CASE(destroy_at_failure,
         .about = "An endpoint that is destroyed as soon as it has met a "
                  "failure gets no handler afterwards.",
         .rules = "ERR-22", FAILURE_CASE(0, CTS_ANY_MODE));

static void without_handler(cts_t *t, cts_entity_params_t *params)
{
    params->no_error_handler = true;
}

static void no_handler(cts_t *t)
{
    cts_stream_t *stream = failure_open_stream(t, 0);

    cts_log_allow();
    failure_kill(t, 1);
    for (unsigned i = 0; (i < 3) && (cts_stream_try(stream) == UCS_OK); ++i) {
        cts_progress_for(0.001);
    }
    if (cts_has(cts_entity(t), UCT_IFACE_FLAG_EP_CHECK)) {
        uct_ep_check(stream->ep, 0, NULL);
    }
    cts_progress_for(0.001);
    failure_clean_up(t, stream);
}

CTS_CASE(no_handler,
         .about = "Without an error handler, a rank outlives its peer and "
                  "cleans up.",
         .rules = "ERR-23", .each = CTS_EACH_FAILURE_VARIANT,
         .prepare     = without_handler,
         .flags       = CTS_NEEDS_PEER | CTS_ANY_MODE | CTS_ONE_RULE,
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE);

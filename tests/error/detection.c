/* The ways in which an endpoint learns that its peer is gone. */
#include "failure.h"

#include <string.h>
#include <uct-cts/catalog.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/ranks.h>

/* Both ranks also flush, so that nothing is in flight when the peer dies. */
static cts_stream_t *open_used_stream(cts_t *t, unsigned flags)
{
    cts_stream_t *stream = failure_open_stream(t, flags);

    cts_transfer_flush(t);
    cts_barrier(t);
    return stream;
}

static void dead_peer(cts_t *t)
{
    cts_stream_t *stream = open_used_stream(t, 0);
    failure_t *failure   = failure_kill_peer(t, stream->ep);

    failure_provoke(t, failure, stream);
    failure_expect_once(failure);
    failure_clean_up(t, stream);
    failure_expect_once(failure);
}

CTS_CASE(dead_peer,
         .about = "Traffic to a killed peer leads to one call of the error "
                  "handler, with the right arguments and on the right thread.",
         .rules = "ERR-01 ERR-02 ERR-19 ERR-20", .setup = CTS_SETUP_ONE_WAY,
         FAILURE_CASE(CTS_EACH_TYPICAL_OP, CTS_ANY_MODE));

static void failing_call(cts_t *t)
{
    cts_stream_t *stream = open_used_stream(t, 0);
    ucs_status_t status  = UCS_OK;
    failure_t *failure   = failure_kill_peer(t, stream->ep);

    /* Without progress, only a call can meet the failure. */
    for (unsigned i = 0; (i < 2) && (status == UCS_OK); ++i) {
        status = cts_stream_try(stream);
    }
    if ((status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE)) {
        failure_provoke(t, failure, stream);
    } else {
        cts_await("ERR-19", "await-error-handler",
                  "the error handler, after a call had failed",
                  failure->calls > 0);
        cts_expect("ERR-18", "status-differs", status == failure->status,
                   "the call gave %s, and the error handler got %s",
                   cts_status_fact(status), cts_ucs_name(failure->status));
    }
    cts_expect("ERR-17", "handler-in-call", !failure->outside_progress,
               "the error handler ran inside the call that met the failure");
    failure_clean_up(t, stream);
}

CTS_CASE(failing_call,
         .about = "A call that meets a failure agrees with the error handler, "
                  "and leaves it to the next progress.",
         .rules = "ERR-19 ERR-17 ERR-18", FAILURE_CASE(0, 0));

static void check(cts_t *t)
{
    static CTS_PER_JOB uct_completion_t completion;
    failure_t *failure;
    ucs_status_t status;

    completion = cts_counter(1);

    /* A transport must not cache the result of these checks. */
    for (unsigned i = 0; i < 3; ++i) {
        status = uct_ep_check(cts_ep(t), 0, NULL);
        cts_check("ERR-02", "wrong-status",
                  !UCS_STATUS_IS_ERR(status) || (status == UCS_ERR_NO_RESOURCE),
                  "uct_ep_check gave %s for a healthy peer",
                  cts_status_fact(status));
        cts_transfer_flush(t);
        cts_barrier(t);
    }
    failure = failure_kill_peer(t, cts_ep(t));
    cts_await(NULL, "await-check-accepted", "uct_ep_check to be accepted",
              (status = uct_ep_check(cts_ep(t), 0, NULL)) !=
                      UCS_ERR_NO_RESOURCE);
    if (status == UCS_INPROGRESS) {
        status = uct_ep_check(cts_ep(t), 0, &completion);
    }
    cts_await(
            NULL, "await-error-report",
            "any report of the dead peer after uct_ep_check",
            UCS_STATUS_IS_ERR(status) || (failure->calls > 0) ||
                    ((completion.count == 0) && (completion.status != UCS_OK)));
    cts_abandon_traffic(t);
}

CTS_CASE(check,
         .about = "One uct_ep_check reports a killed peer, and none reports a "
                  "healthy one.",
         .rules = "ERR-08 ERR-02", .each = CTS_EACH_FAILURE_VARIANT,
         .flags = CTS_NEEDS_PEER, .prepare = failure_prepare,
         .needs.iface = UCT_IFACE_FLAG_EP_CHECK);

/* In ticks of a clock whose rate UCX does not export: about 5 ms at 3 GHz. */
static void prepare_keepalive(cts_t *t, cts_entity_params_t *params)
{
    failure_prepare(t, params);
    params->iface.field_mask |= UCT_IFACE_PARAM_FIELD_KEEPALIVE_INTERVAL;
    params->iface.keepalive_interval = CTS_BIT(24);
}

static void keepalive(cts_t *t)
{
    failure_t *failure;

    cts_progress_for(0.01);
    failure = failure_kill_peer(t, cts_ep(t));
    cts_await(NULL, "await-idle-error", "the error handler of an idle endpoint",
              failure->calls > 0);
    failure_expect_once(failure);
    cts_abandon_traffic(t);
}

CTS_CASE(keepalive,
         .about = "An idle endpoint learns by itself that its peer was killed.",
         .rules = "ERR-09 ERR-02", .each = CTS_EACH_FAILURE_VARIANT,
         .flags = CTS_NEEDS_PEER, .prepare = prepare_keepalive,
         .needs.iface = UCT_IFACE_FLAG_EP_KEEPALIVE);

#if UCT_API >= UCT_VERSION(1, 13)
static void peer_check(cts_t *t)
{
    cts_stream_t *stream = open_used_stream(t, UCT_SEND_FLAG_PEER_CHECK);
    failure_t *failure;

    cts_barrier_idle(t);
    if (cts_param_is(t, "full")) {
        cts_stream_fill(stream);
    }
    failure = failure_expect(stream->ep);
    failure_kill(t, 1);
    cts_await("ERR-21", "await-peer-check",
              "a send with PEER_CHECK to be accepted or to fail",
              (failure->calls > 0) ||
                      (cts_stream_try(stream) != UCS_ERR_NO_RESOURCE));
    cts_await(NULL, "await-error-handler",
              "the error handler, after a send with PEER_CHECK",
              failure->calls > 0);
    failure_clean_up(t, stream);
}

CTS_CASE(peer_check,
         .about = "One send with PEER_CHECK finds a killed peer, also when its "
                  "queue is full.",
         .rules = "ERR-10 ERR-21", .params = "idle full",
         FAILURE_CASE(CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_AM_ZCOPY),
                      CTS_ANY_MODE));
#else
static void peer_check(cts_t *t)
{
    cts_skip("no-peer-check", "UCT_SEND_FLAG_PEER_CHECK came with UCX 1.13");
}

CTS_CASE(peer_check, .about = "One send with PEER_CHECK finds a killed peer.",
         .rules = "ERR-10 ERR-21", .setup = CTS_SETUP_NOTHING, .ranks = 1);
#endif

static void connect_to_dead(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_mode_t mode      = cts_instance(t)->mode;
    uct_ep_h ep = (mode == CTS_TO_EP) ? cts_ep_open(entity, NULL) : NULL;
    cts_address_t own, address;
    failure_t *failure;
    bool is_lower;
    int order;

    cts_address_get(entity, ep, &own);
    cts_oob_send(t, cts_peer(t), &own, sizeof(own));
    cts_oob_recv(t, cts_peer(t), &address, sizeof(address));

    /* The order of the addresses often decides which side waits for which. */
    order    = memcmp(&own, &address, sizeof(own));
    is_lower = (order != 0) ? (order < 0) : (cts_rank(t) == 0);
    failure_kill(t, (is_lower == cts_param_is(t, "lower")) ? cts_rank(t) :
                                                             cts_peer(t));

    if (cts_ep_try_open(entity, &address, mode, &ep) == UCS_OK) {
        cts_op_t op      = cts_op_first(&entity->attr, CTS_EACH_AM_FORM);
        uint64_t payload = 0;

        failure = failure_expect(ep);
        if (op != CTS_OP_NONE) {
            cts_call(&(cts_call_t){
                    op, ep, {&payload, sizeof(payload), .count = 1}});
        }
        failure_provoke(t, failure, NULL);
        cts_ep_close(entity, ep);
    }
    cts_await(NULL, "await-iface-flush",
              "uct_iface_flush to give OK after a failed connect",
              uct_iface_flush(entity->iface, 0, NULL) == UCS_OK);
}

CTS_NEED("fresh-addresses",
         "the next iface to open would get the dead peer's address",
         (instance->variant_info == NULL) ||
                 !instance->variant_info->reuses_addresses);

CTS_CASE(connect_to_dead,
         .about = "Connecting to a killed peer fails at once or through the "
                  "error handler, and leaves nothing behind.",
         .rules = "ERR-07", .setup = CTS_SETUP_IFACE, .params = "lower higher",
         .needs.also = "fresh-addresses",
         FAILURE_CASE(CTS_EACH_SETUP_VARIANT, CTS_CONNECTS));

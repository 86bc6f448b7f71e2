/* Traffic goes on while its sender or its target sleeps. */
#include "../flow_helpers.h"
#include "sleeper.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/steps.h>

static void add_flush(cts_stream_t *stream)
{
    const cts_request_params_t request = {.run = retry_flush};

    cts_await(NULL, "await-flush-accepted", "a flush to be accepted or queued",
              (retry_flush(stream, NULL) == UCS_OK) ||
                      cts_stream_try_queue(stream, &request));
}

static size_t outstanding(const cts_stream_t *stream)
{
    return cts_stream_in_flight(stream) + stream->queued + stream->flushing;
}

static void send_completion(cts_t *t)
{
    static const char *const loads[] = {"one operation", "a full queue",
                                        "pending requests", "a flush"};
    sleeper_t sleeper    = sleeper_open(cts_entity(t), UCT_EVENT_SEND_COMP);
    bool has_pending     = cts_has(cts_entity(t), UCT_IFACE_FLAG_PENDING);
    cts_stream_t *stream = cts_stream_open(t, NULL);

    for (size_t load = 0; load < CTS_COUNT(loads); ++load) {
        bool is_armed = false;

        cts_context("%s", loads[load]);
        if (load == 0) {
            cts_stream_send(stream, 1);
        } else if (stream->sends) {
            if (cts_stream_fill(stream) && has_pending && (load == 2)) {
                cts_stream_queue(stream, 2, NULL);
            }
            if (has_pending && (load == 3)) {
                add_flush(stream);
            }
        }
        is_armed = stream->sends && (outstanding(stream) > 0) &&
                   sleeper_arm(&sleeper);

        /* Only now does the receiver start to make room. */
        cts_barrier_idle(t);
        if (is_armed) {
            sleeper_await(&sleeper);
            cts_progress();
        }
        SLEEP_UNTIL(&sleeper, "outstanding work", outstanding(stream) == 0);
        cts_stream_finish(stream);
    }
    sleeper_close(&sleeper);
}

CTS_CASE(send_completion,
         .about = "A sender that sleeps whenever it may sees its operations "
                  "complete, its requests run and its flush finish.",
         .rules = "EVENT-06 EVENT-07",
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_GET_BCOPY) |
                 CTS_BIT(CTS_FETCH_ADD64) | CTS_EACH_ZCOPY,
         .flags = CTS_ANY_MODE, .needs.event = UCT_IFACE_FLAG_EVENT_SEND_COMP,
         .prepare = sleeper_prepare);

static void access_sleeping_target(cts_t *t, cts_region_t *region)
{
    cts_address_t address;
    uct_ep_h ep = cts_ep(t);

    cts_oob_recv(t, cts_peer(t), &address, sizeof(address));
    if (cts_instance(t)->mode == CTS_TO_IFACE) {
        ep = cts_ep_open(cts_entity(t), &address);
    }
    CTS_FOR_OPS (t, op, CTS_EACH_OP & ~CTS_EACH_AM_FORM) {
        cts_transfer_run(t, &(cts_transfer_params_t){
                                    .op        = op,
                                    .ep        = ep,
                                    .length    = cts_fit(t, op, region->length),
                                    .region    = region,
                                    .unchecked = true});
        cts_ep_flush(ep);
    }
    cts_transfer_run(
            t, &(cts_transfer_params_t){.op = cts_op_first(&cts_entity(t)->attr,
                                                           CTS_EACH_AM_FORM),
                                        .ep = ep,
                                        .length = sizeof(uint64_t),
                                        .seed   = cts_seed(t)});
}

static void sleeping_target(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    sleeper_t sleeper    = sleeper_open(entity, sleeper_events(entity));
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, 200 * CTS_KIB);
    cts_address_t address;

    if (cts_is(t, CTS_INITIATOR)) {
        access_sleeping_target(t, region);
    } else {
        cts_address_get(entity, NULL, &address);
        sleeper_settle(&sleeper);
        cts_oob_send(t, cts_peer(t), &address, sizeof(address));
        SLEEP_UNTIL(
                &sleeper, "the last message",
                cts_inbox_take(cts_inbox(t), sizeof(uint64_t), cts_seed(t)));
    }
    sleeper_close(&sleeper);
}

CTS_CASE(sleeping_target,
         .about = "A peer can connect to a target that sleeps, access its "
                  "memory, flush, and wake it from the new endpoint.",
         .rules = "EVENT-08 EVENT-03", .setup = CTS_SETUP_ONE_WAY,
         .flags = CTS_NEEDS_PEER, .needs.event = UCT_IFACE_FLAG_EVENT_RECV,
         .needs.any_op = CTS_EACH_AM_FORM, .prepare = sleeper_prepare);

#include "fixture.h"

#include <string.h>
#include <uct-cts/catalog.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/gpu.h>

/* Enough for the other direction to have something in flight too. */
#define BACK_DEPTH 3
#define REQUESTS   2

#define DRAIN_ROUNDS 2000

/* The operations that have both parameters in the quick tier. */
#define MAIN_OPS (CTS_BIT(CTS_AM_BCOPY) | CTS_EACH_ZCOPY)

static bool is_one_way(const cts_instance_t *instance)
{
    return strcmp(instance->param, "one_way") == 0;
}

CTS_NEED("one-way-mode",
         "endpoints that connect to endpoints always go both ways",
         !is_one_way(instance) || (instance->mode != CTS_TO_EP));

/* Messages meet back-pressure anyway; a put needs short queues for it. */
CTS_NEED("own-queues", "short queues change nothing for this operation",
         (instance->variant_info == NULL) ||
                 !(instance->variant_info->axes & CTS_EACH_QUEUE_VARIANT) ||
                 (instance->op == CTS_PUT_ZCOPY));

CTS_NEED("full-tier", "runs in the full tier",
         !is_one_way(instance) || instance->full_tier ||
                 (CTS_BIT(instance->op) & MAIN_OPS));

uct_ep_h fixture_connect(cts_t *t, cts_role_t from)
{
    cts_connector_t connector = {t, cts_entity(t), cts_peer(t),
                                 .passive = !cts_is(t, from)};

    if (cts_instance(t)->mode == CTS_TO_EP) {
        return cts_connect(t, cts_entity(t), cts_peer(t));
    }
    /* Neither rank progresses, so that stalled traffic stays stalled. */
    cts_barrier_idle(t);
    cts_connect_start(&connector);
    cts_await_idle(NULL, "await-address", "the peer's address",
                   cts_connect_test(&connector));
    return connector.ep;
}

cts_stream_t *fixture_open_back(cts_t *t, uct_ep_h ep)
{
    if (cts_is(t, CTS_TARGET)) {
        cts_ep_flush(ep);
    }
    return cts_stream_open(
            t, &(cts_stream_params_t){.from  = CTS_RANK(cts_ranks(t) - 1),
                                      .ep    = ep,
                                      .id    = FIXTURE_BACK,
                                      .depth = BACK_DEPTH});
}

fixture_t fixture_open(cts_t *t)
{
    bool to_ep        = cts_instance(t)->mode == CTS_TO_EP;
    fixture_t fixture = {0};

    if (!cts_param_is(t, "one_way")) {
        fixture.back = fixture_open_back(
                t, to_ep ? cts_ep(t) : fixture_connect(t, CTS_TARGET));
    }
    fixture.forth = cts_stream_open(t, NULL);
    return fixture;
}

/* Fills the stream. Then queues requests if it is full, or else a flush. */
static void fill_and_queue(cts_t *t, cts_stream_t *stream)
{
    if ((stream == NULL) || !stream->sends) {
        return;
    }
    if (!cts_stream_fill(stream)) {
        cts_stream_start_flush(stream, 0);
    } else if (cts_has(cts_entity(t), UCT_IFACE_FLAG_PENDING)) {
        cts_stream_queue(stream, REQUESTS, NULL);
    }
}

void fixture_stall(cts_t *t, const fixture_t *fixture)
{
    cts_stream_fill(fixture->forth);
    /* One round lands the first bytes, whichever side moves them. */
    cts_barrier_idle(t);
    cts_progress();
    cts_barrier_idle(t);
    fill_and_queue(t, fixture->forth);
    fill_and_queue(t, fixture->back);
    cts_barrier_idle(t);
}

static void finish(cts_stream_t *stream)
{
    if (stream != NULL) {
        cts_await(NULL, "await-flush-completion", "a flush to complete",
                  stream->flushing == 0);
        cts_stream_finish(stream);
    }
}

void fixture_finish(const fixture_t *fixture)
{
    finish(fixture->forth);
    finish(fixture->back);
}

void fixture_allow_failure(cts_t *t)
{
    cts_entity(t)->errors.expected = true;
    cts_log_allow();
}

void fixture_allow_failure_to_ep(cts_t *t)
{
    if (cts_instance(t)->mode == CTS_TO_EP) {
        fixture_allow_failure(t);
    }
}

/* Whatever the peer left behind arrives, and its going may be noticed. Requests
 * on a failed endpoint may keep progress busy, hence the bound. */
static void drain(void)
{
    for (unsigned i = 0; (i < DRAIN_ROUNDS) && (cts_progress() != 0); ++i) {
    }
}

void fixture_await_iface_flush(cts_t *t, const char *rule)
{
    cts_await(rule, "await-iface-settles", "an iface flush to settle",
              uct_iface_flush(cts_entity(t)->iface, 0, NULL) == UCS_OK);
}

void fixture_check_stream(cts_stream_t *stream)
{
    if (stream->sends) {
        cts_stream_send(stream, 2);
        cts_stream_flush(stream, 0);
    }
    cts_stream_finish(stream);
}

static cts_stream_t *open_replacement(cts_t *t, const cts_stream_t *old)
{
    bool forth  = old->sends == cts_is(t, CTS_INITIATOR);
    uct_ep_h ep = fixture_connect(t, forth ? CTS_INITIATOR : CTS_TARGET);

    return cts_stream_open(
            t, &(cts_stream_params_t){
                       .from = CTS_RANK(old->sends ? cts_rank(t) : cts_peer(t)),
                       .ep   = ep,
                       .id   = FIXTURE_FRESH,
                       .depth = 1});
}

void fixture_check_rest(cts_t *t, const char *rule, cts_stream_t *cut,
                        cts_stream_t *opposite)
{
    cts_await(rule, "await-destroyed",
              "the completions of a destroyed endpoint",
              cts_stream_in_flight(cut) + cut->flushing == 0);
    drain();
    cts_barrier(t);

    cts_set_rule("LIFE-03");
    cts_context("in the other direction");
    cts_context_fact("step", "other-direction");
    if ((opposite != NULL) && (cts_instance(t)->mode != CTS_TO_EP)) {
        fixture_check_stream(opposite);
    } else if ((opposite != NULL) && opposite->sends) {
        cts_stream_discard(opposite);
    }
    cts_context("on a new endpoint");
    fixture_check_stream(open_replacement(t, cut));
    cts_context_clear();
    fixture_collect(cut);
    fixture_collect(opposite);

    /* Last, so that an iface whose flush never gives OK hides no other check.
     */
    cts_barrier(t);
    fixture_await_iface_flush(t, rule);
}

void fixture_collect(cts_stream_t *stream)
{
    if ((stream != NULL) && stream->receives) {
        cts_stream_collect(stream);
    }
}

/* A GPU's transport may reach only other processes. */
static bool serves_itself(cts_entity_t *entity)
{
    cts_address_t address;

    cts_address_get(entity, NULL, &address);
    return !cts_resource_is_gpu(entity->resource) ||
           cts_is_reachable(entity, &address);
}

void fixture_check_survivor(cts_t *t, cts_stream_t *outgoing,
                            cts_stream_t *incoming)
{
    cts_rank_choice_t self = CTS_RANK(cts_rank(t));

    drain();
    if (outgoing != NULL) {
        cts_stream_discard(outgoing);
    }

    if (serves_itself(cts_entity(t))) {
        cts_context("on an endpoint to the surviving iface itself");
        fixture_check_stream(
                cts_stream_open(t, &(cts_stream_params_t){.from    = self,
                                                          .to      = self,
                                                          .connect = true,
                                                          .id = FIXTURE_FRESH,
                                                          .depth = 1}));
        cts_context_clear();
    }
    fixture_collect(incoming);
    fixture_await_iface_flush(t, NULL);
}

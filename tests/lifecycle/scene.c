#include "scene.h"

#include <string.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/gpu.h>

/* Enough for the other direction to have something in flight too. */
#define BACK_DEPTH 3
#define REQUESTS   2

#define DRAIN_ROUNDS 2000

/* The operations that have each wiring in the quick tier. */
#define MAIN_KINDS (CTS_BIT(CTS_AM_BCOPY) | CTS_EACH_ZCOPY)

const char *scene_unmet(const cts_instance_t *instance)
{
    bool one_way = strcmp(instance->param, "one_way") == 0;

    if ((instance->mode == CTS_TO_EP) && one_way) {
        return "endpoints that connect to endpoints always go both ways";
    }
    /* Messages meet back-pressure anyway; a put needs short queues for it. */
    if ((strstr(instance->variant, "queue") != NULL) &&
        (instance->op != CTS_PUT_ZCOPY)) {
        return "the default queues give the same scene";
    }
    if (one_way && !instance->full_tier &&
        !(CTS_BIT(instance->op) & MAIN_KINDS)) {
        return "runs in the full tier";
    }
    return NULL;
}

uct_ep_h scene_connect(cts_t *t, cts_role_t from)
{
    cts_address_t address;

    if (cts_instance(t)->mode == CTS_TO_EP) {
        return cts_connect(t, cts_entity(t), cts_peer(t));
    }
    if (cts_is(t, from.is_target ? CTS_INITIATOR : CTS_TARGET)) {
        cts_address_get(cts_entity(t), NULL, &address);
        cts_oob_send(t, cts_peer(t), &address, sizeof(address));
    }
    if (!cts_is(t, from)) {
        return NULL;
    }
    cts_oob_recv_idle(t, cts_peer(t), &address, sizeof(address));
    return cts_ep_open(cts_entity(t), &address);
}

cts_stream_t *scene_open_back(cts_t *t, uct_ep_h ep)
{
    if (cts_is(t, CTS_TARGET)) {
        cts_ep_flush(ep);
    }
    return cts_stream_open(
            t, &(cts_stream_params_t){.from  = CTS_RANK(cts_ranks(t) - 1),
                                      .ep    = ep,
                                      .id    = SCENE_BACK,
                                      .depth = BACK_DEPTH});
}

scene_t scene_open(cts_t *t)
{
    bool to_ep    = cts_instance(t)->mode == CTS_TO_EP;
    scene_t scene = {0};

    if (!cts_param_is(t, "one_way")) {
        scene.back = scene_open_back(t, to_ep ? cts_ep(t) :
                                                scene_connect(t, CTS_TARGET));
    }
    scene.forth = cts_stream_open(t, NULL);
    return scene;
}

/* Behind the operations go requests if the endpoint is full, or else a flush.
 */
static void press(cts_t *t, cts_stream_t *stream)
{
    if ((stream == NULL) || !stream->sends) {
        return;
    }
    if (!cts_stream_fill(stream)) {
        cts_stream_try_flush(stream, 0);
    } else if (cts_has(cts_entity(t), UCT_IFACE_FLAG_PENDING)) {
        cts_stream_queue(stream, REQUESTS, NULL);
    }
}

void scene_freeze(cts_t *t, const scene_t *scene)
{
    if (scene->forth->sends) {
        cts_stream_fill(scene->forth);
    }
    /* One round lands the first bytes, whichever side moves them. */
    cts_barrier_idle(t);
    cts_progress();
    cts_barrier_idle(t);
    press(t, scene->forth);
    press(t, scene->back);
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

void scene_finish(const scene_t *scene)
{
    finish(scene->forth);
    finish(scene->back);
}

void scene_allow_failure(cts_t *t)
{
    cts_entity(t)->errors.expected = true;
    cts_log_allow();
}

/* Whatever the peer left behind arrives, and its going may be noticed. Requests
 * on a failed endpoint may keep progress busy, hence the bound. */
static void drain(void)
{
    for (unsigned i = 0; (i < DRAIN_ROUNDS) && (cts_progress() != 0); ++i) {
    }
}

void scene_settle(cts_t *t, const char *rule)
{
    cts_await(rule, "await-iface-settles", "an iface flush to settle",
              uct_iface_flush(cts_entity(t)->iface, 0, NULL) == UCS_OK);
}

void scene_check_stream(cts_stream_t *stream)
{
    if (stream->sends) {
        cts_stream_send(stream, 2);
        cts_stream_flush(stream, 0);
    }
    cts_stream_finish(stream);
}

static cts_stream_t *open_beside(cts_t *t, const cts_stream_t *old)
{
    bool forth  = old->sends == cts_is(t, CTS_INITIATOR);
    uct_ep_h ep = scene_connect(t, forth ? CTS_INITIATOR : CTS_TARGET);

    return cts_stream_open(
            t, &(cts_stream_params_t){
                       .from = CTS_RANK(old->sends ? cts_rank(t) : cts_peer(t)),
                       .ep   = ep,
                       .id   = SCENE_FRESH,
                       .depth = 1});
}

void scene_check_rest(cts_t *t, const char *rule, cts_stream_t *cut,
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
        scene_check_stream(opposite);
    } else if ((opposite != NULL) && opposite->sends) {
        cts_stream_discard(opposite);
    }
    cts_context("on a new endpoint");
    scene_check_stream(open_beside(t, cut));
    cts_context_clear();
    scene_collect(cut);
    scene_collect(opposite);

    /* Last, so that an iface that never settles hides no other check. */
    cts_barrier(t);
    scene_settle(t, rule);
}

void scene_collect(cts_stream_t *stream)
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

void scene_survive(cts_t *t, cts_stream_t *outgoing, cts_stream_t *incoming)
{
    cts_rank_choice_t self = CTS_RANK(cts_rank(t));

    drain();
    if (outgoing != NULL) {
        cts_stream_discard(outgoing);
    }

    if (serves_itself(cts_entity(t))) {
        cts_context("on an endpoint to the surviving iface itself");
        scene_check_stream(
                cts_stream_open(t, &(cts_stream_params_t){.from    = self,
                                                          .to      = self,
                                                          .connect = true,
                                                          .id    = SCENE_FRESH,
                                                          .depth = 1}));
        cts_context_clear();
    }
    scene_collect(incoming);
    scene_settle(t, NULL);
}

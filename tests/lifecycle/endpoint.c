/* An endpoint is cancelled or destroyed while traffic is in flight. */
#include "scene.h"

#include <uct-cts/flow.h>

/* The end of such an endpoint is a failure to the one it is joined to. */
static void allow_joined_failure(cts_t *t)
{
    if (cts_instance(t)->mode == CTS_TO_EP) {
        scene_allow_failure(t);
    }
}

static scene_t start(cts_t *t)
{
    scene_t scene = scene_open(t);

    allow_joined_failure(t);
    scene_freeze(t, &scene);
    return scene;
}

static void sender_cancels(cts_t *t)
{
    scene_t scene = start(t);

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_discard(scene.forth);
    }
    cts_barrier_idle(t);
    scene_check_rest(t, "FLUSH-10", scene.forth, scene.back);
}

CTS_CASE(sender_cancels,
         .about = "The initiator cancels and destroys an endpoint whose peer "
                  "has stalled; all completes, and the rest goes on working.",
         .rules = "FLUSH-10 LIFE-03 LIFE-04", .params = SCENE_WIRINGS,
         SCENE(CTS_EACH_FAILURE_VARIANT),
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE);

static void sender_destroys(cts_t *t)
{
    scene_t scene = start(t);

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_purge(scene.forth);
        /* A transport may well warn of what it has to drop. */
        cts_log_allow();
        cts_stream_disconnect(scene.forth);
    }
    cts_barrier_idle(t);
    scene_check_rest(t, "LIFE-02", scene.forth, scene.back);
}

CTS_CASE(sender_destroys,
         .about = "The initiator destroys an endpoint without a flush; all "
                  "completes, and the rest goes on working.",
         .rules = "LIFE-02 LIFE-03 LIFE-04 SEQ-01", .params = SCENE_WIRINGS,
         .flags = CTS_NEEDS_PEER, SCENE(0));

static void receiver_leaves(cts_t *t)
{
    scene_t scene = scene_open(t);

    allow_joined_failure(t);
    scene_freeze(t, &(scene_t){.forth = scene.forth});
    if (cts_is(t, CTS_TARGET)) {
        cts_stream_discard(scene.back);
    }
    cts_barrier_idle(t);
    scene_check_rest(t, "LIFE-03", scene.back, scene.forth);
}

CTS_CASE(receiver_leaves,
         .about =
                 "The target cancels and destroys its own, idle endpoint while "
                 "traffic comes in, which finishes unless the two are joined.",
         .rules = "LIFE-03 LIFE-04 SEQ-02", .flags = CTS_NEEDS_PEER, SCENE(0));

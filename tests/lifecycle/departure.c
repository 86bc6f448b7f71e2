/* An iface closes, or its process ends, while traffic is in flight. */
#include "scene.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/ranks.h>

/* True on the rank that stays. */
static bool depart(cts_t *t, cts_role_t role, bool exits, const scene_t *scene)
{
    cts_stream_t *outgoing = (!role.is_target) ? scene->forth : scene->back;
    cts_stream_t *incoming = (!role.is_target) ? scene->back : scene->forth;

    scene_allow_failure(t);
    if (cts_is(t, role) && exits) {
        cts_exit(t);
    } else if (exits) {
        cts_await_exit(t, cts_peer(t));
        return true;
    }

    if (cts_is(t, role)) {
        if (outgoing != NULL) {
            cts_stream_discard(outgoing);
        }
        cts_entity_close_iface(cts_entity(t));
        scene_collect(incoming);
    }
    cts_barrier_idle(t);
    return !cts_is(t, role);
}

static void sender_departs(cts_t *t, bool exits)
{
    scene_t scene = scene_open(t);

    scene_freeze(t, &scene);
    if (depart(t, CTS_INITIATOR, exits, &scene)) {
        scene_survive(t, scene.back, scene.forth);
    }
}

static void sender_closes(cts_t *t)
{
    sender_departs(t, false);
}

CTS_CASE(sender_closes,
         .about =
                 "The initiator cancels its traffic and closes its iface; what "
                 "arrived is intact, and the target goes on working.",
         .rules = "LIFE-05 LIFE-04", .params = SCENE_WIRINGS,
         .flags = CTS_NEEDS_PEER, SCENE(0));

static void sender_exits(cts_t *t)
{
    sender_departs(t, true);
}

CTS_CASE(sender_exits,
         .about = "The initiator is killed during traffic; what arrived is "
                  "intact, and the target goes on working.",
         .rules = "LIFE-05 LIFE-04", .params = SCENE_WIRINGS,
         .flags = CTS_NEEDS_PEER, SCENE(0));

static void receiver_closes(cts_t *t)
{
    scene_t scene = scene_open(t);

    scene_freeze(t, &scene);
    if (depart(t, CTS_TARGET, false, &scene)) {
        scene_survive(t, scene.forth, scene.back);
    }
}

CTS_CASE(receiver_closes,
         .about = "The target closes its iface while traffic comes in; the "
                  "initiator's operations complete, and it goes on working.",
         .rules = "LIFE-05 FLUSH-10", .params = SCENE_WIRINGS,
         .flags = CTS_NEEDS_PEER, SCENE(0));

static void receiver_exits(cts_t *t)
{
    scene_t scene = scene_open(t);

    scene_freeze(t, &scene);
    if (depart(t, CTS_TARGET, true, &scene)) {
        cts_stream_await_failure(scene.forth);
        cts_await("ERR-04", "await-completion",
                  "the operations of a failed endpoint to complete",
                  cts_stream_in_flight(scene.forth) + scene.forth->flushing ==
                          0);
        scene_survive(t, scene.forth, scene.back);
    }
}

CTS_CASE(receiver_exits,
         .about = "The target is killed during traffic; each operation "
                  "completes once, and the initiator goes on working.",
         .rules = "ERR-04 LIFE-05", .params = SCENE_WIRINGS,
         .flags       = CTS_NEEDS_PEER, SCENE(CTS_EACH_FAILURE_VARIANT),
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE);

static void unread_burst(cts_t *t)
{
    scene_t scene = {
            .forth = cts_stream_open(t, &(cts_stream_params_t){.length = 100})};

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_fill(scene.forth);
    }
    cts_barrier_idle(t);
    if (depart(t, CTS_INITIATOR, true, &scene)) {
        scene_survive(t, NULL, scene.forth);
    }
}

CTS_CASE(unread_burst,
         .about = "The initiator is killed before the target has seen, or "
                  "answered, any of its small puts or gets.",
         .rules = "LIFE-05 LIFE-04",
         .each  = CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY),
         .setup = CTS_SETUP_ONE_WAY, .flags = CTS_NEEDS_PEER | CTS_ANY_MODE);

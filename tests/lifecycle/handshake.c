/* Steps taken while a connection is still forming. */
#include "scene.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/ranks.h>

/* Long enough for a connection on this host to form, or to fail. */
#define HANDSHAKE_SECONDS 3e-3
#define ANSWER_SECONDS    30e-3

static void peer_departs(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_stream_t *stream = cts_stream_open(t, NULL);

    scene_allow_failure(t);
    stream->ep = scene_connect(t, CTS_INITIATOR);
    cts_barrier_idle(t);
    if (cts_is(t, CTS_TARGET) && cts_param_is(t, "exit")) {
        cts_exit(t);
    } else if (cts_is(t, CTS_TARGET)) {
        cts_entity_close_iface(entity);
        cts_barrier_idle(t);
        return;
    }

    if (cts_param_is(t, "exit")) {
        cts_await_exit(t, cts_peer(t));
    } else {
        cts_barrier_idle(t);
    }
    cts_progress_for(HANDSHAKE_SECONDS);
    cts_expect("ERR-02", "error-handler-repeated", entity->errors.count <= 1,
               "the error handler ran %s times for one endpoint",
               cts_fact("runs", "%u", entity->errors.count));
    scene_survive(t, stream, NULL);
}

CTS_CASE(peer_departs,
         .about = "The target closes its iface, or is killed, before it has "
                  "answered; the error handler runs at most once.",
         .rules = "LIFE-05 ERR-02", .params = "close exit",
         .setup = CTS_SETUP_IFACE, TO_IFACE);

static void abandoned_connect_back(cts_t *t)
{
    scene_t scene = {.forth = cts_stream_open(t, NULL)};
    uct_ep_h ep;

    scene_freeze(t, &scene);
    ep = scene_connect(t, CTS_TARGET);
    if (cts_is(t, CTS_TARGET)) {
        cts_disconnect(t, ep);
    }
    cts_barrier_idle(t);
    scene_finish(&scene);
    scene_check_stream(scene.forth);
}

CTS_CASE(abandoned_connect_back,
         .about = "The target connects back during traffic, and destroys that "
                  "endpoint at once; the traffic finishes.",
         .rules = "LIFE-03 SEQ-02 ERR-02", .setup = CTS_SETUP_ONE_WAY,
         TO_IFACE);

static void late_connect_back(cts_t *t)
{
    scene_t scene = {.forth = cts_stream_open(t, NULL)};

    scene_freeze(t, &scene);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_discard(scene.forth);
        cts_abandon_traffic(t);
    }
    scene_check_stream(scene_open_back(t, scene_connect(t, CTS_TARGET)));
    scene_collect(scene.forth);
}

CTS_CASE(late_connect_back,
         .about =
                 "The target connects back when the initiator has given up its "
                 "endpoint in mid-traffic; the new endpoint works.",
         .rules = "LIFE-03 LIFE-04 SEQ-02",
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_AM_ZCOPY),
         .setup = CTS_SETUP_ONE_WAY, TO_IFACE);

static void cross(cts_t *t, cts_role_t quitter, uint8_t id)
{
    cts_role_t stayer = quitter.is_target ? CTS_INITIATOR : CTS_TARGET;
    unsigned from     = cts_is(t, stayer) ? cts_rank(t) : cts_peer(t);
    uct_ep_h ep       = scene_connect(t, quitter);

    /* The quitter leaves the answer to its request unread. */
    if (cts_param_is(t, "answered")) {
        cts_barrier_idle(t);
        if (cts_is(t, stayer)) {
            cts_progress_for(ANSWER_SECONDS);
        }
        cts_barrier_idle(t);
    }
    if (cts_is(t, quitter)) {
        cts_disconnect(t, ep);
    }
    ep = scene_connect(t, stayer);
    /* The abandoned request gets its chance to come before the answer. */
    if (cts_is(t, stayer)) {
        cts_progress_for(HANDSHAKE_SECONDS);
    }
    cts_barrier_idle(t);
    scene_check_stream(cts_stream_open(
            t,
            &(cts_stream_params_t){
                    .from = CTS_RANK(from), .ep = ep, .id = id, .depth = 1}));
    cts_barrier_idle(t);
}

/* Each rank plays each part, as a transport may break the tie by address. */
static void crossing(cts_t *t)
{
    cross(t, CTS_INITIATOR, SCENE_BACK);
    cross(t, CTS_TARGET, SCENE_FORTH);
}

CTS_CASE(crossing,
         .about  = "One side connects and gives up, before or after the other "
                   "has answered; that one then connects to it, and its "
                   "endpoint works.",
         .rules  = "LIFE-03 SEQ-01 SEQ-02 ERR-02",
         .params = "unanswered answered", .setup = CTS_SETUP_IFACE, TO_IFACE);

/*
 * What the life-cycle cases share: traffic that stands still half way, so that
 * a step can be taken in the middle of it, and the checks that follow the step.
 */
#ifndef CTS_TESTS_SCENE_H
#define CTS_TESTS_SCENE_H

#include <uct-cts/core.h>

/* The message ids of a scene's streams. */
enum {
    SCENE_FORTH,
    SCENE_BACK,
    SCENE_FRESH,
    SCENE_PROMPT
};

typedef struct scene {
    cts_stream_t *forth; /* From the initiator to the target */
    cts_stream_t *back;  /* NULL while the target has no endpoint */
} scene_t;

/* The part of a descriptor that repeats a case for each kind of operation. */
#define SCENE(_axes) \
    .each  = CTS_EACH_TYPICAL_OP | CTS_EACH_QUEUE_VARIANT | (_axes), \
    .setup = CTS_SETUP_ONE_WAY, .unmet = scene_unmet

/* For steps that only an endpoint that is connected to an iface can take. */
#define TO_IFACE \
    .flags       = CTS_NEEDS_PEER | CTS_ANY_MODE, \
    .needs.iface = UCT_IFACE_FLAG_CONNECT_TO_IFACE

#define SCENE_WIRINGS "one_way both_ways"

/* Leaves out the repeats that would be the same scene again. */
const char *scene_unmet(const cts_instance_t *instance);

/* Opens the streams; the one back unless the parameter is one_way. */
scene_t scene_open(cts_t *t);

/* A new endpoint for one role; both call it. The other gets NULL, unless
 * endpoints connect to endpoints. */
uct_ep_h scene_connect(cts_t *t, cts_role_t from);

/* Opens the stream back, on the target's endpoint. */
cts_stream_t *scene_open_back(cts_t *t, uct_ep_h ep);

/* Starts traffic on the streams. On return some of it has landed, some is under
 * way with requests or a flush behind it, and neither rank progresses. */
void scene_freeze(cts_t *t, const scene_t *scene);

/* All of that traffic must complete and arrive. */
void scene_finish(const scene_t *scene);

/* The scene's endpoints may fail from now on. */
void scene_allow_failure(cts_t *t);

/* Some more operations and a flush must go through. */
void scene_check_stream(cts_stream_t *stream);

/* What has arrived of a stream, if there is one, must be intact. */
void scene_collect(cts_stream_t *stream);

/* An iface flush must come to give OK. */
void scene_settle(cts_t *t, const char *rule);

/* After the sender of `cut` has destroyed its endpoint: the rule asks for the
 * completions and a settled iface. The other direction and a new endpoint must
 * work, and what arrived must be intact. */
void scene_check_rest(cts_t *t, const char *rule, cts_stream_t *cut,
                      cts_stream_t *opposite);

/* After the peer's iface has gone: the rank gives up its endpoint, and its own
 * iface must settle and go on working. */
void scene_survive(cts_t *t, cts_stream_t *outgoing, cts_stream_t *incoming);

#endif

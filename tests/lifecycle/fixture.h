/*
 * What the life-cycle cases share: streams that are stalled with traffic in
 * flight, so that a case can connect, destroy or close at that point, and the
 * checks that follow.
 */
#ifndef CTS_TESTS_FIXTURE_H
#define CTS_TESTS_FIXTURE_H

#include <uct-cts/core.h>

/* The message ids of a fixture's streams. */
enum {
    FIXTURE_FORTH,
    FIXTURE_BACK,
    FIXTURE_FRESH,
    FIXTURE_OTHER_ID
};

typedef struct fixture {
    cts_stream_t *forth; /* From the initiator to the target */
    cts_stream_t *back;  /* NULL while the target has no endpoint */
} fixture_t;

/* The part of a descriptor that repeats a case for each typical operation. */
#define FIXTURE(_axes) FIXTURE_NEEDING(_axes, "")
#define FIXTURE_NEEDING(_axes, _also) \
    .each       = CTS_EACH_TYPICAL_OP | CTS_EACH_QUEUE_VARIANT | (_axes), \
    .setup      = CTS_SETUP_ONE_WAY, \
    .needs.also = "one-way-mode own-queues full-tier " _also

/* For steps that only an endpoint that is connected to an iface can take. */
#define TO_IFACE \
    .flags       = CTS_NEEDS_PEER | CTS_ANY_MODE, \
    .needs.iface = UCT_IFACE_FLAG_CONNECT_TO_IFACE

#define FIXTURE_DIRECTIONS "one_way both_ways"

/* Opens the streams; the one back unless the parameter is one_way. */
fixture_t fixture_open(cts_t *t);

/* A new endpoint for one role; both call it. The other gets NULL, unless
 * endpoints connect to endpoints. */
uct_ep_h fixture_connect(cts_t *t, cts_role_t from);

/* Opens the stream back, on the target's endpoint. */
cts_stream_t *fixture_open_back(cts_t *t, uct_ep_h ep);

/* Starts traffic on the streams. On return some of it has landed, some is under
 * way with requests or a flush behind it, and neither rank progresses. */
void fixture_stall(cts_t *t, const fixture_t *fixture);

/* All of that traffic must complete and arrive. */
void fixture_finish(const fixture_t *fixture);

/* Endpoints may fail from now on. The second one allows that only in the mode
 * CTS_TO_EP, where destroying an endpoint is a failure to its peer. */
void fixture_allow_failure(cts_t *t);
void fixture_allow_failure_to_ep(cts_t *t);

/* Some more operations and a flush must go through. */
void fixture_check_stream(cts_stream_t *stream);

/* What has arrived of a stream, if there is one, must be intact. */
void fixture_collect(cts_stream_t *stream);

/* Polls uct_iface_flush() until it gives OK. It may give errors before that. */
void fixture_await_iface_flush(cts_t *t, const char *rule);

/* After the sender of `cut` has destroyed its endpoint: the rule asks for the
 * completions and a settled iface. The other direction and a new endpoint must
 * work, and what arrived must be intact. */
void fixture_check_rest(cts_t *t, const char *rule, cts_stream_t *cut,
                        cts_stream_t *opposite);

/* After the peer's iface has gone: the rank gives up its endpoint, and its own
 * iface must settle and go on working. */
void fixture_check_survivor(cts_t *t, cts_stream_t *outgoing,
                            cts_stream_t *incoming);

#endif

/* An endpoint is cancelled or destroyed while traffic is in flight. */
#include "fixture.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>

static fixture_t open_stalled(cts_t *t)
{
    fixture_t fixture = fixture_open(t);

    fixture_allow_failure_to_ep(t);
    fixture_stall(t, &fixture);
    return fixture;
}

static void sender_cancels(cts_t *t)
{
    fixture_t fixture = open_stalled(t);

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_discard(fixture.forth);
    }
    cts_barrier_idle(t);
    fixture_check_rest(t, "FLUSH-10", fixture.forth, fixture.back);
}

CTS_CASE(sender_cancels,
         .about  = "The initiator cancels and destroys an endpoint whose peer "
                   "has stalled; all completes, and the rest goes on working.",
         .rules  = "FLUSH-10 LIFE-03 LIFE-04 SEQ-01",
         .params = FIXTURE_DIRECTIONS, FIXTURE(CTS_EACH_FAILURE_VARIANT),
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE);

static void sender_destroys(cts_t *t)
{
    fixture_t fixture = open_stalled(t);

    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_purge(fixture.forth);
        /* A transport may well warn of what it has to drop. */
        cts_log_allow();
        cts_stream_disconnect(fixture.forth);
    }
    cts_barrier_idle(t);
    fixture_check_rest(t, "LIFE-02", fixture.forth, fixture.back);
}

CTS_CASE(sender_destroys,
         .about = "The initiator destroys an endpoint without a flush; all "
                  "completes, and the rest goes on working.",
         .rules = "LIFE-02 LIFE-03 LIFE-04", .params = FIXTURE_DIRECTIONS,
         .flags = CTS_NEEDS_PEER, FIXTURE(0));

static void receiver_leaves(cts_t *t)
{
    fixture_t fixture = fixture_open(t);

    fixture_allow_failure_to_ep(t);
    fixture_stall(t, &(fixture_t){.forth = fixture.forth});
    if (cts_is(t, CTS_TARGET)) {
        cts_stream_discard(fixture.back);
    }
    cts_barrier_idle(t);
    fixture_check_rest(t, "LIFE-03", fixture.back, fixture.forth);
}

CTS_CASE(
        receiver_leaves,
        .about = "The target cancels and destroys its own, idle endpoint while "
                 "traffic comes in, which finishes unless the two are joined.",
        .rules = "LIFE-03 LIFE-04 SEQ-02", .flags = CTS_NEEDS_PEER, FIXTURE(0));

static void both_destroy(cts_t *t)
{
    fixture_t fixture = fixture_open(t);

    fixture_check_stream(fixture.forth);
    fixture_check_stream(fixture.back);
    for (unsigned turn = 0; turn < 2; ++turn) {
        cts_barrier_idle(t);
        if (turn == (cts_param_is(t, "together") ? 0 : cts_rank(t))) {
            cts_disconnect(t, cts_ep(t));
        }
        cts_barrier_idle(t);
        cts_progress_for(0.002);
    }
}

CTS_CASE(both_destroy,
         .about = "Both ranks destroy their idle endpoints and go on "
                  "progressing, and no error handler runs.",
         .rules = "ERR-02", .params = "together in_turn", TO_IFACE);

/*
 * The ranks take turns, and one of them progresses far more in each. The way
 * back from the target is full all the while, so its answers have to wait.
 */
#include <uct-cts/flow.h>
#include <uct-cts/ranks.h>
#include <uct-cts/steps.h>

#define FAST_CALLS      200
#define SATURATED_TURNS 12

/* A transport may serve arrivals before its own completions, so the way back is
 * not filled again for ever. */
#define FILLING_TURNS 32
#define BACK_ID       1

#define UNEVEN \
    .params = "fast_initiator fast_target", \
    .flags  = CTS_NEEDS_PEER | CTS_ANY_MODE

static cts_stream_t *open_way_back(cts_t *t)
{
    cts_stream_t *back = cts_stream_open(
            t, &(cts_stream_params_t){
                       .ops  = cts_usable_ops(t, CTS_BIT(CTS_AM_BCOPY)),
                       .from = CTS_RANK(1),
                       .id   = BACK_ID});

    /* The connection is complete before it is filled. */
    cts_stream_send(back, 1);
    cts_stream_finish(back);
    cts_stream_fill(back);
    cts_barrier_idle(t);
    return back;
}

/* Each rank has one turn, unless the initiator is done. Gives whether it is. */
static bool take_turns(cts_t *t, cts_stream_t *back, bool is_done)
{
    static CTS_PER_JOB unsigned turns;
    bool is_fast =
            cts_param_is(t, "fast_initiator") == cts_is(t, CTS_INITIATOR);

    if (cts_is(t, CTS_TARGET)) {
        cts_oob_recv_idle(t, cts_peer(t), &is_done, sizeof(is_done));
    }
    for (unsigned i = 0; !is_done && (i < (is_fast ? FAST_CALLS : 1)); ++i) {
        cts_progress();
    }
    if (++turns <= FILLING_TURNS) {
        cts_stream_fill(back);
    }
    cts_oob_send(t, cts_peer(t), &is_done, sizeof(is_done));
    if (cts_is(t, CTS_INITIATOR)) {
        cts_oob_recv_idle(t, cts_peer(t), &is_done, sizeof(is_done));
    }
    return is_done;
}

/* Posts what UCT will take, in order. Gives whether all have completed. */
static bool advance(cts_transfer_t **transfers, size_t count)
{
    bool all_done = true;

    for (size_t i = 0; i < count; ++i) {
        ucs_status_t status =
                transfers[i]->posted ? UCS_OK : cts_transfer_try(transfers[i]);

        if (status == UCS_ERR_NO_RESOURCE) {
            return false;
        }
        cts_check_ok(NULL, status);
        all_done &= transfers[i]->done;
    }
    return all_done;
}

static void small_then_large(cts_t *t)
{
    /* More than the buffers of a socket hold. */
    size_t large = cts_fit(t, cts_op(t),
                           (cts_instance(t)->full_tier ? 64 : 6) * CTS_MIB);
    size_t small = cts_fit(t, cts_op(t), 8);
    cts_region_t *region =
            cts_region_sized(t, CTS_TARGET, small + CTS_GUARD_SIZE + large);
    cts_transfer_params_t params[] = {
            {.length = small, .seed = cts_seed(t), .region = region},
            {.length = large,
             .seed   = ~cts_seed(t),
             .region = region,
             .offset = small + CTS_GUARD_SIZE}};
    cts_transfer_t *transfers[CTS_COUNT(params)];
    bool sends = cts_is(t, CTS_INITIATOR);
    cts_stream_t *back;

    for (size_t i = 0; i < CTS_COUNT(params); ++i) {
        if (sends) {
            transfers[i] = cts_transfer_create(t, &params[i]);
        } else {
            cts_target_prepare(t, &params[i]);
        }
    }
    if (sends) {
        cts_ep_flush(cts_ep(t));
    }
    back = open_way_back(t);
    cts_await_idle(NULL, "await-completion", "both operations to complete",
                   take_turns(t, back,
                              sends && advance(transfers, CTS_COUNT(params))));
    for (size_t i = 0; sends && (i < CTS_COUNT(params)); ++i) {
        cts_transfer_finish(transfers[i]);
    }
    cts_stream_finish(back);
    for (size_t i = 0; !sends && (i < CTS_COUNT(params)); ++i) {
        cts_target_await(t, &params[i]);
    }
}

CTS_CASE(small_then_large,
         .about = "A large operation behind a small one completes only when "
                  "its buffer is free, however unevenly the ranks progress.",
         .rules = "PROG-09", .each = CTS_EACH_ZCOPY, UNEVEN);

static void saturated(cts_t *t)
{
    cts_stream_t *forth = cts_stream_open(t, NULL);
    cts_stream_t *back  = open_way_back(t);

    for (unsigned turn = 0; turn < SATURATED_TURNS; ++turn) {
        cts_stream_fill(forth);
        take_turns(t, back, false);
    }
    cts_stream_finish(forth);
    cts_stream_finish(back);
}

CTS_CASE(saturated,
         .about = "Both ranks send all that UCT takes and progress unevenly, "
                  "and all of it arrives.",
         .rules = "PROG-09", .each = CTS_BIT(CTS_AM_BCOPY) | CTS_EACH_ZCOPY,
         UNEVEN);

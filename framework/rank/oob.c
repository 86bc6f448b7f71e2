#include "rank/rank.h"

#include "testbed/process.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/ranks.h>

/* NOLINTNEXTLINE(misc-redundant-expression): they happen to be equal */
_Static_assert(CTS_OOB_MAX <= CTS_RANK_FRAME_MAX, "a message fits a frame");

/* This wait has no timeout. If the peer is stuck, the timeout of its own wait
 * gives the better finding. */
static cts_frame_t *await_frame(const cts_t *t, cts_frame_type_t type,
                                unsigned from, bool progress)
{
    cts_rank_state_t *state = cts_rank_state();
    cts_frame_t *frame;

    state->waits_for_peer = true;
    CTS_WAIT_UNTIL((frame = cts_oob_take(type, from, t->rank)) != NULL,
                   .progress = progress, .endless = true);
    state->waits_for_peer = false;
    return frame;
}

/* The distance between the first ranks of two runs of the body. */
static unsigned body_stride(const cts_t *t)
{
    return t->instance.layout.threads ? 1 : t->instance.layout.per_process;
}

/* A dissemination barrier among the runs of the body that are still there. */
static void barrier(cts_t *t, bool progress)
{
    unsigned members[CTS_RANKS_MAX], count = 0, self = 0;

    t = t->locals;
    for (unsigned rank = 0; rank < cts_ranks(t); rank += body_stride(t)) {
        self = (rank == t->rank) ? count : self;
        if (!t->gone[rank]) {
            members[count++] = rank;
        }
    }
    if (progress) {
        cts_progress();
    }
    for (unsigned step = 1; step < count; step *= 2) {
        cts_oob_post(CTS_FRAME_BARRIER, t->rank, members[(self + step) % count],
                     NULL, 0);
        free(await_frame(t, CTS_FRAME_BARRIER,
                         members[(self + count - step) % count], progress));
    }
}

void cts_barrier(cts_t *t)
{
    barrier(t, true);
}

void cts_barrier_idle(cts_t *t)
{
    barrier(t, false);
}

void cts_oob_send(cts_t *t, unsigned rank, const void *data, size_t length)
{
    if ((length > CTS_OOB_MAX) || (rank >= cts_ranks(t))) {
        cts_broken("an OOB message of %zu bytes to rank %u is out of range",
                   length, rank);
    }
    cts_oob_post(CTS_FRAME_OOB, t->rank, rank, data, length);
}

static void read_message(cts_frame_t *message, void *data, size_t length)
{
    if (message->length != length) {
        cts_broken("rank %u sent %u bytes where %zu were expected",
                   message->from, message->length, length);
    }
    if (length > 0) {
        memcpy(data, message->data, length);
    }
    free(message);
}

void cts_oob_recv(cts_t *t, unsigned rank, void *data, size_t length)
{
    read_message(await_frame(t, CTS_FRAME_OOB, rank, true), data, length);
}

void cts_oob_recv_idle(cts_t *t, unsigned rank, void *data, size_t length)
{
    read_message(await_frame(t, CTS_FRAME_OOB, rank, false), data, length);
}

bool cts_oob_has(cts_t *t, unsigned rank)
{
    return cts_oob_peek(CTS_FRAME_OOB, rank, t->rank);
}

bool cts_oob_try_recv(cts_t *t, unsigned rank, void *data, size_t length)
{
    cts_frame_t *message = cts_oob_take(CTS_FRAME_OOB, rank, t->rank);

    if (message != NULL) {
        read_message(message, data, length);
    }
    return message != NULL;
}

void cts_bcast(cts_t *t, cts_role_t from, void *data, size_t length)
{
    unsigned root = from.is_target ? cts_ranks(t) - 1 : 0;

    if (t->rank != root) {
        cts_oob_recv(t, root, data, length);
        return;
    }
    for (unsigned rank = 0; rank < cts_ranks(t); ++rank) {
        if ((rank != root) && !t->gone[rank]) {
            cts_oob_send(t, rank, data, length);
        }
    }
}

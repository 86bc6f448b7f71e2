#include "rank/rank.h"

#include "testbed/process.h"

#include <stdlib.h>
#include <string.h>

/* A wait for a peer has no deadline of its own: the peer's says more. */
static cts_frame_t *await_mail(const cts_t *t, cts_frame_type_t type,
                               unsigned from, bool progress)
{
    cts_rank_state_t *place = cts_rank_state();
    cts_frame_t *frame;

    place->waits_for_peer = true;
    CTS_WAIT_UNTIL((frame = cts_oob_take(type, from, t->rank)) != NULL,
                   .progress = progress, .endless = true);
    place->waits_for_peer = false;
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
        free(await_mail(t, CTS_FRAME_BARRIER,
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
    cts_oob_post(CTS_FRAME_OOB, t->rank, rank, data, length);
}

static void read_note(cts_frame_t *note, void *data, size_t length)
{
    if (note->length != length) {
        cts_broken("rank %u told %u bytes where %zu were expected", note->from,
                   note->length, length);
    }
    if (length > 0) {
        memcpy(data, note->data, length);
    }
    free(note);
}

void cts_oob_recv(cts_t *t, unsigned rank, void *data, size_t length)
{
    read_note(await_mail(t, CTS_FRAME_OOB, rank, true), data, length);
}

void cts_oob_recv_idle(cts_t *t, unsigned rank, void *data, size_t length)
{
    read_note(await_mail(t, CTS_FRAME_OOB, rank, false), data, length);
}

bool cts_oob_try_recv(cts_t *t, unsigned rank, void *data, size_t length)
{
    cts_frame_t *note = cts_oob_take(CTS_FRAME_OOB, rank, t->rank);

    if (note != NULL) {
        read_note(note, data, length);
    }
    return note != NULL;
}

void cts_bcast(cts_t *t, cts_role_t from, void *data, size_t length)
{
    unsigned root = (from == CTS_TARGET) ? cts_ranks(t) - 1 : 0;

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

void cts_exit(cts_t *t)
{
    cts_rank_select(t->rank);
    cts_process_report(CTS_FRAME_LEAVE, NULL, 0);
    cts_process_await_kill();
}

void cts_await_exit(cts_t *t, unsigned rank)
{
    unsigned per_process = t->instance.layout.per_process;
    cts_entity_t **entities;
    size_t count;

    entities = cts_entities(&count);
    for (size_t i = 0; i < count; ++i) {
        entities[i]->errors.expected = true;
    }
    cts_log_allow();

    cts_rank_state()->waits_for_peer = true;
    CTS_WAIT_UNTIL(cts_oob_has_exited(rank), .endless = true);
    cts_rank_state()->waits_for_peer = false;
    for (unsigned other = 0; other < cts_ranks(t); ++other) {
        t->gone[other] |= other / per_process == rank / per_process;
    }
}

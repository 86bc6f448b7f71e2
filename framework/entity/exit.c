/*
 * A rank that dies on purpose, and what that means for the entities of the
 * others.
 */
#include "entity/entity.h"

#include <uct-cts/ranks.h>

void cts_exit(cts_t *t)
{
    cts_rank_select(t->rank);
    cts_process_report(CTS_FRAME_LEAVE, t->rank, NULL, 0);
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
    cts_log_allow_dead_peer(true);

    cts_rank_state()->waits_for_peer = true;
    CTS_WAIT_UNTIL(cts_oob_has_exited(rank), .endless = true);
    cts_rank_state()->waits_for_peer = false;
    for (unsigned other = 0; other < cts_ranks(t); ++other) {
        t->gone[other] |= other / per_process == rank / per_process;
    }
}

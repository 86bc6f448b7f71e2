#include "harness/harness.h"

#include <stdlib.h>
#include <uct-cts/ranks.h>

/* Rounds of progress in which a duplicate or a late completion can show. */
#define DRAIN_ROUNDS 8

static void set_phase(cts_t *t, const char *phase)
{
    for (unsigned i = 0; i < t->local_count; ++i) {
        cts_phase(&t->locals[i], phase);
    }
}

static void open_entity(cts_t *t)
{
    const cts_case_t *test_case = t->test_case;
    cts_entity_params_t params  = {.config   = test_case->config,
                                   .no_iface = test_case->setup == CTS_SETUP_MD};

    if (cts_resource(t)->in_process && (t != t->locals)) {
        /* Such an iface reaches only itself. */
        t->entity = t->locals->entity;
        t->inbox  = t->locals->inbox;
        return;
    }

    if (test_case->prepare != NULL) {
        test_case->prepare(t, &params);
    }
    t->entity = cts_entity_open(cts_resource(t), &params);
    if (cts_op_first(&t->entity->attr, CTS_EACH_AM_FORM) != CTS_OP_NONE) {
        t->inbox = cts_inbox_open(t->entity, 0);
    }
}

void cts_setup(cts_t *t)
{
    set_phase(t, "connect");
    if (t->test_case->setup != CTS_SETUP_NOTHING) {
        for (unsigned i = 0; i < t->local_count; ++i) {
            open_entity(cts_local_rank(t, i));
        }
    }
    if (t->test_case->setup <= CTS_SETUP_MESH) {
        cts_connect_all(t);
    }
    cts_local_rank(t, 0);
    set_phase(t, "execute");
}

static bool is_open(const cts_entity_t *entity)
{
    size_t count;
    cts_entity_t **entities = cts_entities(&count);

    while ((count > 0) && (entities[count - 1] != entity)) {
        --count;
    }
    return count > 0;
}

void cts_teardown(cts_t *t)
{
    cts_entity_t **entities;
    size_t count;

    set_phase(t, "free");
    for (unsigned i = 0; i < t->local_count; ++i) {
        cts_t *local = cts_local_rank(t, i);

        cts_context_clear();
        cts_at(t->test_case->file, t->test_case->line);
        if (is_open(local->entity) && (local->entity->iface != NULL) &&
            !local->abandoned) {
            cts_transfer_flush(local);
        }
    }
    cts_local_rank(t, 0);
    cts_barrier(t);
    for (unsigned round = 0; round < DRAIN_ROUNDS; ++round) {
        cts_progress();
    }

    /* Keys go before the memory that they map, and nobody progresses while its
     * peers close, or it would see them fail. */
    entities = cts_entities(&count);
    for (size_t i = 0; i < count; ++i) {
        cts_regions_close(entities[i]);
    }
    cts_barrier_idle(t);
    cts_log_allow_dead_peer(false);
    while ((entities = cts_entities(&count)) != NULL) {
        cts_entity_close(entities[count - 1]);
    }
    for (unsigned i = 0; i < t->local_count; ++i) {
        cts_transfers_close(&t->locals[i]);
    }
}

/*
 * The one key exchange, and the regions that all ranks share through it.
 */
#include "entity/memory/memory.h"

#include <string.h>

void cts_region_export(cts_t *t, cts_entity_t *entity,
                       const cts_buffer_t *buffer, unsigned rank)
{
    cts_key_t key;

    cts_key_pack(entity, buffer, &key);
    for (unsigned to = 0; to < cts_ranks(t); ++to) {
        if ((to == rank) ||
            ((rank == CTS_OTHER_RANKS) && (to != t->rank) && !t->gone[to])) {
            cts_oob_send(t, to, &key, sizeof(key));
        }
    }
}

cts_region_t *cts_region_import(cts_t *t, cts_entity_t *entity,
                                cts_buffer_t *buffer, unsigned owner)
{
    cts_region_t *region;
    cts_key_t key;

    cts_oob_recv(t, owner, &key, sizeof(key));
    region = cts_region_open(entity, buffer, &key);
    /* UCX must have copied what it needs. */
    explicit_bzero(&key, sizeof(key));
    return region;
}

cts_region_t *cts_region_with(cts_t *t, cts_role_t role,
                              const cts_buffer_params_t *wanted)
{
    unsigned owner             = role.is_target ? cts_ranks(t) - 1 : 0;
    cts_buffer_params_t params = *wanted;
    cts_buffer_t *buffer       = NULL;

    params.memory =
            (params.memory != NULL) ? params.memory : t->instance.remote;
    params.remote = true;
    if (t->rank == owner) {
        buffer = cts_buffer_create(t->entity, &params);
        cts_region_export(t, t->entity, buffer,
                          (cts_ranks(t) > 1) ? CTS_OTHER_RANKS : owner);
    }
    return ((t->rank == owner) && (cts_ranks(t) > 1)) ?
                   cts_region_open(t->entity, buffer, NULL) :
                   cts_region_import(t, t->entity, buffer, owner);
}

cts_region_t *cts_region_sized(cts_t *t, cts_role_t owner, size_t length)
{
    cts_buffer_params_t params = {.length    = length,
                                  .alignment = CTS_EXACTLY(0)};

    return cts_region_with(t, owner, &params);
}

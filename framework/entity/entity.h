/*
 * The framework's side of entities: the settings that apply to all of them,
 * what other modules hang on them, and the pace of waits.
 */
#ifndef CTS_ENTITY_H
#define CTS_ENTITY_H

#include "model/resource.h"

typedef struct cts_cleanup {
    void (*run)(void *arg);
    void *arg;
} cts_cleanup_t;

typedef struct cts_entity_private {
    cts_entity_t entity;
    bool owns_md;
    bool owns_worker;
    bool attended;
    void *config; /* A twin of the one it was opened with */
    uct_ep_h *eps;
    size_t ep_count;
    cts_cleanup_t *cleanups;
    size_t cleanup_count;
    struct cts_block_pool *blocks;
    struct cts_region_list *regions;
} cts_entity_private_t;

static inline cts_entity_private_t *cts_entity_private(cts_entity_t *entity)
{
    return (cts_entity_private_t *)entity;
}

/* Runs when the entity closes, latest first, between iface and memory domain.
 */
void cts_entity_defer(cts_entity_t *entity, void (*run)(void *), void *arg);

/* Closes the listeners and connections of a connection manager. */
void cts_handles_close(cts_entity_t *entity);

/* Keeps UCX's async thread running until the entity is closed. */
void cts_async_hold(cts_entity_t *entity);

/* The calling thread's open entities, oldest first. */
cts_entity_t **cts_entities(size_t *count);

/* The settings of the run and the variant, for each entity of the process. */
void cts_settings_share(const cts_setting_t *settings);

/* Applies those and then `own`. The result has a bit for each setting, in that
 * order, that the configuration has a key for. */
uint64_t cts_settings_apply(const cts_resource_t *resource, void *config,
                            const cts_setting_t *own);

/* Fails or skips for each setting that has no bit in `found`. */
void cts_settings_require(const cts_setting_t *own, uint64_t found);

/* Hooks UCX's log. */
void cts_log_watch(void);

typedef struct cts_pace {
    double scale;
    double patience; /* Seconds that one wait may take; 0 for ever */

    /* Globs, one a line, for the messages of waits that are known to hang. */
    const char *hurry;
} cts_pace_t;

void cts_wait_set_pace(const cts_pace_t *pace);

/* The halves of cts_wait_step(), for a wait that explains its own failure. */
bool cts_wait_has_expired(cts_wait_t *wait);
void cts_wait_turn(cts_wait_t *wait);

#endif

/*
 * The framework's side of entities: the settings that apply to all of them, and
 * what other modules attach to them.
 */
#ifndef CTS_ENTITY_H
#define CTS_ENTITY_H

#include "entity/setup_calls.h"
#include "rank/rank.h"

#include <uct-cts/endpoint.h>

/* Opens each memory domain, but no iface or connection manager, so the `attr`,
 * `loopback` and `max_conn_priv` of the resources are left zero. A domain that
 * does not open is listed as one resource named after it. */
cts_resource_t *cts_resources_enumerate(size_t *count);

/* The components that cts_component_is_avoided() names. The words are borrowed.
 */
void cts_components_avoid(const char *names);

/* uct_config_get(), also for a key of an inner table without its prefix. */
ucs_status_t cts_config_get(void *config, const char *key, char *value,
                            size_t size);

/* Adds the keys of a configuration to a list made by cts_add_word(). */
void cts_config_keys(void *config, char **keys);

/* What is wrong with a variable such as UCX_TLS, as a sentence for free(), or
 * NULL. Sets whether UCX refuses it; otherwise UCX ignores it. */
char *cts_site_check(const char *name, const char *value, bool *is_refused);

/* Gives such a variable its default, which also overrides a ucx.conf. */
void cts_site_reset(const char *name);

typedef struct cts_cleanup {
    void (*run)(void *arg);
    void *arg;
} cts_cleanup_t;

typedef struct cts_entity_private {
    cts_entity_t entity;
    bool owns_md;
    bool owns_worker;

    void *config; /* A copy of the configuration it was opened with */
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

/* Adds a function that runs after the entity's iface is closed and before its
 * memory domain is. The last one added runs first. */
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

/* cts_ep_open(), with a path_index. */
uct_ep_h cts_ep_open_path(cts_entity_t *entity, const cts_address_t *peer,
                          cts_choice_t path_index);

/* Connects the local ranks as the case's set-up says. */
void cts_connect_all(cts_t *t);

/* Starts the GPU runtime that the instance needs, if any, on this thread. */
void cts_gpu_attach(const cts_t *t);

/* Takes each operation whose slot is NULL out of the attributes, and lists the
 * slots. It ends the case if one is NULL that each iface needs. */
void cts_withdraw_null_slots(uct_iface_h iface, uct_iface_attr_t *attr,
                             char names[CTS_SLOT_NAMES_MAX]);

#endif

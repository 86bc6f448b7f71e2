/*
 * Reading and changing UCX's configuration objects.
 */
#ifndef UCT_CTS_CONFIG_H
#define UCT_CTS_CONFIG_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* NULL if there is no component of this name. */
uct_component_h cts_component(const char *name);

/* uct_config_modify(), with the key spelled as this release wants it. */
ucs_status_t cts_config_modify(const cts_resource_t *resource, void *config,
                               const char *key, const char *value);

/* Applies the run's and the variant's settings to a configuration that the case
 * has read itself. */
void cts_config_apply(const cts_resource_t *resource, void *config);

/* Puts those settings in the environment, for a library that reads the
 * configuration of the entity's transport itself. */
void cts_config_export(const cts_entity_t *entity);

/* The value of a key of the iface's or connection manager's configuration, or
 * NULL. The string lasts until the thread's next call. */
const char *cts_entity_setting(const cts_entity_t *entity, const char *key);

#define CTS_CONFIG_KEY_MAX 128

/* UCX spells one key in several ways. */
typedef struct cts_config_key {
    char to_get[CTS_CONFIG_KEY_MAX];    /* For uct_config_get() */
    char to_modify[CTS_CONFIG_KEY_MAX]; /* For cts_config_modify() */
    char variable[CTS_CONFIG_KEY_MAX];  /* In the environment, after "UCX_" */
    bool is_list;

    char field[CTS_CONFIG_KEY_MAX];        /* Without any prefix */
    char own_variable[CTS_CONFIG_KEY_MAX]; /* For this transport alone */
    char syntax[4 * CTS_CONFIG_KEY_MAX];   /* As `ucx_info -f` prints it */
} cts_config_key_t;

/* All keys of a configuration, as an array for free(). UCT has no call for
 * that, so they come from the tables that UCS lists. */
cts_config_key_t *cts_config_list(const cts_resource_t *resource, void *config,
                                  size_t *count);

CTS_EXPORT_END
#endif

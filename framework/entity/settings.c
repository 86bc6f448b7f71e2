#include "entity/entity.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/config.h>

static const cts_setting_t *shared;

void cts_settings_share(const cts_setting_t *settings)
{
    shared = settings;
}

/* The shared settings and then the entity's own, by one index. */
static const cts_setting_t *setting_at(const cts_setting_t *own, unsigned index)
{
    const cts_setting_t *lists[] = {shared, own};

    for (size_t i = 0; i < CTS_COUNT(lists); ++i) {
        for (const cts_setting_t *setting = lists[i];
             (setting != NULL) && (setting->key != NULL); ++setting) {
            if (index-- == 0) {
                return setting;
            }
        }
    }
    return NULL;
}

uint64_t cts_settings_apply(const cts_resource_t *resource, void *config,
                            const cts_setting_t *own)
{
    const cts_setting_t *setting;
    uint64_t found = 0;

    for (unsigned i = 0; (setting = setting_at(own, i)) != NULL; ++i) {
        ucs_status_t status = cts_config_modify(resource, config, setting->key,
                                                setting->value);

        if (i >= 64) {
            cts_broken("an entity takes at most 64 settings");
        } else if (status == UCS_OK) {
            found |= CTS_BIT(i);
        } else if (status != UCS_ERR_NO_ELEM) {
            cts_broken("%s refuses the setting %s=%s: %s", resource->tl,
                       setting->key, setting->value, cts_ucs_name(status));
        }
    }
    return found;
}

void cts_settings_require(const cts_setting_t *own, uint64_t found)
{
    const cts_setting_t *setting;

    for (unsigned i = 0; (setting = setting_at(own, i)) != NULL; ++i) {
        if (!(found & CTS_BIT(i)) &&
            (setting->missing != CTS_MISSING_IGNORED)) {
            cts_end_case((setting->missing == CTS_MISSING_SKIPS) ? CTS_SKIP :
                                                                   CTS_FAIL,
                         "CFG-05", CTS_SKIP_ID("no-config-key"),
                         "lacks the configuration key %s", setting->key);
        }
    }
}

void cts_config_apply(const cts_resource_t *resource, void *config)
{
    cts_settings_apply(resource, config, NULL);
}

/* A setting may have the prefix of any table that holds its key, or none. */
static bool is_spelling_of(const cts_config_key_t *key, const char *word)
{
    return (strcmp(word, key->field) == 0) ||
           (strcmp(word, key->to_get) == 0) ||
           (strcmp(word, key->variable) == 0) ||
           (strcmp(word, key->own_variable) == 0);
}

static void set_variable(const char *key, const char *value)
{
    char *name = cts_format("UCX_%s", key);

    setenv(name, value, true);
    free(name);
}

static void export_keys(const cts_resource_t *resource, void *config)
{
    size_t count;
    cts_config_key_t *keys = cts_config_list(resource, config, &count);

    for (const cts_setting_t *setting = shared; setting->key != NULL;
         ++setting) {
        for (size_t i = 0; i < count; ++i) {
            if (is_spelling_of(&keys[i], setting->key)) {
                set_variable(keys[i].own_variable, setting->value);
            }
        }
    }
    free(keys);
    uct_config_release(config);
}

void cts_config_export(const cts_entity_t *entity)
{
    uct_iface_config_t *iface_config;
    uct_md_config_t *md_config;

    if (setting_at(NULL, 0) == NULL) {
        return;
    }
    if (entity->resource->resource_type == CTS_RESOURCE_UCP) {
        for (const cts_setting_t *s = shared; s->key != NULL; ++s) {
            set_variable(s->key, s->value);
        }
        return;
    }
    cts_check_ok("CFG-01",
                 uct_md_config_read(entity->component, NULL, NULL, &md_config));
    export_keys(entity->resource, md_config);
    cts_check_ok("CFG-01",
                 uct_md_iface_config_read(entity->md, entity->resource->tl,
                                          NULL, NULL, &iface_config));
    export_keys(entity->resource, iface_config);
}

#include "entity/entity.h"

#include <stdlib.h>
#include <string.h>
#include <ucs/config/parser.h>
#include <uct-cts/config.h>

#if UCT_API >= UCT_VERSION(1, 17)
/* Weak, so that an older UCX is refused by name and not by the loader. */
#pragma weak ucs_config_release_key_value
#endif

typedef struct keys {
    cts_config_key_t *items;
    size_t count;
} keys_t;

static bool is_list(const ucs_config_field_t *field)
{
#if UCT_API >= UCT_VERSION(1, 17)
    if (field->parser.release == ucs_config_release_key_value) {
        return true;
    }
#endif
    return field->parser.release == ucs_config_release_array;
}

/* `prefixes` joins the prefixes of the inner tables; `prefix` is the last of
 * them, or NULL in the outermost table. */
static void add_fields(keys_t *keys, const ucs_config_field_t *field,
                       const char *prefixes, const char *prefix,
                       const char *outer)
{
    char name[CTS_CONFIG_KEY_MAX];
    cts_config_key_t *key;

    for (; (field != NULL) && (field->name != NULL); ++field) {
        snprintf(name, sizeof(name), "%s%s", prefixes, field->name);
        if (field->parser.read == ucs_config_sscanf_table) {
            add_fields(keys, field->parser.arg, name, field->name, outer);
        } else if ((field->dfl_value != NULL) &&
                   (field->offset != UCS_CONFIG_DEPRECATED_FIELD_OFFSET)) {
            key = CTS_APPEND(keys->items, keys->count);
            CTS_COPY(key->to_get, name);
            snprintf(key->to_modify, sizeof(key->to_modify), "%s%s",
                     (prefix != NULL) ? prefix : "", field->name);
            snprintf(key->variable, sizeof(key->variable), "%s%s",
                     (prefix != NULL) ? prefix : outer, field->name);
            snprintf(key->own_variable, sizeof(key->own_variable), "%s%s",
                     outer, field->name);
            CTS_COPY(key->field, field->name);
            field->parser.help(key->syntax, sizeof(key->syntax) - 1,
                               field->parser.arg);
            key->is_list = is_list(field);
        }
    }
}

static bool has_all(void *config, const keys_t *keys)
{
    for (size_t i = 0; i < keys->count; ++i) {
        if (uct_config_get(config, keys->items[i].to_get, NULL, 0) != UCS_OK) {
            return false;
        }
    }
    return true;
}

/* The object's table is the largest that fits it; of equals, the one that is
 * named after the transport. */
cts_config_key_t *cts_config_list(const cts_resource_t *resource, void *config,
                                  size_t *count)
{
    ucs_config_global_list_entry_t *table;
    keys_t best = {0};

    ucs_list_for_each (table, &ucs_config_global_list, list) {
        const char *outer = (table->prefix != NULL) ? table->prefix : "";
        bool is_named =
                strncasecmp(outer, resource->tl, strlen(resource->tl)) == 0;
        keys_t keys = {0};

        add_fields(&keys, table->table, "", NULL, outer);
        if ((keys.count + is_named > best.count) && has_all(config, &keys)) {
            free(best.items);
            best = keys;
        } else {
            free(keys.items);
        }
    }
    *count = best.count;
    return best.items;
}

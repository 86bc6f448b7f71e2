#include "entity/entity.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <ucs/config/parser.h>
#include <uct-cts/config.h>

#define KEY_MAX 256

/* A key without the transport's or the component's name in front. */
static const char *without_prefix(const char *key, const char *name)
{
    size_t length = strlen(name);

    return ((strncasecmp(key, name, length) == 0) && (key[length] == '_')) ?
                   key + length + 1 :
                   key;
}

static bool is_table(const ucs_config_field_t *field)
{
    return field->parser.read == ucs_config_sscanf_table;
}

static void add_prefixes(const ucs_config_field_t *fields, char **prefixes)
{
    for (; (fields != NULL) && (fields->name != NULL); ++fields) {
        if (is_table(fields)) {
            if (fields->name[0] != '\0') {
                cts_add_word(prefixes, " ", fields->name);
            }
            add_prefixes(fields->parser.arg, prefixes);
        }
    }
}

/* The prefixes of all tables, and of the tables inside them, for free(). */
static char *all_prefixes(void)
{
    ucs_config_global_list_entry_t *table;
    char *prefixes = NULL;

    ucs_list_for_each (table, &ucs_config_global_list, list) {
        if ((table->prefix != NULL) && (table->prefix[0] != '\0')) {
            cts_add_word(&prefixes, " ", table->prefix);
        }
        add_prefixes(table->table, &prefixes);
    }
    return prefixes;
}

/* Up to 1.16 a key goes without the prefix of the outermost table, but with
 * that of an inner one. Later releases want either. */
ucs_status_t cts_config_modify(const cts_resource_t *resource, void *config,
                               const char *key, const char *value)
{
    const char *bare    = without_prefix(without_prefix(key, resource->tl),
                                         resource->component);
    ucs_status_t status = uct_config_modify(config, key, value);
    char prefixed[KEY_MAX + CTS_WORD_MAX], *prefixes;

    if (status == UCS_ERR_NO_ELEM) {
        status = uct_config_modify(config, bare, value);
    }
    prefixes = (status == UCS_ERR_NO_ELEM) ? all_prefixes() : NULL;
    CTS_FOR_WORDS (prefix, prefixes) {
        if (status == UCS_ERR_NO_ELEM) {
            snprintf(prefixed, sizeof(prefixed), "%s%s", prefix, bare);
            status = uct_config_modify(config, prefixed, value);
        }
    }
    free(prefixes);
    return status;
}

ucs_status_t cts_config_get(void *config, const char *key, char *value,
                            size_t size)
{
    ucs_status_t status = uct_config_get(config, key, value, size);
    char *prefixes      = (status == UCS_ERR_NO_ELEM) ? all_prefixes() : NULL;
    char prefixed[KEY_MAX + CTS_WORD_MAX];

    CTS_FOR_WORDS (prefix, prefixes) {
        if (status == UCS_ERR_NO_ELEM) {
            snprintf(prefixed, sizeof(prefixed), "%s%s", prefix, key);
            status = uct_config_get(config, prefixed, value, size);
        }
    }
    free(prefixes);
    return status;
}

static void add_keys(void *config, const ucs_config_field_t *fields,
                     const char *prefix, char **keys)
{
    char key[KEY_MAX];

    for (const ucs_config_field_t *field = fields;
         (field != NULL) && (field->name != NULL); ++field) {
        snprintf(key, sizeof(key), "%s%s", prefix, field->name);
        if (is_table(field)) {
            add_keys(config, field->parser.arg, key, keys);
        } else if ((field->dfl_value != NULL) &&
                   (uct_config_get(config, key, NULL, 0) == UCS_OK)) {
            cts_add_word(keys, ", ", key);
        }
    }
}

void cts_config_keys(void *config, char **keys)
{
    ucs_config_global_list_entry_t *table;

    ucs_list_for_each (table, &ucs_config_global_list, list) {
        add_keys(config, table->table, "", keys);
    }
}

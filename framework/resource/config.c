#include "resource/resource.h"

#include <string.h>
#include <strings.h>
#include <ucs/config/parser.h>

#define KEY_MAX 256

/* A key without the transport's or the component's name in front. */
static const char *without_prefix(const char *key, const char *name)
{
    size_t length = strlen(name);

    return ((strncasecmp(key, name, length) == 0) && (key[length] == '_')) ?
                   key + length + 1 :
                   key;
}

ucs_status_t cts_config_modify(const cts_resource_t *resource, void *config,
                               const char *key, const char *value)
{
    const char *spellings[] = {key, without_prefix(key, resource->tl),
                               without_prefix(key, resource->component)};
    ucs_config_global_list_entry_t *table;
    ucs_status_t status = UCS_ERR_NO_ELEM;
    char prefixed[KEY_MAX];

    /* Up to 1.16 a key goes without the prefix of its table; later, with it. */
    for (size_t i = 0;
         (i < CTS_COUNT(spellings)) && (status == UCS_ERR_NO_ELEM); ++i) {
        status = uct_config_modify(config, spellings[i], value);
    }
    ucs_list_for_each (table, &ucs_config_global_list, list) {
        if ((status == UCS_ERR_NO_ELEM) && (table->prefix != NULL)) {
            snprintf(prefixed, sizeof(prefixed), "%s%s", table->prefix, key);
            status = uct_config_modify(config, prefixed, value);
        }
    }
    return status;
}

static void add_keys(void *config, const ucs_config_field_t *fields,
                     const char *prefix, char **keys)
{
    char key[KEY_MAX];

    for (const ucs_config_field_t *field = fields;
         (field != NULL) && (field->name != NULL); ++field) {
        snprintf(key, sizeof(key), "%s%s", prefix, field->name);
        if (field->parser.read == ucs_config_sscanf_table) {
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

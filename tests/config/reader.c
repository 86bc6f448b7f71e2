#include "reader.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

void *reader_read(const reader_t *reader, const char *prefix, const char *file)
{
    const cts_entity_t *entity = cts_entity(reader->t);
    uct_iface_config_t *iface;
    uct_md_config_t *md;
    uct_cm_config_t *cm;

    if (strcmp(reader->name, "md") == 0) {
        cts_check_ok(NULL,
                     uct_md_config_read(entity->component, prefix, file, &md));
        return md;
    }
    if (strcmp(reader->name, "cm") == 0) {
        cts_check_ok(NULL,
                     uct_cm_config_read(entity->component, prefix, file, &cm));
        return cm;
    }
    cts_check_ok(NULL,
                 uct_md_iface_config_read(entity->md, entity->resource->tl,
                                          prefix, file, &iface));
    return iface;
}

void reader_get(const reader_t *reader, void *config,
                const cts_config_key_t *key, char value[VALUE_MAX])
{
    cts_context("%s %s %s", reader->name, key->is_list ? "list" : "key",
                key->to_get);
    cts_context_fact("key", key->is_list ? "list" : "scalar");
    memset(value, CTS_POISON, VALUE_MAX);
    cts_check_ok("CFG-03",
                 uct_config_get(config, key->to_get, value, VALUE_MAX));

    /* For an empty list, UCX writes nothing at all. */
    if (!cts_expect("CFG-03", "unterminated",
                    memchr(value, '\0', VALUE_MAX) != NULL,
                    "the value is not terminated")) {
        value[0] = '\0';
    }
}

const char *other_value(const char *value, unsigned choice)
{
    static const char *const numbers[] = {"77", "79", "83"};

    if ((strcmp(value, "y") == 0) || (strcmp(value, "n") == 0)) {
        return ((value[0] == 'y') == (choice == 0)) ? "n" : "y";
    }
    if ((value[0] != '\0') && (value[strspn(value, "0123456789")] == '\0')) {
        return numbers[(strcmp(value, numbers[choice]) == 0) ? 2 : choice];
    }
    return NULL;
}

static void run_on(cts_t *t, const char *name,
                   void (*check)(const reader_t *reader))
{
    reader_t reader = {.t = t, .name = name};
    void *config    = reader_read(&reader, NULL, NULL);

    cts_context("%s", name);
    reader.keys = cts_config_list(cts_resource(t), config, &reader.key_count);
    uct_config_release(config);

    /* UCT gives each iface and each manager some keys. */
    cts_check(
            "CFG-03", "no-table",
            (reader.key_count > 0) || (strcmp(name, "md") == 0),
            "uct_config_get denies a key of each table that could be its own");
    check(&reader);
    free(reader.keys);
}

void for_each_reader(cts_t *t, void (*check)(const reader_t *reader))
{
    /* The user's variables would compete with those of the case. */
    clearenv();
    if (cts_resource(t)->resource_type == CTS_RESOURCE_CM) {
        run_on(t, "cm", check);
    } else {
        run_on(t, "md", check);
        run_on(t, "iface", check);
    }
}

/* Getting and modifying each key of each configuration. */
#include "reader.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <uct-cts/process.h>

static void expect_unknown(void *config, const char *name, const char *what)
{
    char value[VALUE_MAX];
    ucs_status_t status = uct_config_get(config, name, value, sizeof(value));

    cts_expect("CFG-03", "got-bad-key",
               (status == UCS_ERR_NO_ELEM) || (status == UCS_ERR_INVALID_PARAM),
               "getting %s, '%s', gave %s", what, name,
               cts_status_fact(status));
    cts_log_allow();
    cts_check_status("CFG-06", uct_config_modify(config, name, "1"),
                     UCS_ERR_NO_ELEM);
    cts_log_forbid();
}

static void check_unknown_keys(const reader_t *reader)
{
    void *config = reader_read(reader, NULL, NULL);
    char name[CTS_CONFIG_KEY_MAX + 2];

    expect_unknown(config, "NO_SUCH_KEY", "an unknown key");
    for (size_t i = 0; i < reader->key_count; ++i) {
        snprintf(name, sizeof(name), "%s_Q", reader->keys[i].to_get);
        expect_unknown(config, name, "a key with a suffix");
    }
    if (reader->key_count > 0) {
        snprintf(name, strlen(reader->keys[0].to_get), "%s",
                 reader->keys[0].to_get);
        cts_context_fact("name", "prefix");
        expect_unknown(config, name, "the start of a key");
    }
    uct_config_release(config);
}

READER_CASE(unknown_keys, check_unknown_keys,
            .about = "A name that is no key is refused, however close to one.",
            .rules = "CFG-03 CFG-06");

static void retired_key(cts_t *t)
{
    void *config = reader_read(&(reader_t){t, "iface"}, NULL, NULL);

    /* UCX still lists this one for every iface, with no value behind it. */
    cts_context("MAX_SHORT");
    cts_context_fact("key", "retired");
    expect_unknown(config, "MAX_SHORT", "a retired key");
    uct_config_release(config);
}

CTS_CASE(retired_key, .about = "A key that is no longer in use is refused.",
         .rules = "CFG-03 CFG-06", .setup = CTS_SETUP_MD, .ranks = 1);

/* Gives false if the value was cut, and left without its terminator. */
static bool check_room(void *config, const char *key, const char *whole,
                       char *value, size_t room)
{
    size_t length = strlen(whole);
    ucs_status_t status;

    memset(value - CTS_GUARD_SIZE, CTS_POISON, room + (2 * CTS_GUARD_SIZE));
    status = uct_config_get(config, key, value, room);
    cts_check("CFG-04", "value-overrun",
              cts_is_poison(value - CTS_GUARD_SIZE, CTS_GUARD_SIZE) &&
                      cts_is_poison(value + room, CTS_GUARD_SIZE),
              "more than %zu bytes were written", room);
    if ((length > 0) && (room > length + 1)) {
        cts_check("CFG-03", "cut-wrongly",
                  (status == UCS_OK) && (strncmp(value, whole, room) == 0),
                  "'%s' came as '%.*s' in %zu bytes", whole, (int)room, value,
                  room);
    }
    return (room == 0) || (length == 0) || (status != UCS_OK) ||
           (memchr(value, '\0', room) != NULL);
}

static void check_short_buffers(const reader_t *reader)
{
    /* Before an inaccessible page, which stops an overrun of any length. */
    size_t size  = 2 * cts_page_size();
    char *area   = cts_host_memory.alloc(size);
    void *config = reader_read(reader, NULL, NULL);
    bool lists   = cts_param_is(reader->t, "lists");
    bool told[2] = {false, false};
    char whole[VALUE_MAX];

    for (size_t i = 0; i < reader->key_count; ++i) {
        const cts_config_key_t *key = &reader->keys[i];

        if (key->is_list != lists) {
            continue;
        }
        reader_get(reader, config, key, whole);
        for (size_t room = strlen(whole) + 3; room-- > 0;) {
            bool is_number = !lists && isdigit(whole[0]);

            if (!check_room(config, key->to_get, whole, area + CTS_GUARD_SIZE,
                            room) &&
                !told[is_number]) {
                told[is_number] = true;
                cts_fact("value", is_number ? "number" : "text");
                cts_expect("CFG-03", "cut-unterminated", false,
                           "%s cut to %zu bytes is not terminated",
                           is_number ? "a number" : "text", room);
            }
        }
    }
    uct_config_release(config);
    cts_host_memory.free(area, size);
}

READER_CASE(short_buffer, check_short_buffers,
            .about = "Each value stays within a buffer of any size, and is "
                     "terminated.",
            .rules = "CFG-04 CFG-03", .params = "scalars lists");

static void check_modify(const reader_t *reader)
{
    const cts_resource_t *resource = cts_resource(reader->t);
    void *twin                     = reader_read(reader, NULL, NULL);
    char old[VALUE_MAX], found[VALUE_MAX];

    for (size_t i = 0; i < reader->key_count; ++i) {
        const cts_config_key_t *key = &reader->keys[i];
        void *config, *later;
        const char *value;

        if (key->is_list) {
            continue;
        }
        reader_get(reader, twin, key, old);
        value = other_value(old, 0);
        if (value == NULL) {
            continue;
        }
        config = reader_read(reader, NULL, NULL);
        cts_check_ok("CFG-05", cts_config_modify(resource, config,
                                                 key->to_modify, value));
        reader_get(reader, config, key, found);
        cts_expect("CFG-05", "wrong-value", strcmp(found, value) == 0,
                   "'%s' reads back as '%s'", value, found);

        later = reader_read(reader, NULL, NULL);
        reader_get(reader, twin, key, found);
        cts_check("CFG-05", "older-changed", strcmp(found, old) == 0,
                  "an older object changed too");
        reader_get(reader, later, key, found);
        cts_check("CFG-05", "later-changed", strcmp(found, old) == 0,
                  "a later object changed too");
        uct_config_release(later);
        uct_config_release(config);
    }
    uct_config_release(twin);
}

READER_CASE(modify, check_modify,
            .about = "Each number and switch can be modified, in one object "
                     "alone.",
            .rules = "CFG-05");

static void check_bad_values(const reader_t *reader)
{
    const cts_resource_t *resource = cts_resource(reader->t);
    void *config                   = reader_read(reader, NULL, NULL);
    char old[VALUE_MAX], found[VALUE_MAX];
    ucs_status_t status;

    for (size_t i = 0; i < reader->key_count; ++i) {
        const cts_config_key_t *key = &reader->keys[i];
        const char *value;

        if (key->is_list) {
            continue;
        }
        /* From another value than the default, which a reset would give. */
        reader_get(reader, config, key, old);
        value = other_value(old, 0);
        if (value != NULL) {
            cts_config_modify(resource, config, key->to_modify, value);
            reader_get(reader, config, key, old);
        }
        cts_log_allow();
        status = cts_config_modify(resource, config, key->to_modify, "?!");
        cts_log_forbid();
        reader_get(reader, config, key, found);

        /* A key of text takes anything. */
        cts_expect("CFG-06", "bad-value-taken",
                   strcmp(found, (status == UCS_OK) ? "?!" : old) == 0,
                   "setting '?!' gave %s, and '%s' became '%s'",
                   cts_status_fact(status), old, found);
    }
    uct_config_release(config);
}

READER_CASE(bad_value, check_bad_values,
            .about = "A value that does not parse is refused, and the old one "
                     "stays.",
            .rules = "CFG-06");

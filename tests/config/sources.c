/* Where a configuration comes from, and how long it must last. */
#include "reader.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>
#include <unistd.h>

static void set_variable(const char *start, const cts_config_key_t *key,
                         const char *value)
{
    char *name = cts_format("%s%s", start, key->variable);

    setenv(name, value, 1);
    free(name);
}

static void expect_value(const reader_t *reader, const cts_config_key_t *key,
                         const char *prefix, const char *file,
                         const char *expected, const char *rule,
                         const char *why)
{
    void *config = reader_read(reader, prefix, file);
    char found[VALUE_MAX];

    reader_get(reader, config, key, found);
    cts_expect(rule, "wrong-value", strcmp(found, expected) == 0,
               "%s: found '%s', expected '%s'", why, found, expected);
    uct_config_release(config);
}

/* Moves on to the next key that other_value() knows, and gives its default. */
static const cts_config_key_t *next_key(const reader_t *reader, size_t *index,
                                        char usual[VALUE_MAX])
{
    const cts_config_key_t *key = NULL;
    void *config;

    clearenv();
    config = reader_read(reader, NULL, NULL);
    while ((key == NULL) && (*index < reader->key_count)) {
        key = &reader->keys[(*index)++];
        if (!key->is_list) {
            reader_get(reader, config, key, usual);
        }
        key = (!key->is_list && (other_value(usual, 0) != NULL)) ? key : NULL;
    }
    uct_config_release(config);
    return key;
}

static void check_environment(const reader_t *reader)
{
    const cts_config_key_t *key;
    char usual[VALUE_MAX];

    for (size_t i = 0; (key = next_key(reader, &i, usual)) != NULL;) {
        const char *first  = other_value(usual, 0),
                   *second = other_value(usual, 1);

        set_variable("MINE_UCX_", key, first);
        expect_value(reader, key, "MINE", NULL, first, "CFG-07",
                     "with its prefix");
        expect_value(reader, key, NULL, NULL, usual, "CFG-07",
                     "with no prefix");
        expect_value(reader, key, "MIN", NULL, usual, "CFG-07",
                     "with another prefix");

        set_variable("UCX_", key, first);
        set_variable("MINE_UCX_", key, second);
        expect_value(reader, key, NULL, NULL, first, "CFG-07",
                     "the plain variable");
        expect_value(reader, key, "MINE", NULL, second, "CFG-07",
                     "both variables");
    }
}

READER_CASE(environment, check_environment,
            .about = "Variables override each default, and one with a prefix "
                     "only for its reader.",
            .rules = "CFG-07");

static void check_documented_sources(const reader_t *reader)
{
    char usual[VALUE_MAX], *path;
    size_t index                = 0;
    const cts_config_key_t *key = next_key(reader, &index, usual);
    int file;

    if (key == NULL) {
        return;
    }
    expect_value(reader, key, NULL, "/proc/self/no-such-file", usual, "CFG-08",
                 "a missing file");
    file = memfd_create("ucx.conf", 0);
    path = cts_format("/proc/self/fd/%d", file);
    if (dprintf(file, "UCX_%s=%s\n", key->variable, other_value(usual, 0)) <
        0) {
        cts_broken("cannot write a file in memory: %m");
    }
    expect_value(reader, key, NULL, path, other_value(usual, 0), "CFG-08",
                 "the file was not read");
    close(file);
    free(path);

    set_variable("UCT_MINE_", key, other_value(usual, 0));
    expect_value(reader, key, "MINE", NULL, other_value(usual, 0), "CFG-09",
                 "UCT_<prefix>_ was not read");
}

READER_CASE(documented_sources, check_documented_sources,
            .about = "The readers take the file and the variables that their "
                     "documentation names.",
            .rules = "CFG-08 CFG-09");

static void read_round(cts_t *t, void *reader)
{
    uct_config_release(reader_read(reader, "MINE", NULL));
}

static void check_release(const reader_t *reader)
{
    cts_check_steady(reader->t, "CFG-01", 4, read_round, (void *)reader);
}

READER_CASE(release, check_release,
            .about = "Releasing a configuration frees all of it.",
            .rules = "CFG-01");

static void outlive_config(cts_t *t)
{
    void *chunks[1024];
    cts_pair_t pair;

    /* The entity has released its configuration. Reusing that memory exposes a
     * transport that still points into it. */
    for (size_t i = 0; i < CTS_COUNT(chunks); ++i) {
        size_t size = 8 + ((i % 128) * 16);

        chunks[i] = memset(cts_alloc(size), CTS_POISON, size);
    }
    cts_check_equal("CFG-05", "setting-ignored",
                    cts_entity(t)->attr.max_num_eps, 77);
    pair = cts_pair_open(t, cts_entity(t));
    cts_pair_check(&pair, CTS_EACH_OP);
    for (size_t i = 0; i < CTS_COUNT(chunks); ++i) {
        free(chunks[i]);
    }
}

CTS_CASE(outlive_config,
         .about = "An iface follows its configuration, and works on after "
                  "that is released.",
         .rules = "CFG-01 CFG-05", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .config = CTS_SETTINGS({"MAX_NUM_EPS", "77"}));

/*
 * Runs the scenario with one setting changed. The keys and their types come
 * from the transport's own tables. A trial is KEY=VALUE.
 */
#include "reader.h"

#include <uct-cts/process.h>
#include <uct-cts/scenario.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* What a setting may make a rank take, as mappings and as one file. */
#define MEMORY_MAX (256 * CTS_MIB)

/* By how `ucx_info -f` describes the type. UCX's parser may refuse some. */
static const struct {
    const char *type;
    const char *values;
} ends_by_type[] = {{"unsigned long", "0|1|inf|auto|18446744073709551615"},
                    {"unsigned integer", "0|1|4294967295"},
                    {"integer", "-2147483648|-1|0|1|2147483647"},
                    {"memory units", "0|1|inf|auto"},
                    {"time value", "0|1ns|1000000000s|inf|auto"},
                    {"floating point", "-1|0|1|1e30"},
                    {"bandwidth", "0Bps|1Bps|1000000TBps|auto"},
                    {"hex representation", "0x0|0xffffffff|auto"},
                    {"numbers range", "1|65535|0-65535"},
                    {"string", "/tmp|/nonexistent"}};

/* Other cases judge uct_config_get, which writes nothing for an empty list. */
static void get_value(void *config, const cts_config_key_t *key, char *value)
{
    memset(value, 0, VALUE_MAX);
    uct_config_get(config, key->to_get, value, VALUE_MAX - 1);
}

static void add_trials(const reader_t *reader, const cts_config_key_t *key,
                       const char *values, size_t length)
{
    char *words = cts_format("%.*s", (int)length, values), *rest = words;
    void *config = reader_read(reader, NULL, NULL);
    char usual[VALUE_MAX], changed[VALUE_MAX];

    get_value(config, key, usual);
    cts_log_allow();
    for (const char *value; (value = strsep(&rest, "|")) != NULL;) {
        if (cts_config_modify(cts_resource(reader->t), config, key->to_modify,
                              value) == UCS_OK) {
            get_value(config, key, changed);
            if (strcmp(changed, usual) != 0) {
                cts_trial_add(reader->t, "%s=%s", key->to_modify, value);
            }
        }
    }
    cts_log_forbid();
    uct_config_release(config);
    free(words);
}

/* Gives "a|b..." within a type such as "<a|b>" or "list of: [a|b]", or NULL. */
static const char *choices_of(const cts_config_key_t *key)
{
    const char *start = strpbrk(key->syntax, "<[");

    return ((start != NULL) && (start[strcspn(start, "|>]")] == '|')) ?
                   start + 1 :
                   NULL;
}

static void add_choices(const reader_t *reader)
{
    for (size_t i = 0; i < reader->key_count; ++i) {
        const char *choices = choices_of(&reader->keys[i]);

        if (choices != NULL) {
            add_trials(reader, &reader->keys[i], choices,
                       strcspn(choices, ">]"));
        }
    }
}

static void add_ends(const reader_t *reader)
{
    for (size_t i = 0; i < reader->key_count; ++i) {
        for (size_t type = 0; type < CTS_COUNT(ends_by_type); ++type) {
            const char *values = ends_by_type[type].values;

            if (strstr(reader->keys[i].syntax, ends_by_type[type].type)) {
                add_trials(reader, &reader->keys[i], values, strlen(values));
                break;
            }
        }
    }
}

static void list_with(cts_t *t, void (*add)(const reader_t *reader))
{
    if (cts_rank(t) == 0) {
        for_each_reader(t, add);
    }
}

static void bound(int what, size_t bytes)
{
    struct rlimit limit;

    getrlimit(what, &limit);
    limit.rlim_cur = CTS_MIN((size_t)limit.rlim_cur, bytes);
    setrlimit(what, &limit);
}

static void run_with_setting(cts_t *t)
{
    char *value     = cts_format("%s", cts_trial(t));
    const char *key = strsep(&value, "=");

    signal(SIGXFSZ, SIG_IGN);
    bound(RLIMIT_FSIZE, MEMORY_MAX);
    bound(RLIMIT_AS, cts_status_bytes("VmSize") + MEMORY_MAX);
    cts_scenario_run(t, &(cts_scenario_t){.config = CTS_SETTINGS({key, value}),
                                          .may_refuse         = true,
                                          .may_be_unreachable = true,
                                          .lists_resources    = true});
    free((void *)key);
}

#define SETTING_CASE(_name, _add, ...) \
    static void list_##_name(cts_t *t) \
    { \
        list_with(t, _add); \
    } \
    static void _name(cts_t *t) \
    { \
        run_with_setting(t); \
    } \
    CTS_CASE_ON_BOTH(_name, .trials = list_##_name, .setup = CTS_SETUP_MD, \
                     .flags      = CTS_ONE_RULE | CTS_ANY_MODE, \
                     .needs.also = "scenario", __VA_ARGS__)

SETTING_CASE(each_choice, add_choices,
             .about = "With each value of each switch and choice, the resource "
                      "refuses to open or works.",
             .rules = "CFG-10", .sample = 6);

SETTING_CASE(each_extreme, add_ends,
             .about = "With each number at either end, the resource refuses to "
                      "open or works.",
             .rules = "CFG-11", .sample = 6);

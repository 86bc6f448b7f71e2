/*
 * The options that several subcommands share.
 */
#include "cli.h"

#include "runner/rerun.h"
#include "testbed/frame.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

cts_options_t cts_options = {.max_ranks  = CTS_DEFAULT_MAX_RANKS,
                             .seed       = 1,
                             .timeout    = -1,
                             .time_scale = 1};

static bool has_tier, has_seed;

static char *upper_case(const char *text, size_t length)
{
    char *copy = cts_format("%s", text);

    for (size_t i = 0; i < length; ++i) {
        copy[i] = (char)toupper((unsigned char)copy[i]);
    }
    return copy;
}

static void add_setting(const cts_option_t *option, const char *value)
{
    size_t key_length;

    value += (strncasecmp(value, "UCX_", strlen("UCX_")) == 0) ?
                     strlen("UCX_") :
                     0;
    key_length = strcspn(value, "=");
    if ((key_length == 0) || (value[key_length] == '\0') ||
        (strchr(value, '\n') != NULL)) {
        cts_die("--config takes KEY=VALUE on one line, not '%s'", value);
    }
    if ((strlen(value) >= CTS_SETTING_MAX) ||
        (cts_options.settings.count == CTS_SETTINGS_MAX)) {
        cts_die("--config takes at most %d settings of %d bytes each",
                CTS_SETTINGS_MAX, CTS_SETTING_MAX - 1);
    }
    cts_add_item(option, upper_case(value, key_length));
}

static void add_rules(const cts_option_t *option, const char *value)
{
    char *ids = upper_case(value, strlen(value));

    cts_add_items(option, ids);
    free(ids);
}

static void set_tier(const cts_option_t *option, const char *value)
{
    if ((strcmp(value, "quick") != 0) && (strcmp(value, "full") != 0)) {
        cts_die("there is no tier '%s'; the choices are: quick, full", value);
    }
    cts_options.full_tier = strcmp(value, "full") == 0;
    has_tier              = true;
}

static void set_seed(const cts_option_t *option, const char *value)
{
    cts_options.seed = cts_parse_number(option, value, 0, INT64_MAX);
    has_seed         = true;
}

static void set_shard(const cts_option_t *option, const char *value)
{
    char *index = cts_format("%s", value), *count = strchr(index, '/');

    if (count == NULL) {
        cts_die("--shard takes I/N, such as 1/4, not '%s'", value);
    }
    *count++ = '\0';
    cts_options.shard.count =
            cts_parse_number(option, count, 1, CTS_SHARDS_MAX);
    cts_options.shard.index =
            cts_parse_number(option, index, 1, cts_options.shard.count);
    free(index);
}

static void adopt_settings(const json_t *command)
{
    const cts_option_t option = {.target = &cts_options.settings};
    const char *previous      = "";
    json_t *item;
    size_t i;

    json_array_foreach (command, i, item) {
        const char *word = json_is_string(item) ? json_string_value(item) : "";

        if (strcmp(previous, "--config") == 0) {
            add_setting(&option, word);
        } else if (cts_matches("--config=*", word)) {
            add_setting(&option, word + strlen("--config="));
        }
        previous = word;
    }
}

void cts_options_adopt_rerun(void)
{
    json_t *head = cts_rerun_load(&cts_options);

    if (!has_seed) {
        cts_options.seed = json_integer_value(json_object_get(head, "seed"));
    }
    if (!has_tier) {
        cts_options.full_tier =
                strcmp(cts_json_get_text(cts_json_at(head, "manifest"), "tier"),
                       "full") == 0;
    }
    if (cts_options.settings.count == 0) {
        adopt_settings(cts_json_at(head, "manifest command"));
    }
    cts_options.strict |= json_is_true(json_object_get(head, "strict"));
    json_decref(head);
}

static void set_time_scale(const cts_option_t *option, const char *value)
{
    cts_set_real(option, value);
    if (cts_options.time_scale == 0) {
        cts_die("--time-scale must be above 0");
    }
}

static void set_cpus(const cts_option_t *option, const char *value)
{
    cpu_set_t allowed;

    CTS_FOR_WORDS (range, value) {
        char *last = range, *first = strsep(&last, "-");
        size_t from = cts_parse_number(option, first, 0, CPU_SETSIZE - 1);
        size_t to   = (last == NULL) ? from :
                                       cts_parse_number(option, last, from,
                                                        CPU_SETSIZE - 1);

        while (from <= to) {
            CPU_SET(from++, &cts_options.cpus);
        }
    }
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
        CPU_AND(&cts_options.cpus, &cts_options.cpus, &allowed);
    }
    if (CPU_COUNT(&cts_options.cpus) == 0) {
        cts_die("this process may use none of --cpus %s; `taskset -cp $$` "
                "lists those it may",
                value);
    }
    cts_options.has_cpus = true;
}

static void set_ranks(const cts_option_t *option, const char *value)
{
    *(unsigned *)option->target =
            cts_parse_number(option, value, 1, CTS_RANKS_MAX);
}

const cts_option_t cts_plugin_options[] = {
        {"plugin", "FILE", "load more cases, rules and known defects",
         cts_add_item, &cts_options.plugins},
        {0}};

const cts_option_t cts_resource_options[] = {
        {"tl", "GLOB,...", "these transports, with their connection managers",
         cts_add_items, &cts_options.transports, 'x'},
        {"device", "NAME,...",
         "these devices; needed for one that leaves this host", cts_add_items,
         &cts_options.devices, 'd'},
        {"peer-device", "NAME", "the device of the other rank", cts_set_text,
         &cts_options.peer_device},
        {"component", "NAME", "only this component", cts_set_text,
         &cts_options.component},
        {"mem", "KIND,...", "these kinds of memory (default: all present)",
         cts_add_items, &cts_options.memories},
        {"config", "KEY=VALUE", "a UCX setting; repeatable", add_setting,
         &cts_options.settings},
        {0}};

const cts_option_t cts_launcher_options[] = {
        {"control-device", "NAME",
         "the first host's IP interface for the other agents (default: any)",
         cts_set_text, &cts_options.control_device},
        {"one-host", NULL, "ignore the variables of mpirun and srun",
         cts_set_flag, &cts_options.one_host},
        {0}};

const cts_option_t cts_case_options[] = {
        {"filter", "GLOB", "cases whose whole name matches; repeatable",
         cts_add_item, &cts_options.filters},
        {"rule", "ID,...", "cases that check one of these rules", add_rules,
         &cts_options.rules},
        {"tier", "quick|full", "how thorough to be (default: quick)", set_tier,
         NULL},
        {0}};

const cts_option_t cts_subset_options[] = {
        {"exclude", "GLOB",
         "not the cases whose whole name matches; repeatable", cts_add_item,
         &cts_options.exclusions},
        {"shard", "I/N", "part I of N, counted from 1", set_shard, NULL},
        {"rerun", "DIR", "the cases that were red in that run", cts_set_text,
         &cts_options.rerun},
        {0}};

const cts_option_t cts_job_options[] = {
        {"seed", "N", "of sizes, offsets and patterns (default: 1)", set_seed,
         NULL},
        {"timeout", "SECONDS",
         "for each case; 0 for none (default: 60, full tier 600)", cts_set_real,
         &cts_options.timeout},
        {"time-scale", "FACTOR",
         "stretch the waits, for valgrind and emulators", set_time_scale,
         &cts_options.time_scale},
        {"rank-memory", "MIB",
         "what a rank may take (default: 1024; more on hardware)",
         cts_set_count, &cts_options.rank_memory},
        {"verbose", NULL, "show each case and the ranks' output", cts_set_flag,
         &cts_options.verbose, 'v'},
        {0}};

const cts_option_t cts_rank_options[] = {
        {"cpus", "LIST", "such as 0,2-5 (default: the device's local CPUs)",
         set_cpus, NULL},
        {"ranks", "N", "of each workload (default: its own choice)", set_ranks,
         &cts_options.layout.ranks},
        {"ranks-per-process", "N", "of each workload", set_ranks,
         &cts_options.layout.per_process},
        {"threads", NULL, "a thread for each rank of a workload's process",
         cts_set_flag, &cts_options.layout.threads},
        {"max-ranks", "N", "the limit on a workload's ranks (default: 32)",
         set_ranks, &cts_options.max_ranks},
        {"print-values", NULL, "print the collectives' inputs and results",
         cts_set_flag, &cts_options.print_values},
        {0}};

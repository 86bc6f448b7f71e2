#include "cli.h"

#include "perf/perf.h"
#include "report/render.h"
#include "results/folder.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/rail.h>

static cts_perf_options_t perf_settings;
static double min_bandwidth = -1, max_latency = -1;

/* Such as "4096", "64K" or "1MiB"; 0 if it is no size within the limit. */
static size_t read_size(const char *text)
{
    static const char *const units[] = {"b", "k kb kib", "m mb mib",
                                        "g gb gib"};
    char *end, unit[CTS_NAME_MAX];
    size_t number = strtoull(text, &end, 10);

    CTS_COPY(unit, (*end == '\0') ? "b" : end);
    for (char *c = unit; *c != '\0'; ++c) {
        *c = (char)tolower((unsigned char)*c);
    }
    for (size_t i = 0; isdigit((unsigned char)*text) && (i < CTS_COUNT(units));
         ++i) {
        if (cts_has_word(units[i], unit) &&
            (number <= CTS_PERF_SIZE_MAX >> (10 * i))) {
            return number << (10 * i);
        }
    }
    return 0;
}

static void set_sizes(const cts_option_t *option, const char *value)
{
    char *copy = cts_format("%s", value), *max = copy, *min = strsep(&max, ":");

    perf_settings.min_size = read_size(min);
    perf_settings.max_size = read_size((max != NULL) ? max : min);
    if ((perf_settings.min_size == 0) ||
        (perf_settings.max_size < perf_settings.min_size)) {
        cts_die("--sizes takes MIN:MAX in bytes, such as 8:1M, with "
                "1 <= MIN <= MAX <= 1024G; not '%s'",
                value);
    }
    free(copy);
}

static void set_large_size(const cts_option_t *option, const char *value)
{
    perf_settings.large_size = read_size(value);
    if (perf_settings.large_size == 0) {
        cts_die("--large-size takes bytes from 1 to 1024G, not '%s'", value);
    }
}

static void set_warmup(const cts_option_t *option, const char *value)
{
    perf_settings.warmup =
            CTS_EXACTLY(cts_parse_number(option, value, 0, INT_MAX));
}

static void set_rails(const cts_option_t *option, const char *value)
{
    perf_settings.rails = cts_parse_number(option, value, 1, CTS_RAILS_MAX);
}

static void set_work_groups(const cts_option_t *option, const char *value)
{
    perf_settings.work_groups = cts_parse_number(option, value, 1, 4096);
}

static void write_files(const char *folder, json_t *document)
{
    cts_folder_write_json(folder, CTS_PERF_FILE, document);
    if (cts_options.output != NULL) {
        cts_render(folder, false);
    }
    printf("\nThe figures are in %s/" CTS_PERF_FILE "\n", folder);
}

static int judge(const json_t *document)
{
    int status = CTS_EXIT_GREEN;
    json_t *item;
    size_t i;

    json_array_foreach (json_object_get(document, "verdicts"), i, item) {
        cts_result_t *result = cts_result_from_json(item, NULL);

        if (cts_status_is_red(result->status, false)) {
            printf("FAILED %s\n", result->name);
            status = CTS_EXIT_RED;
        }
        cts_result_free(result);
    }
    json_array_foreach (json_object_get(document, "misses"), i, item) {
        printf("MISSED %s\n", json_string_value(item));
        status = CTS_EXIT_RED;
    }
    if ((status == CTS_EXIT_GREEN) &&
        (json_array_size(json_object_get(document, "rows")) == 0)) {
        item = json_array_get(json_object_get(document, "verdicts"), 0);
        fflush(stdout);
        cts_die("nothing could be measured: %s%s%s",
                (item != NULL) ? cts_json_get_text(item, "name") :
                                 "no selected transport takes that memory",
                (item != NULL) ? ": " : "", cts_json_get_text(item, "reason"));
    }
    return status;
}

static int perf(char **operands)
{
    const char *folder =
            (cts_options.output != NULL) ? cts_options.output : ".";
    cts_inventory_t *inventory;
    json_t *document, *rows;
    int status;

    cts_perf_check_options(&perf_settings, &cts_options);
    if (cts_folder_has(folder, CTS_QUALIFICATION_FILE)) {
        cts_die("%s holds a qualification, which its " CTS_PERF_FILE " is part "
                "of; choose another --output",
                folder);
    }
    inventory = cts_inventory_take(&cts_options);
    cts_folder_make(folder);
    document = cts_perf_run(inventory, &perf_settings);
    cts_inventory_free(inventory);

    rows = json_object_get(document, "rows");
    json_object_set_new(document, "misses",
                        cts_perf_misses(rows, min_bandwidth, max_latency));
    if (json_array_size(rows) > 0) {
        write_files(folder, document);
    }
    fflush(stdout);
    cts_pool_resend_signal();
    status = judge(document);
    json_decref(document);
    return status;
}

static const cts_option_t perf_options[] = {
        {"test", "GLOB,...",
         "such as am_lat, put_bw, all_reduce (default: all)", cts_add_items,
         &perf_settings.tests, 't'},
        {"sizes", "MIN:MAX", "bytes, doubling from MIN (default: 8:1M)",
         set_sizes, NULL},
        {"warmup", "N", "loops before each size (default: for about 10 ms)",
         set_warmup, NULL},
        {"loops", "N", "timed at each size (default: for about 50 ms)",
         cts_set_count, &perf_settings.loops},
        {"large-size", "BYTES",
         "above which --large-loops applies (default: 64K)", set_large_size,
         NULL},
        {"large-loops", "N", "(default: as --loops, but at most 2000)",
         cts_set_count, &perf_settings.large_loops},
        {"form", "short|bcopy|zcopy", "of the operations (default: by size)",
         cts_set_text, &perf_settings.form},
        {"window", "N", "operations of a stream in flight (default: 1)",
         cts_set_count, &perf_settings.window},
        {"carrier", "am|put|get", "of the collectives (default: put if it can)",
         cts_set_text, &perf_settings.protocol},
        {"rails", "N", "the most for striped_put (default: 2, or the devices)",
         set_rails, NULL},
        {"work-groups", "N",
         "the most for each peer in the kernel tests (default: 64)",
         set_work_groups, NULL},
        {"min-bandwidth", "GB/S",
         "red unless each test reaches it at some size", cts_set_real,
         &min_bandwidth},
        {"max-latency", "MICROSECONDS", "the same for the average latency",
         cts_set_real, &max_latency},
        {"output", "DIR",
         "for perf.json and report.html (default: perf.json here)",
         cts_set_text, &cts_options.output, 'o'},
        {0}};

CTS_COMMAND(perf, .summary = "Measure latency and bandwidth",
            .options = {cts_resource_options, cts_launcher_options,
                        perf_options, cts_plugin_options, cts_job_options,
                        cts_rank_options},
            .run     = perf);

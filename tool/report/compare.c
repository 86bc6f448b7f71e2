#include "report/compare.h"

#include "model/registry.h"
#include "results/devices.h"
#include "results/folder.h"
#include "results/shards.h"

#include <stdlib.h>
#include <string.h>

/* The status of a case that a run does not have. */
#define ABSENT CTS_STATUS_LAST

typedef enum trend {
    WORSE,
    BETTER,
    OTHERWISE,
    TREND_LAST
} trend_t;

typedef struct side {
    json_t *head;  /* NULL if only `perf` ran */
    json_t *perf;  /* Or NULL */
    json_t *cases; /* By name: status, rule and reason */
} side_t;

static void keep_case(void *arg, cts_result_t *result)
{
    /* A failure counts as one even if that run's baseline expected it. */
    cts_status_t status = (result->failed_as != CTS_STATUS_LAST) ?
                                  result->failed_as :
                                  result->status;

    json_object_set_new(
            arg, result->name,
            json_pack("[iss]", status, result->rule, result->reason));
}

static side_t read_side(const char *path)
{
    side_t side    = {.cases = json_object()};
    char *file     = cts_results_locate(path);
    bool is_folder = strcmp(file, path) != 0;

    if (is_folder) {
        side.perf = cts_results_read_other(path, CTS_PERF_FILE);
        if ((side.perf == NULL) || cts_folder_has(path, CTS_RESULTS_FILE)) {
            side.head = cts_results_read_folder(path, keep_case, side.cases);
        }
    } else {
        cts_input_t input = cts_input_open(path, CTS_RESULTS_MAX);
        json_t *head      = cts_results_read_any(&input, keep_case, side.cases);

        *(json_is_array(json_object_get(head, "rows")) ? &side.perf :
                                                         &side.head) = head;
        cts_input_close(&input);
    }
    free(file);
    return side;
}

static void free_side(side_t *side)
{
    json_decref(side->head);
    json_decref(side->perf);
    json_decref(side->cases);
}

static const json_t *manifest_of(const side_t *side)
{
    return json_object_get((side->head != NULL) ? side->head : side->perf,
                           "manifest");
}

static cts_status_t status_of(const json_t *kept)
{
    return (kept != NULL) ?
                   (cts_status_t)json_integer_value(json_array_get(kept, 0)) :
                   ABSENT;
}

static const char *name_of(cts_status_t status)
{
    return (status == ABSENT) ? "(none)" : cts_status_name(status);
}

static trend_t trend_of(cts_status_t before, cts_status_t after)
{
    static const int severity[] = {
            [CTS_PASS] = 0,  [CTS_WARN] = 0,    [CTS_SKIP] = 1,
            [ABSENT] = 1,    [CTS_KNOWN] = 1,   [CTS_FAIL] = 2,
            [CTS_CRASH] = 3, [CTS_TIMEOUT] = 3, [CTS_BROKEN] = 3};

    if (severity[after] > severity[before]) {
        return WORSE;
    }
    return ((severity[after] == 0) && (before > CTS_SKIP) &&
            (before != ABSENT) && (before != after)) ?
                   BETTER :
                   OTHERWISE;
}

static void compare_case(json_t *const *trends, const char *name,
                         const json_t *before, const json_t *after)
{
    cts_status_t old = status_of(before), new = status_of(after);
    const char *rule   = json_string_value(json_array_get(after, 1));
    const char *reason = json_string_value(json_array_get(after, 2));

    if ((old == new) &&
        json_equal(json_array_get(before, 1), json_array_get(after, 1))) {
        return;
    }
    rule   = (rule != NULL) ? rule : "";
    reason = (reason != NULL) ? reason : "";
    json_array_append_new(trends[trend_of(old, new)],
                          json_sprintf("%s: %s -> %s%s%s%s%.*s", name,
                                       name_of(old), name_of(new),
                                       (reason[0] != '\0') ? "   " : "", rule,
                                       (rule[0] != '\0') ? ": " : "",
                                       (int)strcspn(reason, "\n"), reason));
}

/* Takes the cases that both have out of the second side. */
static void compare_cases(json_t *const *trends, const side_t *before,
                          side_t *after, const json_t *pairs)
{
    const char *name;
    json_t *kept;

    json_object_foreach (before->cases, name, kept) {
        char *paired = cts_devices_rename(pairs, name);

        if (cts_shard_has(cts_shard_read(after->head), paired)) {
            compare_case(trends, paired, kept,
                         json_object_get(after->cases, paired));
        }
        json_object_del(after->cases, paired);
        free(paired);
    }
    json_object_foreach (after->cases, name, kept) {
        if (cts_shard_has(cts_shard_read(before->head), name)) {
            compare_case(trends, name, NULL, kept);
        }
    }
}

/* Frees the lines, and gives their number. */
static size_t print_section(const char *title, json_t *lines)
{
    size_t count = json_array_size(lines);

    if (count > 0) {
        printf("%s\n", title);
        for (size_t i = 0; i < count; ++i) {
            printf("  %s\n", json_string_value(json_array_get(lines, i)));
        }
        putchar('\n');
    }
    json_decref(lines);
    return count;
}

static void print_caveats(const char *path, const side_t *side)
{
    const char *emulation = cts_json_get_text(manifest_of(side), "emulation");

    if (emulation[0] != '\0') {
        printf("%s is EMULATED (%s)\n\n", path, emulation);
    }
    if (json_is_false(json_object_get(side->head, "complete"))) {
        printf("%s stopped before its last case\n\n", path);
    }
}

static size_t print_verdicts(const side_t *before, side_t *after,
                             const json_t *pairs)
{
    json_t *trends[TREND_LAST] = {json_array(), json_array(), json_array()};
    size_t worse, better, otherwise;

    compare_cases(trends, before, after, pairs);
    otherwise = print_section("Changed otherwise", trends[OTHERWISE]);
    better    = print_section("Better", trends[BETTER]);
    worse     = print_section("Worse", trends[WORSE]);
    printf("Cases: %zu worse, %zu better, %zu changed otherwise\n", worse,
           better, otherwise);
    return worse;
}

size_t cts_compare_runs(const char *before_path, const char *after_path,
                        double tolerance_percent)
{
    side_t before = read_side(before_path), after = read_side(after_path);
    json_t *pairs = cts_devices_pair(manifest_of(&before), manifest_of(&after));
    json_t *manifest = json_array(), *resources = json_array();
    json_t *speed = json_array();
    size_t worse  = 0, changes;

    if (((before.head == NULL) || (after.head == NULL)) &&
        ((before.perf == NULL) || (after.perf == NULL))) {
        cts_die("%s has only the figures of `perf`, and the other has none",
                (before.head == NULL) ? before_path : after_path);
    }
    print_caveats(before_path, &before);
    print_caveats(after_path, &after);
    cts_compare_manifests(manifest, manifest_of(&before), manifest_of(&after));
    cts_compare_resources(resources, manifest_of(&before), manifest_of(&after),
                          pairs);
    cts_compare_perf(speed, before.perf, after.perf, tolerance_percent);
    changes = print_section("Manifest", manifest);
    changes += print_section("Capabilities", resources);
    changes += print_section("Performance", speed);
    if (changes == 0) {
        printf("No change in the manifest or the capabilities%s\n",
               (before.perf != NULL) ? ", nor in performance" : "");
    }
    if ((before.head != NULL) && (after.head != NULL)) {
        worse = print_verdicts(&before, &after, pairs);
    }
    json_decref(pairs);
    free_side(&before);
    free_side(&after);
    return worse;
}

#include "runner/baseline.h"

#include "model/name.h"
#include "model/registry.h"
#include "results/csv.h"
#include "results/devices.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* More lines than this that match no case are only counted. */
#define UNMATCHED_NAMED 10

typedef struct expectation {
    char *name;
    uint32_t line; /* 0 in a results.json */
    uint8_t status;
    bool other_rules; /* --rule leaves it out */
    bool seen;
} expectation_t;

struct cts_baseline {
    char *path;
    const cts_options_t *options;
    expectation_t *entries;
    size_t count;
    json_t *by_name; /* Indices, by the name in lower case */
    size_t *globs;
    size_t glob_count;
    json_t *head; /* Of a results.json */
    json_t *old_devices;
    json_t *new_devices;
    json_t *notes;
};

static char *lower_case(char *text)
{
    for (char *c = text; *c != '\0'; ++c) {
        *c = (char)tolower((unsigned char)*c);
    }
    return text;
}

/* Frees the name. */
static expectation_t *find_exact(const cts_baseline_t *baseline, char *name)
{
    json_t *index = json_object_get(baseline->by_name, lower_case(name));

    free(name);
    return (index != NULL) ? &baseline->entries[json_integer_value(index)] :
                             NULL;
}

static char *with_any_device(const char *name)
{
    return cts_format("%.*s/*/%s", (int)strcspn(name, "/"), name,
                      cts_name_rest(name));
}

static bool is_glob(const char *name)
{
    size_t tl = strcspn(name, "/");

    if ((strcspn(name, "*?[") > tl) && (strncmp(name + tl, "/*/", 3) == 0)) {
        name = cts_name_rest(name);
    }
    return strpbrk(name, "*?[") != NULL;
}

static expectation_t *add(cts_baseline_t *baseline, const char *name,
                          cts_status_t status)
{
    char *key = lower_case(cts_format("%s", name));
    expectation_t *entry;

    json_object_set_new(baseline->by_name, key, json_integer(baseline->count));
    free(key);
    entry         = CTS_APPEND(baseline->entries, baseline->count);
    entry->name   = cts_format("%s", name);
    entry->status = status;
    return entry;
}

static cts_status_t parse_status(const char *word)
{
    /* With the spellings of deqp-runner and of prose. */
    static const char *const spellings[] = {[CTS_PASS]  = "pass passed",
                                            [CTS_SKIP]  = "skip skipped",
                                            [CTS_WARN]  = "warn warning",
                                            [CTS_KNOWN] = "known",
                                            [CTS_FAIL] =
                                                    "fail failed expectedfail",
                                            [CTS_CRASH]   = "crash crashed",
                                            [CTS_TIMEOUT] = "timeout",
                                            [CTS_BROKEN]  = "broken"};

    for (cts_status_t status = CTS_PASS; status < CTS_STATUS_LAST; ++status) {
        CTS_FOR_WORDS (spelling, spellings[status]) {
            if (strcasecmp(spelling, word) == 0) {
                return status;
            }
        }
    }
    return CTS_STATUS_LAST;
}

static void add_row(void *arg, const cts_row_t *row)
{
    cts_baseline_t *baseline = arg;
    cts_status_t status      = parse_status(row->value);
    const expectation_t *twin =
            find_exact(baseline, cts_format("%s", row->key));

    if (status == CTS_STATUS_LAST) {
        cts_input_refuse(row->path, row->line,
                         "there is no status '%s'; the choices are: pass, "
                         "skip, warn, known, fail, crash, timeout, broken",
                         row->value);
    }
    if ((cts_name_rest(row->key)[0] == '\0') && !is_glob(row->key)) {
        cts_input_refuse(row->path, row->line,
                         "'%s' is not a case name, which is "
                         "tl/device/area/case",
                         row->key);
    }
    if ((twin != NULL) && (twin->status != status)) {
        cts_input_refuse(row->path, row->line,
                         "line %u gives %s another status", twin->line,
                         row->key);
    }
    if (twin != NULL) {
        return;
    }
    if (is_glob(row->key)) {
        if (baseline->glob_count == CTS_BASELINE_GLOBS_MAX) {
            cts_input_refuse(row->path, row->line,
                             "at most %d lines may have wildcards other than "
                             "for the device",
                             CTS_BASELINE_GLOBS_MAX);
        }
        *CTS_APPEND(baseline->globs, baseline->glob_count) = baseline->count;
    }
    add(baseline, row->key, status)->line = row->line;
}

static void add_result(void *arg, cts_result_t *result)
{
    cts_baseline_t *baseline = arg;
    const cts_list_t *rules  = &baseline->options->rules;
    expectation_t *entry =
            add(baseline, result->name,
                (result->failed_as != CTS_STATUS_LAST) ? result->failed_as :
                                                         result->status);

    entry->other_rules = rules->count > 0;
    for (size_t i = 0; i < rules->count; ++i) {
        entry->other_rules &= !cts_list_has(&result->rules, rules->items[i]);
    }
}

cts_baseline_t *cts_baseline_load(const char *path,
                                  const cts_options_t *options)
{
    cts_baseline_t *baseline = cts_alloc(sizeof(*baseline));
    cts_input_t input;

    baseline->path    = cts_results_locate(path);
    baseline->options = options;
    baseline->by_name = json_object();
    baseline->notes   = json_array();
    input             = cts_input_open(baseline->path, CTS_RESULTS_MAX);
    if (cts_matches("*.json", baseline->path) ||
        (cts_input_peek(&input) == '{')) {
        baseline->head = cts_results_read(&input, add_result, baseline);
    } else {
        cts_input_limit(&input, CTS_CSV_MAX);
        cts_csv_read(&input, &(cts_csv_t){.form         = "name,status",
                                          .key_titles   = "name case test",
                                          .value_titles = "status result",
                                          .on_row       = add_row,
                                          .arg          = baseline});
    }
    cts_input_close(&input);
    return baseline;
}

void cts_baseline_free(cts_baseline_t *baseline)
{
    for (size_t i = 0; i < baseline->count; ++i) {
        free(baseline->entries[i].name);
    }
    json_decref(baseline->by_name);
    json_decref(baseline->head);
    json_decref(baseline->old_devices);
    json_decref(baseline->new_devices);
    json_decref(baseline->notes);
    free(baseline->entries);
    free(baseline->globs);
    free(baseline->path);
    free(baseline);
}

/* Frees the sentence. */
static void add_remark(cts_baseline_t *baseline, char *sentence)
{
    json_array_append_new(baseline->notes, cts_json_text(sentence));
    free(sentence);
}

json_t *cts_baseline_notes(const cts_baseline_t *baseline)
{
    return baseline->notes;
}

void cts_baseline_pair_devices(cts_baseline_t *baseline, const json_t *manifest)
{
    const json_t *old = json_object_get(baseline->head, "manifest");
    const char *from;
    json_t *to;

    baseline->old_devices = cts_devices_pair(manifest, old);
    baseline->new_devices = cts_devices_pair(old, manifest);
    json_object_foreach (baseline->new_devices, from, to) {
        add_remark(baseline, cts_format("The baseline's %s stands for %s.",
                                        from, json_string_value(to)));
    }
    if (json_is_false(json_object_get(baseline->head, "complete"))) {
        add_remark(baseline,
                   cts_format("The baseline's run had stopped early."));
    }
}

/* Gives the most specific line that matches the name, and marks all matching
 * lines as seen. */
static expectation_t *find(const cts_baseline_t *baseline, const char *name)
{
    expectation_t *exact = find_exact(
            baseline, cts_devices_rename(baseline->old_devices, name));
    expectation_t *found = find_exact(baseline, with_any_device(name));

    if (found != NULL) {
        found->seen = true;
    }
    if (exact != NULL) {
        exact->seen = true;
        found       = exact;
    }
    for (size_t i = 0;
         (baseline->entries != NULL) && (i < baseline->glob_count); ++i) {
        expectation_t *glob = &baseline->entries[baseline->globs[i]];

        if (((found == NULL) || !glob->seen) &&
            (fnmatch(glob->name, name, FNM_CASEFOLD) == 0)) {
            glob->seen = true;
            found      = (found != NULL) ? found : glob;
        }
    }
    return found;
}

static bool has_passed(cts_status_t status)
{
    return (status == CTS_PASS) || (status == CTS_WARN);
}

/* An intermittent defect may simply not have shown in the baseline's run. */
static bool is_intermittent(const cts_result_t *result)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        if (registry->defects[i]->intermittent &&
            cts_list_has(&result->defects, registry->defects[i]->id)) {
            return true;
        }
    }
    return false;
}

/* Whether the baseline expects this failure. A plain failure is expected where
 * there was a crash or a time-out. */
static bool is_expected(cts_status_t before, const cts_result_t *result)
{
    cts_status_t now = result->status;

    return !result->flaky && ((now == before) ||
                              ((now == CTS_FAIL) && ((before == CTS_CRASH) ||
                                                     (before == CTS_TIMEOUT))));
}

static void rewrite(cts_result_t *result, cts_status_t status,
                    const char *preface)
{
    result->status = status;
    result->reason = cts_result_text(result, "%s: %s", preface, result->reason);
}

static void judge(cts_status_t before, cts_result_t *result)
{
    cts_status_t now = result->status;

    result->baseline = before;
    if ((now >= CTS_FAIL) && is_expected(before, result)) {
        result->failed_as = now;
        rewrite(result, CTS_KNOWN, "as in the baseline");
    } else if (has_passed(before) && (now == CTS_SKIP)) {
        rewrite(result, CTS_FAIL, "passed in the baseline, and now skips");
    } else if (has_passed(before) && (now == CTS_KNOWN) &&
               !is_intermittent(result)) {
        rewrite(result, CTS_FAIL,
                "passed in the baseline, and now has a known defect");
    }
}

void cts_baseline_apply(cts_baseline_t *baseline, cts_result_t *result)
{
    const char *name           = result->name;
    const expectation_t *entry = find(baseline, name);

    if (entry == NULL) {
        return;
    }
    if (result->baseline == CTS_STATUS_LAST) {
        judge(entry->status, result);
    }
    if ((entry->status >= CTS_KNOWN) && has_passed(result->status)) {
        add_remark(
                baseline,
                cts_format("Fixed: %s now passes; the baseline expects `%s`.",
                           name, cts_status_name(entry->status)));
    }
}

void cts_baseline_find_missing(cts_baseline_t *baseline,
                               const cts_inventory_t *inventory,
                               cts_on_result_t on_result, void *arg)
{
    size_t unmatched = 0, unselected = 0;

    for (size_t i = 0; i < baseline->count; ++i) {
        const expectation_t *entry = &baseline->entries[i];
        char *name;

        if (entry->seen || (entry->status == CTS_SKIP)) {
            continue;
        }
        name = cts_devices_rename(baseline->new_devices, entry->name);
        if (entry->other_rules || !cts_select_covers(inventory, name)) {
            ++unselected;
        } else if (has_passed(entry->status)) {
            cts_result_t *result = cts_result_create(name, CTS_FAIL);

            result->finding = "baseline-missing";
            result->reason =
                    "passed in the baseline, and is missing from this run";
            result->baseline = entry->status;
            on_result(arg, result);
            cts_result_free(result);
        } else if (++unmatched <= UNMATCHED_NAMED) {
            add_remark(baseline,
                       cts_format("The baseline's %s matches no case.",
                                  entry->name));
        }
        free(name);
    }
    if (unmatched > UNMATCHED_NAMED) {
        add_remark(baseline,
                   cts_format("Nor do %zu more of its expected failures.",
                              unmatched - UNMATCHED_NAMED));
    }
    if (unselected > 0) {
        add_remark(baseline,
                   cts_format("Cases of the baseline that the options "
                              "leave out: %zu.",
                              unselected));
    }
}

#include "qualify/judge.h"

#include "entity/memory/kinds.h"
#include "model/name.h"
#include "qualify/waivers.h"
#include "report/render.h"
#include "results/folder.h"
#include "results/results.h"

#include <stdlib.h>
#include <string.h>

/* The soak and the sweep add results that the plan does not count. */
#define UNPLANNED_AREAS "soak perf"

typedef struct judge {
    const cts_case_list_t *list;
    const json_t *head;
    const json_t *manifest;
    json_t *waivers;
    json_t *names;    /* Of all results, as a set */
    json_t *on_gpu;   /* Of results on GPU memory, without the kinds */
    json_t *failures; /* By the name of the case or defect */
    json_t *common;
    json_t *missing; /* Sentences: results that are missing or not to be trusted
                      */
    size_t planned;
    size_t unproven_skips;
    bool waived;
    bool v2_tested;
    uint64_t digest;
} judge_t;

/* The digest leaves out real numbers and the order of members, because both
 * depend on the release of jansson that wrote the file. */
static uint64_t digest_of(const json_t *value)
{
    uint64_t digest = (uint64_t)json_integer_value(value) + json_is_true(value);
    const char *key;
    json_t *member;
    size_t i;

    if (json_is_string(value)) {
        return cts_hash(json_string_value(value), json_string_length(value));
    }
    json_array_foreach (value, i, member) {
        digest = cts_mix(digest, digest_of(member));
    }
    json_object_foreach ((json_t *)value, key, member) {
        digest += cts_mix(cts_hash(key, strlen(key)), digest_of(member));
    }
    return digest;
}

/* Adds the figures, rounded to the digits that perf.json holds. */
static uint64_t digest_of_perf(const json_t *perf)
{
    uint64_t digest = digest_of(perf);
    char figures[64];
    json_t *row;
    size_t i;

    json_array_foreach (json_object_get(perf, "rows"), i, row) {
        int length = snprintf(
                figures, sizeof(figures), "%.5e %.5e",
                json_number_value(json_object_get(row, "latency_us")),
                json_number_value(json_object_get(row, "bandwidth_gbs")));

        digest = cts_mix(digest, cts_hash(figures, length));
    }
    return digest;
}

/* Frees the sentence. */
static void add_missing(judge_t *judge, char *sentence)
{
    json_array_append_new(judge->missing, cts_json_text(sentence));
    free(sentence);
}

static void add_failure(judge_t *judge, const char *what, const char *why)
{
    if (json_object_get(judge->failures, what) == NULL) {
        json_object_set_new(judge->failures, what,
                            json_pack("{ss ss}", "what", what, "why", why));
    }
    cts_json_count(json_object_get(judge->failures, what), "cases");
}

static void waive_or_fail(judge_t *judge, const cts_result_t *result,
                          const char *defect, const char *why)
{
    if (cts_waivers_apply(judge->waivers, result, defect)) {
        judge->waived = true;
    } else {
        add_failure(judge, (defect != NULL) ? defect : result->name, why);
    }
}

static void judge_defects(judge_t *judge, const cts_result_t *result)
{
    const json_t *catalogue = json_object_get(judge->head, "defects");

    for (size_t i = 0; i < result->defects.count; ++i) {
        const char *id       = result->defects.items[i];
        const json_t *defect = json_object_get(catalogue, id);

        if (strcmp(cts_json_get_text(defect, "scope"), "common") == 0) {
            cts_json_count(judge->common, id);
        } else {
            waive_or_fail(judge, result, id,
                          cts_json_get_text(defect, "summary"));
        }
    }
}

/* A transport and a connection manager may have the same name. The row's
 * "kind=" tells which one the result belongs to. */
static const json_t *resource_of(const judge_t *judge,
                                 const cts_result_t *result, const char *needs)
{
    json_t *resource;
    size_t i;

    json_array_foreach (json_object_get(judge->manifest, "resources"), i,
                        resource) {
        if ((strcmp(cts_json_get_text(resource, "transport"),
                    result->transport) == 0) &&
            (strcmp(cts_json_get_text(resource, "device"), result->device) ==
             0) &&
            cts_row_applies(needs, judge->manifest, resource)) {
            return resource;
        }
    }
    return NULL;
}

static void judge_skip(judge_t *judge, const cts_result_t *result)
{
    const char *name  = result->name;
    const char *needs = cts_case_list_find(judge->list, cts_name_rest(name));
    const json_t *resource = resource_of(judge, result, needs);

    if ((resource != NULL) &&
        cts_row_is_unmet(needs, judge->manifest, resource)) {
        return;
    }
    if (cts_case_list_allows(judge->list, result)) {
        ++judge->unproven_skips;
    } else {
        add_missing(judge,
                    cts_format("%s skips (%s), which the capabilities do "
                               "not justify",
                               name, result->reason));
    }
}

static void judge_warning(judge_t *judge, const cts_result_t *result)
{
    const json_t *rule = json_object_get(json_object_get(judge->head, "rules"),
                                         result->rule);

    if (strcmp(cts_json_get_text(rule, "level"), "should") != 0) {
        add_missing(judge, cts_format("%s only warns, but not of a should rule",
                                      result->name));
    }
}

/* On a resource that takes no host memory, the name of each result ends in its
 * kinds of memory. Such a result counts for the row without that ending. */
static void record_gpu_result(judge_t *judge, const char *name)
{
    cts_name_t parts;

    cts_name_parse(name, cts_memory_find, &parts);
    if ((parts.memory != NULL) && (strchr(parts.memory + 1, '/') == NULL)) {
        char *row = cts_format("%.*s", (int)(parts.memory - name), name);

        json_object_set_new(judge->on_gpu, row, json_true());
        free(row);
    }
}

static void judge_result(void *arg, cts_result_t *result)
{
    judge_t *judge      = arg;
    const char *name    = result->name;
    const char *reason  = result->reason;
    cts_status_t status = result->status;
    json_t *json        = cts_result_to_json(result);

    judge->digest += cts_mix(0, digest_of(json));
    json_decref(json);
    judge->planned += !cts_has_word(UNPLANNED_AREAS, result->area);
    if (json_object_get(judge->names, name) != NULL) {
        add_missing(judge, cts_format("%s has two results", name));
    }
    json_object_set_new(judge->names, name, json_true());
    record_gpu_result(judge, name);
    judge_defects(judge, result);
    judge->v2_tested |=
            (strcmp(result->area, "v2") == 0) && (status != CTS_SKIP);

    if (status == CTS_SKIP) {
        judge_skip(judge, result);
    } else if (status == CTS_WARN) {
        judge_warning(judge, result);
    } else if (status == CTS_BROKEN) {
        add_failure(judge, name,
                    reason); /* What did not run cannot be waived */
    } else if ((status >= CTS_FAIL) ||
               ((status == CTS_KNOWN) && (result->defects.count == 0))) {
        waive_or_fail(judge, result, NULL, reason);
    }
}

static void require_rows(judge_t *judge, const json_t *resource)
{
    const char *rest;
    json_t *needs;

    json_object_foreach (judge->list->needs, rest, needs) {
        char *name =
                cts_format("%s/%s/%s", cts_json_get_text(resource, "transport"),
                           cts_json_get_text(resource, "device"), rest);

        if ((json_object_get(judge->names, name) == NULL) &&
            (json_object_get(judge->on_gpu, name) == NULL) &&
            cts_row_applies(json_string_value(needs), judge->manifest,
                            resource) &&
            !cts_row_is_unmet(json_string_value(needs), judge->manifest,
                              resource) &&
            !cts_case_list_allows_absence(judge->list, rest)) {
            add_missing(judge, cts_format("%s is required, and missing", name));
        }
        free(name);
    }
}

/* Gives the resource that the verdict is about. */
static const json_t *check_complete(judge_t *judge)
{
    json_int_t planned = json_integer_value(
            json_object_get(json_object_get(judge->head, "plan"), "cases"));
    const json_t *judged = NULL;
    size_t i, ifaces = 0;
    json_t *resource;

    json_array_foreach (json_object_get(judge->manifest, "resources"), i,
                        resource) {
        if (!json_is_true(json_object_get(resource, "selected"))) {
            continue;
        }
        if (strcmp(cts_json_get_text(resource, "kind"), "iface") == 0) {
            judged = resource;
            ++ifaces;
        }
        if (json_object_get(resource, "not_opened") != NULL) {
            add_failure(judge, cts_json_get_text(resource, "transport"),
                        cts_json_get_text(resource, "not_opened"));
        } else {
            require_rows(judge, resource);
        }
    }
    if (ifaces != 1) {
        add_missing(judge, cts_format("the manifest selects %zu transports and "
                                      "devices, not one",
                                      ifaces));
    }
    if ((json_int_t)judge->planned != planned) {
        add_missing(judge, cts_format("the run planned %lld cases, and has %zu",
                                      planned, judge->planned));
    }
    if (!json_is_true(json_object_get(judge->head, "complete"))) {
        add_missing(judge, cts_format("the run stopped before its end"));
    }
    return judged;
}

static const char *verdict_of(const judge_t *judge)
{
    if (json_object_size(judge->failures) + json_array_size(judge->missing) >
        0) {
        return CTS_NOT_CONFORMANT;
    }
    return judge->waived ? CTS_WITH_WAIVERS : CTS_CONFORMANT;
}

static json_t *values_of(json_t *object)
{
    json_t *values = json_array(), *value;
    const char *key;

    json_object_foreach (object, key, value) {
        json_array_append(values, value);
    }
    return values;
}

static json_t *hex(uint64_t number)
{
    return json_sprintf("%016jx", (uintmax_t)number);
}

json_t *cts_judge(const char *folder, const cts_case_list_t *list,
                  const json_t *waivers)
{
    cts_summary_t summary = cts_summary_read(folder);
    judge_t judge         = {.list     = list,
                             .head     = summary.head,
                             .manifest = summary.manifest,
                             .waivers  = json_deep_copy(waivers),
                             .names    = json_object(),
                             .on_gpu   = json_object(),
                             .failures = json_object(),
                             .common   = json_object(),
                             .missing  = json_array(),
                             .digest   = digest_of(summary.head)};
    const json_t *judged;
    json_t *found;

    for (size_t i = 0; i < json_array_size(judge.waivers); ++i) {
        json_object_set_new(json_array_get(judge.waivers, i), "cases",
                            json_integer(0));
    }
    json_decref(cts_results_read_folder(folder, judge_result, &judge));
    judged = check_complete(&judge);
    found  = json_pack(
             "{si ss ss ss sO? s{ss sb so} ss so so so so sI s{so so}}",
             "format", CTS_RESULTS_FORMAT, "verdict", verdict_of(&judge),
             "transport", cts_json_get_text(judged, "transport"), "device",
             cts_json_get_text(judged, "device"), "emulation",
             json_object_get(judge.manifest, "emulation"), "list", "version",
             list->version, "official", list->official, "digest",
             hex(list->digest), "tier",
             cts_json_get_text(judge.manifest, "tier"), "objections",
             values_of(judge.failures), "gaps", judge.missing, "waivers",
             judge.waivers, "common_defects", judge.common, "unproven_skips",
             (json_int_t)judge.unproven_skips, "digests", CTS_RESULTS_FILE,
             hex(judge.digest), CTS_PERF_FILE,
             hex((summary.perf != NULL) ? digest_of_perf(summary.perf) : 0));
    json_object_set_new(found, "v2_tested", json_boolean(judge.v2_tested));

    json_decref(judge.names);
    json_decref(judge.on_gpu);
    json_decref(judge.failures);
    cts_summary_free(&summary);
    return found;
}

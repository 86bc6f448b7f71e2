#include "qualify/judge.h"

#include "entity/memory/kinds.h"
#include "model/name.h"
#include "qualify/waivers.h"
#include "report/render.h"
#include "results/folder.h"
#include "results/results.h"
#include "results/seal.h"

#include <stdlib.h>
#include <string.h>

/* The soak and the sweep add results that the plan does not count. */
#define UNPLANNED_AREAS "soak perf"

typedef struct standing {
    json_t *failures; /* By the name of the case or defect */
    bool waived;
} standing_t;

typedef struct judge {
    const cts_case_list_t *list;
    const json_t *head;
    const json_t *manifest;
    json_t *waivers;
    json_t *names;  /* Of all results, as a set */
    json_t *on_gpu; /* Of results on GPU memory, without the kinds */

    /* List 1, and results whose rules have no claims, count all as core. */
    bool has_claims;
    standing_t core;
    standing_t resilience;
    json_t *ran_areas; /* Whether a case of each ran */
    json_t *ran_rules;
    json_t *harmless; /* Known defects that are not the transport's bugs */
    json_t *common;
    json_t *missing; /* Sentences: results that are missing or not to be trusted
                      */
    size_t planned;
    size_t unproven_skips;
    json_t *unproven; /* Their counts by reason */
    uint64_t digest;
} judge_t;

/* Adds the figures, rounded to the digits that perf.json holds. */
static uint64_t digest_of_perf(const json_t *perf)
{
    uint64_t digest = cts_digest(perf);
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

static void add_failure(standing_t *standing, const char *what, const char *why)
{
    if (json_object_get(standing->failures, what) == NULL) {
        json_object_set_new(standing->failures, what,
                            json_pack("{ss ss}", "what", what, "why", why));
    }
    cts_json_count(json_object_get(standing->failures, what), "cases");
}

/* Whether the broken rule, or the one that the case is about, has this value in
 * a member. In a case about a dead peer or a forbidden call, any rule may be
 * the one that breaks. */
static bool is_under(const judge_t *judge, const cts_result_t *result,
                     const char *member, const char *value)
{
    const json_t *rules = json_object_get(judge->head, "rules");
    const char *ids[]   = {result->rule, (result->rules.count > 0) ?
                                                 result->rules.items[0] :
                                                 result->rule};

    for (size_t i = 0; i < CTS_COUNT(ids); ++i) {
        if (strcmp(cts_json_get_text(json_object_get(rules, ids[i]), member),
                   value) == 0) {
            return true;
        }
    }
    return false;
}

static standing_t *standing_for(judge_t *judge, const cts_result_t *result)
{
    return (judge->has_claims &&
            is_under(judge, result, "claim", "resilience")) ?
                   &judge->resilience :
                   &judge->core;
}

static void waive_or_fail(judge_t *judge, const cts_result_t *result,
                          const char *defect, const char *why)
{
    standing_t *standing = standing_for(judge, result);

    if (cts_waivers_apply(judge->waivers, result, defect)) {
        standing->waived = true;
    } else {
        add_failure(standing, (defect != NULL) ? defect : result->name, why);
    }
}

/* A platform's defect counts if an application would fail by it. */
static bool is_harmless(const json_t *defect)
{
    const char *kind = cts_json_get_text(defect, "kind");

    return (strcmp(kind, "documentation") == 0) ||
           ((strcmp(kind, "platform") == 0) &&
            cts_has_word("leak cosmetic", cts_json_get_text(defect, "harm")));
}

static void judge_defects(judge_t *judge, const cts_result_t *result)
{
    const json_t *catalogue = json_object_get(judge->head, "defects");

    for (size_t i = 0; i < result->defects.count; ++i) {
        const char *id       = result->defects.items[i];
        const json_t *defect = json_object_get(catalogue, id);

        if (strcmp(cts_json_get_text(defect, "scope"), "common") == 0) {
            cts_json_count(judge->common, id);
        } else if ((result->status == CTS_WARN) ||
                   (judge->has_claims && is_harmless(defect))) {
            cts_json_count(judge->harmless, id);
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

    if (strcmp(result->finding, CTS_NOT_RUN) == 0) {
        add_failure(&judge->core, CTS_NOT_RUN, result->reason);
        return;
    }
    if ((resource != NULL) &&
        cts_row_is_unmet(needs, judge->manifest, resource)) {
        return;
    }
    if (cts_case_list_allows(judge->list, result)) {
        ++judge->unproven_skips;
        cts_json_count(judge->unproven, result->reason);
    } else {
        add_missing(judge,
                    cts_format("%s skips (%s), which the capabilities do "
                               "not justify",
                               name, result->reason));
    }
}

static void judge_warning(judge_t *judge, const cts_result_t *result)
{
    if (!is_under(judge, result, "level", "should")) {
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

    judge->digest += cts_mix(0, cts_digest(json));
    json_decref(json);
    judge->planned += !cts_has_word(UNPLANNED_AREAS, result->area);
    if (json_object_get(judge->names, name) != NULL) {
        add_missing(judge, cts_format("%s has two results", name));
    }
    json_object_set_new(judge->names, name, json_true());
    record_gpu_result(judge, name);
    judge_defects(judge, result);
    json_object_set_new(judge->ran_areas, result->area,
                        json_boolean((status != CTS_SKIP) ||
                                     json_is_true(json_object_get(
                                             judge->ran_areas, result->area))));
    for (size_t i = 0; (status != CTS_SKIP) && (i < result->rules.count); ++i) {
        json_object_set_new(judge->ran_rules, result->rules.items[i],
                            json_true());
    }

    if (status == CTS_SKIP) {
        judge_skip(judge, result);
    } else if (status == CTS_WARN) {
        judge_warning(judge, result);
    } else if (status == CTS_BROKEN) {
        /* What did not run cannot be waived. */
        add_failure(standing_for(judge, result), name, reason);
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
            add_failure(&judge->core, cts_json_get_text(resource, "transport"),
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

static const char *verdict_of(const judge_t *judge, const standing_t *one,
                              const standing_t *other)
{
    if (json_object_size(one->failures) + json_object_size(other->failures) +
                json_array_size(judge->missing) >
        0) {
        return CTS_NOT_CONFORMANT;
    }
    return (one->waived || other->waived) ? CTS_WITH_WAIVERS : CTS_CONFORMANT;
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

static json_t *find_untested(const judge_t *judge)
{
    json_t *areas = json_array(), *rules = json_array(), *value;
    const char *key;

    json_object_foreach (judge->ran_areas, key, value) {
        if (!json_is_true(value)) {
            json_array_append_new(areas, json_string(key));
        }
    }
    json_object_foreach (json_object_get(judge->head, "rules"), key, value) {
        if (json_object_get(judge->ran_rules, key) == NULL) {
            json_array_append_new(rules, json_string(key));
        }
    }
    return json_pack("{so so so}", "areas", areas, "rules", rules, "skips",
                     judge->unproven);
}

static void add_claims(json_t *found, const judge_t *judge,
                       bool with_resilience)
{
    const standing_t *core = &judge->core, *resilience = &judge->resilience;
    json_t *more =
            json_pack("{ss s{ss ss} so}", "claim",
                      with_resilience ? "resilience" : "core", "claims", "core",
                      verdict_of(judge, core, core), "resilience",
                      verdict_of(judge, resilience, core),
                      "resilience_objections", values_of(resilience->failures));

    json_object_update(found, more);
    json_decref(more);
}

json_t *cts_judge(const char *folder, const cts_case_list_t *list,
                  const json_t *waivers, bool with_resilience)
{
    cts_summary_t summary = cts_summary_read(folder);
    judge_t judge         = {.list       = list,
                             .head       = summary.head,
                             .manifest   = summary.manifest,
                             .waivers    = json_deep_copy(waivers),
                             .names      = json_object(),
                             .on_gpu     = json_object(),
                             .core       = {json_object()},
                             .resilience = {json_object()},
                             .ran_areas  = json_object(),
                             .ran_rules  = json_object(),
                             .unproven   = json_object(),
                             .harmless   = json_object(),
                             .common     = json_object(),
                             .missing    = json_array(),
                             .digest     = cts_digest(summary.head)};
    const json_t *judged;
    json_t *found;

    judge.has_claims = cts_case_list_has_claims(list) &&
                       json_is_true(json_object_get(judge.head, "sealed"));
    for (size_t i = 0; i < json_array_size(judge.waivers); ++i) {
        json_object_set_new(json_array_get(judge.waivers, i), "cases",
                            json_integer(0));
    }
    json_decref(cts_results_read_folder(folder, judge_result, &judge));
    judged = check_complete(&judge);
    found  = json_pack(
             "{si ss ss ss sO? s{ss sb so} ss so so so so sI s{so so}}",
             "format", CTS_RESULTS_FORMAT, "verdict",
             verdict_of(&judge, &judge.core,
                       with_resilience ? &judge.resilience : &judge.core),
             "transport", cts_json_get_text(judged, "transport"), "device",
             cts_json_get_text(judged, "device"), "emulation",
             json_object_get(judge.manifest, "emulation"), "list", "version",
             list->version, "official", list->official, "digest",
             hex(list->digest), "tier",
             cts_json_get_text(judge.manifest, "tier"), "objections",
             values_of(judge.core.failures), "gaps", judge.missing, "waivers",
             judge.waivers, "common_defects", judge.common, "unproven_skips",
             (json_int_t)judge.unproven_skips, "digests", CTS_RESULTS_FILE,
             hex(judge.digest), CTS_PERF_FILE,
             hex((summary.perf != NULL) ? digest_of_perf(summary.perf) : 0));
    json_object_set_new(
            found, "v2_tested",
            json_boolean(json_is_true(json_object_get(judge.ran_areas, "v2"))));
    json_object_set_new(found, "harmless_defects", judge.harmless);
    json_object_set_new(found, "not_tested", find_untested(&judge));
    json_object_set_new(found, "conditions", cts_conditions(judge.head));
    if (judge.has_claims) {
        add_claims(found, &judge, with_resilience);
    }

    json_decref(judge.names);
    json_decref(judge.on_gpu);
    json_decref(judge.core.failures);
    json_decref(judge.resilience.failures);
    json_decref(judge.ran_areas);
    json_decref(judge.ran_rules);
    cts_summary_free(&summary);
    return found;
}

#include "runner/trials.h"

#include "runner/verdict.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* More would only repeat the message, and each may wait out a time-out. */
#define NEW_FINDINGS_MAX 3

typedef struct trial {
    char *name;
    uint64_t place; /* In the order that the seed gives */
} trial_t;

struct cts_trials {
    trial_t *items;
    size_t listed;
    size_t chosen; /* The first so many are to run */
    size_t done;
    size_t skipped;
    size_t new_findings;
    cts_result_t *worst;
    json_t *failed;
};

static bool is_selected(const cts_list_t *globs, const char *name)
{
    bool selected = globs->count == 0;

    for (size_t i = 0; i < globs->count; ++i) {
        selected |= fnmatch(globs->items[i], name, 0) == 0;
    }
    return selected || cts_list_has(globs, name);
}

static int compare_places(const void *left, const void *right)
{
    const trial_t *a = left, *b = right;

    return (a->place > b->place) - (a->place < b->place);
}

/* A trial's place depends on its name alone. So the sample hardly changes if
 * timing adds a trial to the list. */
static cts_trials_t *choose(const cts_options_t *options,
                            const cts_entry_t *entry, const cts_job_t *job)
{
    uint64_t seed        = cts_entry_seed(entry, options->seed);
    size_t sample        = entry->test_case->sample;
    cts_trials_t *trials = cts_alloc(sizeof(*trials));

    for (size_t i = 0; i < job->record_count; ++i) {
        char *name = cts_printable((const char *)job->records[i]->data,
                                   job->records[i]->length);

        if ((name[0] != '\0') && is_selected(&options->trials, name)) {
            *CTS_APPEND(trials->items, trials->listed) = (trial_t){
                    name, cts_mix(seed, cts_hash(name, strlen(name)))};
        } else {
            free(name);
        }
    }
    if (trials->listed > 0) {
        qsort(trials->items, trials->listed, sizeof(trial_t), compare_places);
    }
    trials->chosen = ((sample == 0) || options->full_tier ||
                      (options->trials.count > 0)) ?
                             trials->listed :
                             CTS_MIN(sample, trials->listed);
    trials->failed = json_array();
    return trials;
}

static void name_trial(cts_result_t *result, const char *name)
{
    char *quoted = cts_shell_quote(name);

    result->reason =
            cts_result_text(result, "trial %s, %s", name, result->reason);
    result->again =
            cts_result_text(result, "%s --trial %s", result->again, quoted);
    free(quoted);
}

static void note_failure(cts_trials_t *trials, const char *name,
                         const cts_result_t *result)
{
    json_t *whole = cts_result_to_json(result), *brief = json_object();

    json_object_set_new(brief, "trial", cts_json_text(name));
    CTS_FOR_WORDS (key, "status rule finding facts defects reason") {
        if (json_object_get(whole, key) != NULL) {
            json_object_set(brief, key, json_object_get(whole, key));
        }
    }
    json_array_append_new(trials->failed, brief);
    json_decref(whole);
}

static void merge(cts_trials_t *trials, cts_result_t *result)
{
    const char *name     = cts_trials_next(trials);
    cts_result_t *lesser = result;

    ++trials->done;
    trials->skipped += result->status == CTS_SKIP;
    if (result->status > CTS_SKIP) {
        note_failure(trials, name, result);
        name_trial(result, name);
        trials->new_findings += cts_status_is_red(result->status, false) ||
                                (strstr(result->facts, "waited=") != NULL &&
                                 result->defects.count == 0);
    }
    /* The case skips only if each trial does. */
    if ((result->status == CTS_SKIP) ?
                ((trials->done == 1) && (trials->worst->status == CTS_PASS)) :
                ((trials->worst->status == CTS_SKIP) ||
                 cts_verdict_outweighs(result, trials->worst))) {
        lesser        = trials->worst;
        trials->worst = result;
    }
    for (size_t i = 0; i < lesser->defects.count; ++i) {
        cts_result_add(trials->worst, &trials->worst->defects,
                       lesser->defects.items[i]);
    }
    trials->worst->seconds += lesser->seconds;
    cts_result_free(lesser);
}

static bool is_over(const cts_trials_t *trials,
                    const cts_inventory_t *inventory)
{
    const cts_options_t *options = inventory->options;

    return (trials->done == trials->chosen) ||
           (cts_pool_loss(inventory->pool) != NULL) ||
           (options->fail_fast &&
            cts_status_is_red(trials->worst->status, options->strict)) ||
           ((options->trials.count == 0) &&
            (trials->new_findings == NEW_FINDINGS_MAX));
}

static cts_result_t *conclude(cts_trials_t *trials, bool was_filtered)
{
    cts_result_t *result = trials->worst;

    if (was_filtered && (trials->listed == 0) && (result->status == CTS_PASS)) {
        result->status  = CTS_SKIP;
        result->finding = "no-trial";
        result->reason  = "has no trial that --trial selects";
    }
    json_object_set_new(
            result->extra, "trials",
            json_pack("{sIsIsIsO}", "listed", (json_int_t)trials->listed, "run",
                      (json_int_t)trials->done, "skipped",
                      (json_int_t)trials->skipped, "failed", trials->failed));
    trials->worst = NULL;
    cts_trials_free(trials);
    return result;
}

const char *cts_trials_next(const cts_trials_t *trials)
{
    return (trials == NULL) ? "" : trials->items[trials->done].name;
}

cts_result_t *cts_trials_take(cts_trials_t **trials_p,
                              const cts_inventory_t *inventory,
                              const cts_entry_t *entry, const cts_job_t *job,
                              cts_result_t *result)
{
    cts_trials_t *trials = *trials_p;

    if (trials == NULL) {
        trials        = choose(inventory->options, entry, job);
        trials->worst = result;
    } else {
        merge(trials, result);
    }
    *trials_p = is_over(trials, inventory) ? NULL : trials;
    return (*trials_p == NULL) ?
                   conclude(trials, inventory->options->trials.count > 0) :
                   NULL;
}

void cts_trials_free(cts_trials_t *trials)
{
    if (trials == NULL) {
        return;
    }
    for (size_t i = 0; i < trials->listed; ++i) {
        free(trials->items[i].name);
    }
    if (trials->worst != NULL) {
        cts_result_free(trials->worst);
    }
    json_decref(trials->failed);
    free(trials->items);
    free(trials);
}

#include "explore/explore.h"

#include "explore/finding.h"
#include "explore/search.h"
#include "explore/triage.h"
#include "results/result.h"

#include <stdlib.h>
#include <string.h>

/* One sequence in so many keeps the excluded shapes, since a shape may be
 * harmless in it and lead to a new failure. */
#define UNFILTERED_ONE_IN 8

/* Shrinking costs as much as a hundred sequences, so failures with a symptom
 * that has been seen get only this share of the time. */
#define REPEAT_SHARE 0.3

/* The variants that change what steps are legal, or how soon queues fill. */
#define VARIANT_AXES (CTS_EACH_FAILURE_VARIANT | CTS_EACH_QUEUE_VARIANT)

/* A search space: one resource in one configuration. */
typedef struct space {
    const cts_dut_t *dut;
    unsigned played;
    double seconds;
    double repeat_seconds;
} space_t;

/* A shrunk sequence that fails. Its shape is removed from later sequences. */
typedef struct exclusion {
    cts_sequence_t shape;
    char *symptom;
} exclusion_t;

typedef struct search {
    const cts_exploration_t *exploration;
    space_t *spaces;
    size_t space_count;
    exclusion_t *exclusions;
    size_t exclusion_count;
    json_t *causes;
    bool stopped;
} search_t;

#define FOR_EXCLUSIONS(_item, _search) \
    for (const exclusion_t *_item = (_search)->exclusions; \
         _item < (_search)->exclusions + (_search)->exclusion_count; \
         ++(_item))

static void deliver(search_t *search, cts_result_t *verdict)
{
    search->stopped |=
            !search->exploration->on_verdict(search->exploration->arg, verdict);
    cts_result_free(verdict);
}

static void investigate(search_t *search, cts_triage_t *triage)
{
    const cts_exploration_t *exploration = search->exploration;
    char *shape, *cause;
    cts_result_t *verdict;
    bool is_new;

    cts_triage_shrink(triage);
    shape   = cts_sequence_shape(&triage->sequence);
    verdict = cts_finding_verdict(exploration, triage->dut, shape,
                                  triage->failure, NULL);
    cause   = cts_finding_cause(verdict, &triage->sequence, triage->failure);
    is_new  = json_object_get(search->causes, cause) == NULL;

    if (!is_new || (verdict->status != CTS_TIMEOUT) ||
        cts_triage_confirm(triage)) {
        *CTS_APPEND(search->exclusions, search->exclusion_count) =
                (exclusion_t){triage->sequence, cts_symptom(triage->failure)};
        if (is_new) {
            json_object_set_new_nocheck(search->causes, cause, json_true());
            cts_finding_save(exploration, triage->dut, &triage->sequence,
                             triage->failure, verdict);
            search->stopped |=
                    !exploration->on_verdict(exploration->arg, verdict);
        }
    }
    cts_result_free(verdict);
    free(cause);
    free(shape);
}

static bool applies_to(const exclusion_t *exclusion,
                       const cts_sequence_t *sequence)
{
    return (strcmp(exclusion->shape.transport, sequence->transport) == 0) &&
           ((exclusion->shape.variant[0] == '\0') ||
            (strcmp(exclusion->shape.variant, sequence->variant) == 0));
}

static void handle_failure(search_t *search, space_t *space,
                           cts_triage_t *triage)
{
    char *symptom    = cts_symptom(triage->failure);
    bool seen_before = false, explained = false;
    double start = cts_now();

    FOR_EXCLUSIONS(exclusion, search)
    {
        if (applies_to(exclusion, &triage->sequence) &&
            (strcmp(exclusion->symptom, symptom) == 0)) {
            seen_before = true;
            explained |=
                    (exclusion->shape.count == 0) ||
                    (cts_find_shape(&triage->sequence, &exclusion->shape) >= 0);
        }
    }
    free(symptom);
    if (!seen_before || (!explained && (space->repeat_seconds <=
                                        REPEAT_SHARE * space->seconds))) {
        investigate(search, triage);
        space->repeat_seconds += seen_before ? cts_now() - start : 0;
    }
}

static void next_sequence(const search_t *search, space_t *space,
                          cts_sequence_t *sequence)
{
    const cts_dut_t *dut = space->dut;
    uint64_t seed        = search->exploration->inventory->options->seed;

    CTS_COPY(sequence->transport, dut->resource.tl);
    CTS_COPY(sequence->device, dut->resource.device);
    CTS_COPY(sequence->variant,
             (dut->variant != NULL) ? dut->variant->name : "");
    seed = cts_mix(seed,
                   cts_hash(sequence->variant, strlen(sequence->variant)));
    cts_generate(&dut->resource, cts_mix(seed, space->played++), sequence);
    FOR_EXCLUSIONS(exclusion, search)
    {
        if ((space->played % UNFILTERED_ONE_IN != 0) &&
            applies_to(exclusion, sequence)) {
            cts_exclude_shape(&dut->resource, sequence, &exclusion->shape);
        }
    }
}

static void play_next(search_t *search, space_t *space)
{
    const cts_inventory_t *inventory = search->exploration->inventory;
    unsigned most                    = search->exploration->sequences;
    unsigned count                   = cts_explore_jobs(inventory);
    cts_explore_run_t runs[CTS_EXPLORE_JOBS_MAX];
    double start = cts_now();

    count = (most == 0) ? count : CTS_MIN(count, most - space->played);
    for (unsigned i = 0; i < count; ++i) {
        next_sequence(search, space, &runs[i].sequence);
    }
    if (!cts_explore_run(inventory, space->dut, runs, count,
                         CTS_SHORT_TIMEOUT)) {
        space->played -= count;
        search->stopped = true;
        return;
    }
    for (unsigned i = 0; i < count; ++i) {
        cts_triage_t triage = {inventory, space->dut, runs[i].sequence,
                               runs[i].job};

        if ((triage.failure->finding_count > 0) && !search->stopped) {
            handle_failure(search, space, &triage);
        }
        cts_job_free(triage.failure);
    }
    space->seconds += cts_now() - start;
}

static double weight(const space_t *space)
{
    return ((space->dut->variant != NULL) ||
            (space->dut->resource.resource_type == CTS_RESOURCE_CM)) ?
                   4 :
                   1;
}

/* Chooses the space that is furthest behind its share. An iface without a
 * variant gets four times the time of the others. */
static space_t *choose_space(search_t *search)
{
    unsigned most   = search->exploration->sequences;
    space_t *chosen = NULL;
    double least    = 0;

    for (space_t *g = search->spaces; g < search->spaces + search->space_count;
         ++g) {
        double share = (most != 0) ? g->played : g->seconds * weight(g);

        if (((most == 0) || (g->played < most)) &&
            ((chosen == NULL) || (share < least))) {
            chosen = g;
            least  = share;
        }
    }
    return chosen;
}

static const char *search_word(const cts_dut_t *dut)
{
    return (dut->resource.resource_type == CTS_RESOURCE_CM) ?
                   "search_sockaddr" :
                   "search";
}

static void add_space(search_t *search, const cts_dut_t *dut)
{
    const cts_exploration_t *exploration = search->exploration;

    if ((dut->variant != NULL) &&
        (!(dut->variant->axes & VARIANT_AXES) || (dut->problem != NULL))) {
        return;
    }
    if ((dut->problem != NULL) ||
        (cts_explore_memory(exploration->inventory, &dut->resource) == NULL)) {
        deliver(search,
                cts_finding_verdict(
                        exploration, dut, search_word(dut), dut->problem,
                        "this host has none of the memory that it moves"));
    } else {
        CTS_APPEND(search->spaces, search->space_count)->dut = dut;
    }
}

static void report_space(search_t *search, const space_t *space)
{
    cts_job_t whole       = {.seconds = space->seconds};
    cts_result_t *verdict = cts_finding_verdict(
            search->exploration, space->dut, search_word(space->dut),
            (space->played > 0) ? &whole : NULL,
            "the time ran out before its turn");

    json_object_set_new(verdict->extra, "sequences",
                        json_integer(space->played));
    search->exploration->on_verdict(search->exploration->arg, verdict);
    cts_result_free(verdict);
}

bool cts_explore(const cts_exploration_t *exploration)
{
    search_t search = {.exploration = exploration, .causes = json_object()};
    double end      = cts_now() + exploration->duration;
    space_t *space;

    for (size_t i = 0; i < exploration->inventory->dut_count; ++i) {
        add_space(&search, &exploration->inventory->duts[i]);
    }
    while (!search.stopped && (cts_now() < end) &&
           ((space = choose_space(&search)) != NULL)) {
        play_next(&search, space);
    }
    for (size_t i = 0; i < search.space_count; ++i) {
        report_space(&search, &search.spaces[i]);
    }
    json_decref(search.causes);
    for (size_t i = 0; i < search.exclusion_count; ++i) {
        free(search.exclusions[i].symptom);
    }
    free(search.exclusions);
    free(search.spaces);
    return !search.stopped;
}

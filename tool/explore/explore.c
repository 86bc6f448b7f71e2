#include "explore/explore.h"

#include "explore/finding.h"
#include "explore/inquiry.h"
#include "explore/search.h"
#include "results/result.h"

#include <stdlib.h>
#include <string.h>

/* A shape may also occur where it is harmless, and lead on to something new. */
#define UNSTEERED_ONE_IN 8

/* Shrinking costs as much as a hundred sequences, so failures with a symptom
 * that has been seen get only this share of the time. */
#define FAMILIAR_SHARE 0.3

/* The variants that change what steps are legal, or how soon queues fill. */
#define VARIANT_AXES (CTS_EACH_FAILURE_VARIANT | CTS_EACH_QUEUE_VARIANT)

/* One resource in one configuration. */
typedef struct ground {
    const cts_target_t *target;
    unsigned played;
    double seconds;
    double familiar_seconds;
} ground_t;

/* A shrunk sequence that fails, to steer around. */
typedef struct trap {
    cts_sequence_t shape;
    char *symptom;
} trap_t;

typedef struct search {
    const cts_exploration_t *exploration;
    ground_t *grounds;
    size_t ground_count;
    trap_t *traps;
    size_t trap_count;
    json_t *causes;
    bool stopped;
} search_t;

#define FOR_TRAPS(_trap, _search) \
    for (const trap_t *_trap = (_search)->traps; \
         _trap < (_search)->traps + (_search)->trap_count; ++(_trap))

static void deliver(search_t *search, json_t *verdict)
{
    search->stopped |=
            !search->exploration->on_verdict(search->exploration->arg, verdict);
    json_decref(verdict);
}

static void investigate(search_t *search, cts_inquiry_t *inquiry)
{
    const cts_exploration_t *exploration = search->exploration;
    char *shape, *cause;
    json_t *verdict;
    bool is_new;

    cts_inquiry_shrink(inquiry);
    shape   = cts_sequence_shape(&inquiry->sequence);
    verdict = cts_finding_verdict(exploration, inquiry->target, shape,
                                  inquiry->failure, NULL);
    cause   = cts_finding_cause(verdict, &inquiry->sequence, inquiry->failure);
    is_new  = json_object_get(search->causes, cause) == NULL;

    if (!is_new || (cts_result_status(verdict) != CTS_TIMEOUT) ||
        cts_inquiry_confirm(inquiry)) {
        *CTS_APPEND(search->traps, search->trap_count) =
                (trap_t){inquiry->sequence, cts_symptom(inquiry->failure)};
        if (is_new) {
            json_object_set_new_nocheck(search->causes, cause, json_true());
            cts_finding_save(exploration, inquiry->target, &inquiry->sequence,
                             inquiry->failure, verdict);
            deliver(search, json_incref(verdict));
        }
    }
    json_decref(verdict);
    free(cause);
    free(shape);
}

static bool lies_in_wait(const trap_t *trap, const cts_sequence_t *sequence)
{
    return (strcmp(trap->shape.transport, sequence->transport) == 0) &&
           ((trap->shape.variant[0] == '\0') ||
            (strcmp(trap->shape.variant, sequence->variant) == 0));
}

static void consider(search_t *search, ground_t *ground, cts_inquiry_t *inquiry)
{
    char *symptom = cts_symptom(inquiry->failure);
    bool familiar = false, explained = false;
    double start = cts_now();

    FOR_TRAPS (trap, search) {
        if (lies_in_wait(trap, &inquiry->sequence) &&
            (strcmp(trap->symptom, symptom) == 0)) {
            familiar = true;
            explained |=
                    (trap->shape.count == 0) ||
                    (cts_find_shape(&inquiry->sequence, &trap->shape) >= 0);
        }
    }
    free(symptom);
    if (!familiar || (!explained && (ground->familiar_seconds <=
                                     FAMILIAR_SHARE * ground->seconds))) {
        investigate(search, inquiry);
        ground->familiar_seconds += familiar ? cts_now() - start : 0;
    }
}

static void compose(const search_t *search, ground_t *ground,
                    cts_sequence_t *sequence)
{
    const cts_target_t *target = ground->target;
    uint64_t seed              = search->exploration->inventory->options->seed;

    CTS_COPY(sequence->transport, target->resource.tl);
    CTS_COPY(sequence->device, target->resource.device);
    CTS_COPY(sequence->variant,
             (target->variant != NULL) ? target->variant->name : "");
    seed = cts_mix(seed,
                   cts_hash(sequence->variant, strlen(sequence->variant)));
    cts_generate(&target->resource, cts_mix(seed, ground->played++), sequence);
    FOR_TRAPS (trap, search) {
        if ((ground->played % UNSTEERED_ONE_IN != 0) &&
            lies_in_wait(trap, sequence)) {
            cts_steer_around(&target->resource, sequence, &trap->shape);
        }
    }
}

static void play_next(search_t *search, ground_t *ground)
{
    const cts_inventory_t *inventory = search->exploration->inventory;
    unsigned most                    = search->exploration->sequences;
    unsigned count                   = cts_trial_width(inventory);
    cts_trial_t trials[CTS_TRIAL_WIDTH_MAX];
    double start = cts_now();

    count = (most == 0) ? count : CTS_MIN(count, most - ground->played);
    for (unsigned i = 0; i < count; ++i) {
        compose(search, ground, &trials[i].sequence);
    }
    if (!cts_trial_run(inventory, ground->target, trials, count,
                       CTS_QUICK_PATIENCE)) {
        ground->played -= count;
        search->stopped = true;
        return;
    }
    for (unsigned i = 0; i < count; ++i) {
        cts_inquiry_t inquiry = {inventory, ground->target, trials[i].sequence,
                                 trials[i].job};

        if ((inquiry.failure->finding_count > 0) && !search->stopped) {
            consider(search, ground, &inquiry);
        }
        cts_job_free(inquiry.failure);
    }
    ground->seconds += cts_now() - start;
}

static double weight(const ground_t *ground)
{
    return ((ground->target->variant != NULL) ||
            (ground->target->resource.resource_type == CTS_RESOURCE_CM)) ?
                   4 :
                   1;
}

/* The one that has had the least time; the default ifaces get the most. */
static ground_t *choose_ground(search_t *search)
{
    unsigned most    = search->exploration->sequences;
    ground_t *chosen = NULL;
    double least     = 0;

    for (ground_t *g = search->grounds;
         g < search->grounds + search->ground_count; ++g) {
        double share = (most != 0) ? g->played : g->seconds * weight(g);

        if (((most == 0) || (g->played < most)) &&
            ((chosen == NULL) || (share < least))) {
            chosen = g;
            least  = share;
        }
    }
    return chosen;
}

static const char *search_word(const cts_target_t *target)
{
    return (target->resource.resource_type == CTS_RESOURCE_CM) ?
                   "search_sockaddr" :
                   "search";
}

static void add_ground(search_t *search, const cts_target_t *target)
{
    const cts_exploration_t *exploration = search->exploration;

    if ((target->variant != NULL) && (!(target->variant->axes & VARIANT_AXES) ||
                                      (target->problem != NULL))) {
        return;
    }
    if ((target->problem != NULL) ||
        (cts_trial_memory(exploration->inventory, &target->resource) == NULL)) {
        deliver(search,
                cts_finding_verdict(
                        exploration, target, search_word(target),
                        target->problem,
                        "this host has none of the memory that it moves"));
    } else {
        CTS_APPEND(search->grounds, search->ground_count)->target = target;
    }
}

static void sum_up(search_t *search, const ground_t *ground)
{
    cts_job_t whole = {.seconds = ground->seconds};
    json_t *verdict = cts_finding_verdict(search->exploration, ground->target,
                                          search_word(ground->target),
                                          (ground->played > 0) ? &whole : NULL,
                                          "the time ran out before its turn");

    json_object_set_new(verdict, "sequences", json_integer(ground->played));
    search->exploration->on_verdict(search->exploration->arg, verdict);
    json_decref(verdict);
}

bool cts_explore(const cts_exploration_t *exploration)
{
    search_t search = {.exploration = exploration, .causes = json_object()};
    double end      = cts_now() + exploration->duration;
    ground_t *ground;

    for (size_t i = 0; i < exploration->inventory->target_count; ++i) {
        add_ground(&search, &exploration->inventory->targets[i]);
    }
    while (!search.stopped && (cts_now() < end) &&
           ((ground = choose_ground(&search)) != NULL)) {
        play_next(&search, ground);
    }
    for (size_t i = 0; i < search.ground_count; ++i) {
        sum_up(&search, &search.grounds[i]);
    }
    json_decref(search.causes);
    for (size_t i = 0; i < search.trap_count; ++i) {
        free(search.traps[i].symptom);
    }
    free(search.traps);
    free(search.grounds);
    return !search.stopped;
}

#include "explore/explore.h"

#include "explore/finding.h"
#include "explore/search.h"
#include "explore/trial.h"
#include "report/result.h"

#include <stdlib.h>
#include <string.h>

/* A hang is suspected quickly, and believed only after a long wait. */
#define QUICK_PATIENCE 0.1
#define FULL_PATIENCE  3.0

#define SHRINK_SECONDS 20.0
#define REPEATS        4

/* The variants that change what steps are legal, or how soon queues fill. */
#define VARIANT_AXES (CTS_EACH_FAILURE_VARIANT | CTS_EACH_QUEUE_VARIANT)

/* One resource in one configuration. */
typedef struct ground {
    const cts_target_t *target;
    unsigned played;
    double seconds;
} ground_t;

typedef struct search {
    const cts_exploration_t *exploration;
    ground_t *grounds;
    size_t ground_count;
    cts_sequence_t *shapes; /* To steer around */
    size_t shape_count;
    json_t *causes;
    bool stopped;

    /* While shrinking. */
    const cts_target_t *target;
    cts_job_t *failure;
    unsigned tries;
    double deadline;
} search_t;

static cts_job_t *play(search_t *search, const cts_sequence_t *sequence,
                       double patience)
{
    cts_job_t *job = search->stopped ?
                             NULL :
                             cts_trial_run(search->exploration->inventory,
                                           search->target, sequence, patience);

    search->stopped |= job == NULL;
    return job;
}

static void deliver(search_t *search, json_t *verdict)
{
    search->stopped |=
            !search->exploration->on_verdict(search->exploration->arg, verdict);
    json_decref(verdict);
}

static bool fails_again(search_t *search, const cts_sequence_t *sequence,
                        double patience)
{
    cts_job_t *job = play(search, sequence, patience);
    bool alike     = (job != NULL) && cts_fail_alike(job, search->failure);

    if (job != NULL) {
        cts_job_free(alike ? search->failure : job);
    }
    search->failure = alike ? job : search->failure;
    return alike;
}

static bool still_fails(void *arg, const cts_sequence_t *candidate)
{
    search_t *search = arg;

    for (unsigned i = 0; (i < search->tries) && (cts_now() < search->deadline);
         ++i) {
        if (fails_again(search, candidate, QUICK_PATIENCE)) {
            return true;
        }
    }
    return false;
}

/* A failure that depends on timing gets several tries at each step. */
static void shrink(search_t *search, cts_sequence_t *sequence)
{
    double scale    = search->exploration->inventory->options->time_scale;
    unsigned misses = 0;

    search->deadline = cts_now() + (SHRINK_SECONDS * scale);
    while ((misses < 4 * REPEATS) &&
           !fails_again(search, sequence, QUICK_PATIENCE)) {
        ++misses;
    }
    search->tries = (misses == 0) ? 1 : 2 * REPEATS;
    if (misses < 4 * REPEATS) {
        cts_shrink(&search->target->resource, sequence, still_fails, search);
    }
    if ((misses == 0) && (sequence->count > CTS_STEPS_MAX / 8)) {
        search->tries = REPEATS;
        cts_shrink(&search->target->resource, sequence, still_fails, search);
    }
}

static bool is_believed(search_t *search, const cts_sequence_t *sequence,
                        const json_t *verdict)
{
    bool believed = cts_result_status(verdict) != CTS_TIMEOUT;

    for (unsigned i = 0; (i < REPEATS) && !believed; ++i) {
        believed = fails_again(search, sequence, FULL_PATIENCE);
    }
    return believed;
}

static void investigate(search_t *search, cts_sequence_t *sequence)
{
    char *shape, *cause;
    json_t *verdict;
    bool is_new;

    shrink(search, sequence);
    shape   = cts_sequence_shape(sequence);
    verdict = cts_finding_verdict(search->exploration, search->target, shape,
                                  search->failure, NULL);
    cause   = cts_finding_cause(verdict, sequence, search->failure);
    is_new  = json_object_get(search->causes, cause) == NULL;

    if (!is_new || is_believed(search, sequence, verdict)) {
        *CTS_APPEND(search->shapes, search->shape_count) = *sequence;
        if (is_new) {
            json_object_set_new_nocheck(search->causes, cause, json_true());
            cts_finding_save(search->exploration, search->target, sequence,
                             search->failure, verdict);
            deliver(search, json_incref(verdict));
        }
    }
    json_decref(verdict);
    free(cause);
    free(shape);
}

static void steer(const search_t *search, cts_sequence_t *sequence)
{
    for (size_t i = 0; i < search->shape_count; ++i) {
        if (strcmp(search->shapes[i].transport, sequence->transport) == 0) {
            cts_steer_around(&search->target->resource, sequence,
                             &search->shapes[i]);
        }
    }
}

static void play_next(search_t *search, ground_t *ground)
{
    const cts_target_t *target = ground->target;
    uint64_t seed              = search->exploration->inventory->options->seed;
    cts_sequence_t sequence    = {0};
    double start               = cts_now();

    CTS_COPY(sequence.transport, target->resource.tl);
    CTS_COPY(sequence.device, target->resource.device);
    CTS_COPY(sequence.variant,
             (target->variant != NULL) ? target->variant->name : "");
    seed = cts_mix(seed, cts_hash(sequence.variant, strlen(sequence.variant)));
    search->target = target;
    cts_generate(&target->resource, cts_mix(seed, ground->played++), &sequence);
    steer(search, &sequence);

    search->failure = play(search, &sequence, QUICK_PATIENCE);
    if (search->failure != NULL) {
        if (search->failure->finding_count > 0) {
            investigate(search, &sequence);
        }
        cts_job_free(search->failure);
    }
    ground->seconds += cts_now() - start;
}

/* The one that has had the least time; a variant gets half as much. */
static ground_t *choose_ground(search_t *search)
{
    unsigned most    = search->exploration->sequences;
    ground_t *chosen = NULL;
    double least     = 0;

    for (ground_t *g = search->grounds;
         g < search->grounds + search->ground_count; ++g) {
        double share =
                (most != 0) ?
                        g->played :
                        g->seconds * ((g->target->variant != NULL) ? 2 : 1);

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
    return (target->resource.subject == CTS_SUBJECT_CM) ? "search_sockaddr" :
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
    free(search.shapes);
    free(search.grounds);
    return !search.stopped;
}

static const cts_target_t *find_target(const cts_inventory_t *inventory,
                                       const cts_sequence_t *sequence,
                                       const char *path)
{
    for (const cts_target_t *t = inventory->targets;
         t < inventory->targets + inventory->target_count; ++t) {
        if ((t->resource.subject == cts_sequence_subject(sequence)) &&
            (strcmp(t->resource.tl, sequence->transport) == 0) &&
            (strcmp((t->variant != NULL) ? t->variant->name : "",
                    sequence->variant) == 0) &&
            (t->problem == NULL) &&
            (cts_trial_memory(inventory, &t->resource) != NULL)) {
            return t;
        }
    }
    cts_die("%s: this host cannot open %s on %s%s%s; see `uct-cts devices`",
            path, sequence->transport, sequence->device,
            sequence->variant[0] ? " as the variant " : "", sequence->variant);
}

bool cts_explore_replay(const cts_exploration_t *exploration,
                        const cts_sequence_t *sequence, const char *path)
{
    search_t search = {
            .exploration = exploration,
            .target      = find_target(exploration->inventory, sequence, path)};
    cts_model_t model =
            cts_model_start(&search.target->resource, sequence->ranks);
    cts_job_t *job = NULL;
    json_t *verdict;
    char *shape;

    for (unsigned i = 0; i < sequence->count; ++i) {
        const char *refusal = cts_model_step(&model, &sequence->steps[i]);

        if (refusal != NULL) {
            cts_die("%s: step %u, %s, is not legal on %s: %s", path, i + 1,
                    cts_step_word(sequence->steps[i].kind), sequence->transport,
                    refusal);
        }
    }
    for (unsigned i = 0;
         (i < 5 * REPEATS) && ((job == NULL) || (job->finding_count == 0));
         ++i) {
        if (job != NULL) {
            cts_job_free(job);
        }
        job = play(&search, sequence, FULL_PATIENCE);
    }
    if (job == NULL) {
        return false;
    }

    shape   = cts_sequence_shape(sequence);
    verdict = cts_finding_verdict(exploration, search.target, shape, job, NULL);
    if (job->finding_count > 0) {
        cts_finding_save(exploration, search.target, sequence, job, verdict);
    }
    deliver(&search, verdict);
    cts_job_free(job);
    free(shape);
    return true;
}

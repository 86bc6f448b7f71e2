#include "explore/search.h"

#include <uct-cts/case.h>

typedef struct shrinker {
    const cts_resource_t *resource;
    cts_sequence_t *best;
    cts_still_fails_t still_fails;
    void *arg;

    /* Hashes of candidates that passed. Different removals often give the same
     * candidate. */
    uint64_t passed[4 * CTS_STEPS_MAX];
} shrinker_t;

static bool try_candidate(shrinker_t *shrinker, cts_sequence_t *candidate)
{
    uint64_t hash, *slot;

    cts_model_remove_illegal(shrinker->resource, candidate);
    hash = cts_mix(
            cts_hash(candidate->steps, candidate->count * sizeof(cts_step_t)),
            candidate->ranks);
    slot = &shrinker->passed[hash % CTS_COUNT(shrinker->passed)];
    if ((*slot == hash) || !shrinker->still_fails(shrinker->arg, candidate)) {
        *slot = hash;
        return false;
    }
    *shrinker->best = *candidate;
    return true;
}

/* Works from the end, since removing a step also removes its dependents. */
static bool remove_steps(shrinker_t *shrinker, unsigned chunk)
{
    bool shorter = false;

    for (unsigned end = shrinker->best->count; end > 0;) {
        cts_sequence_t candidate = *shrinker->best;
        unsigned count           = CTS_MIN(chunk, end);

        end -= count;
        cts_sequence_remove(&candidate, end, count);
        shorter |= try_candidate(shrinker, &candidate);
        end = CTS_MIN(end, shrinker->best->count);
    }
    return shorter;
}

/* Only a change that leaves all steps legal is tried. */
static bool try_step(shrinker_t *shrinker, unsigned index, cts_step_t step)
{
    cts_sequence_t candidate = *shrinker->best;

    candidate.steps[index] = step;
    cts_model_remove_illegal(shrinker->resource, &candidate);
    return (candidate.count == shrinker->best->count) &&
           try_candidate(shrinker, &candidate);
}

static void simplify_operation(shrinker_t *shrinker, unsigned index)
{
    const cts_step_t *best       = &shrinker->best->steps[index];
    const uct_iface_attr_t *attr = &shrinker->resource->attr;
    cts_op_t plainest            = cts_op_first(attr, CTS_EACH_OP);
    cts_step_t step              = {.kind   = CTS_STEP_POST,
                                    .ep     = best->ep,
                                    .op     = best->op,
                                    .length = best->length};

    if (best->kind != CTS_STEP_POST) {
        try_step(shrinker, index, step);
    }
    step        = *best;
    step.op     = plainest;
    step.length = CTS_MAX(cts_op_limits(attr, plainest).min, 8);
    if ((best->op != plainest) && try_step(shrinker, index, step)) {
        return;
    }

    step        = *best;
    step.length = CTS_MAX(cts_op_limits(attr, step.op).min, 8);
    if ((step.length < best->length) && !try_step(shrinker, index, step)) {
        /* A power of two is easier to read than a random length. */
        for (step.length = CTS_BIT(63 - __builtin_clzll(best->length - 1));
             (step.length > 8) && try_step(shrinker, index, step);) {
            step.length /= 4;
        }
    }
}

static void simplify_count(shrinker_t *shrinker, unsigned index)
{
    cts_step_t step = shrinker->best->steps[index];

    while (step.count > 1) {
        step.count = (step.count + 3) / 4;
        if (!try_step(shrinker, index, step)) {
            return;
        }
    }
}

static unsigned number_by_first_use(unsigned *numbers, unsigned *next,
                                    unsigned old)
{
    if (numbers[old] == 0) {
        numbers[old] = ++*next;
    }
    return numbers[old] - 1;
}

/* Numbers ranks and endpoints in the order of their use, and drops idle ranks.
 */
static void renumber(shrinker_t *shrinker)
{
    unsigned ranks[CTS_SEQUENCE_RANKS] = {0}, pairs[CTS_SEQUENCE_EPS / 2] = {0};
    unsigned rank_count = 0, pair_count = 0;
    cts_sequence_t candidate = *shrinker->best;

    for (cts_step_t *step = candidate.steps;
         step < candidate.steps + candidate.count; ++step) {
        unsigned fields = cts_step_fields(step->kind);

        if (fields & CTS_FIELD_RANK) {
            step->rank = number_by_first_use(ranks, &rank_count, step->rank);
        }
        if (fields & CTS_FIELD_PEER) {
            step->peer = number_by_first_use(ranks, &rank_count, step->peer);
        }
        if (fields & CTS_FIELD_EP) {
            step->ep = (2 *
                        number_by_first_use(pairs, &pair_count, step->ep / 2)) +
                       (step->ep % 2);
        }
    }
    candidate.ranks = CTS_MAX(rank_count, 1);
    try_candidate(shrinker, &candidate);
}

void cts_shrink(const cts_resource_t *resource, cts_sequence_t *sequence,
                cts_still_fails_t still_fails, void *arg)
{
    shrinker_t shrinker = {resource, sequence, still_fails, arg};

    for (unsigned chunk = sequence->count / 2; chunk > 1; chunk /= 2) {
        remove_steps(&shrinker, chunk);
    }
    remove_steps(&shrinker, 1);
    for (unsigned i = 0; i < sequence->count; ++i) {
        if (sequence->steps[i].op != CTS_OP_NONE) {
            simplify_operation(&shrinker, i);
        }
        simplify_count(&shrinker, i);
    }
    while (remove_steps(&shrinker, 1)) {
    }
    renumber(&shrinker);
}

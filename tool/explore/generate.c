#include "explore/search.h"

#define MIN_STEPS      8
#define MAX_STEPS      48
#define TRIES_PER_STEP 20
#define FAST_CALLS     200

typedef struct mix {
    uint64_t random;
    unsigned weights[CTS_STEP_LAST];
    unsigned total;
    cts_op_t ops[CTS_OP_LAST];
    unsigned op_count;
    unsigned length_bits; /* Lengths are below two to this power */
    unsigned next_ep;
    unsigned last_ep;
    bool is_uneven; /* Then one rank progresses far more than the others */
    unsigned fast_rank;
} mix_t;

static bool one_in(mix_t *mix, unsigned n)
{
    return cts_random(&mix->random) % n == 0;
}

/* Every sequence may use these kinds, since the others depend on them. */
static bool is_essential(cts_step_kind_t kind)
{
    return (kind == CTS_STEP_POST) || (kind == CTS_STEP_PROGRESS) ||
           (kind == CTS_STEP_LISTEN) || (kind == CTS_STEP_DIAL) ||
           (kind == CTS_STEP_REQUEST) || (kind == CTS_STEP_ACCEPT);
}

/* Leaving some kinds out makes combinations of the others more likely (swarm
 * testing: Groce and others, 2012). */
static void choose_weights(mix_t *mix, const cts_resource_t *resource)
{
    bool is_cm           = resource->resource_type == CTS_RESOURCE_CM;
    cts_step_kind_t last = is_cm ? CTS_STEP_LAST - 1 : CTS_STEP_EXIT;
    bool can_pair = resource->attr.cap.flags & UCT_IFACE_FLAG_CONNECT_TO_EP;
    bool can_connect =
            resource->attr.cap.flags & UCT_IFACE_FLAG_CONNECT_TO_IFACE;

    for (cts_step_kind_t kind = is_cm ? CTS_STEP_EXIT : 0; kind <= last;
         ++kind) {
        if (is_essential(kind) || one_in(mix, 2)) {
            mix->weights[kind] = (kind == CTS_STEP_EXIT) ?
                                         1 :
                                         cts_random_in(&mix->random, 2, 12);
        }
    }
    if (!is_cm) {
        bool pairs = can_pair && (!can_connect || one_in(mix, 3));

        mix->weights[pairs ? CTS_STEP_PAIR : CTS_STEP_CONNECT] += 3;
    }
    for (cts_step_kind_t kind = 0; kind < CTS_STEP_LAST; ++kind) {
        mix->total += mix->weights[kind];
    }
}

static void choose_ops(mix_t *mix, const uct_iface_attr_t *attr)
{
    cts_op_t supported[CTS_OP_LAST];
    unsigned count = 0;

    /* There are so many atomics that they would crowd out the rest. */
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (cts_op_supported(attr, op) &&
            ((op < CTS_ADD32) || one_in(mix, 6))) {
            supported[count++] = op;
        }
    }
    for (unsigned left = cts_random_in(&mix->random, 1, 5);
         (count > 0) && (left > 0); --left) {
        mix->ops[mix->op_count++] = supported[cts_random(&mix->random) % count];
    }
}

static cts_step_kind_t choose_kind(mix_t *mix)
{
    unsigned ticket      = cts_random(&mix->random) % mix->total;
    cts_step_kind_t kind = 0;

    while (ticket >= mix->weights[kind]) {
        ticket -= mix->weights[kind++];
    }
    return kind;
}

static size_t fit_length(size_t length, const cts_limits_t *limits)
{
    return CTS_MAX(CTS_MIN(length, limits->max), limits->min);
}

/* One step posts about 8 MiB at most. */
static unsigned fit_count(unsigned count, size_t length)
{
    return CTS_MIN(count, 1 + (8 * CTS_MIB / (length + 1)));
}

static size_t choose_length(mix_t *mix, const cts_limits_t *limits)
{
    unsigned bits = one_in(mix, 2) ?
                            mix->length_bits :
                            cts_random_in(&mix->random, 0, mix->length_bits);
    size_t length = cts_random(&mix->random) % CTS_BIT(bits);

    return fit_length(length, limits);
}

static cts_step_t propose(mix_t *mix, const cts_model_t *model)
{
    cts_step_t step = {.kind = choose_kind(mix)};
    unsigned fields = cts_step_fields(step.kind);

    if (fields & CTS_FIELD_RANK) {
        step.rank = cts_random(&mix->random) % model->ranks;
    }
    if (fields & CTS_FIELD_PEER) {
        step.ep   = CTS_MIN(mix->next_ep, CTS_SEQUENCE_EPS - 2);
        step.peer = (one_in(mix, 10) || (model->ranks == 1)) ?
                            step.rank :
                            (step.rank +
                             cts_random_in(&mix->random, 1, model->ranks - 1)) %
                                    model->ranks;
    } else if ((fields & CTS_FIELD_EP) && (mix->next_ep > 0)) {
        step.ep = one_in(mix, 2) ? cts_random(&mix->random) % mix->next_ep :
                                   mix->last_ep ^ one_in(mix, 3);
    }
    if (fields & CTS_FIELD_COUNT) {
        static const unsigned most[] = {1, 4, 32, CTS_STEP_COUNT_MAX,
                                        CTS_STEP_COUNT_MAX};

        step.count =
                cts_random_in(&mix->random, 1,
                              most[cts_random(&mix->random) % CTS_COUNT(most)]);
    }
    if ((step.kind == CTS_STEP_PROGRESS) && mix->is_uneven) {
        step.count = (step.rank == mix->fast_rank) ? FAST_CALLS : 1;
    }
    if ((fields & CTS_FIELD_OP) && (mix->op_count > 0)) {
        cts_limits_t limits;

        step.op     = mix->ops[cts_random(&mix->random) % mix->op_count];
        limits      = cts_op_limits(&model->resource->attr, step.op);
        step.length = choose_length(mix, &limits);
        if (step.count > 0) {
            step.count = fit_count(step.count, step.length);
        }
    }
    return step;
}

/* Adds the step if it is legal. */
static void append(mix_t *mix, cts_model_t *model, cts_sequence_t *sequence,
                   cts_step_t step)
{
    unsigned fields = cts_step_fields(step.kind);

    if (cts_model_step(model, &step) == NULL) {
        sequence->steps[sequence->count++] = step;
        mix->next_ep += (fields & CTS_FIELD_PEER) ? 2 : 0;
        mix->last_ep = (fields & CTS_FIELD_EP) ? step.ep : mix->last_ep;
    }
}

/* Posts up to `count` operations of about that length, without progress. */
static cts_step_t burst(const cts_model_t *model, unsigned ep, cts_op_t op,
                        size_t length, unsigned count)
{
    cts_limits_t limits = cts_op_limits(&model->resource->attr, op);

    length = fit_length(length, &limits);
    return (cts_step_t){CTS_STEP_BURST, ep, .op = op, .length = length,
                        .count = fit_count(count, length)};
}

/* Chance alone would seldom fill both directions. So an uneven sequence starts
 * with a full way back, and a large operation behind a small one. */
static void saturate(mix_t *mix, cts_model_t *model, cts_sequence_t *sequence)
{
    cts_op_t op = mix->ops[0];
    bool pairs  = mix->weights[CTS_STEP_PAIR] > mix->weights[CTS_STEP_CONNECT];
    unsigned back = pairs ? 1 : 2;

    append(mix, model, sequence,
           (cts_step_t){pairs ? CTS_STEP_PAIR : CTS_STEP_CONNECT, .peer = 1});
    if (!pairs) {
        append(mix, model, sequence,
               (cts_step_t){CTS_STEP_CONNECT, back, .rank = 1});
    }
    append(mix, model, sequence, (cts_step_t){CTS_STEP_FLUSH, 0});
    append(mix, model, sequence, (cts_step_t){CTS_STEP_FLUSH, back});
    append(mix, model, sequence,
           burst(model, back, CTS_AM_BCOPY, 16 * CTS_KIB, CTS_STEP_COUNT_MAX));
    append(mix, model, sequence, burst(model, 0, op, 8, 1));
    append(mix, model, sequence,
           burst(model, 0, op, 6 * CTS_MIB, CTS_STEP_COUNT_MAX));
    mix->weights[CTS_STEP_PROGRESS] += mix->total;
    mix->total *= 2;
}

void cts_generate(const cts_resource_t *resource, uint64_t seed,
                  cts_sequence_t *sequence)
{
    static const unsigned length_bits[] = {4, 7, 10, 14, 17, 20, 20, 23};
    mix_t mix                           = {.random = seed};
    unsigned wanted = cts_random_in(&mix.random, MIN_STEPS, MAX_STEPS);
    cts_model_t model;

    mix.length_bits =
            length_bits[cts_random(&mix.random) % CTS_COUNT(length_bits)];
    choose_weights(&mix, resource);
    choose_ops(&mix, &resource->attr);
    sequence->ranks = one_in(&mix, 3) ? cts_random_in(&mix.random, 3,
                                                      CTS_SEQUENCE_RANKS) :
                                        2;
    sequence->ranks = resource->in_process ? 1 : sequence->ranks;
    sequence->count = 0;
    model           = cts_model_start(resource, sequence->ranks);

    mix.is_uneven =
            (sequence->ranks > 1) && (mix.op_count > 0) && one_in(&mix, 8);
    if (mix.is_uneven) {
        mix.fast_rank = one_in(&mix, 2);
        saturate(&mix, &model, sequence);
    }
    for (unsigned tries = wanted * TRIES_PER_STEP;
         (tries > 0) && (sequence->count < wanted); --tries) {
        cts_step_t step = propose(&mix, &model);
        unsigned fields = cts_step_fields(step.kind);

        /* Until there is an endpoint, other steps would only waste room. */
        if ((mix.next_ep > 0) || (fields & CTS_FIELD_PEER) ||
            (step.kind == CTS_STEP_LISTEN)) {
            append(&mix, &model, sequence, step);
        }
    }
}

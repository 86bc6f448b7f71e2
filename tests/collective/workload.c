#include "workload.h"

size_t count_for(const cts_t *t, const cts_coll_params_t *params, size_t bytes)
{
    size_t blocks =
            cts_collective_has_blocks(params->collective) ? cts_ranks(t) : 1;

    return CTS_MAX(bytes / blocks / cts_type_size(params->type), 1);
}

cts_team_t *open_team(cts_t *t, unsigned colls, size_t bytes, bool lazy)
{
    cts_coll_params_t largest = {.collective = CTS_ALL_REDUCE,
                                 .type       = CTS_DOUBLE};
    cts_team_params_t params  = {.colls = colls, .nonblocking = lazy};

    largest.count = count_for(t, &largest, bytes) + cts_ranks(t);
    params.room   = colls * cts_coll_room(&largest, cts_ranks(t));
    return cts_team_open(t, &params);
}

static cts_coll_params_t draw(const cts_t *t, cts_collective_t collective,
                              size_t bytes, uint64_t *random)
{
    cts_coll_params_t params = {.collective = collective};

    params.type      = cts_random(random) % CTS_TYPE_LAST;
    params.reduction = cts_random(random) % CTS_REDUCTION_LAST;
    params.root      = cts_random(random) % cts_ranks(t);
    params.in_place  = cts_random(random) % 2;
    params.seed      = cts_random(random);
    params.count =
            count_for(t, &params, cts_random_in(random, bytes / 8, bytes));
    return params;
}

static void run_round(const rounds_t *plan, cts_coll_t **colls, uint64_t seed)
{
    unsigned count = plan->groups * plan->group_size;
    unsigned batch = plan->nonblocking ? count : plan->group_size;

    for (unsigned i = 0; i < count; ++i) {
        cts_coll_prepare(colls[i], cts_mix(seed, i));
    }
    for (unsigned first = 0; first < count; first += batch) {
        unsigned end = CTS_MIN(first + batch, count);

        for (unsigned i = first; i < end; ++i) {
            cts_coll_start(colls[i]);
        }
        /* The one issued last is the least likely to finish first. */
        for (unsigned i = end; i-- > first;) {
            if (!cts_coll_test(colls[i])) {
                cts_coll_wait(colls[i]);
            }
        }
    }
    for (unsigned i = 0; i < count; ++i) {
        cts_coll_validate(colls[i]);
    }
}

void run_rounds(cts_t *t, const rounds_t *plan, uint64_t seed)
{
    unsigned count   = plan->groups * plan->group_size;
    cts_team_t *team = open_team(t, count, plan->bytes, plan->lazy);
    unsigned turn    = seed % CTS_COLLECTIVE_LAST;
    cts_coll_t *colls[ROUND_COLLS_MAX];

    for (unsigned i = 0; i < count; ++i) {
        cts_coll_params_t params = draw(
                t,
                (plan->collectives != NULL) ? plan->collectives[i] :
                                              (turn + i) % CTS_COLLECTIVE_LAST,
                plan->bytes, &seed);

        colls[i] = cts_coll_create(team, &params);
    }
    for (unsigned round = 0; round < plan->rounds; ++round) {
        run_round(plan, colls, cts_mix(seed, round));
    }
    cts_team_close(team);
}

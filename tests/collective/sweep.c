/* Each collective alone, over types, reductions, roots, places and counts. */
#include "workload.h"

/* Enough for several fragments to each peer, or in the full tier for many. */
#define QUICK_BYTES (24 * CTS_KIB)
#define FULL_BYTES  (4 * CTS_MIB)

/* The quick tier takes each value of each axis once, all axes moving together;
 * the full tier takes every combination. */
static cts_coll_params_t combination(const cts_t *t,
                                     cts_collective_t collective, unsigned n)
{
    bool full           = cts_instance(t)->full_tier;
    unsigned shift      = cts_seed(t) % CTS_TYPE_LAST;
    cts_coll_params_t p = {collective, .seed = cts_mix(cts_seed(t), n)};

    p.in_place = n % 2;
    n /= full ? 2 : 1;
    p.type = (n + shift) % CTS_TYPE_LAST;
    n /= full ? CTS_TYPE_LAST : 1;
    p.reduction = (n + shift) % CTS_REDUCTION_LAST;
    n /= (full && cts_collective_reduces(collective)) ? CTS_REDUCTION_LAST : 1;
    p.root = n % cts_ranks(t);
    return p;
}

static unsigned combinations(const cts_t *t, cts_collective_t collective)
{
    unsigned roots = (cts_collective_has_root(collective) ||
                      (collective == CTS_SEND_RECV)) ?
                             cts_ranks(t) :
                             1;

    if (!cts_instance(t)->full_tier) {
        return CTS_MAX(roots, CTS_TYPE_LAST);
    }
    return 2 * CTS_TYPE_LAST * roots *
           (cts_collective_reduces(collective) ? CTS_REDUCTION_LAST : 1);
}

static void sweep(cts_t *t, cts_collective_t collective)
{
    bool full        = cts_instance(t)->full_tier;
    cts_team_t *team = open_team(t, 1, full ? FULL_BYTES : QUICK_BYTES, false);
    unsigned count   = combinations(t, collective);

    for (unsigned n = 0; n < count; ++n) {
        cts_coll_params_t p = combination(t, collective, n);
        size_t most         = count_for(t, &p, QUICK_BYTES);
        /* Fewer elements than ranks, one over a multiple, and seeded ones. */
        size_t counts[] = {1 + (p.seed % cts_ranks(t)),
                           (cts_ranks(t) * (p.seed % 32)) + 1,
                           1 + (p.seed % most), most, 0};

        for (size_t i = 0; i < CTS_COUNT(counts); ++i) {
            p.count = CTS_MIN(counts[i], most);
            if (full || (i == n % CTS_COUNT(counts))) {
                cts_coll_run(team, &p);
            }
        }
        if (full && (n % (count / 3) == n / (count / 3))) {
            p.count = count_for(t, &p, FULL_BYTES - (p.seed % CTS_MIB));
            cts_coll_run(team, &p);
        }
    }
    cts_team_close(team);
}

static cts_layout_t layout(const cts_instance_t *instance)
{
    return (cts_layout_t){instance->full_tier ? 5 : 3, 1};
}

#define SWEEP_CASE(_name, _collective, _about) \
    static void _name(cts_t *t) \
    { \
        sweep(t, _collective); \
    } \
    WORKLOAD_CASE(_name, .about = (_about), .rules = "COLL-01", \
                  .each = CTS_EACH_MEMORY, .flags = CTS_ANY_LAYOUT, \
                  .layout = layout, .needs.also = "protocol")

SWEEP_CASE(broadcast, CTS_BROADCAST, "Every rank gets the root's buffer.");
SWEEP_CASE(reduce, CTS_REDUCE, "The root gets the reduction of all buffers.");
SWEEP_CASE(all_gather, CTS_ALL_GATHER, "Every rank gets each rank's block.");
SWEEP_CASE(reduce_scatter, CTS_REDUCE_SCATTER,
           "Each rank gets its block of the reduction of all buffers.");
SWEEP_CASE(all_reduce, CTS_ALL_REDUCE,
           "Every rank gets the reduction of all buffers.");
SWEEP_CASE(gather, CTS_GATHER, "The root gets each rank's block.");
SWEEP_CASE(scatter, CTS_SCATTER, "Each rank gets its block from the root.");
SWEEP_CASE(alltoall, CTS_ALL_TO_ALL,
           "Each rank gets its block from every rank.");
SWEEP_CASE(alltoallv, CTS_ALL_TO_ALL_V,
           "Each rank gets its block from every rank, each of another length.");
SWEEP_CASE(sendrecv, CTS_SEND_RECV,
           "Each rank sends to one rank while it receives from another.");

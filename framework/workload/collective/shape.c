#include "workload/collective/shape.h"

typedef enum share {
    NONE_BUT_ROOT = 1 << 0, /* Other ranks have no such buffer */
    BLOCK_A_RANK  = 1 << 1
} share_t;

static const struct {
    const char *name;
    unsigned input;
    unsigned output;
    bool reduces;
} collectives[CTS_COLLECTIVE_LAST] = {
        [CTS_BROADCAST]      = {"broadcast", NONE_BUT_ROOT, 0},
        [CTS_REDUCE]         = {"reduce", 0, NONE_BUT_ROOT, true},
        [CTS_ALL_GATHER]     = {"all_gather", 0, BLOCK_A_RANK},
        [CTS_REDUCE_SCATTER] = {"reduce_scatter", BLOCK_A_RANK, 0, true},
        [CTS_ALL_REDUCE]     = {"all_reduce", 0, 0, true},
        [CTS_GATHER]         = {"gather", 0, NONE_BUT_ROOT | BLOCK_A_RANK},
        [CTS_SCATTER]        = {"scatter", NONE_BUT_ROOT | BLOCK_A_RANK, 0},
        [CTS_ALL_TO_ALL]     = {"alltoall", BLOCK_A_RANK, BLOCK_A_RANK},
        [CTS_ALL_TO_ALL_V]   = {"alltoallv", BLOCK_A_RANK, BLOCK_A_RANK},
        [CTS_SEND_RECV]      = {"sendrecv", 0, 0}};

const char *cts_collective_name(cts_collective_t collective)
{
    return collectives[collective].name;
}

bool cts_collective_reduces(cts_collective_t collective)
{
    return collectives[collective].reduces;
}

bool cts_collective_has_root(cts_collective_t collective)
{
    return (collectives[collective].input | collectives[collective].output) &
           NONE_BUT_ROOT;
}

bool cts_collective_has_blocks(cts_collective_t collective)
{
    return (collectives[collective].input | collectives[collective].output) &
           BLOCK_A_RANK;
}

size_t cts_shape_pair_count(const cts_shape_t *shape, unsigned from,
                            unsigned to)
{
    const cts_coll_params_t *p = &shape->params;
    uint64_t random;

    switch (p->collective) {
    case CTS_BROADCAST:
    case CTS_SCATTER:
        return (from == p->root) ? p->count : 0;
    case CTS_REDUCE:
    case CTS_GATHER:
        return (to == p->root) ? p->count : 0;
    case CTS_SEND_RECV:
        return (to == (from + p->root + 1) % shape->ranks) ? p->count : 0;
    case CTS_ALL_TO_ALL_V:
        random = cts_mix(p->seed, ((size_t)from * shape->ranks) + to);
        return (random % 8 == 0) ? 0 : (random >> 8) % (p->count + 1);
    default:
        return p->count;
    }
}

/* The elements that a rank sends to, or gets from, the ranks below `end`. */
static size_t sent_below(const cts_shape_t *shape, unsigned rank, unsigned end)
{
    size_t count = 0;

    for (unsigned to = 0; to < end; ++to) {
        count += cts_shape_pair_count(shape, rank, to);
    }
    return count;
}

static size_t got_below(const cts_shape_t *shape, unsigned rank, unsigned end)
{
    size_t count = 0;

    for (unsigned from = 0; from < end; ++from) {
        count += cts_shape_pair_count(shape, from, rank);
    }
    return count;
}

static size_t buffer_count(const cts_shape_t *shape, unsigned rank,
                           unsigned share)
{
    if ((share & NONE_BUT_ROOT) && (rank != shape->params.root)) {
        return 0;
    }
    return shape->params.count * ((share & BLOCK_A_RANK) ? shape->ranks : 1);
}

size_t cts_shape_input_count(const cts_shape_t *shape, unsigned rank)
{
    return (shape->params.collective == CTS_ALL_TO_ALL_V) ?
                   sent_below(shape, rank, shape->ranks) :
                   buffer_count(shape, rank,
                                collectives[shape->params.collective].input);
}

size_t cts_shape_output_count(const cts_shape_t *shape, unsigned rank)
{
    return (shape->params.collective == CTS_ALL_TO_ALL_V) ?
                   got_below(shape, rank, shape->ranks) :
                   buffer_count(shape, rank,
                                collectives[shape->params.collective].output);
}

size_t cts_shape_nesting(const cts_shape_t *shape, unsigned rank)
{
    cts_collective_t collective = shape->params.collective;
    bool nests =
            (collectives[collective].input ^ collectives[collective].output) &
            BLOCK_A_RANK;

    return (nests && (!cts_collective_has_root(collective) ||
                      (rank == shape->params.root))) ?
                   rank * shape->params.count :
                   0;
}

cts_extent_t cts_shape_slice(const cts_shape_t *shape, unsigned rank)
{
    size_t total = cts_shape_input_count(shape, rank);
    size_t start = total * rank / shape->ranks;

    return (cts_extent_t){start, (total * (rank + 1) / shape->ranks) - start};
}

static size_t delivered(const cts_shape_t *shape, unsigned from, unsigned to)
{
    size_t count = cts_shape_pair_count(shape, from, to);

    if (!cts_collective_reduces(shape->params.collective) || (count == 0)) {
        return count;
    }
    return ((shape->params.collective == CTS_REDUCE_SCATTER) && (from != to)) ?
                   0 :
                   cts_shape_slice(shape, from).count;
}

cts_extent_t cts_shape_source(const cts_shape_t *shape, unsigned from,
                              unsigned to)
{
    cts_collective_t collective = shape->params.collective;
    bool split = (collectives[collective].input & BLOCK_A_RANK) &&
                 !cts_collective_reduces(collective);

    return (cts_extent_t){split ? sent_below(shape, from, to) : 0,
                          delivered(shape, from, to)};
}

cts_extent_t cts_shape_destination(const cts_shape_t *shape, unsigned from,
                                   unsigned to)
{
    cts_collective_t collective = shape->params.collective;
    cts_extent_t extent         = {0, delivered(shape, from, to)};

    if (collectives[collective].output & BLOCK_A_RANK) {
        extent.start = got_below(shape, to, from);
    } else if ((collective == CTS_REDUCE) || (collective == CTS_ALL_REDUCE)) {
        extent.start = cts_shape_slice(shape, from).start;
    }
    return extent;
}

static cts_origin_t uneven_origin(const cts_shape_t *shape, unsigned rank,
                                  size_t index)
{
    unsigned from = 0;

    while (index >= cts_shape_pair_count(shape, from, rank)) {
        index -= cts_shape_pair_count(shape, from++, rank);
    }
    return (cts_origin_t){from,
                          {sent_below(shape, from, rank) + index,
                           cts_shape_pair_count(shape, from, rank) - index}};
}

cts_origin_t cts_shape_origin(const cts_shape_t *shape, unsigned rank,
                              size_t index)
{
    const cts_coll_params_t *p = &shape->params;
    unsigned block = index / p->count, ranks = shape->ranks;
    size_t within = index % p->count, left = p->count - within;
    size_t mine = (rank * p->count) + within;

    switch (p->collective) {
    case CTS_ALL_GATHER:
    case CTS_GATHER:
        return (cts_origin_t){block, {within, left}};
    case CTS_SCATTER:
    case CTS_REDUCE_SCATTER:
        return (cts_origin_t){p->root, {mine, left}};
    case CTS_ALL_TO_ALL:
        return (cts_origin_t){block, {mine, left}};
    case CTS_ALL_TO_ALL_V:
        return uneven_origin(shape, rank, index);
    case CTS_SEND_RECV:
        return (cts_origin_t){(rank + ranks - 1 - p->root) % ranks,
                              {within, left}};
    default:
        return (cts_origin_t){p->root, {within, left}};
    }
}

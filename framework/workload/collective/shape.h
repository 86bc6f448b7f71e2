/*
 * The geometry of the collectives, in elements. The algorithm and the expected
 * results are worked out apart, so that a mistake in one shows in the other.
 */
#ifndef CTS_SHAPE_H
#define CTS_SHAPE_H

#include "util/util.h"

#include <uct-cts/collective.h>

typedef struct cts_shape {
    cts_coll_params_t params;
    unsigned ranks;
} cts_shape_t;

typedef struct cts_extent {
    size_t start;
    size_t count;
} cts_extent_t;

size_t cts_shape_input_count(const cts_shape_t *shape, unsigned rank);
size_t cts_shape_output_count(const cts_shape_t *shape, unsigned rank);

/* Where the smaller of a rank's two buffers lies in the larger, in place. */
size_t cts_shape_nesting(const cts_shape_t *shape, unsigned rank);

/* How many elements one rank's result has from another. */
size_t cts_shape_pair_count(const cts_shape_t *shape, unsigned from,
                            unsigned to);

/*
 * The algorithm. Every rank deals directly with every other, which keeps the
 * most endpoints busy. A reduction first spreads the inputs, so that each rank
 * has one slice of all of them, and then delivers the reduced slices.
 */
cts_extent_t cts_shape_slice(const cts_shape_t *shape, unsigned rank);

/* What is delivered: where it lies in the input, or the reduced slice, of the
 * one rank, and where it goes in the output of the other. */
cts_extent_t cts_shape_source(const cts_shape_t *shape, unsigned from,
                              unsigned to);
cts_extent_t cts_shape_destination(const cts_shape_t *shape, unsigned from,
                                   unsigned to);

/* The definition: output elements from `index` on are those of `rank`'s input
 * in `extent`, or their reductions. */
typedef struct cts_origin {
    unsigned rank;
    cts_extent_t extent;
} cts_origin_t;

cts_origin_t cts_shape_origin(const cts_shape_t *shape, unsigned rank,
                              size_t index);

#endif

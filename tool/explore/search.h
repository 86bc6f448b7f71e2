/*
 * The pure parts of the search: generating sequences, excluding the shapes that
 * are known to fail, and shrinking. None of them starts a process.
 */
#ifndef CTS_SEARCH_H
#define CTS_SEARCH_H

#include "explore/model.h"

/* Fills in the ranks and the steps. Each seed has its own mix of steps,
 * operations and lengths, so that rare combinations come up. */
void cts_generate(const cts_resource_t *resource, uint64_t seed,
                  cts_sequence_t *sequence);

/* Looks for the shape's steps, in order, within the sequence; ranks and
 * endpoints may be numbered differently. Returns the index of the last step of
 * the first match, or -1. */
int cts_find_shape(const cts_sequence_t *sequence, const cts_sequence_t *shape);

/* Removes steps until the sequence holds no copy of the shape. */
void cts_exclude_shape(const cts_resource_t *resource, cts_sequence_t *sequence,
                       const cts_sequence_t *shape);

/* Whether a candidate still fails in the same way. */
typedef bool (*cts_still_fails_t)(void *arg, const cts_sequence_t *candidate);

/* Removes and simplifies steps for as long as the sequence still fails. */
void cts_shrink(const cts_resource_t *resource, cts_sequence_t *sequence,
                cts_still_fails_t still_fails, void *arg);

#endif

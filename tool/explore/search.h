/*
 * The pure parts of the search: making sequences, steering them around what has
 * been found, and shrinking one that fails. None of them starts a process.
 */
#ifndef CTS_SEARCH_H
#define CTS_SEARCH_H

#include "explore/model.h"

/* Fills in the ranks and the steps. Each seed has its own mix of steps,
 * operations and lengths, so that rare combinations come up. */
void cts_generate(const cts_resource_t *resource, uint64_t seed,
                  cts_sequence_t *sequence);

/* The index of the step that completes the first copy of the shape within the
 * sequence, with any ranks and endpoints in the same roles; or -1. */
int cts_find_shape(const cts_sequence_t *sequence, const cts_sequence_t *shape);

/* Removes steps until the sequence holds no copy of the shape. */
void cts_steer_around(const cts_resource_t *resource, cts_sequence_t *sequence,
                      const cts_sequence_t *shape);

/* Whether a candidate still fails in the same way. */
typedef bool (*cts_still_fails_t)(void *arg, const cts_sequence_t *candidate);

/* Makes the sequence as short and as simple as it will go. */
void cts_shrink(const cts_resource_t *resource, cts_sequence_t *sequence,
                cts_still_fails_t still_fails, void *arg);

#endif

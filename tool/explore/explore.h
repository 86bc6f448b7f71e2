/*
 * The search as a whole: generates and plays sequences, shrinks those that
 * fail, groups them by cause, and gives a verdict for each cause.
 */
#ifndef CTS_EXPLORE_H
#define CTS_EXPLORE_H

#include "explore/sequence.h"
#include "runner/inventory.h"

#include <jansson.h>

typedef struct cts_exploration {
    const cts_inventory_t *inventory;
    double duration;    /* Seconds, shared by the resources */
    unsigned sequences; /* If not 0, it also ends after so many on each */
    const char *folder; /* Receives findings/, or NULL */

    /* Borrows a verdict. False ends the search. */
    bool (*on_verdict)(void *arg, cts_result_t *result);
    void *arg;
} cts_exploration_t;

/* Gives a verdict for each finding, and a pass for each resource that says how
 * many sequences it took. False if it stopped early. */
bool cts_explore(const cts_exploration_t *exploration);

/* The DUT that the sequence names. Dies if this host lacks it. */
const cts_dut_t *cts_explore_dut(const cts_inventory_t *inventory,
                                 const cts_sequence_t *sequence,
                                 const char *path);

/* Plays one sequence, and gives its verdict. Dies if this host lacks its
 * resource, or if a step is not legal there. */
bool cts_explore_replay(const cts_exploration_t *exploration,
                        const cts_sequence_t *sequence, const char *path);

#endif

/*
 * Plays one sequence in fresh processes, or writes the program that does so
 * without the suite. Both use the same code, in player/.
 */
#ifndef CTS_TRIAL_H
#define CTS_TRIAL_H

#include "explore/sequence.h"
#include "runner/inventory.h"

/* A hang is suspected quickly, and believed only after a long wait. */
#define CTS_QUICK_PATIENCE 0.05
#define CTS_FULL_PATIENCE  3.0

/* How often a replay or a reproducer plays a sequence that does not fail. */
#define CTS_ATTEMPTS 20

#define CTS_TRIAL_WIDTH_MAX 8

typedef struct cts_trial {
    cts_sequence_t sequence;
    cts_job_t *job; /* Finished, with at most one finding */
} cts_trial_t;

/* The memory that the resource moves, or NULL if this host has none of it. */
const cts_memory_t *cts_trial_memory(const cts_inventory_t *inventory,
                                     const cts_resource_t *resource);

/* For free(): the run's and the variant's settings as environment variables, a
 * line of NAME=VALUE each. */
char *cts_trial_settings(const cts_options_t *options,
                         const cts_target_t *target);

/* The numeric address that a connection manager listens on. */
void cts_trial_address(const cts_resource_t *resource, char *text, size_t size);

/* How many to play side by side. */
unsigned cts_trial_width(const cts_inventory_t *inventory);

/* Gives each trial its job. False, and none has one, if a signal came. A wait
 * fails after `patience` seconds without any event. */
bool cts_trial_run(const cts_inventory_t *inventory, const cts_target_t *target,
                   cts_trial_t *trials, unsigned count, double patience);

void cts_trial_write_program(FILE *out, const cts_inventory_t *inventory,
                             const cts_target_t *target,
                             const cts_sequence_t *sequence,
                             const cts_finding_t *finding);

#endif

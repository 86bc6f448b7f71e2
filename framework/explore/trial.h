/*
 * Plays one sequence in fresh processes, or writes the program that does so
 * without the suite. Both use the same code, in player/.
 */
#ifndef CTS_TRIAL_H
#define CTS_TRIAL_H

#include "explore/sequence.h"
#include "runner/inventory.h"

/* The memory that the resource moves, or NULL if this host has none of it. */
const cts_memory_t *cts_trial_memory(const cts_inventory_t *inventory,
                                     const cts_resource_t *resource);

/* For free(): the run's and the variant's settings as environment variables, a
 * line of NAME=VALUE each. */
char *cts_trial_settings(const cts_options_t *options,
                         const cts_target_t *target);

/* The numeric address that a connection manager listens on. */
void cts_trial_address(const cts_resource_t *resource, char *text, size_t size);

/* A finished job with at most one finding; NULL if a signal came. A wait fails
 * after `patience` seconds without any event. */
cts_job_t *cts_trial_run(const cts_inventory_t *inventory,
                         const cts_target_t *target,
                         const cts_sequence_t *sequence, double patience);

void cts_trial_write_program(FILE *out, const cts_inventory_t *inventory,
                             const cts_target_t *target,
                             const cts_sequence_t *sequence,
                             const cts_finding_t *finding);

#endif

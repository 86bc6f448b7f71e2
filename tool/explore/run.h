/* Plays sequences in fresh processes, with the code in player/. */
#ifndef CTS_EXPLORE_RUN_H
#define CTS_EXPLORE_RUN_H

#include "explore/sequence.h"
#include "runner/inventory.h"

/* Wait timeouts in seconds. The search uses the short one, and confirms a hang
 * with the full one. */
#define CTS_SHORT_TIMEOUT 0.05
#define CTS_FULL_TIMEOUT  3.0

/* How often a replay plays a sequence that does not fail. */
#define CTS_ATTEMPTS 20

#define CTS_EXPLORE_JOBS_MAX 8

typedef struct cts_explore_run {
    cts_sequence_t sequence;
    cts_job_t *job; /* Finished, with at most one finding */
} cts_explore_run_t;

/* The memory that the resource moves, or NULL if this host has none of it. */
const cts_memory_t *cts_explore_memory(const cts_inventory_t *inventory,
                                       const cts_resource_t *resource);

/* For free(): the run's and the variant's settings as environment variables, a
 * line of NAME=VALUE each. */
char *cts_explore_settings(const cts_options_t *options, const cts_dut_t *dut);

/* The numeric address that a connection manager listens on. */
void cts_explore_address(const cts_resource_t *resource, char *text,
                         size_t size);

/* How many sequences to play at the same time. */
unsigned cts_explore_jobs(const cts_inventory_t *inventory);

/* Plays the sequences side by side, and sets the job of each run. Returns
 * false, with no jobs, if a signal came. A wait fails after `wait_timeout`
 * seconds without any event. */
bool cts_explore_run(const cts_inventory_t *inventory, const cts_dut_t *dut,
                     cts_explore_run_t *runs, unsigned count,
                     double wait_timeout);

#endif

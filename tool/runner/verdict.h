/*
 * Judges a finished job. A verdict is the JSON object that results.json holds
 * for the case, so that every report can also be made from that file.
 */
#ifndef CTS_VERDICT_H
#define CTS_VERDICT_H

#include "runner/plan.h"

#include <jansson.h>

/* The job is NULL for an entry that the planner skipped. */
json_t *cts_verdict(const cts_inventory_t *inventory, const cts_entry_t *entry,
                    const cts_job_t *job);

/* For an entry that was running when its run was killed. */
json_t *cts_verdict_lost(const cts_inventory_t *inventory,
                         const cts_entry_t *entry);

/* Notes in a failure how a retry went, and frees the retry. True if it takes
 * another to tell flaky from steady. */
bool cts_verdict_add_retry(json_t *failure, json_t *retry, unsigned retries);

/* A failure that is no case's, and has no reason yet. */
json_t *cts_verdict_of(const cts_resource_t *resource, const char *area,
                       const char *name);

/* Makes the run red even if no case was running on the lost host. */
json_t *cts_verdict_host_lost(const cts_inventory_t *inventory);

/* A failure for something that --require names and the target lacks. */
json_t *cts_verdict_required(const cts_target_t *target, const char *name);

#endif

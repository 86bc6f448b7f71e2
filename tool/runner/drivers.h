/*
 * Starting a GPU's driver takes ten times as long as most cases. So a job that
 * needs none starts none, and those that do share warm processes.
 */
#ifndef CTS_DRIVERS_H
#define CTS_DRIVERS_H

#include "results/result.h"
#include "runner/plan.h"

/* Chooses the modules that the job loads, and whether it runs warm. */
void cts_drivers_spare(const cts_inventory_t *inventory,
                       const cts_entry_t *entry, bool may_run_warm,
                       cts_job_t *job);

/* A skip ends its warm processes. So one whose reason holds for each kind of
 * memory is noted in the JSON object `skips`, and needs no further job. */
void cts_drivers_note_skip(json_t *skips, const cts_entry_t *entry,
                           const cts_result_t *result);

/* If such a skip holds for the entry, gives true and sets its `skip`, for
 * free(). */
bool cts_drivers_repeat_skip(const json_t *skips, cts_entry_t *entry);

/* Adds to a case's result what it gave in warm processes, if that was worse.
 * Frees `warm`. */
void cts_drivers_compare(cts_result_t *alone, cts_result_t *warm);

#endif

/*
 * Judges the findings of a finished job against the rules and the known
 * defects, and gives the case's result. The caller frees each with
 * cts_result_free().
 */
#ifndef CTS_VERDICT_H
#define CTS_VERDICT_H

#include "runner/plan.h"

/* The job is NULL for an entry that the planner skipped. */
cts_result_t *cts_verdict(const cts_inventory_t *inventory,
                          const cts_entry_t *entry, const cts_job_t *job);

/* Whether the first result would decide a case that had both. */
bool cts_verdict_outweighs(const cts_result_t *result,
                           const cts_result_t *other);

/* For an entry that was running when its run was killed. */
cts_result_t *cts_verdict_lost(const cts_inventory_t *inventory,
                               const cts_entry_t *entry);

/* Makes a failure of the result of an entry that needs a NULL slot. */
void cts_verdict_null_slot(const cts_inventory_t *inventory,
                           const cts_entry_t *entry, cts_result_t *result);

/* The options that any command needs to repeat this run's set-up. */
void cts_verdict_print_setup(FILE *text, const cts_options_t *options);

/* Records in a failure how a retry went, and frees the retry. True if another
 * retry is needed to tell flaky from steady. */
bool cts_verdict_add_retry(cts_result_t *failure, cts_result_t *retry,
                           unsigned retries);

/* Makes this run's whole command line the result's rerun command, if it has
 * one. That is for results that `uct-cts run --filter` cannot repeat. */
void cts_verdict_rerun_all(const cts_options_t *options, cts_result_t *result);

/* A failure that belongs to no case. The caller sets its reason. */
cts_result_t *cts_verdict_of(const cts_resource_t *resource, const char *area,
                             const char *name, const char *finding);

/* Makes the run red even if no case was running on the lost host. */
cts_result_t *cts_verdict_host_lost(const cts_inventory_t *inventory);

/* A failure for something that --require names and the DUT lacks. */
cts_result_t *cts_verdict_required(const cts_dut_t *dut, const char *name);

#endif

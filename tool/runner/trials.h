/*
 * A case with trials is a row of jobs. The first lists the trials, and each of
 * the others runs one. The worst of them gives the result.
 */
#ifndef CTS_TRIALS_H
#define CTS_TRIALS_H

#include "runner/plan.h"

/* NULL until the first job is over. */
typedef struct cts_trials cts_trials_t;

/* The name of the trial that is to run, or "" for the first job. */
const char *cts_trials_next(const cts_trials_t *trials);

/* Takes over the result of a job. It gives NULL if another job is to run.
 * Otherwise it gives the case's result, and sets *trials_p to NULL again. */
cts_result_t *cts_trials_take(cts_trials_t **trials_p,
                              const cts_inventory_t *inventory,
                              const cts_entry_t *entry, const cts_job_t *job,
                              cts_result_t *result);

void cts_trials_free(cts_trials_t *trials);

#endif

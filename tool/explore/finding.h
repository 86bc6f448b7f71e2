/*
 * What the search makes of a sequence that failed: its cause, its verdict and
 * its files.
 */
#ifndef CTS_FINDING_H
#define CTS_FINDING_H

#include "explore/explore.h"

/* For free(): the rule and the words of a job's finding, numbers aside. */
char *cts_symptom(const cts_job_t *job);
bool cts_fail_alike(const cts_job_t *a, const cts_job_t *b);

/* The verdict of a played sequence, named after `word`. The job may be NULL for
 * a resource that is skipped, with this reason. */
json_t *cts_finding_verdict(const cts_exploration_t *exploration,
                            const cts_target_t *target, const char *word,
                            const cts_job_t *job, const char *skip);

/* For free(). It is the same for sequences that probably show one defect. */
char *cts_finding_cause(const json_t *verdict, const cts_sequence_t *sequence,
                        const cts_job_t *job);

/* Adds the steps to the verdict, and writes the replay file and the program. */
void cts_finding_save(const cts_exploration_t *exploration,
                      const cts_target_t *target,
                      const cts_sequence_t *sequence, const cts_job_t *job,
                      json_t *verdict);

#endif

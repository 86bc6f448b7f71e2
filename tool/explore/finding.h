/*
 * Turns a sequence that failed into a verdict, a replay file and a reproducer.
 * It also says which failures probably have the same cause.
 */
#ifndef CTS_FINDING_H
#define CTS_FINDING_H

#include "explore/explore.h"

/* For free(): the rule, the id and the facts of a job's finding. */
char *cts_symptom(const cts_job_t *job);
bool cts_fail_alike(const cts_job_t *a, const cts_job_t *b);

/* The verdict named TRANSPORT/DEVICE/explore/WORD. If the job is NULL, it is a
 * skip with the reason `skip`. */
cts_result_t *cts_finding_verdict(const cts_exploration_t *exploration,
                                  const cts_dut_t *dut, const char *word,
                                  const cts_job_t *job, const char *skip);

/* For free(): a key that sequences share if they probably show one defect. */
char *cts_finding_cause(const cts_result_t *verdict,
                        const cts_sequence_t *sequence, const cts_job_t *job);

/* Adds the steps to the verdict, and writes the replay file and the program. */
void cts_finding_save(const cts_exploration_t *exploration,
                      const cts_dut_t *dut, const cts_sequence_t *sequence,
                      const cts_job_t *job, cts_result_t *verdict);

#endif

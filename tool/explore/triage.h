/* Plays a sequence that failed again and again, to shrink it and to distinguish
 * a hang from a slow machine.
 */
#ifndef CTS_TRIAGE_H
#define CTS_TRIAGE_H

#include "explore/run.h"

/* `failure` is always a job in which `sequence` failed on `dut`. The
 * functions below return early once a signal has come. */
typedef struct cts_triage {
    const cts_inventory_t *inventory;
    const cts_dut_t *dut;
    cts_sequence_t sequence;
    cts_job_t *failure; /* The caller frees the last one */
} cts_triage_t;

/* Shrinks the sequence, and drops its variant if it also fails without. */
void cts_triage_shrink(cts_triage_t *triage);

/* Whether the sequence fails in the same way with the full wait timeout. */
bool cts_triage_confirm(cts_triage_t *triage);

#endif

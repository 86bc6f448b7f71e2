/*
 * One run of a plan, from its first line of output to its closing counts. Each
 * result is compared with the baseline, and then goes to the journal, the tally
 * and the terminal.
 */
#ifndef CTS_SESSION_H
#define CTS_SESSION_H

#include "report/terminal.h"
#include "results/causes.h"
#include "results/journal.h"
#include "runner/baseline.h"
#include "runner/plan.h"

typedef struct cts_session {
    /* Set by the caller. */
    const cts_inventory_t *inventory;
    const cts_plan_t *plan;
    cts_baseline_t *baseline; /* Or NULL */
    bool is_silent;           /* The caller does the printing */

    json_t *manifest;
    cts_journal_t *journal; /* NULL without --output */
    cts_tally_t tally;
    cts_causes_t causes;
    cts_terminal_t terminal;
    uint8_t *statuses;    /* By entry; CTS_STATUS_LAST until it has one */
    bool *interrupted;    /* By entry: an earlier run stopped while it ran */
    size_t added;         /* Results beyond the plan */
    bool may_run_nothing; /* It is a shard, or the rerun of a green run */
    const char *stop;     /* Why it ended early, or NULL */
} cts_session_t;

/* With --resume, takes over the results in the journal. Dies if they are of
 * another plan, seed or UCX. */
void cts_session_open(cts_session_t *session);

/* Runs the entries that have no result yet. False if it stopped early. */
bool cts_session_run(cts_session_t *session);

/* Adds a result that is not in the plan, and borrows it. */
void cts_session_add(cts_session_t *session, cts_result_t *result);

/* Writes results.json. */
void cts_session_finish(cts_session_t *session);

/* Renders the folder and prints the summary. `tally.total` stays valid. */
void cts_session_close(cts_session_t *session);

/* The exit status. Dies if no case could run. */
int cts_session_status(const cts_session_t *session);

#endif

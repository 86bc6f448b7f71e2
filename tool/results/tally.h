/* Counts the results of a run, in total and by resource and area. */
#ifndef CTS_TALLY_H
#define CTS_TALLY_H

#include "results/result.h"

typedef struct cts_counts {
    size_t of[CTS_STATUS_LAST];
} cts_counts_t;

typedef struct cts_cell {
    char *resource; /* "tl/device" */
    char *area;
    cts_counts_t counts;
} cts_cell_t;

typedef struct cts_tally {
    bool strict;
    cts_counts_t total;
    cts_cell_t *cells;
    size_t cell_count;
    json_t *defect_hits; /* Cases by the id of a known defect */
} cts_tally_t;

void cts_tally_add(cts_tally_t *tally, const cts_result_t *result);
void cts_tally_free(cts_tally_t *tally);

/* For free(): "N passed, N failed, ...", with known failures and warnings
 * apart. */
char *cts_counts_text(const cts_counts_t *counts, bool strict);

/* For formats with only three outcomes. `warn` counts as passed, and `known` as
 * skipped or, if strict, as failed. */
size_t cts_counts_passed(const cts_counts_t *counts);
size_t cts_counts_failed(const cts_counts_t *counts, bool strict);
size_t cts_counts_skipped(const cts_counts_t *counts, bool strict);

/* Dies if each case was skipped, which must not read as a pass. */
void cts_counts_require_run(const cts_counts_t *counts);

#endif

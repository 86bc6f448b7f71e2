/*
 * Reads and writes the JSON object of one case's result, and keeps the tally of
 * a run.
 */
#ifndef CTS_RESULT_H
#define CTS_RESULT_H

#include "util/util.h"

#include <jansson.h>

/* A string in which whatever is not printable UTF-8 is escaped. */
json_t *cts_json_text(const char *text);
void cts_json_set_text(json_t *object, const char *key, const char *format, ...)
        CTS_PRINTF(3, 4);
bool cts_json_has_string(const json_t *array, const char *text);

/* Adds one to a member, which starts at zero. */
void cts_json_count(json_t *object, const char *key);

/* The member's text, or "" if there is none. */
const char *cts_json_get_text(const json_t *object, const char *key);

/* CTS_STATUS_LAST if it is not one of the eight. */
cts_status_t cts_result_status(const json_t *result);

bool cts_status_is_red(cts_status_t status, bool strict);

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

void cts_tally_add(cts_tally_t *tally, const json_t *result);
void cts_tally_free(cts_tally_t *tally);

/* `warn` counts as passed, and `known` as skipped or, if strict, as failed. */
size_t cts_counts_passed(const cts_counts_t *counts);
size_t cts_counts_failed(const cts_counts_t *counts, bool strict);
size_t cts_counts_skipped(const cts_counts_t *counts, bool strict);

#endif

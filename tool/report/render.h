/*
 * Renders failures.csv, junit.xml, report.html and logs/ from the JSON files of
 * a folder. Each writer is given the cases one at a time.
 */
#ifndef CTS_RENDER_H
#define CTS_RENDER_H

#include "results/tally.h"

/* Dies if the JSON cannot be read, or a file cannot be written. */
void cts_render(const char *folder, bool for_jenkins);

/* What is known of a folder after one pass over it. */
typedef struct cts_summary {
    json_t *head;          /* Of results.json; empty if only `perf` ran */
    json_t *perf;          /* Or NULL */
    json_t *qualification; /* Or NULL */
    const json_t *manifest;
    bool strict;
    bool for_jenkins;
    cts_counts_t counts;
    size_t total;
    double seconds;
} cts_summary_t;

cts_summary_t cts_summary_read(const char *folder);
void cts_summary_free(cts_summary_t *summary);

/* For free(): the outcome in a few words, with any emulation. */
char *cts_summary_verdict(const cts_summary_t *summary);

/* As the content or an attribute of an XML or HTML element. */
void cts_write_markup(FILE *file, const char *text);

/* For free(): the reason, rule, place and rerun command of a result. */
char *cts_result_explain(const cts_summary_t *summary,
                         const cts_result_t *result);

void cts_junit_begin(FILE *file, const cts_summary_t *summary);
void cts_junit_add(FILE *file, const cts_summary_t *summary,
                   const cts_result_t *result);
void cts_junit_end(FILE *file);

/* The page keeps only the end of a long log, and points at `log_file`. */
void cts_html_begin(FILE *file, const cts_summary_t *summary);
void cts_html_add(FILE *file, const cts_result_t *result, const char *log_file);

/* `closing` is what is known only after the last case. */
void cts_html_end(FILE *file, const json_t *closing);

#endif

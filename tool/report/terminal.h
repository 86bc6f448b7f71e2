/*
 * What a run prints: a progress bar on a terminal, a line for each case in a
 * pipe, or TAP; and the summary at the end.
 */
#ifndef CTS_TERMINAL_H
#define CTS_TERMINAL_H

#include "model/resource.h"
#include "results/tally.h"

typedef enum cts_style {
    CTS_STYLE_BAR,
    CTS_STYLE_LINES,
    CTS_STYLE_QUIET, /* Only what is red */
    CTS_STYLE_TAP
} cts_style_t;

typedef struct cts_terminal {
    cts_style_t style;
    size_t planned;
    size_t shown;
    bool lacks_v2_header; /* A case has skipped for that */
    double started;
    double bar_drawn;
    const cts_library_t *library;
    json_t *defect_passes; /* A set: the defects of cases that passed */
    json_t *findings;      /* How often each has been red */
    size_t red;
    size_t after_others; /* Cases that failed only in warm processes */
    bool verbose;
    json_t *causes; /* Borrowed, as is the next */
    json_t *harmful;
    json_t *notices; /* Borrowed; the summary repeats those that have scrolled
                        off */
    json_t *notes;   /* Borrowed: sentences for the summary, or NULL */
} cts_terminal_t;

/* Names the UCX, the hosts and the seed; and the cases, unless `planned` is 0.
 */
void cts_print_heading(const char *prefix, const json_t *manifest,
                       size_t planned, uint64_t seed);

void cts_print_notices(const char *prefix, const json_t *notices);

void cts_terminal_begin(cts_terminal_t *terminal, const json_t *manifest,
                        uint64_t seed);

/* The tally already holds the result. */
void cts_terminal_show(cts_terminal_t *terminal, const cts_tally_t *tally,
                       const cts_result_t *result);

/* `stop` says why the run ended early, or is NULL. */
void cts_terminal_end(cts_terminal_t *terminal, const cts_tally_t *tally,
                      const char *stop);

/* The block that explains a result, each line behind the prefix. */
void cts_print_failure(const cts_result_t *result, const char *prefix,
                       bool with_log);

/* The causes and the known defects, in at most CTS_CLOSING_LINES lines. */
#define CTS_CLOSING_LINES 32
void cts_print_closing(const cts_terminal_t *terminal, const cts_tally_t *tally,
                       const char *prefix);

/* The table of transport by area. */
void cts_print_table(const cts_tally_t *tally, const char *prefix);

#endif

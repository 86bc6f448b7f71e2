/*
 * Measures latency and bandwidth on the selected resources. A benchmark is one
 * test on one resource and pair of memory kinds, with a row for each size.
 */
#ifndef CTS_PERF_H
#define CTS_PERF_H

#include "runner/inventory.h"

#include <jansson.h>

#define CTS_PERF_SIZE_MAX (CTS_BIT(40))

/* All zeros give the defaults. */
typedef struct cts_perf_options {
    cts_list_t tests; /* Globs; none for all */
    size_t min_size;
    size_t max_size;
    size_t large_size;
    cts_choice_t warmup; /* Loops */
    unsigned loops;
    unsigned large_loops;
    unsigned window;
    unsigned rails;
    unsigned work_groups;
    const char *form;     /* "short", "bcopy" or "zcopy" */
    const char *protocol; /* One of CTS_PROTOCOLS */
    bool quiet;           /* Print no tables and no failures */
} cts_perf_options_t;

/* Dies, with the choices, if the options name what does not exist. */
void cts_perf_check_options(const cts_perf_options_t *perf,
                            const cts_options_t *options);

/* Gives what perf.json holds. Its "verdicts" have a result for each benchmark,
 * as results.json has for a case, and it is not "complete" after a signal. */
json_t *cts_perf_run(const cts_inventory_t *inventory,
                     const cts_perf_options_t *perf);

/* Returns a sentence for each benchmark, and each link of a matrix, that misses
 * a threshold at every size. A negative threshold is not checked. */
json_t *cts_perf_misses(const json_t *rows, double min_bandwidth_gbs,
                        double max_latency_us);

/* For free(): "posix/memory put_bw, 4 ranks". */
char *cts_perf_benchmark_name(const json_t *row);

/* Prints a benchmark's rows as a table, and the matrix of the last row. */
void cts_perf_print(const json_t *rows);

#endif

/*
 * One series as the runner sees it: what of it the resource can do, and the
 * rows that its ranks' records give.
 */
#ifndef CTS_PERF_SERIES_H
#define CTS_PERF_SERIES_H

#include "perf/perf.h"
#include "runner/plan.h"
#include "workload/perf/catalog.h"

typedef struct cts_perf_series {
    cts_perf_test_t test;
    cts_entry_t entry;
    cts_series_plan_t plan;
} cts_perf_series_t;

/* Completes the plan. Gives, for free(), the sizes that it leaves out and why,
 * or NULL. If it has no steps, the series cannot run. */
char *cts_perf_plan(cts_perf_series_t *series, const cts_perf_options_t *perf);

/* The members that all rows of the series have. */
json_t *cts_perf_axes(const cts_perf_series_t *series);

json_t *cts_perf_rows(const cts_perf_series_t *series, const cts_job_t *job);

#endif

/*
 * Plans one benchmark within the limits of its resource, and turns the records
 * that its ranks send into rows.
 */
#ifndef CTS_PERF_BENCHMARK_H
#define CTS_PERF_BENCHMARK_H

#include "perf/perf.h"
#include "runner/plan.h"
#include "workload/perf/catalog.h"

typedef struct cts_perf_benchmark {
    cts_perf_test_t test;
    cts_entry_t entry;
    cts_bench_plan_t plan;
} cts_perf_benchmark_t;

/* Fills in the plan. Returns, for free(), the sizes that it leaves out and why,
 * or NULL. A plan with no steps means that the benchmark cannot run. */
char *cts_perf_plan(cts_perf_benchmark_t *benchmark,
                    const cts_perf_options_t *perf);

/* The members that all rows of the benchmark have. */
json_t *cts_perf_axes(const cts_perf_benchmark_t *benchmark);

json_t *cts_perf_rows(const cts_perf_benchmark_t *benchmark,
                      const cts_job_t *job);

#endif

/*
 * The tests of `perf`, and what the runner and the ranks send each other about
 * a benchmark.
 */
#ifndef CTS_PERF_CATALOG_H
#define CTS_PERF_CATALOG_H

#include "workload/channel/forms.h"

#include <uct-cts/collective.h>

CTS_EXPORT_BEGIN

typedef enum cts_perf_kind {
    CTS_PERF_PING_PONG,
    CTS_PERF_BANDWIDTH,
    CTS_PERF_STRIPED,
    CTS_PERF_ALL_TO_ALL, /* From here on, for any number of ranks */
    CTS_PERF_COLLECTIVE
} cts_perf_kind_t;

typedef struct cts_perf_test {
    const char *name;
    cts_perf_kind_t kind;
    cts_op_type_t op_type; /* Of a collective, the protocol decides */
    cts_collective_t collective;
    bool by_kernel; /* A kernel issues the operations */
} cts_perf_test_t;

/* False past the last one. */
bool cts_perf_test_at(size_t index, cts_perf_test_t *test);

/* Numbers alone, so that they travel as a list. */
typedef struct cts_bench_plan {
    uint64_t test; /* Its index */
    uint64_t protocol;
    uint64_t ops;
    uint64_t min_size;
    uint64_t steps; /* A bit for each doubling of it to measure */
    uint64_t large_size;
    uint64_t warmup; /* These three as in the options */
    uint64_t loops;
    uint64_t large_loops;
    uint64_t window;
    uint64_t rails;
    uint64_t work_groups; /* Of the kernel, for each peer */
} cts_bench_plan_t;

/* The collective that is measured at a size. Its count may be 0. */
cts_coll_params_t cts_perf_collective(const cts_perf_test_t *test, size_t size,
                                      unsigned ranks);

/* What each side of a rank's heap must hold. */
size_t cts_perf_room(const cts_perf_test_t *test, size_t size, unsigned ranks);

/* Rank 0 emits a row for each size, and before it each rank its links. */
typedef struct cts_perf_record {
    bool is_links;
    bool by_events; /* `average` is by the GPU's clock */
    uint32_t rank;
    cts_op_t op;
    uint64_t size;
    uint64_t loops;
    uint64_t wrong;
    double bytes;    /* That a rank messages in the time of `average` */
    double messages; /* The same */
    double average;  /* Seconds */
    double median;
    double p99;
    double links[]; /* Bytes a second, by peer */
} cts_perf_record_t;

CTS_EXPORT_END
#endif

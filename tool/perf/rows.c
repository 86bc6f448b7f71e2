/*
 * Turns the records of a benchmark into the rows of perf.json.
 */
#include "perf/benchmark.h"
#include "results/result.h"

#include <math.h>

json_t *cts_perf_axes(const cts_perf_benchmark_t *benchmark)
{
    const cts_instance_t *instance = &benchmark->entry.instance;
    json_t *axes =
            json_pack("{ss so so si}", "test", benchmark->test.name,
                      "transport", cts_json_text(instance->resource->tl),
                      "device", cts_json_text(instance->resource->device),
                      "ranks", instance->layout.ranks);

    if ((instance->local != &cts_host_memory) ||
        (instance->remote != &cts_host_memory)) {
        cts_json_set_text(axes, "memory", "%s_to_%s", instance->local->name,
                          instance->remote->name);
    }
    if (benchmark->plan.rails > 0) {
        json_object_set_new(axes, "rails",
                            json_integer((json_int_t)benchmark->plan.rails));
    }
    if (benchmark->plan.work_groups > 0) {
        json_object_set_new(
                axes, "work_groups",
                json_integer((json_int_t)benchmark->plan.work_groups));
    }
    return axes;
}

/* What each link carries of the buffer in the best algorithm, as in rccl-tests.
 */
static double bus_factor(cts_collective_t collective, unsigned ranks)
{
    double share = (double)(ranks - 1) / ranks;

    if (collective == CTS_ALL_REDUCE) {
        return 2 * share;
    }
    return cts_collective_has_blocks(collective) ? share : 1;
}

static json_t *collective_members(const cts_perf_benchmark_t *benchmark,
                                  const cts_perf_record_t *record, double gbs)
{
    static const char *const protocols[] = {
            [CTS_AM] = "am", [CTS_PUT] = "put", [CTS_GET] = "get"};
    unsigned ranks = benchmark->entry.instance.layout.ranks;
    cts_coll_params_t p =
            cts_perf_collective(&benchmark->test, record->size, ranks);

    return json_pack("{ss sI ss sf sf sI}", "carrier",
                     protocols[benchmark->plan.protocol], "count",
                     (json_int_t)p.count, "type", cts_type_name(p.type),
                     "algbw_gbs", gbs, "busbw_gbs",
                     gbs * bus_factor(p.collective, ranks), "wrong",
                     (json_int_t)record->wrong);
}

static const cts_perf_record_t *record_at(const cts_job_t *job, size_t index)
{
    return (const cts_perf_record_t *)job->records[index]->data;
}

/* A row is the rank that the data leaves, and a column the one it reaches. */
static json_t *matrix_of(const cts_perf_benchmark_t *benchmark,
                         const cts_job_t *job, size_t size)
{
    bool by_get    = benchmark->test.op_type == CTS_GET;
    json_t *matrix = json_array();

    for (unsigned from = 0; from < job->ranks; ++from) {
        json_array_append_new(matrix, json_array());
        for (unsigned to = 0; to < job->ranks; ++to) {
            json_array_append_new(json_array_get(matrix, from), json_null());
        }
    }
    for (size_t i = 0; i < job->record_count; ++i) {
        const cts_perf_record_t *own = record_at(job, i);

        for (unsigned peer = 0;
             own->is_links && (own->size == size) && (peer < job->ranks);
             ++peer) {
            if (own->links[peer] > 0) {
                json_array_set_new(
                        json_array_get(matrix, by_get ? peer : own->rank),
                        by_get ? own->rank : peer,
                        json_real(own->links[peer] / 1e9));
            }
        }
    }
    return matrix;
}

static json_t *row_of(const cts_perf_benchmark_t *benchmark,
                      const cts_job_t *job, const cts_perf_record_t *record)
{
    double seconds = fmax(record->average, 1e-12);
    double gbs     = record->bytes / seconds / 1e9;
    json_t *row    = cts_perf_axes(benchmark);
    json_t *more   = json_pack(
              "{sI sI sf sf sf sf sf}", "size", (json_int_t)record->size, "loops",
              (json_int_t)record->loops, "latency_us", seconds * 1e6,
              "latency_median_us", record->median * 1e6, "latency_p99_us",
              record->p99 * 1e6, "bandwidth_gbs", gbs, "messages_per_second",
              record->messages / seconds);

    json_object_update(row, more);
    json_decref(more);
    cts_json_set_text(row, "clock", "%s",
                      record->by_events ? "gpu_events" : "host");
    if (benchmark->test.kind == CTS_PERF_COLLECTIVE) {
        more = collective_members(benchmark, record, gbs);
        json_object_update(row, more);
        json_decref(more);
    } else if (benchmark->test.by_kernel) {
        cts_json_set_text(row, "operation", "%s",
                          (benchmark->test.op_type == CTS_GET) ? "pointer" :
                                                                 "device_put");
    } else {
        cts_json_set_text(row, "operation", "%s",
                          cts_op_info(record->op)->name);
    }
    if ((benchmark->test.kind == CTS_PERF_ALL_TO_ALL) &&
        !benchmark->test.by_kernel) {
        json_object_set_new(row, "matrix",
                            matrix_of(benchmark, job, record->size));
    }
    return row;
}

json_t *cts_perf_rows(const cts_perf_benchmark_t *benchmark,
                      const cts_job_t *job)
{
    json_t *rows = json_array();

    for (size_t i = 0; i < job->record_count; ++i) {
        if (!record_at(job, i)->is_links) {
            json_array_append_new(rows,
                                  row_of(benchmark, job, record_at(job, i)));
        }
    }
    return rows;
}

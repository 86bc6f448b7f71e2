#include "unit.h"

#include "perf/benchmark.h"
#include "workload/perf/meter.h"

static void percentiles_go_by_nearest_rank(void **state)
{
    static cts_meter_t meter;
    uint64_t random = 1;

    for (unsigned round = 0; round < 200; ++round) {
        size_t count = cts_random_in(&random, 1, 500), within = 0, below = 0;
        unsigned percent = cts_random_in(&random, 1, 100);
        double values[500], found;

        meter.group = CTS_BIT(round % 4);
        cts_meter_start(&meter);
        meter.last = 0;
        for (size_t i = 0; i < count; ++i) {
            values[i] = (double)cts_random_in(&random, 1, 1000);
            cts_meter_sample(&meter,
                             meter.last + (values[i] * (double)meter.group));
        }
        found = cts_meter_percentile(&meter, percent);
        for (size_t i = 0; i < count; ++i) {
            within += values[i] <= found;
            below += values[i] < found;
        }
        assert_true(100 * within >= percent * count);
        assert_true(100 * below < percent * count);
    }
}

static void each_size_is_measured_or_explained(void **state)
{
    cts_resource_t resource = {.attr.cap.flags = UCT_IFACE_FLAG_PUT_ZCOPY};
    uint64_t random         = 2;

    resource.attr.cap.put.max_iov = 1;
    for (unsigned round = 0; round < 300; ++round) {
        size_t least = resource.attr.cap.put.min_zcopy =
                cts_random_in(&random, 0, 64);
        size_t most = resource.attr.cap.put.max_zcopy =
                cts_random_in(&random, 200, 100000);
        cts_perf_options_t perf = {.min_size = cts_random_in(&random, 1, 200),
                                   .max_size =
                                           cts_random_in(&random, 200, 200000)};
        cts_perf_benchmark_t benchmark = {
                {"put_bw", CTS_PERF_BANDWIDTH, CTS_PUT},
                .entry.instance = {&resource, .local = &cts_host_memory,
                                   .layout = {2, 1}, .hosts = 1}};
        char *note     = cts_perf_plan(&benchmark, &perf);
        char *limit    = cts_format("at most %zu bytes", most);
        uint64_t steps = 0;
        bool under = false, over = false;

        for (size_t size = perf.min_size; size <= perf.max_size; size *= 2) {
            under |= size < least;
            over |= size > most;
            steps |= ((size >= least) && (size <= most)) ?
                             size / perf.min_size :
                             0;
        }
        assert_int_equal(benchmark.plan.steps, steps);
        assert_int_equal(note != NULL, under || over);
        assert_int_equal((note != NULL) && (strstr(note, limit) != NULL), over);
        free(note);
        free(limit);
    }
}

static size_t count_misses(const char *text, double bandwidth, double latency)
{
    json_t *rows   = json_loads(text, 0, NULL);
    json_t *misses = cts_perf_misses(rows, bandwidth, latency);
    size_t count   = json_array_size(misses);

    json_decref(misses);
    json_decref(rows);
    return count;
}

static void thresholds_hold_for_each_benchmark_and_link(void **state)
{
    const char *rows =
            "[{\"test\": \"a\", \"bandwidth_gbs\": 1, \"latency_us\": 2},"
            " {\"test\": \"a\", \"bandwidth_gbs\": 9, \"latency_us\": 50},"
            " {\"test\": \"b\", \"bandwidth_gbs\": 5, \"latency_us\": 3,"
            "  \"matrix\": [[null, 4], [20, null]]}]";

    assert_int_equal(count_misses(rows, -1, -1), 0);
    assert_int_equal(count_misses(rows, 4, 3), 0);
    assert_int_equal(count_misses(rows, 5, -1), 1);
    assert_int_equal(count_misses(rows, 10, -1), 3);
    assert_int_equal(count_misses(rows, -1, 2), 1);
    assert_int_equal(count_misses(rows, -1, 0), 2);
}

UNIT_MAIN(cmocka_unit_test(percentiles_go_by_nearest_rank),
          cmocka_unit_test(each_size_is_measured_or_explained),
          cmocka_unit_test(thresholds_hold_for_each_benchmark_and_link));

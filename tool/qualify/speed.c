/*
 * Compares the performance figures of a qualification with the thresholds of
 * its claim.
 */
#include "qualify/judge.h"

#include "perf/perf.h"

static void add_misses(json_t *misses, const json_t *perf, const char *tests,
                       double min_bandwidth, double max_latency)
{
    json_t *rows = json_array(), *row, *found;
    size_t i;

    json_array_foreach (json_object_get(perf, "rows"), i, row) {
        if (cts_matches(tests, cts_json_get_text(row, "test"))) {
            json_array_append(rows, row);
        }
    }
    if (json_array_size(rows) == 0) {
        json_array_append_new(
                misses,
                json_sprintf("none of the tests %s has figures", tests));
    }
    found = cts_perf_misses(rows, min_bandwidth, max_latency);
    json_array_extend(misses, found);
    json_decref(found);
    json_decref(rows);
}

/* The latency threshold applies only to the ping-pong tests, and the bandwidth
 * threshold only to those that keep many operations in flight. */
void cts_judge_performance(json_t *found, const json_t *perf,
                           const json_t *thresholds)
{
    const json_t *least = json_object_get(thresholds, CTS_MIN_BANDWIDTH);
    const json_t *most  = json_object_get(thresholds, CTS_MAX_LATENCY);
    json_t *misses      = json_array();
    const char *outcome = "no thresholds";

    if (least != NULL) {
        add_misses(misses, perf, "*_bw get", json_number_value(least), -1);
    }
    if (most != NULL) {
        add_misses(misses, perf, "*_lat", -1, json_number_value(most));
    }
    if ((least != NULL) || (most != NULL)) {
        outcome = (json_array_size(misses) > 0) ? CTS_THRESHOLDS_MISSED : "met";
    }
    cts_json_set_text(found, "performance", "%s", outcome);
    json_object_set_new(found, "misses", misses);
}

/*
 * Compares the rows with the user's thresholds.
 */
#include "perf/perf.h"

#include <stdlib.h>

/* Keeps, under a name, the greatest value so far. Frees the name. */
static void raise_to(json_t *best, char *name, double value)
{
    const json_t *old = json_object_get(best, name);

    if ((old == NULL) || (value > json_number_value(old))) {
        json_object_set_new(best, name, json_real(value));
    }
    free(name);
}

static void raise_links(json_t *best, const json_t *row)
{
    char *benchmark = cts_perf_benchmark_name(row);
    json_t *line, *link;
    size_t from, to;

    json_array_foreach (json_object_get(row, "matrix"), from, line) {
        json_array_foreach (line, to, link) {
            if (json_is_number(link)) {
                raise_to(best,
                         cts_format("%s, link %zu -> %zu", benchmark, from, to),
                         json_number_value(link));
            }
        }
    }
    free(benchmark);
}

json_t *cts_perf_misses(const json_t *rows, double min_bandwidth_gbs,
                        double max_latency_us)
{
    json_t *fastest = json_object(), *quickest = json_object();
    json_t *misses = json_array(), *item;
    const char *name;
    size_t i;

    json_array_foreach (rows, i, item) {
        raise_to(fastest, cts_perf_benchmark_name(item),
                 json_number_value(json_object_get(item, "bandwidth_gbs")));
        raise_to(quickest, cts_perf_benchmark_name(item),
                 -json_number_value(json_object_get(item, "latency_us")));
        raise_links(fastest, item);
    }
    json_object_foreach (fastest, name, item) {
        if (json_number_value(item) < min_bandwidth_gbs) {
            json_array_append_new(
                    misses, json_sprintf("%s: the best bandwidth is %.4g GB/s, "
                                         "under --min-bandwidth %g",
                                         name, json_number_value(item),
                                         min_bandwidth_gbs));
        }
    }
    json_object_foreach (quickest, name, item) {
        if ((max_latency_us >= 0) &&
            (-json_number_value(item) > max_latency_us)) {
            json_array_append_new(
                    misses, json_sprintf("%s: the best latency is %.4g us, "
                                         "over --max-latency %g",
                                         name, -json_number_value(item),
                                         max_latency_us));
        }
    }
    json_decref(fastest);
    json_decref(quickest);
    return misses;
}

#include "perf/perf.h"
#include "results/result.h"

#include <math.h>
#include <stdlib.h>

static double figure(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

char *cts_perf_benchmark_name(const json_t *row)
{
    const char *memory = cts_json_get_text(row, "memory");
    double ranks = figure(row, "ranks"), rails = figure(row, "rails");
    char *name;
    size_t size;
    FILE *text = open_memstream(&name, &size);

    fprintf(text, "%s/%s %s, %.0f rank%s", cts_json_get_text(row, "transport"),
            cts_json_get_text(row, "device"), cts_json_get_text(row, "test"),
            ranks, (ranks > 1) ? "s" : "");
    if (rails > 0) {
        fprintf(text, ", %.0f rail%s", rails, (rails > 1) ? "s" : "");
    }
    if (figure(row, "work_groups") > 0) {
        fprintf(text, ", %.0f work-group%s", figure(row, "work_groups"),
                (figure(row, "work_groups") > 1) ? "s" : "");
    }
    if (memory[0] != '\0') {
        fprintf(text, ", %s", memory);
    }
    fclose(text);
    return name;
}

static void print_matrix(const json_t *row)
{
    const json_t *matrix = json_object_get(row, "matrix");
    double slowest = INFINITY, fastest = 0;
    size_t from, to, slow_from = 0, slow_to = 0;
    json_t *line, *link;

    printf("\n  GB/s of each link alone, at %.0f bytes\n  from\\to",
           figure(row, "size"));
    for (to = 0; to < json_array_size(matrix); ++to) {
        printf(" %8zu", to);
    }
    json_array_foreach (matrix, from, line) {
        printf("\n  %7zu", from);
        json_array_foreach (line, to, link) {
            double gbs = json_number_value(link);

            if (json_is_null(link)) {
                printf(" %8s", "-");
                continue;
            }
            printf(" %8.3g", gbs);
            fastest = fmax(fastest, gbs);
            if (gbs < slowest) {
                slowest   = gbs;
                slow_from = from;
                slow_to   = to;
            }
        }
    }
    printf("\n  slowest link: %zu -> %zu, at %.0f%% of the fastest\n",
           slow_from, slow_to, 100 * slowest / fastest);
}

static void print_row(const json_t *row, bool is_collective)
{
    printf("%12.0f %11s %8.0f %11.3f %11.3f %11.3f %11.4f", figure(row, "size"),
           cts_json_get_text(row, is_collective ? "carrier" : "operation"),
           figure(row, "loops"), figure(row, "latency_us"),
           figure(row, "latency_median_us"), figure(row, "latency_p99_us"),
           figure(row, "bandwidth_gbs"));
    if (is_collective) {
        printf(" %11.4f %7.0f", figure(row, "busbw_gbs"), figure(row, "wrong"));
    }
    printf(" %11.0f\n", figure(row, "messages_per_second"));
}

void cts_perf_print(const json_t *rows)
{
    const json_t *last = json_array_get(rows, json_array_size(rows) - 1);
    bool is_collective = json_object_get(last, "carrier") != NULL;
    json_t *row;
    size_t i;

    if (last == NULL) {
        return;
    }
    printf("%12s %11s %8s %11s %11s %11s", "size", "by", "loops",
           is_collective ? "time us" : "average us", "median us", "p99 us");
    if (is_collective) {
        printf(" %11s %11s %7s %11s\n", "algbw GB/s", "busbw GB/s", "#wrong",
               "calls/s");
    } else {
        printf(" %11s %11s\n", "GB/s", "messages/s");
    }
    json_array_foreach (rows, i, row) {
        print_row(row, is_collective);
    }
    if (json_object_get(last, "matrix") != NULL) {
        print_matrix(last);
    }
}

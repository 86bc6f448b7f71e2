/* How the time to group failures grows with their number. */
#include "results/causes.h"

#include <math.h>
#include <stdlib.h>
#include <uct-cts/host.h>

#define FEW   3000
#define TURNS 5

/* One in ten results has a cause of its own, and the others share 50. */
static double time_grouping(size_t count)
{
    cts_result_t **results = cts_alloc(count * sizeof(cts_result_t *));
    cts_causes_t causes    = {0};
    double start, seconds;

    for (size_t i = 0; i < count; ++i) {
        size_t cause = (i % 10 == 0) ? i : i % 50;
        char *name   = cts_format("tl/device/area%zu/case%zu", cause, i);

        results[i]          = cts_result_create(name, CTS_FAIL);
        results[i]->rule    = cts_result_text(results[i], "RULE%zu-01", cause);
        results[i]->finding = cts_result_text(results[i], "finding-%zu", cause);
        results[i]->facts   = cts_result_text(results[i], "length=%zu", i % 99);
        free(name);
    }
    start = cts_now();
    for (size_t i = 0; i < count; ++i) {
        cts_causes_add(&causes, results[i], false);
    }
    json_decref(cts_causes_finish(&causes));
    seconds = cts_now() - start;
    for (size_t i = 0; i < count; ++i) {
        cts_result_free(results[i]);
    }
    free(results);
    return seconds;
}

int main(void)
{
    double few = INFINITY, many = INFINITY;

    for (unsigned turn = 0; turn < TURNS; ++turn) {
        few  = fmin(few, time_grouping(FEW));
        many = fmin(many, time_grouping((size_t)10 * FEW));
    }
    printf("%d failures in %.3f s, ten times as many in %.3f s: ratio %.1f\n",
           FEW, few, many, many / few);
    return 0;
}

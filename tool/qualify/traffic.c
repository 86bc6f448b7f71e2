/*
 * The ranks' side of the soak: checked traffic of every form between the same
 * two processes, which must not grow once they are warm.
 */
#include "util/util.h"

#include <stdlib.h>
#include <uct-cts/internal.h>
#include <uct-cts/steps.h>

#define ROUND_OPS        500
#define STAGE_ROUNDS     8 /* At least */
#define STAGES           6 /* The first warms up */
#define LONGEST_EXPONENT 17

/* Less growth of the heap in a stage is the allocator's noise. */
#define HEAP_SLACK (16 * CTS_KIB)

static void play_round(cts_t *t, cts_series_t *series, uint64_t *random)
{
    for (unsigned i = 0; i < ROUND_OPS; ++i) {
        cts_op_t op      = cts_op_draw(t, CTS_EACH_OP, random);
        size_t longest   = CTS_BIT(cts_random_in(random, 3, LONGEST_EXPONENT));
        size_t length    = cts_fit(t, op, cts_random_in(random, 1, longest));
        uint64_t initial = cts_random(random), value = cts_random(random);

        CTS_SERIES_ADD(series, .op = op, .length = length, .initial = initial,
                       .value = value, .compare = initial + (value % 2));
    }
    cts_series_drain(series);
}

/* The argument is the time to fill, in seconds. */
static void traffic(cts_t *t)
{
    double seconds = strtod(cts_arguments(t), NULL), start = cts_now();
    cts_series_t *series = cts_series_open(t);
    uint64_t random      = cts_seed(t);
    cts_usage_t usages[STAGES];
    unsigned rounds = 0;

    for (unsigned stage = 0; stage < STAGES; ++stage) {
        bool goes_on = true;

        for (size_t round = 1; goes_on; ++round) {
            play_round(t, series, &random);
            rounds += stage > 0;
            goes_on = (round < STAGE_ROUNDS) ||
                      (cts_now() < start + (seconds * (stage + 1) / STAGES));
            cts_bcast(t, CTS_TARGET, &goes_on, sizeof(goes_on));
        }
        cts_release_idle_memory(cts_entity(t));
        usages[stage] = cts_usage();
    }
    cts_series_close(series);
    cts_check_growth("ERR-16", usages, STAGES, HEAP_SLACK, rounds);
}

CTS_CASE(traffic, .area = "soak", .rules = "ERR-16", .flags = CTS_INTERNAL);

/*
 * The ranks' side of the soak: checked traffic of every form between the same
 * two processes, which must not grow once they are warm.
 */
#include "util/util.h"

#include <stdlib.h>
#include <uct-cts/internal.h>
#include <uct-cts/process.h>
#include <uct-cts/steps.h>

#define ROUND_OPS        500
#define STAGE_ROUNDS     8 /* At least */
#define STAGES           6 /* The first warms up */
#define LONGEST_EXPONENT 17

/* Less than this in a stage is the allocator's noise. */
#define BYTES_SLACK (16 * CTS_KIB)

typedef enum measure {
    HEAP,
    ADDRESS_SPACE,
    MAPPINGS,
    DESCRIPTORS,
    MEASURE_LAST
} measure_t;

static size_t address_space(void)
{
    FILE *statm   = fopen("/proc/self/statm", "re");
    char line[64] = "";

    if ((statm == NULL) || (fgets(line, sizeof(line), statm) == NULL)) {
        cts_broken("cannot read /proc/self/statm: %m");
    }
    fclose(statm);
    return strtoul(line, NULL, 10) * cts_page_size();
}

static void measure(size_t held[MEASURE_LAST])
{
    cts_usage_t usage = cts_usage();

    held[HEAP]          = usage.heap_bytes;
    held[ADDRESS_SPACE] = address_space();
    held[MAPPINGS]      = usage.mappings;
    held[DESCRIPTORS]   = usage.descriptors;
}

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

/* A pool grows to its high-water mark and stops; a leak goes on in each stage.
 */
static void check_growth(size_t held[STAGES][MEASURE_LAST])
{
    static const char *const names[] = {"bytes of heap",
                                        "bytes of address space", "mappings",
                                        "file descriptors"};

    for (measure_t m = HEAP; m < MEASURE_LAST; ++m) {
        size_t slack = (m <= ADDRESS_SPACE) ? BYTES_SLACK : 0, stage = 1;

        while ((stage < STAGES) &&
               (held[stage][m] > held[stage - 1][m] + slack)) {
            ++stage;
        }
        cts_expect("ERR-16", "steady-leak", stage < STAGES,
                   "the process grew in each of %d stages of steady traffic, "
                   "from %zu to %zu %s",
                   STAGES - 1, held[0][m], held[STAGES - 1][m], names[m]);
    }
}

/* The argument is the time to fill, in seconds. */
static void traffic(cts_t *t)
{
    double seconds = strtod(cts_arguments(t), NULL), start = cts_now();
    cts_series_t *series = cts_series_open(t);
    uint64_t random      = cts_seed(t);
    size_t held[STAGES][MEASURE_LAST];

    for (unsigned stage = 0; stage < STAGES; ++stage) {
        bool goes_on = true;

        for (size_t round = 1; goes_on; ++round) {
            play_round(t, series, &random);
            goes_on = (round < STAGE_ROUNDS) ||
                      (cts_now() < start + (seconds * (stage + 1) / STAGES));
            cts_bcast(t, CTS_TARGET, &goes_on, sizeof(goes_on));
        }
        measure(held[stage]);
    }
    cts_series_close(series);
    check_growth(held);
}

CTS_CASE(traffic, .area = "soak", .rules = "ERR-16", .flags = CTS_INTERNAL);

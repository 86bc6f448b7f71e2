/* Pattern fill and verify of 64 MiB, beside memcpy; the best of several turns.
 */
#include <uct-cts/core.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE  (64 * CTS_MIB)
#define TURNS 15

enum {
    COPY,
    FILL,
    VERIFY,
    STEP_COUNT
};

int main(void)
{
    static const char *const names[] = {"memcpy", "fill", "verify"};
    uint8_t *source                  = cts_host_memory.alloc(SIZE),
            *copy                    = cts_host_memory.alloc(SIZE);
    double best[STEP_COUNT]          = {0};

    for (unsigned turn = 0; turn < TURNS * STEP_COUNT; ++turn) {
        unsigned step = turn % STEP_COUNT;
        double start  = cts_now(), speed;

        if (step == COPY) {
            memcpy(copy, source, SIZE);
        } else if (step == FILL) {
            cts_pattern_fill(source, SIZE, turn / STEP_COUNT, 0);
        } else if (cts_pattern_scan(source, SIZE, turn / STEP_COUNT, 0) !=
                   SIZE) {
            return EXIT_FAILURE;
        }
        speed      = SIZE / (cts_now() - start) / 1e9;
        best[step] = CTS_MAX(best[step], speed);
    }
    for (unsigned step = 0; step < STEP_COUNT; ++step) {
        printf("%-7s %6.2f GB/s  %.2f of memcpy\n", names[step], best[step],
               best[step] / best[COPY]);
    }
    return EXIT_SUCCESS;
}

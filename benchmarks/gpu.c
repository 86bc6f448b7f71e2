/*
 * Fill and verify of 1 GiB on each GPU runtime that is present, beside a copy
 * within the GPU; the best of several turns, each timed until the host knows.
 */
#include "entity/memory/memory.h"

#include <stdlib.h>
#include <uct-cts/gpu.h>

#define SIZE         (1024 * CTS_MIB)
#define TURNS        10
#define EXIT_SKIPPED 77

enum {
    COPY,
    FILL,
    VERIFY,
    VERIFY_UNALIGNED,
    STEP_COUNT
};

static bool take_step(const cts_memory_t *memory, unsigned step,
                      uint8_t *source, uint8_t *copy, uint64_t seed)
{
    switch (step) {
    case COPY:
        memory->copy(copy, source, SIZE);
        return true;
    case FILL:
        cts_memory_fill(memory, source, SIZE, seed, 0);
        cts_memory_fill(memory, copy + 3, SIZE, seed, 0);
        return true;
    default:
        return cts_memory_scan(memory, (step == VERIFY) ? source : copy + 3,
                               SIZE, seed, 0) == SIZE;
    }
}

static bool measure(const cts_memory_t *memory)
{
    static const char *const names[] = {"copy", "fill", "verify",
                                        "verify, unaligned"};
    const char *lack                 = cts_gpu_lacks_kernels(memory->gpu);
    uint8_t *source = memory->alloc(SIZE), *copy = memory->alloc(SIZE + 3);
    double best[STEP_COUNT] = {0};

    for (unsigned turn = 0; turn < TURNS * STEP_COUNT; ++turn) {
        unsigned step = turn % STEP_COUNT;
        double start  = cts_now(), speed;

        if ((source == NULL) || (copy == NULL) ||
            !take_step(memory, step, source, copy, turn / STEP_COUNT)) {
            return false;
        }
        speed      = (1.0 + (step == FILL)) * SIZE / (cts_now() - start) / 1e9;
        best[step] = CTS_MAX(best[step], speed);
    }
    printf("%s, %s\n", memory->name,
           (lack == NULL) ? "by kernels" : "through the host");
    for (unsigned step = 0; step < STEP_COUNT; ++step) {
        printf("%-18s %8.2f GB/s  %.2f of the copy\n", names[step], best[step],
               best[step] / best[COPY]);
    }
    memory->free(source, SIZE);
    memory->free(copy, SIZE + 3);
    return true;
}

int main(void)
{
    int status = EXIT_SKIPPED;

    for (const cts_memory_t *const *kind = cts_memory_kinds; *kind != NULL;
         ++kind) {
        if (((*kind)->gpu == NULL) ||
            (*kind != cts_gpu_device_memory((*kind)->gpu))) {
            continue;
        }
        if ((*kind)->absent() != NULL) {
            printf("%s: %s\n", (*kind)->name, (*kind)->absent());
        } else if (measure(*kind)) {
            status = EXIT_SUCCESS;
        } else {
            fprintf(stderr, "%s: too little memory, or wrong data\n",
                    (*kind)->name);
            return EXIT_FAILURE;
        }
    }
    return status;
}

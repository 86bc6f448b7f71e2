#include "rank/rank.h"

#include <stdlib.h>
#include <uct-cts/process.h>

/* After one more, to warm up. */
#define BATCHES 3

/* Half the smallest chunk that malloc() hands out. */
#define HEAP_SLACK_PER_ROUND 16

typedef struct measure {
    const char *fact;
    const char *name;
    size_t offset;
    size_t slack_per_round;
} measure_t;

static const measure_t measures[] = {
        {"descriptors", "file descriptors", offsetof(cts_usage_t, descriptors)},
        {"threads", "threads", offsetof(cts_usage_t, threads)},
        {"mappings", "mappings", offsetof(cts_usage_t, mappings)},
        {"address-space", "bytes of address space",
         offsetof(cts_usage_t, mapped_bytes)},
        {"heap", "bytes of heap", offsetof(cts_usage_t, heap_bytes),
         HEAP_SLACK_PER_ROUND}};

static size_t value_of(const cts_usage_t *usage, const measure_t *measure)
{
    return *(const size_t *)((const char *)usage + measure->offset);
}

static bool keeps_growing(const cts_usage_t *usages, const measure_t *measure,
                          unsigned rounds)
{
    for (size_t i = 0; i < BATCHES; ++i) {
        if (value_of(&usages[i + 1], measure) <=
            value_of(&usages[i], measure) +
                    (measure->slack_per_round * rounds)) {
            return false;
        }
    }
    return true;
}

/* glibc counts the chunks in a thread's cache as in use. With each of its bins
 * full, they are always as many. */
static void fill_malloc_cache(void)
{
    void *volatile chunks[16];

    for (size_t size = 16; size <= 1024 + 16; size += 16) {
        for (size_t i = 0; i < CTS_COUNT(chunks); ++i) {
            chunks[i] = malloc(size);
        }
        for (size_t i = 0; i < CTS_COUNT(chunks); ++i) {
            free(chunks[i]);
        }
    }
}

void cts_check_steady(cts_t *t, const char *rule, unsigned rounds,
                      void (*step)(cts_t *t, void *arg), void *arg)
{
    cts_usage_t usages[BATCHES + 1];

    for (size_t batch = 0; batch <= BATCHES; ++batch) {
        for (unsigned round = 0; round < rounds; ++round) {
            step(t, arg);
        }
        cts_barrier(t);
        fill_malloc_cache();
        usages[batch] = cts_usage();
        cts_barrier(t);
    }

    cts_context_clear();
    for (size_t i = 0; i < CTS_COUNT(measures); ++i) {
        cts_context_fact("leaked", "%s", measures[i].fact);
        cts_expect(rule, "steady-leak",
                   !keeps_growing(usages, &measures[i], rounds),
                   "leaked %zu %s in %u rounds, at a steady rate",
                   value_of(&usages[BATCHES], &measures[i]) -
                           value_of(&usages[0], &measures[i]),
                   measures[i].name, BATCHES * rounds);
    }
    cts_context_clear();
}

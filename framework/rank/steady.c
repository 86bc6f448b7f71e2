#include "rank/rank.h"

#include <stdlib.h>
#include <uct-cts/internal.h>

/* After one more, to warm up. */
#define BATCHES 3

/* Half the smallest chunk that malloc() hands out. */
#define HEAP_SLACK_PER_ROUND 16

typedef struct measure {
    const char *fact;
    const char *name;
    size_t offset;
} measure_t;

static const measure_t measures[] = {
        {"descriptors", "file descriptors", offsetof(cts_usage_t, descriptors)},
        {"threads", "threads", offsetof(cts_usage_t, threads)},
        {"mappings", "mappings", offsetof(cts_usage_t, mappings)},
        {"address-space", "bytes of address space",
         offsetof(cts_usage_t, mapped_bytes)},
        {"heap", "bytes of heap", offsetof(cts_usage_t, heap_bytes)}};

static size_t value_of(const cts_usage_t *usage, const measure_t *measure)
{
    return *(const size_t *)((const char *)usage + measure->offset);
}

void cts_check_growth(const char *rule, const cts_usage_t *usages, size_t count,
                      size_t heap_slack, unsigned rounds)
{
    cts_context_clear();
    for (const measure_t *m = measures; m < measures + CTS_COUNT(measures);
         ++m) {
        size_t slack = (m->offset == offsetof(cts_usage_t, heap_bytes)) ?
                               heap_slack :
                               0;
        size_t i     = 1;

        while ((i < count) && (value_of(&usages[i], m) >
                               value_of(&usages[i - 1], m) + slack)) {
            ++i;
        }
        cts_context_fact("leaked", "%s", m->fact);
        cts_context_fact(
                "each", "%zu",
                (value_of(&usages[count - 1], m) - value_of(usages, m)) /
                        CTS_MAX(rounds, 1));
        cts_expect(rule, "steady-leak", i < count,
                   "leaked %zu %s in %u rounds, at a steady rate",
                   value_of(&usages[count - 1], m) - value_of(usages, m),
                   m->name, rounds);
    }
    cts_context_clear();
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
    cts_check_growth(rule, usages, BATCHES + 1,
                     (size_t)HEAP_SLACK_PER_ROUND * rounds, BATCHES * rounds);
}

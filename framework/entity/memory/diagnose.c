#include "entity/memory/memory.h"

#include <stdlib.h>
#include <string.h>

#define RECENT_SEEDS 64
#define SEARCH_REACH (256 * CTS_KIB)

/* Enough bytes that a chance match is out of the question. */
#define SAMPLE_MAX 8
#define SAMPLE_MIN 6

static __thread uint64_t recent[RECENT_SEEDS];
static __thread size_t recent_count;

void cts_pattern_remember(uint64_t seed)
{
    recent[recent_count++ % RECENT_SEEDS] = seed;
}

/* Looks for the sample in a pattern, near a position. */
static bool find_sample(const uint8_t *sample, size_t size, uint64_t seed,
                        size_t near, ptrdiff_t *distance)
{
    size_t start    = near - CTS_MIN(near, SEARCH_REACH);
    uint8_t *window = cts_alloc(2 * SEARCH_REACH);
    const uint8_t *hit;

    cts_pattern_fill(window, 2 * SEARCH_REACH, seed, start);
    hit = memmem(window, 2 * SEARCH_REACH, sample, size);
    if (hit != NULL) {
        *distance = (ptrdiff_t)(near - start) - (hit - window);
    }
    free(window);
    return hit != NULL;
}

static void explain(char *text, size_t room, const uint8_t *sample, size_t size,
                    uint64_t seed, size_t position)
{
    ptrdiff_t distance;

    if ((sample[0] == cts_local_guard()) || (sample[0] == cts_remote_guard())) {
        cts_fact("data", (sample[0] == cts_local_guard()) ? "local-guard" :
                                                            "remote-guard");
        snprintf(text, room,
                 "a %s guard byte: never written, or read from outside the "
                 "source or after its completion",
                 (sample[0] == cts_local_guard()) ? "local" : "remote");
        return;
    }
    snprintf(text, room, "%s", cts_fact("data", "corrupt"));
    if (size < SAMPLE_MIN) {
        return;
    }
    if (find_sample(sample, size, seed, position, &distance)) {
        snprintf(text, room, "%s by %+td bytes", cts_fact("data", "misplaced"),
                 distance);
        return;
    }
    for (size_t i = 0; i < CTS_MIN(recent_count, RECENT_SEEDS); ++i) {
        if (find_sample(sample, size, recent[i], position, &distance)) {
            snprintf(text, room, "%s: the data of another operation",
                     cts_fact("data", "stale"));
            return;
        }
    }
}

const char *cts_memory_diagnose(const cts_memory_t *memory, const void *data,
                                size_t length, uint64_t seed, size_t position)
{
    static __thread char text[256];
    size_t at = cts_memory_scan(memory, data, length, seed, position);
    uint8_t sample[SAMPLE_MAX], expected;
    size_t size = CTS_MIN(length - at, SAMPLE_MAX);
    char cause[128];

    if (at == length) {
        cts_pattern_remember(seed);
        return NULL;
    }
    memory->copy(sample, (const uint8_t *)data + at, size);
    cts_pattern_fill(&expected, 1, seed, position + at);
    explain(cause, sizeof(cause), sample, size, seed, position + at);
    snprintf(text, sizeof(text), "byte %zu is 0x%02x, expected 0x%02x (%s)",
             position + at, sample[0], expected, cause);
    return text;
}

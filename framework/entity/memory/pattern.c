/*
 * A pattern is a row of stretches of 512 words. Each stretch starts at a hash
 * of the seed and its index, and counts up by a large odd step, so that filling
 * takes one vector addition for each store and no two words are alike.
 */
#include "entity/memory/memory.h"

#include <string.h>
#include <uct-cts/process.h>

#define STRETCH ((size_t)4096)
#define STEP    UINT64_C(0x9e3779b97f4a7c15)

/* The upper 48 bits of the seeds of cts_seed_of_runs(). */
#define RUNS_MARK UINT64_C(0xf1a7b17e5eed)

typedef uint64_t words_t __attribute__((vector_size(16)));
typedef uint8_t bytes_t __attribute__((vector_size(16)));

#define UNIT sizeof(words_t)

static words_t first_unit(uint64_t seed, size_t position)
{
    uint64_t word = cts_mix(seed, position / STRETCH) +
                    ((position % STRETCH) / UNIT * 2 * STEP);

    return (words_t){word, word + STEP};
}

static CTS_PER_JOB uint8_t local_guard  = CTS_GUARD_LOCAL,
                           remote_guard = CTS_GUARD_REMOTE;

uint8_t cts_local_guard(void)
{
    return local_guard;
}

uint8_t cts_remote_guard(void)
{
    return remote_guard;
}

/* Cases fill buffers with text, small numbers, all ones and CTS_POISON. */
static uint8_t draw_guard(uint64_t *random)
{
    uint8_t byte;

    do {
        byte = cts_random_in(random, 0x41, 0xfe);
    } while ((byte == 0x80) || (byte == CTS_POISON) ||
             (byte == (uint8_t)~CTS_POISON));
    return byte;
}

void cts_guards_choose(uint64_t seed)
{
    local_guard = draw_guard(&seed);
    do {
        remote_guard = draw_guard(&seed);
    } while ((remote_guard == local_guard) ||
             ((remote_guard ^ local_guard) == 0xff));
}

/* Gives the unit with its guard bytes inverted, and steps to the next. */
static inline words_t next_unit(words_t *unit, uint8_t local, uint8_t remote)
{
    bytes_t bytes = (bytes_t)*unit;

    *unit += 2 * STEP;
    return (words_t)(bytes ^ (bytes_t)((bytes == local) | (bytes == remote)));
}

/* The length of the next chunk: whole units within a stretch, or part of one.
 */
static size_t chunk_length(size_t position, size_t left)
{
    if ((position % UNIT != 0) || (left < UNIT)) {
        return CTS_MIN(left, UNIT - (position % UNIT));
    }
    return CTS_MIN(left - (left % UNIT), STRETCH - (position % STRETCH));
}

uint64_t cts_seed_of_runs(uint8_t byte, unsigned order)
{
    return (RUNS_MARK << 16) | ((order % 64) << 8) | byte;
}

bool cts_seed_has_runs(uint64_t seed)
{
    return (seed >> 16) == RUNS_MARK;
}

static void fill_runs(uint8_t *data, size_t length, uint64_t seed,
                      size_t position)
{
    uint64_t run = CTS_BIT((seed >> 8) % 64);

    for (size_t done = 0, chunk; done < length; done += chunk) {
        chunk = CTS_MIN(length - done, run - ((position + done) % run));
        if (((position + done) & run) == 0) {
            memset(data + done, (uint8_t)seed, chunk);
        }
    }
}

void cts_pattern_fill(void *data, size_t length, uint64_t seed, size_t position)
{
    const uint8_t local = local_guard, remote = remote_guard;

    for (size_t done = 0, chunk; done < length; done += chunk) {
        words_t unit = first_unit(seed, position + done), value;
        uint8_t *out = (uint8_t *)data + done;

        chunk = chunk_length(position + done, length - done);
        if (chunk < UNIT) {
            value = next_unit(&unit, local, remote);
            memcpy(out, (uint8_t *)&value + ((position + done) % UNIT), chunk);
            continue;
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < chunk; i += UNIT) {
            value = next_unit(&unit, local, remote);
            memcpy(out + i, &value, UNIT);
        }
    }
    if (cts_seed_has_runs(seed)) {
        fill_runs(data, length, seed, position);
    }
}

static bool units_match(const uint8_t *in, size_t length, words_t unit)
{
    const uint8_t local = local_guard, remote = remote_guard;
    words_t difference = {0}, found;

#pragma GCC unroll 4
    for (size_t i = 0; i < length; i += UNIT) {
        /* Hardware prefetchers stop at the end of a page. */
        __builtin_prefetch(in + i + STRETCH);
        memcpy(&found, in + i, UNIT);
        difference |= found ^ next_unit(&unit, local, remote);
    }
    return (difference[0] | difference[1]) == 0;
}

size_t cts_pattern_scan(const void *data, size_t length, uint64_t seed,
                        size_t position)
{
    uint8_t expected[STRETCH];

    for (size_t done = 0, chunk; done < length; done += chunk) {
        const uint8_t *in = (const uint8_t *)data + done;

        chunk = chunk_length(position + done, length - done);
        if ((chunk >= UNIT) && !cts_seed_has_runs(seed) &&
            units_match(in, chunk, first_unit(seed, position + done))) {
            continue;
        }
        cts_pattern_fill(expected, chunk, seed, position + done);
        for (size_t i = 0; i < chunk; ++i) {
            if (in[i] != expected[i]) {
                return done + i;
            }
        }
    }
    return length;
}

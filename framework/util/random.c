#include "util/util.h"

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

uint64_t cts_mix(uint64_t seed, uint64_t number)
{
    return scramble(scramble(seed + GOLDEN_RATIO) + (number * GOLDEN_RATIO));
}

uint64_t cts_random(uint64_t *state)
{
    *state += GOLDEN_RATIO;
    return scramble(*state);
}

uint64_t cts_random_in(uint64_t *state, uint64_t low, uint64_t high)
{
    uint64_t span = high - low + 1;

    return (span == 0) ? cts_random(state) : low + (cts_random(state) % span);
}

uint64_t cts_hash(const void *data, size_t length)
{
    const uint8_t *bytes = data;
    uint64_t hash        = length;

    for (size_t i = 0; i < length; ++i) {
        hash = (hash ^ bytes[i]) * GOLDEN_RATIO;
    }
    return scramble(hash);
}

/*
 * Makes inputs whose reduction is known without computing it. For each element
 * the seed gives a chain of values v[0..ranks], called links, and a place p in
 * it to each rank. The rank's input is v[p+1] - v[p] for a sum, and
 * v[p+1] / v[p] for a product, so all links but the last cancel. Each input is
 * a value of the type, and each partial result is exact in a double.
 */
#include "workload/collective/number.h"

#define BATCH ((size_t)256)

/* So that a sum over all ranks still fits in a double. */
#define WIDEST_BITS 40

typedef struct chain {
    const cts_reduction_spec_t *spec;
    const cts_type_info_t *info;
    uint64_t half; /* Every whole number to twice this is a value of the type */
    uint64_t seed; /* Of one element */
} chain_t;

static bool is_real(const chain_t *chain)
{
    return chain->info->fraction_bits > 0;
}

static uint64_t link_at(const chain_t *chain, unsigned place)
{
    return (place == 0) ? 0 : cts_mix(chain->seed, place);
}

/* From 0 to half - 1. */
static int64_t small_at(const chain_t *chain, unsigned place)
{
    return (int64_t)(link_at(chain, place) & (chain->half - 1));
}

static cts_number_t number_of(const chain_t *chain, int64_t value)
{
    return is_real(chain) ? (cts_number_t){.real = (double)value} :
                            (cts_number_t){.whole = value};
}

/* A result with room for `half` more on either side; it may be negative. */
static int64_t centre(const chain_t *chain)
{
    int64_t value = small_at(chain, chain->spec->ranks);

    if (!chain->info->is_signed) {
        return value + (int64_t)chain->half;
    }
    return (chain->seed & 1) ? -value : value;
}

/* Of an odd number, modulo 2^64: Newton's method doubles the right bits. */
static uint64_t inverse(uint64_t odd)
{
    uint64_t x = odd;

    for (unsigned bits = 3; bits < 64; bits *= 2) {
        x *= 2 - (odd * x);
    }
    return x;
}

/* A signed power of two; the last link is also a small odd multiple. */
static double factor_at(const chain_t *chain, unsigned place)
{
    uint64_t link = link_at(chain, place);
    double factor = ((link & 1) ? -1.0 : 1.0) * (1 << ((link >> 1) % 4));

    return (place == chain->spec->ranks) ? factor * (((link >> 8) % 8) | 1) :
                                           factor;
}

static cts_number_t result_of(const chain_t *chain)
{
    unsigned last = chain->spec->ranks;

    switch (chain->spec->reduction) {
    case CTS_SUM:
        return is_real(chain) ? number_of(chain, small_at(chain, last)) :
                                (cts_number_t){.whole = link_at(chain, last)};
    case CTS_PRODUCT:
        return is_real(chain) ?
                       (cts_number_t){.real = factor_at(chain, last)} :
                       (cts_number_t){.whole = link_at(chain, last) | 1};
    default:
        return number_of(chain, centre(chain));
    }
}

static cts_number_t input_of(const chain_t *chain, unsigned place)
{
    unsigned next = place + 1;

    switch (chain->spec->reduction) {
    case CTS_SUM:
        return is_real(chain) ?
                       number_of(chain, small_at(chain, next) -
                                                small_at(chain, place)) :
                       (cts_number_t){.whole = link_at(chain, next) -
                                               link_at(chain, place)};
    case CTS_PRODUCT:
        if (is_real(chain)) {
            return (cts_number_t){.real = factor_at(chain, next) /
                                          factor_at(chain, place)};
        }
        return (cts_number_t){.whole = (link_at(chain, next) | 1) *
                                       inverse(link_at(chain, place) | 1)};
    case CTS_MINIMUM:
        return number_of(chain,
                         centre(chain) + small_at(chain, place) + (place > 0));
    case CTS_MAXIMUM:
        return number_of(chain,
                         centre(chain) - small_at(chain, place) - (place > 0));
    default:
        /* The chain closes, so the deviations add up to nothing. */
        return number_of(chain,
                         centre(chain) +
                                 small_at(chain, next % chain->spec->ranks) -
                                 small_at(chain, place));
    }
}

/* Writes a rank's inputs, or the results if `rank` is spec->ranks. */
static void generate(const cts_reduction_spec_t *spec, unsigned rank,
                     uint8_t *data, size_t first, size_t count)
{
    const cts_type_info_t *info = cts_type_info(spec->type);
    unsigned bits = (info->fraction_bits > 0) ? info->fraction_bits :
                                                (8 * info->size) - 2;
    chain_t chain = {spec, info, CTS_BIT(CTS_MIN(bits, WIDEST_BITS))};
    cts_number_t numbers[BATCH];

    for (size_t done = 0; done < count; done += BATCH) {
        size_t batch = CTS_MIN(BATCH, count - done);

        for (size_t i = 0; i < batch; ++i) {
            chain.seed = cts_mix(spec->seed, first + done + i);
            numbers[i] =
                    (rank >= spec->ranks) ?
                            result_of(&chain) :
                            input_of(&chain,
                                     (rank + (uint32_t)(chain.seed >> 40)) %
                                             spec->ranks);
        }
        cts_numbers_store(spec->type, data + (done * info->size), numbers,
                          batch);
    }
}

void cts_reduction_input(const cts_reduction_spec_t *spec, unsigned rank,
                         void *data, size_t first, size_t count)
{
    generate(spec, rank, data, first, count);
}

void cts_reduction_result(const cts_reduction_spec_t *spec, void *data,
                          size_t first, size_t count)
{
    generate(spec, spec->ranks, data, first, count);
}

/*
 * Fill and scan of each kind of GPU memory that this host has, by kernels or
 * through the host, agree with the host's to the byte.
 */
#include "unit.h"

#include <uct-cts/gpu.h>

#include "entity/memory/memory.h"

#define ROOM   (8 * CTS_KERNEL_MIN_LENGTH)
#define TRIALS 200

typedef struct range {
    size_t offset;
    size_t length;
    size_t position;
    uint64_t seed;
} range_t;

static uint8_t expected[ROOM], found[ROOM];

static void check_fill(const cts_memory_t *memory, uint8_t *data,
                       const range_t *range)
{
    memset(expected, CTS_GUARD_REMOTE, ROOM);
    cts_pattern_fill(expected + range->offset, range->length, range->seed,
                     range->position);
    cts_memory_set(memory, data, ROOM, CTS_GUARD_REMOTE);
    assert_int_equal(cts_memory_scan_byte(memory, data, ROOM, CTS_GUARD_REMOTE),
                     ROOM);
    cts_memory_fill(memory, data + range->offset, range->length, range->seed,
                    range->position);
    memory->copy(found, data, ROOM);
    assert_memory_equal(found, expected, ROOM);
    assert_int_equal(cts_memory_scan_byte(memory, data, ROOM, CTS_GUARD_REMOTE),
                     range->offset);
}

/* Each new wrong byte lies before the others, and is the one to be found. */
static void check_scan(const cts_memory_t *memory, uint8_t *data,
                       const range_t *range, uint64_t *random)
{
    size_t last         = range->length - 1;
    const size_t bads[] = {range->length, last,
                           cts_random_in(random, 16, last - 1),
                           cts_random_in(random, 1, 15), 0};

    for (size_t i = 0; i < CTS_COUNT(bads); ++i) {
        size_t at    = range->offset + bads[i];
        uint8_t byte = expected[at] ^ (1 << cts_random_in(random, 0, 7));

        memory->copy(data + at, &byte, 1);
        assert_int_equal(cts_memory_scan(memory, data + range->offset,
                                         range->length, range->seed,
                                         range->position),
                         bads[i]);
    }
}

static void check_kind(const cts_memory_t *memory)
{
    uint8_t *data   = memory->alloc(ROOM);
    uint64_t random = 1;

    assert_non_null(data);
    for (unsigned trial = 0; trial < TRIALS; ++trial) {
        range_t range = {.offset = cts_random_in(&random, 0, 63)};

        range.length   = cts_random_in(&random, 32, ROOM - 64);
        range.position = cts_random(&random) >> (20 + (trial % 44));
        range.seed     = cts_random(&random);
        if (trial % 10 == 0) {
            range.seed = cts_seed_of_runs(0, trial % 16);
        }
        check_fill(memory, data, &range);
        check_scan(memory, data, &range, &random);
    }
    memory->free(data, ROOM);
}

static void agrees_with_the_host(void **state)
{
    unsigned checked = 0;

    for (const cts_memory_t *const *kind = cts_memory_kinds; *kind != NULL;
         ++kind) {
        if (((*kind)->gpu != NULL) && ((*kind)->absent() == NULL)) {
            check_kind(*kind);
            ++checked;
        }
    }
    if (checked == 0) {
        skip();
    }
}

/* For hosts without a GPU: whoever changes the pattern must change kernels.cu
 * too, and run the test above on a GPU. */
static void the_pattern_is_that_of_the_kernels(void **state)
{
    cts_pattern_fill(expected, 9000, 1, 5);
    assert_int_equal(cts_hash(expected, 9000), 0x820686594072e3dd);
}

UNIT_MAIN(cmocka_unit_test(agrees_with_the_host),
          cmocka_unit_test(the_pattern_is_that_of_the_kernels));

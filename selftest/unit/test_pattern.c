#include "unit.h"

#include "entity/memory/memory.h"

#define SIZE   20000
#define ROUNDS 500

static uint8_t whole[SIZE], part[SIZE + 2];

static void any_part_is_a_part_of_the_whole(void **state)
{
    uint64_t random = 1;

    for (unsigned round = 0; round < ROUNDS; ++round) {
        uint64_t seed   = cts_random(&random);
        size_t position = cts_random_in(&random, 0, SIZE);
        size_t length =
                cts_random_in(&random, 0, (SIZE - position) >> (round % 12));

        cts_pattern_fill(whole, SIZE, seed, 0);
        memset(part, CTS_GUARD_LOCAL, sizeof(part));
        cts_pattern_fill(part + 1, length, seed, position);
        assert_memory_equal(part + 1, whole + position, length);
        assert_int_equal(part[0], CTS_GUARD_LOCAL);
        assert_int_equal(part[length + 1], CTS_GUARD_LOCAL);
        assert_int_equal(cts_pattern_scan(part + 1, length, seed, position),
                         length);
    }
}

static void scan_finds_any_flipped_bit(void **state)
{
    uint64_t random = 2;

    for (unsigned round = 0; round < ROUNDS; ++round) {
        size_t length   = cts_random_in(&random, 1, SIZE >> (round % 12));
        size_t position = cts_random(&random) >> 24;
        size_t at       = cts_random_in(&random, 0, length - 1);

        cts_pattern_fill(whole, length, round, position);
        whole[at] ^= 1U << (round % 8);
        assert_int_equal(cts_pattern_scan(whole, length, round, position), at);
    }
}

static int compare_words(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(uint64_t));
}

static void no_word_repeats_and_no_byte_is_a_guard(void **state)
{
    size_t count    = CTS_MIB / sizeof(uint64_t);
    uint64_t *words = cts_alloc(2 * CTS_MIB);

    cts_pattern_fill(words, CTS_MIB, 7, 0);
    cts_pattern_fill(words + count, CTS_MIB, 8, 0);
    assert_null(memchr(words, CTS_GUARD_LOCAL, 2 * CTS_MIB));
    assert_null(memchr(words, CTS_GUARD_REMOTE, 2 * CTS_MIB));
    qsort(words, 2 * count, sizeof(*words), compare_words);
    for (size_t i = 1; i < 2 * count; ++i) {
        assert_true(words[i] != words[i - 1]);
    }
    free(words);
}

static void assert_diagnosis(uint64_t seed, const char *words)
{
    const char *text =
            cts_memory_diagnose(&cts_host_memory, whole, SIZE, seed, 0);

    assert_true((text != NULL) && (strstr(text, words) != NULL));
}

static void diagnosis_tells_the_causes_apart(void **state)
{
    cts_pattern_fill(whole, SIZE, 1, 0);
    assert_null(cts_memory_diagnose(&cts_host_memory, whole, SIZE, 1, 0));
    assert_diagnosis(2, "stale");

    cts_pattern_fill(whole + 4096, 100, 1, 4096 - 24);
    assert_diagnosis(1, "misplaced by +24");
    whole[300] = CTS_GUARD_REMOTE;
    assert_diagnosis(1, "never written");
    whole[100] ^= 0x10;
    assert_diagnosis(1, "byte 100 ");
    assert_diagnosis(1, "corrupt");
}

static void memory_without_host_access_is_staged(void **state)
{
    cts_memory_t remote = cts_host_memory;
    size_t length       = (2 * CTS_MIB) + 77;
    uint8_t *data       = cts_alloc(length);

    remote.host_access = false;
    cts_memory_fill(&remote, data, length, 3, 5);
    assert_int_equal(cts_pattern_scan(data, length, 3, 5), length);
    assert_int_equal(cts_memory_scan(&remote, data, length, 3, 5), length);
    data[CTS_MIB + 1] ^= 1;
    assert_int_equal(cts_memory_scan(&remote, data, length, 3, 5), CTS_MIB + 1);

    cts_memory_set(&remote, data, length, 9);
    data[length - 1] = 8;
    assert_int_equal(cts_memory_scan_byte(&remote, data, length, 9),
                     length - 1);
    free(data);
}

UNIT_MAIN(cmocka_unit_test(any_part_is_a_part_of_the_whole),
          cmocka_unit_test(scan_finds_any_flipped_bit),
          cmocka_unit_test(no_word_repeats_and_no_byte_is_a_guard),
          cmocka_unit_test(diagnosis_tells_the_causes_apart),
          cmocka_unit_test(memory_without_host_access_is_staged));

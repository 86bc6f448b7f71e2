#include "unit.h"

#include <uct-cts/core.h>

#include "traffic/sizes.h"

static bool contains(const size_t *sizes, size_t count, size_t size)
{
    while ((count > 0) && (sizes[count - 1] != size)) {
        --count;
    }
    return count > 0;
}

static void sizes_ascend_and_hold_each_boundary(void **state)
{
    uct_iface_attr_t attr = {.cap.flags = UCT_IFACE_FLAG_AM_BCOPY};
    uint64_t random       = 1;

    for (unsigned round = 0; round < 2000; ++round) {
        cts_limits_t limits = {.min = cts_random_in(&random, 0, 200) *
                                      (round % 2)};
        size_t seam = attr.cap.am.max_bcopy = cts_random_in(&random, 1, 10000);
        size_t count, *sizes;

        limits.max = limits.min +
                     (cts_random(&random) >> cts_random_in(&random, 30, 63));
        sizes = cts_sizes_choose(&limits, &attr, round, &count);
        assert_int_equal(sizes[0], limits.min);
        assert_int_equal(sizes[count - 1], limits.max);
        for (size_t i = 1; i < count; ++i) {
            assert_true(sizes[i - 1] < sizes[i]);
        }

        const size_t wanted[] = {1,    limits.min + 1, limits.max - 1, 4095,
                                 4096, 4097,           65536,          seam - 1,
                                 seam, seam + 1};
        for (size_t i = 0; i < CTS_COUNT(wanted); ++i) {
            assert_int_equal(contains(sizes, count, wanted[i]),
                             (wanted[i] >= limits.min) &&
                                     (wanted[i] <= limits.max));
        }
        free(sizes);
    }
}

static void contradictory_limits_give_no_size(void **state)
{
    cts_limits_t limits = {.min = 9, .max = 8};
    size_t count;

    free(cts_sizes_choose(&limits, &(uct_iface_attr_t){0}, 1, &count));
    assert_int_equal(count, 0);
}

UNIT_MAIN(cmocka_unit_test(sizes_ascend_and_hold_each_boundary),
          cmocka_unit_test(contradictory_limits_give_no_size));

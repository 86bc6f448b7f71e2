#include "unit.h"

#include <stdio.h>
#include <uct-cts/rail.h>

/* As "rail:(offset,size) ...". */
static void assert_stripes(cts_scheduler_t *scheduler, size_t size,
                           const char *expected)
{
    cts_stripe_t stripes[CTS_RAILS_MAX];
    unsigned count = cts_schedule(scheduler, size, stripes);
    char text[256] = "", *end = text;

    for (unsigned i = 0; i < count; ++i) {
        end += snprintf(end, 32, "%s%u:(%zu,%zu)", (i > 0) ? " " : "",
                        stripes[i].rail, stripes[i].offset, stripes[i].size);
    }
    assert_string_equal(text, expected);
}

static void documented_examples_hold(void **state)
{
    cts_scheduler_t three = {3, 3}, two = {2, 128, 8192};

    assert_stripes(&(cts_scheduler_t){0, 3}, 10, "");
    assert_stripes(&three, 0, "");
    assert_stripes(&(cts_scheduler_t){1, 3}, 11, "0:(0,11)");
    assert_stripes(&(cts_scheduler_t){1, 4096}, 1, "0:(0,1)");
    assert_stripes(&three, 11, "0:(0,6) 1:(6,5)");
    assert_stripes(&three, 12, "0:(0,6) 1:(6,6)");
    assert_stripes(&three, 13, "0:(0,6) 1:(6,6) 2:(12,1)");
    assert_stripes(&two, 8193, "0:(0,4224) 1:(4224,3969)");
    assert_stripes(&two, 8192, "0:(0,8192)");
    assert_stripes(&two, 8192, "1:(0,8192)");
    assert_stripes(&two, 8192, "0:(0,8192)");
}

static size_t any_size(uint64_t *random)
{
    return (cts_random(random) >> cts_random_in(random, 0, 63)) | 1;
}

static void stripes_tile_the_message_evenly(void **state)
{
    uint64_t random = 1;

    for (unsigned round = 0; round < 100000; ++round) {
        cts_scheduler_t s = {cts_random_in(&random, 1, CTS_RAILS_MAX),
                             any_size(&random) - (round % 2)};
        size_t alignment  = CTS_MAX(s.alignment, 1);
        size_t size = (round % 64 == 0) ? SIZE_MAX : any_size(&random), end = 0;
        cts_stripe_t stripes[CTS_RAILS_MAX];
        unsigned count = cts_schedule(&s, size, stripes);

        assert_uint_in_range(count, 1, s.rails);
        for (unsigned i = 0; i < count; ++i) {
            assert_int_equal(stripes[i].rail, i);
            assert_int_equal(stripes[i].offset, end);
            assert_int_equal(end % alignment, 0);
            assert_uint_in_range(stripes[i].size,
                                 (i + 1 < count) ? stripes[0].size : 1,
                                 stripes[0].size);
            end += stripes[i].size;
        }
        assert_int_equal(end, size);
        /* One step of the alignment less would not have been enough. */
        assert_true((stripes[0].size <= alignment) ||
                    (stripes[0].size - alignment <= (size - 1) / s.rails));
    }
}

static void short_messages_take_the_rails_in_turn(void **state)
{
    uint64_t random = 2;

    for (unsigned rails = 1; rails <= CTS_RAILS_MAX; ++rails) {
        cts_scheduler_t s = {rails, 16, 100};
        unsigned whole    = 0;

        for (unsigned n = 0; n < 1000; ++n) {
            size_t size = cts_random_in(&random, 0, 200);
            cts_stripe_t stripes[CTS_RAILS_MAX];
            unsigned count = cts_schedule(&s, size, stripes);

            if ((size > 0) && (size <= s.threshold)) {
                assert_int_equal(count, 1);
                assert_int_equal(stripes[0].size, size);
                assert_int_equal(stripes[0].rail, whole++ % rails);
            }
        }
    }
}

UNIT_MAIN(cmocka_unit_test(documented_examples_hold),
          cmocka_unit_test(stripes_tile_the_message_evenly),
          cmocka_unit_test(short_messages_take_the_rails_in_turn));

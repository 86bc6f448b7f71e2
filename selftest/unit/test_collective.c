#include "unit.h"

#include "workload/collective/number.h"
#include "workload/collective/shape.h"

#include <math.h>

#define COUNT     ((size_t)300)
#define RANKS_MAX 64

static double decode(cts_type_t type, uint64_t bits)
{
    uint8_t byte  = bits;
    uint16_t word = bits;
    cts_number_t number;

    cts_numbers_load(type, &number,
                     (cts_type_size(type) == 1) ? (void *)&byte : &word, 1);
    return number.real;
}

static void narrow_floats_have_their_standard_encodings(void **state)
{
    assert_true(decode(CTS_HALF, 0x3c00) == 1);
    assert_true(decode(CTS_HALF, 0xfbff) == -65504);
    assert_true(decode(CTS_HALF, 0x0001) == ldexp(1, -24));
    assert_true(decode(CTS_BFLOAT16, 0x4049) == 3.140625);
    assert_true(decode(CTS_FP8_E4M3, 0x7e) == 448);
    assert_true(decode(CTS_FP8_E4M3, 0x81) == -ldexp(1, -9));
    assert_true(decode(CTS_FP8_E5M2, 0x7b) == 57344);
    assert_true(decode(CTS_FP8_E5M2, 0x01) == ldexp(1, -16));
}

static void each_element_survives_widening(void **state)
{
    uint8_t bytes[COUNT * 8], again[COUNT * 8];
    cts_number_t numbers[COUNT];

    for (cts_type_t type = 0; type < CTS_TYPE_LAST; ++type) {
        for (uint64_t seed = 1; seed < 50; ++seed) {
            cts_reduction_input(
                    &(cts_reduction_spec_t){type, seed % CTS_REDUCTION_LAST, 3,
                                            seed},
                    0, bytes, 0, COUNT);
            cts_numbers_load(type, numbers, bytes, COUNT);
            cts_numbers_store(type, again, numbers, COUNT);
            assert_memory_equal(bytes, again, COUNT * cts_type_size(type));
        }
    }
}

static void check_reduction(const cts_reduction_spec_t *spec)
{
    static uint8_t rows[RANKS_MAX * COUNT * 8];
    size_t row   = COUNT * cts_type_size(spec->type);
    size_t first = spec->seed % 1000;
    uint8_t reduced[COUNT * 8], drawn[COUNT * 8];

    for (unsigned rank = 0; rank < spec->ranks; ++rank) {
        cts_reduction_input(spec, rank, &rows[rank * row], first, COUNT);
    }
    cts_reduction_result(spec, drawn, first, COUNT);
    cts_reduce(spec->type, spec->reduction, reduced, rows, spec->ranks, COUNT);
    assert_memory_equal(reduced, drawn, row);

    /* No rank's input is without effect, or its loss would not show. */
    for (unsigned rank = 1; rank < CTS_MIN(spec->ranks, 4); ++rank) {
        memcpy(&rows[rank * row], rows, row);
        cts_reduce(spec->type, spec->reduction, reduced, rows, spec->ranks,
                   COUNT);
        assert_memory_not_equal(reduced, drawn, row);
        cts_reduction_input(spec, rank, &rows[rank * row], first, COUNT);
    }
}

static void inputs_reduce_exactly_to_the_drawn_result(void **state)
{
    static const unsigned ranks[] = {1, 2, 3, 5, 7, 18, 32};
    uint64_t random               = 1;

    for (cts_type_t type = 0; type < CTS_TYPE_LAST; ++type) {
        for (cts_reduction_t r = 0; r < CTS_REDUCTION_LAST; ++r) {
            for (size_t i = 0; i < CTS_COUNT(ranks); ++i) {
                check_reduction(&(cts_reduction_spec_t){type, r, ranks[i],
                                                        cts_random(&random)});
            }
        }
    }
}

/* The algorithm must bring each element of the output once, from where the
 * definition says. */
static void check_output(const cts_shape_t *shape, unsigned to)
{
    size_t count = cts_shape_output_count(shape, to), brought = 0;
    bool reduces = cts_collective_reduces(shape->params.collective);
    bool *seen   = cts_alloc(count + 1);

    for (unsigned from = 0; from < shape->ranks; ++from) {
        cts_extent_t source      = cts_shape_source(shape, from, to);
        cts_extent_t destination = cts_shape_destination(shape, from, to);

        source.start += reduces ? cts_shape_slice(shape, from).start : 0;
        assert_int_equal(source.count, destination.count);
        for (size_t i = 0; i < source.count; ++i, ++brought) {
            cts_origin_t origin;

            assert_true(source.start + i < cts_shape_input_count(shape, from));
            assert_true(destination.start + i < count);
            assert_false(seen[destination.start + i]);
            seen[destination.start + i] = true;
            origin = cts_shape_origin(shape, to, destination.start + i);
            assert_true(reduces || (origin.rank == from));
            assert_int_equal(origin.extent.start, source.start + i);
        }
    }
    assert_int_equal(brought, count);
    free(seen);
}

static void algorithm_and_definition_agree(void **state)
{
    uint64_t random = 2;

    for (unsigned round = 0; round < 2000; ++round) {
        cts_shape_t shape = {{round % CTS_COLLECTIVE_LAST},
                             cts_random_in(&random, 1, 9)};

        shape.params.count = cts_random_in(&random, 0, 20);
        shape.params.root  = cts_random(&random) % shape.ranks;
        shape.params.seed  = cts_random(&random);
        for (unsigned rank = 0; rank < shape.ranks; ++rank) {
            check_output(&shape, rank);
        }
    }
}

UNIT_MAIN(cmocka_unit_test(narrow_floats_have_their_standard_encodings),
          cmocka_unit_test(each_element_survives_widening),
          cmocka_unit_test(inputs_reduce_exactly_to_the_drawn_result),
          cmocka_unit_test(algorithm_and_definition_agree));

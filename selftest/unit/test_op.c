#include "unit.h"

#include <uct-cts/region.h>

#include "model/resource.h"

/* The processor's own atomics are the independent reference. */
#define REFERENCE(_type, _op, _word, _value, _compare) \
    ({ \
        _type word_ = (_type)(_word), compare_ = (_type)(_compare); \
        switch (cts_op_info(_op)->opcode) { \
        case UCT_ATOMIC_OP_ADD: \
            __sync_fetch_and_add(&word_, (_type)(_value)); \
            break; \
        case UCT_ATOMIC_OP_AND: \
            __sync_fetch_and_and(&word_, (_type)(_value)); \
            break; \
        case UCT_ATOMIC_OP_OR: \
            __sync_fetch_and_or(&word_, (_type)(_value)); \
            break; \
        case UCT_ATOMIC_OP_XOR: \
            __sync_fetch_and_xor(&word_, (_type)(_value)); \
            break; \
        case UCT_ATOMIC_OP_SWAP: \
            word_ = (_type)(_value); \
            break; \
        default: \
            __sync_bool_compare_and_swap(&word_, compare_, (_type)(_value)); \
        } \
        word_; \
    })

static void the_model_of_atomics_agrees_with_the_processor(void **state)
{
    uint64_t random = 1;

    for (unsigned round = 0; round < 20000; ++round) {
        cts_op_t op   = cts_random_in(&random, CTS_ADD32, CTS_CSWAP64);
        uint64_t word = cts_random(&random), value = cts_random(&random);
        uint64_t compare = word ^ ((cts_random(&random) % 2) << (round % 64));
        uint64_t expected =
                (cts_op_info(op)->width == 4) ?
                        REFERENCE(uint32_t, op, word, value, compare) :
                        REFERENCE(uint64_t, op, word, value, compare);

        assert_int_equal(cts_atomic_apply(op, word, value, compare), expected);
    }
}

static void one_advertised_bit_gives_one_operation(void **state)
{
    uct_iface_attr_t attr = {.cap.atomic64.fop_flags =
                                     CTS_BIT(UCT_ATOMIC_OP_XOR),
                             .cap.put.max_zcopy = SIZE_MAX};

    for (cts_op_t op = CTS_OP_NONE; op < CTS_OP_LAST; ++op) {
        assert_int_equal(cts_op_supported(&attr, op), op == CTS_FETCH_XOR64);
    }
    assert_int_equal(cts_op_first(&attr, CTS_EACH_OP), CTS_FETCH_XOR64);
    assert_int_equal(cts_op_first(&attr, CTS_EACH_POST_ATOMIC), CTS_OP_NONE);
}

UNIT_MAIN(cmocka_unit_test(the_model_of_atomics_agrees_with_the_processor),
          cmocka_unit_test(one_advertised_bit_gives_one_operation));

#include "unit.h"

#include "explore/player/oracle.h"

#define LENGTH 16

static int reset_oracle(void **state)
{
    static oracle_t fresh;

    memset(&fresh, 0, sizeof(fresh));
    fresh.eps[0] = (ep_state_t){0, 1, .created = true, .exists = true};
    oracle       = &fresh;
    return 0;
}

static op_t *post(op_type_t type)
{
    op_t *op = &oracle->ops[oracle->op_count];

    *op = (op_t){0, type, (size_t)oracle->op_count++ * LENGTH, LENGTH,
                 .in_progress = type != MESSAGE};
    return op;
}

static void arrive(const op_t *op, uint8_t damage)
{
    uint8_t data[LENGTH];

    for (size_t i = 0; i < LENGTH; ++i) {
        data[i] = pattern(0, 0, op->offset + i);
    }
    data[LENGTH - 1] ^= damage;
    record_arrival(0, data, LENGTH);
}

/* Checks the violation that has been recorded, and forgets it. */
static void assert_broken(const char *rule, const char *id)
{
    assert_true(oracle->violated);
    assert_string_equal(oracle->violation.rule, rule);
    assert_string_equal(oracle->violation.id, id);
    oracle->violated = false;
}

static void messages_arrive_once_intact_and_in_order(void **state)
{
    op_t *first = post(MESSAGE), *second = post(MESSAGE),
         *third = post(MESSAGE);

    arrive(first, 1);
    assert_broken("AM-13", "am-unexpected");
    arrive(first, 0);
    assert_false(oracle->violated);
    arrive(first, 0);
    assert_broken("AM-13", "am-repeated");
    arrive(third, 0);
    assert_broken("AM-14", "am-out-of-order");
    assert_false(has_delivered(0));
    arrive(second, 0);
    assert_true(has_delivered(0));
    oracle->duplicates = true;
    arrive(first, 0);
    assert_false(oracle->violated);
}

static void completions_run_once_and_before_their_flush(void **state)
{
    op_t *put = post(PUT), *flush = post(FLUSH), *get = post(GET);

    record_completion(flush, false);
    assert_broken("FLUSH-03", "flush-too-early");
    record_completion(put, false);
    record_flush(0, flush, "FLUSH-03");
    assert_false(oracle->violated);
    record_completion(put, false);
    assert_broken("COMP-03", "completion-repeated");
    assert_false(are_complete(0, get + 1, true));
    record_completion(get, true);
    assert_broken("COMP-05", "completion-failed");
    assert_true(are_complete(0, get + 1, true));
    record_completion(post(MESSAGE), false);
    assert_broken("COMP-02", "completion-unexpected");
}

static void errors_need_a_peer_that_has_gone(void **state)
{
    record_error(-1);
    assert_broken("ERR-01", "error-handler-unknown-ep");
    record_error(0);
    assert_broken("ERR-02", "healthy-peer-error");

    reset_oracle(state);
    post(MESSAGE);
    record_departure(1);
    record_error(0);
    record_completion(post(PUT), true);
    assert_true(has_delivered(0));
    assert_false(oracle->violated);
}

static void nothing_follows_a_destroy(void **state)
{
    op_t *put = post(PUT);

    oracle->eps[0].exists = false;
    record_completion(put, false);
    assert_broken("EP-10", "completion-after-destroy");
}

UNIT_MAIN(cmocka_unit_test_setup(messages_arrive_once_intact_and_in_order,
                                 reset_oracle),
          cmocka_unit_test_setup(completions_run_once_and_before_their_flush,
                                 reset_oracle),
          cmocka_unit_test_setup(errors_need_a_peer_that_has_gone,
                                 reset_oracle),
          cmocka_unit_test_setup(nothing_follows_a_destroy, reset_oracle));

#include "unit.h"

#include "explore/player/ledger.h"

#define LENGTH 16

static int open_ledger(void **state)
{
    static ledger_t fresh;

    memset(&fresh, 0, sizeof(fresh));
    fresh.eps[0] = (ep_state_t){0, 1, .created = true, .exists = true};
    ledger       = &fresh;
    return 0;
}

static op_t *post(family_t family)
{
    op_t *op = &ledger->ops[ledger->op_count];

    *op = (op_t){0, family, (size_t)ledger->op_count++ * LENGTH, LENGTH,
                 .in_progress = family != MESSAGE};
    return op;
}

static void arrive(const op_t *op, uint8_t damage)
{
    uint8_t data[LENGTH];

    for (size_t i = 0; i < LENGTH; ++i) {
        data[i] = pattern(0, 0, op->offset + i);
    }
    data[LENGTH - 1] ^= damage;
    note_arrival(0, data, LENGTH);
}

/* Checks which rule has been broken, "" for none, and forgets it. */
static void assert_broken(const char *rule)
{
    assert_string_equal(ledger->rule, rule);
    ledger->rule[0] = '\0';
}

static void messages_arrive_once_intact_and_in_order(void **state)
{
    op_t *first = post(MESSAGE), *second = post(MESSAGE),
         *third = post(MESSAGE);

    arrive(first, 1);
    assert_broken("AM-13");
    arrive(first, 0);
    assert_broken("");
    arrive(first, 0);
    assert_broken("AM-13");
    arrive(third, 0);
    assert_broken("AM-14");
    assert_false(has_delivered(0));
    arrive(second, 0);
    assert_true(has_delivered(0));
    ledger->duplicates = true;
    arrive(first, 0);
    assert_broken("");
}

static void completions_run_once_and_before_their_flush(void **state)
{
    op_t *put = post(PUT), *flush = post(FLUSH), *get = post(GET);

    note_completion(flush, false);
    assert_broken("FLUSH-03");
    note_completion(put, false);
    note_flushed(0, flush, "FLUSH-03");
    assert_broken("");
    note_completion(put, false);
    assert_broken("COMP-03");
    assert_false(is_idle(0));
    note_completion(get, true);
    assert_broken("COMP-05");
    assert_true(is_idle(0));
    note_completion(post(MESSAGE), false);
    assert_broken("COMP-02");
}

static void errors_need_a_peer_that_has_gone(void **state)
{
    note_error(-1);
    assert_broken("ERR-01");
    note_error(0);
    assert_broken("ERR-02");

    open_ledger(state);
    post(MESSAGE);
    note_departure(1);
    note_error(0);
    note_completion(post(PUT), true);
    assert_true(has_delivered(0));
    assert_broken("");
    note_error(0);
    assert_broken("ERR-02");
}

static void nothing_follows_a_destroy(void **state)
{
    op_t *put = post(PUT);

    ledger->eps[0].exists = false;
    note_completion(put, false);
    assert_broken("EP-10");
}

UNIT_MAIN(cmocka_unit_test_setup(messages_arrive_once_intact_and_in_order,
                                 open_ledger),
          cmocka_unit_test_setup(completions_run_once_and_before_their_flush,
                                 open_ledger),
          cmocka_unit_test_setup(errors_need_a_peer_that_has_gone, open_ledger),
          cmocka_unit_test_setup(nothing_follows_a_destroy, open_ledger));

/* Facts and how known defects match them, and the macros of util.h. */
#include "unit.h"

#include "model/defects.h"

/* Each key has the last value that was set, however often the list overflows.
 */
static void the_last_value_counts(void **state)
{
    uint64_t random = 1;

    for (unsigned round = 0; round < 1000; ++round) {
        char facts[CTS_FACTS_MAX] = "", key[8], value[16], fact[32];
        unsigned values[6]        = {0};

        for (unsigned step = 1; step < 20; ++step) {
            unsigned index = cts_random(&random) % CTS_COUNT(values);

            values[index] = step;
            snprintf(key, sizeof(key), "%.*s", (int)index + 1, "kkkkkk");
            snprintf(value, sizeof(value), "a b,%u", step);
            cts_facts_set(facts, key, value);
        }
        for (unsigned i = 0; i < CTS_COUNT(values) * 20; ++i) {
            snprintf(fact, sizeof(fact), "%.*s=a_b_%u", (int)(i / 20) + 1,
                     "kkkkkk", i % 20);
            assert_int_equal(cts_facts_match(fact, facts),
                             (i % 20 > 0) && (values[i / 20] == i % 20));
        }
    }
}

static void a_long_value_is_cut(void **state)
{
    char facts[CTS_FACTS_MAX] = "", value[2 * CTS_FACTS_MAX] = "";

    memset(value, 'x', sizeof(value) - 1);
    cts_facts_set(facts, "first", "1");
    cts_facts_set(facts, "long", value);
    cts_facts_set(facts, "late", "2");
    assert_int_equal(strlen(facts), CTS_FACTS_MAX - 1);
    assert_true(cts_facts_match("first=1 long=xx*", facts));
}

static void a_defect_ignores_the_message(void **state)
{
    cts_defect_t defect   = {.rule    = "AM-*",
                             .status  = CTS_CRASH,
                             .finding = "leak signal",
                             .facts   = "signal=SIGSEGV op=am_*"};
    cts_finding_t finding = {
            .status  = CTS_CRASH,
            .id      = "signal",
            .message = "any words",
            .state   = {.rule  = "AM-01",
                        .facts = "op=am_short length=9 signal=SIGSEGV"}};

    assert_true(cts_defect_describes(&defect, &finding));
    defect.finding = "leak";
    assert_false(cts_defect_describes(&defect, &finding));
    defect.finding = "signal";
    cts_facts_set(finding.state.facts, "signal", "SIGFPE");
    assert_false(cts_defect_describes(&defect, &finding));
}

static void macros_evaluate_once(void **state)
{
    int *arrays[2] = {0}, next = 0;
    size_t counts[2] = {0}, which = 0;

    assert_int_equal(CTS_MIN(next++, 5), 0);
    assert_int_equal(CTS_MAX(-5, next++), 1);
    assert_int_equal(CTS_MIN(-next, next), -2);
    assert_true(CTS_MAX(which + SIZE_MAX, which) == SIZE_MAX);
    assert_true(CTS_MIN(next / 4.0, 1) == 0.5);
    *CTS_APPEND(arrays[next++ % 2], counts[which++]) = 7;
    assert_true((next == 3) && (which == 1) && (counts[0] == 1) &&
                (arrays[0][0] == 7));
    free(arrays[0]);
}

UNIT_MAIN(cmocka_unit_test(the_last_value_counts),
          cmocka_unit_test(a_long_value_is_cut),
          cmocka_unit_test(a_defect_ignores_the_message),
          cmocka_unit_test(macros_evaluate_once));

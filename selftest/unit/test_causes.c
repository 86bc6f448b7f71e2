/* Properties of the grouping of red results into causes. */
#include "unit.h"

#include "results/causes.h"

#include <stdlib.h>
#include <string.h>

#define RESULTS_MAX 60

static const char *const ops[] = {"put_short", "get_bcopy", "am_zcopy",
                                  "swap64"};

/* Each fault has its own operation, rule, finding and area. */
static cts_result_t *result_of(size_t fault, size_t index)
{
    char *name           = cts_format("tl/dev/area%zu/case%zu%s", fault, index,
                            (index < CTS_COUNT(ops)) ? "" : "/param");
    cts_result_t *result = cts_result_create(name, CTS_FAIL);

    result->rule = cts_result_text(result, "RULE%zu-01", fault);
    result->finding =
            cts_result_text(result, "finding-%zu-%zu", fault, index % 3);
    result->facts = cts_result_text(result, "op=%s length=9", ops[fault]);
    free(name);
    return result;
}

static json_t *group_shuffled(size_t faults, size_t count, uint64_t *random)
{
    cts_causes_t causes = {0};
    size_t order[RESULTS_MAX];

    for (size_t i = 0; i < count; ++i) {
        size_t other = cts_random_in(random, 0, i);

        order[i]     = i;
        order[i]     = order[other];
        order[other] = i;
    }
    for (size_t i = 0; i < count; ++i) {
        cts_result_t *result = result_of(order[i] % faults, order[i]);

        cts_causes_add(&causes, result, false);
        cts_result_free(result);
    }
    return cts_causes_finish(&causes);
}

static void each_fault_is_one_cause_in_any_order(void **state)
{
    for (uint64_t random = 1, round = 0; round < 200; ++round) {
        size_t faults = cts_random_in(&random, 1, CTS_COUNT(ops));
        size_t count = cts_random_in(&random, faults, RESULTS_MAX), total = 0,
               i;
        json_t *causes = group_shuffled(faults, count, &random);
        json_t *again  = group_shuffled(faults, count, &random), *cause;

        assert_true(json_equal(causes, again));
        assert_int_equal(json_array_size(causes), faults);
        json_array_foreach (causes, i, cause) {
            const json_t *names = json_object_get(cause, "cases");

            total += json_array_size(names);
            assert_null(strstr(json_string_value(json_array_get(names, 0)),
                               "param"));
            assert_non_null(
                    strstr(cts_json_get_text(cause, "summary"), ops[i]));
        }
        assert_int_equal(total, count);
        json_decref(causes);
        json_decref(again);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
            cmocka_unit_test(each_fault_is_one_cause_in_any_order)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

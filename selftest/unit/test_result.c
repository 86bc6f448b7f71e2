/* A result is written as it was read: a qualification's digest depends on it.
 */
#include "unit.h"

#include "results/result.h"

static const char required[] =
        "{\"name\": \"a/b/c/d\", \"status\": \"fail\", \"rules\": [], "
        "\"seconds\": 0.5, \"transport\": \"a\", \"device\": \"b\", \"area\": "
        "\"c\"}";

/* Members that are known, unknown, empty or of the wrong type. */
static const char optional[] =
        "{\"reason\": \"why\", \"where\": \"\", \"log\": 7, \"defects\": "
        "[\"x\", \"x\"], \"hosts\": [], \"facts\": {\"k\": \"v=1,2\", \"n\": "
        "\"\"}, \"probe\": false, \"interrupted\": true, \"baseline\": "
        "\"pass\", \"failed_as\": \"odd\", \"sequence\": {\"steps\": 3}}";

static void any_members_round_trip(void **state)
{
    json_t *choices = json_loads(optional, 0, NULL), *value;
    uint64_t random = 1;
    const char *key;

    assert_non_null(choices);
    for (unsigned round = 0; round < 200; ++round) {
        json_t *json = json_loads(required, 0, NULL), *written;
        cts_result_t *result;

        json_object_foreach (choices, key, value) {
            if (cts_random_in(&random, 0, 1)) {
                json_object_set(json, key, value);
            }
        }
        result  = cts_result_from_json(json, NULL);
        written = cts_result_to_json(result);
        assert_string_equal(result->reason, cts_json_get_text(json, "reason"));
        assert_true(json_equal(written, json));
        cts_result_free(result);
        json_decref(written);
        json_decref(json);
    }
    json_decref(choices);
}

UNIT_MAIN(cmocka_unit_test(any_members_round_trip));

#include "unit.h"

#include "doctor/doctor.h"

#define HOSTS_MAX 70

static void pairs_grow_with_the_hosts(void **state)
{
    for (unsigned hosts = 2; hosts <= HOSTS_MAX; ++hosts) {
        uint8_t runs[HOSTS_MAX][HOSTS_MAX] = {{0}};
        size_t count;
        cts_host_pair_t *pairs =
                cts_doctor_pairs(hosts, (uint64_t)hosts * 7, &count);

        for (size_t i = 0; i < count; ++i) {
            assert_int_equal(++runs[pairs[i].from][pairs[i].to], 1);
        }
        for (size_t i = 0; i < count; ++i) {
            assert_true(runs[pairs[i].to][pairs[i].from]);
        }
        for (unsigned host = 0; host < hosts; ++host) {
            assert_true(runs[host][host] && runs[host][(host + 1) % hosts]);
        }
        assert_true(count <= (size_t)5 * hosts);
        assert_true((hosts < 4) || (count > (size_t)3 * hosts));
        free(pairs);
    }
}

static void lanes_are_read_in_plain_words(void **state)
{
    json_t *choice = cts_choice_parse(
            "#      resource 1  :  md 1  dev 1  flags -- tcp/eth0.7\n"
            "#   lane[0]:  1:tcp/eth0.7.0 md[1] -> md[1]/tcp am wireup\n"
            "#   lane[1]: 12:rc_mlx5/mlx5_0:1.0 md[3] -> md[3]/ib amo#0\n"
            "#   lane[2]: 12:rc_mlx5/mlx5_0:1.1 md[3] -> md[3]/ib rma_bw#1\n"
            "#   lane[3]: cm tcp\n");
    const json_t *lanes = json_object_get(choice, "lanes");
    char *transports    = cts_choice_transports(choice);

    assert_string_equal(transports, "tcp, rc_mlx5");
    assert_string_equal(cts_json_get_text(lanes, "tcp/eth0.7"),
                        "messages, connecting");
    assert_string_equal(cts_json_get_text(lanes, "rc_mlx5/mlx5_0:1"),
                        "large transfers, atomics");
    assert_true(cts_json_has_string(json_object_get(choice, "offered"),
                                    "tcp/eth0.7"));
    free(transports);
    json_decref(choice);
}

static void a_damaged_description_loses_only_its_line(void **state)
{
    uint64_t dice = 1;

    for (unsigned round = 0; round < 2000; ++round) {
        char text[] = "# lane[0]: 1:tcp/lo.0 md[1] am\n# lane[1]: "
                      "2:cma/memory.0 rma_bw#0";
        json_t *choice;

        text[cts_random_in(&dice, 0, strcspn(text, "\n") - 1)] =
                (char)cts_random_in(&dice, 1, 255);
        choice = cts_choice_parse(text);
        assert_non_null(json_object_get(json_object_get(choice, "lanes"),
                                        "cma/memory"));
        json_decref(choice);
    }
}

UNIT_MAIN(cmocka_unit_test(pairs_grow_with_the_hosts),
          cmocka_unit_test(lanes_are_read_in_plain_words),
          cmocka_unit_test(a_damaged_description_loses_only_its_line));

#include "unit.h"

#include "runner/host_pairs.h"

#define HOSTS_MAX 33

static uint8_t links[HOSTS_MAX * HOSTS_MAX];

/* Counts the runs from each host to each other into `links`. */
static size_t count_runs(cts_pairs_t pairs, unsigned hosts)
{
    size_t count;
    cts_host_pair_t *list = cts_host_pairs_list(pairs, hosts, &count);

    memset(links, 0, sizeof(links));
    for (size_t i = 0; i < count; ++i) {
        assert_uint_in_range(list[i].from, 0, hosts - 1);
        assert_uint_in_range(list[i].to, 0, hosts - 1);
        ++links[(list[i].from * hosts) + list[i].to];
    }
    free(list);
    return count;
}

static void all_has_each_direction_once(void **state)
{
    for (unsigned hosts = 2; hosts <= HOSTS_MAX; ++hosts) {
        count_runs(CTS_PAIRS_ALL, hosts);
        for (unsigned cell = 0; cell < hosts * hosts; ++cell) {
            assert_int_equal(links[cell], cell / hosts != cell % hosts);
        }
    }
}

static void a_ring_has_both_neighbours_once(void **state)
{
    for (unsigned hosts = 2; hosts <= HOSTS_MAX; ++hosts) {
        count_runs(CTS_PAIRS_RING, hosts);
        for (unsigned cell = 0; cell < hosts * hosts; ++cell) {
            unsigned from = cell / hosts, to = cell % hosts;

            assert_int_equal(links[cell], ((from + 1) % hosts == to) ||
                                                  ((to + 1) % hosts == from));
        }
    }
}

/* The runner starts pairs in their order, and waits where a host is busy. */
static size_t count_rounds(cts_pairs_t pairs, unsigned hosts)
{
    size_t count, rounds = 1;
    cts_host_pair_t *list = cts_host_pairs_list(pairs, hosts, &count);
    uint64_t busy         = 0;

    for (size_t i = 0; i < count; ++i) {
        uint64_t ends = CTS_BIT(list[i].from) | CTS_BIT(list[i].to);

        rounds += (busy & ends) != 0;
        busy = (busy & ends) ? ends : (busy | ends);
    }
    free(list);
    return rounds;
}

static void pairs_run_side_by_side(void **state)
{
    for (unsigned hosts = 2; hosts <= HOSTS_MAX; ++hosts) {
        assert_uint_in_range(count_rounds(CTS_PAIRS_RING, hosts), 2, 6);
        assert_uint_in_range(count_rounds(CTS_PAIRS_ALL, hosts), 2, 2 * hosts);
    }
}

static void try_links(cts_pairs_t pairs, unsigned hosts)
{
    count_runs(pairs, hosts);
    for (unsigned cell = 0; cell < hosts * hosts; ++cell) {
        links[cell] = (links[cell] > 0) ? CTS_WORKS : CTS_UNTRIED;
    }
}

static void break_link(unsigned hosts, unsigned a, unsigned b)
{
    if (links[(a * hosts) + b] != CTS_UNTRIED) {
        links[(a * hosts) + b] = links[(b * hosts) + a] = CTS_FAILS;
    }
}

static void expect_suspects(unsigned hosts, uint64_t expected)
{
    for (unsigned host = 0; host < hosts; ++host) {
        assert_int_equal(cts_host_is_suspect(links, hosts, host),
                         (expected >> host) & 1);
    }
}

static void a_bad_host_is_told_from_a_bad_link(void **state)
{
    uint64_t random = 1;

    for (unsigned round = 0; round < 200; ++round) {
        cts_pairs_t pairs = (round % 2) ? CTS_PAIRS_RING : CTS_PAIRS_ALL;
        unsigned hosts    = cts_random_in(&random, 3, HOSTS_MAX);
        unsigned bad      = cts_random_in(&random, 0, hosts - 1);

        try_links(pairs, hosts);
        break_link(hosts, bad, (bad + 1) % hosts);
        expect_suspects(hosts, 0);

        for (unsigned peer = 0; peer < hosts; ++peer) {
            break_link(hosts, bad, peer);
        }
        expect_suspects(hosts, CTS_BIT(bad));

        for (unsigned from = 0; from < hosts; ++from) {
            for (unsigned to = 0; to < hosts; ++to) {
                break_link(hosts, from, to);
            }
        }
        expect_suspects(hosts, 0);

        try_links(pairs, hosts);
        links[(bad * hosts) + bad] = CTS_FAILS;
        expect_suspects(hosts, CTS_BIT(bad));
    }
}

UNIT_MAIN(cmocka_unit_test(all_has_each_direction_once),
          cmocka_unit_test(a_ring_has_both_neighbours_once),
          cmocka_unit_test(pairs_run_side_by_side),
          cmocka_unit_test(a_bad_host_is_told_from_a_bad_link));

#include "workload/perf/catalog.h"

#include "workload/channel/heap.h"

bool cts_perf_test_at(size_t index, cts_perf_test_t *test)
{
    static const cts_perf_test_t tests[] = {
            {"am_lat", CTS_PERF_PING_PONG, CTS_AM},
            {"am_bw", CTS_PERF_BANDWIDTH, CTS_AM},
            {"put_lat", CTS_PERF_PING_PONG, CTS_PUT},
            {"put_bw", CTS_PERF_BANDWIDTH, CTS_PUT},
            {"get", CTS_PERF_BANDWIDTH, CTS_GET},
            {"fadd", CTS_PERF_BANDWIDTH, CTS_ATOMIC},
            {"striped_put", CTS_PERF_STRIPED, CTS_PUT},
            {"alltoall_put", CTS_PERF_ALL_TO_ALL, CTS_PUT},
            {"alltoall_get", CTS_PERF_ALL_TO_ALL, CTS_GET},
            {"kernel_alltoall_put", CTS_PERF_ALL_TO_ALL, CTS_PUT,
             .by_kernel = true},
            {"kernel_alltoall_get", CTS_PERF_ALL_TO_ALL, CTS_GET,
             .by_kernel = true}};

    if (index < CTS_COUNT(tests)) {
        *test = tests[index];
        return true;
    }
    index -= CTS_COUNT(tests);
    if (index < CTS_COLLECTIVE_LAST) {
        *test = (cts_perf_test_t){cts_collective_name(index),
                                  CTS_PERF_COLLECTIVE, CTS_OP_TYPE_NONE, index};
    }
    return index < CTS_COLLECTIVE_LAST;
}

cts_coll_params_t cts_perf_collective(const cts_perf_test_t *test, size_t size,
                                      unsigned ranks)
{
    size_t blocks = cts_collective_has_blocks(test->collective) ? ranks : 1;

    return (cts_coll_params_t){test->collective, CTS_FLOAT, CTS_SUM,
                               size / blocks / sizeof(float)};
}

size_t cts_perf_room(const cts_perf_test_t *test, size_t size, unsigned ranks)
{
    cts_coll_params_t params = cts_perf_collective(test, size, ranks);

    if (test->kind == CTS_PERF_COLLECTIVE) {
        return cts_coll_room(&params, ranks);
    }
    return (size * ((test->kind == CTS_PERF_ALL_TO_ALL) ? ranks : 1)) +
           cts_page_size() + CTS_SPAN_SLACK;
}

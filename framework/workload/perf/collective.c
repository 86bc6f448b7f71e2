/*
 * A collective, out of place, one after the other.
 */
#include "workload/collective/team.h"
#include "workload/perf/bench.h"

static void open_team(cts_bench_t *bench)
{
    cts_team_params_t params = {bench->plan.protocol, 1 + CTS_BARRIER_SLOTS,
                                bench->room};
    cts_team_t *team = bench->state = cts_team_open(bench->t, &params);

    bench->channels[0]   = team->channel;
    bench->channel_count = 1;
}

static void close_team(cts_bench_t *bench)
{
    cts_team_close(bench->state);
}

/* Those of the larger buffer; for an all-to-all-v, the mean over the ranks. */
static double bytes_of(const cts_shape_t *shape)
{
    size_t count = CTS_MAX(cts_shape_input_count(shape, 0),
                           cts_shape_output_count(shape, 0));
    double size  = (double)cts_type_size(shape->params.type);

    if (shape->params.collective != CTS_ALL_TO_ALL_V) {
        return (double)count * size;
    }
    count = 0;
    for (unsigned rank = 0; rank < shape->ranks; ++rank) {
        count += cts_shape_input_count(shape, rank);
    }
    return (double)count * size / shape->ranks;
}

static void reset(cts_bench_t *bench)
{
    cts_coll_params_t params = cts_perf_collective(
            &bench->test, bench->row->size, cts_ranks(bench->t));
    cts_coll_t *coll;

    cts_team_clear(bench->state);
    coll = cts_coll_create(bench->state, &params);
    cts_coll_prepare(coll, bench->seed);
    bench->row->bytes = bytes_of(&coll->shape);
}

static void run(cts_bench_t *bench, size_t loops)
{
    cts_coll_t *coll = ((cts_team_t *)bench->state)->colls;

    cts_meter_start(&bench->meter);
    while (loops-- > 0) {
        cts_coll_launch(coll);
        cts_coll_wait(coll);
        cts_meter_tick(&bench->meter);
    }
    cts_meter_stop(&bench->meter);
}

static void verify(cts_bench_t *bench)
{
    bench->row->wrong =
            cts_coll_count_wrong(((cts_team_t *)bench->state)->colls);
}

const cts_driver_t cts_collective_driver = {open_team, reset, run, verify,
                                            close_team};

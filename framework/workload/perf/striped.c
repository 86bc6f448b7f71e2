/*
 * The bandwidth of puts that are each striped over the rails.
 */
#include "workload/perf/bench.h"
#include "workload/rail/rails.h"

#define ALIGNMENT 128
#define THRESHOLD (8 * CTS_KIB)

/* The stripes of as many messages as it takes for each rail to have its turn.
 */
typedef struct striped {
    cts_span_t spans[CTS_SIDE_LAST];
    cts_channel_op_t ops[CTS_RAILS_MAX][CTS_RAILS_MAX];
    unsigned stripe_count;
} striped_t;

static cts_scheduler_t scheduler_of(const cts_bench_t *bench)
{
    return (cts_scheduler_t){.rails     = bench->plan.rails,
                             .alignment = ALIGNMENT,
                             .threshold = THRESHOLD};
}

static void open_rails(cts_bench_t *bench)
{
    cts_rails_params_t params = {.scheduler = scheduler_of(bench),
                                 .protocol  = CTS_PUT,
                                 .window    = CTS_BARRIER_SLOTS};

    bench->state         = cts_alloc(sizeof(striped_t));
    bench->channel_count = bench->plan.rails;
    cts_rails_connect(bench->t, &params, bench->room, bench->channels);
    cts_set_rule("RAIL-01");
}

static void reset(cts_bench_t *bench)
{
    striped_t *own            = bench->state;
    const cts_rank_ctx_t *ctx = bench->channels[0]->contexts;
    cts_scheduler_t scheduler = scheduler_of(bench);
    cts_span_t *source        = &own->spans[CTS_PRIVATE];
    cts_stripe_t stripes[CTS_RAILS_MAX];
    uint64_t offset = cts_bench_reallocate(ctx, bench->row->size, own->spans);

    cts_memory_fill(source->memory, source->data, source->length, bench->seed,
                    0);
    offset = cts_bench_swap(bench, offset);
    for (unsigned turn = 0; turn < scheduler.rails; ++turn) {
        own->stripe_count = cts_schedule(&scheduler, source->length, stripes);
        for (unsigned i = 0; i < own->stripe_count; ++i) {
            own->ops[turn][i] = cts_bench_op(
                    bench, bench->channels[stripes[i].rail]->contexts,
                    cts_peer(bench->t),
                    cts_span_part(*source, stripes[i].offset, stripes[i].size),
                    offset + stripes[i].offset);
        }
    }
    bench->row->op = own->ops[0][0].call.op;
}

static void run(cts_bench_t *bench, size_t loops)
{
    striped_t *own = bench->state;
    size_t below   = ((bench->plan.window - 1) * own->stripe_count) + 1;
    bool initiates = cts_is(bench->t, CTS_INITIATOR);
    unsigned turn  = 0;

    cts_meter_start(&bench->meter);
    for (size_t n = 0; initiates && (n < loops); ++n) {
        for (unsigned i = 0; i < own->stripe_count; ++i) {
            cts_bench_post(bench, &own->ops[turn][i]);
        }
        turn = (turn + 1 < bench->channel_count) ? turn + 1 : 0;
        cts_bench_drain(bench, below);
        cts_meter_tick(&bench->meter);
    }
    cts_bench_conclude(bench);
}

static void verify(cts_bench_t *bench)
{
    const striped_t *own = bench->state;

    if (cts_is(bench->t, CTS_TARGET)) {
        cts_bench_expect(own->spans[CTS_EXPOSED], bench->seed, 0, 0);
        cts_heap_check(bench->channels[0]->contexts->heap,
                       own->spans[CTS_EXPOSED]);
    }
}

const cts_driver_t cts_striped_driver = {open_rails, reset, run, verify,
                                         cts_bench_close};

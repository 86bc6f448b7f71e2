/*
 * In each loop every rank puts a block to every other, or gets one, and then
 * all enter a barrier. Afterwards each link is timed alone, for the matrix.
 * If a kernel issues the operations, it runs the loops, and the barrier
 * follows.
 */
#include "workload/perf/bench.h"

#include <math.h>
#include <stdlib.h>
#include <uct-cts/internal.h>
#include <uct-cts/kernel.h>
#include <uct-cts/ranks.h>

/* A link's bandwidth is that of its fastest burst, which other processes have
 * delayed least. */
#define BURSTS      5
#define BURST_BYTES (128 * CTS_KIB)
#define BURST_MAX   16

#define KERNEL_PART_MIN ((size_t)16)
#define KERNEL_LOOPS    ((size_t)256)

/* A local rank's blocks and operations, the latter in the order of
 * cts_nth_peer().
 */
typedef struct member {
    cts_span_t spans[CTS_SIDE_LAST];
    cts_channel_op_t *ops;
    uint64_t *offsets;  /* Of their blocks, which start at one place for all
                           sizes */
    cts_batch_t *batch; /* If a kernel issues them */
} member_t;

static cts_side_t source_side(const cts_bench_t *bench)
{
    return (bench->test.op_type == CTS_GET) ? CTS_EXPOSED : CTS_PRIVATE;
}

static void open_mesh(cts_bench_t *bench)
{
    member_t *members = bench->state =
            cts_alloc(cts_local_ranks(bench->t) * sizeof(*members));

    for (unsigned i = 0; i < cts_local_ranks(bench->t); ++i) {
        members[i].ops =
                cts_alloc(cts_ranks(bench->t) * sizeof(cts_channel_op_t));
        members[i].offsets = cts_alloc(cts_ranks(bench->t) * sizeof(uint64_t));
    }
    cts_bench_open(bench);
}

static void drop_batch(member_t *member)
{
    if (member->batch != NULL) {
        cts_batch_destroy(member->batch);
    }
}

static void close_mesh(cts_bench_t *bench)
{
    for (unsigned i = 0; i < cts_local_ranks(bench->t); ++i) {
        drop_batch(&((member_t *)bench->state)[i]);
        free(((member_t *)bench->state)[i].ops);
        free(((member_t *)bench->state)[i].offsets);
    }
    cts_bench_close(bench);
}

static unsigned peer_count(const cts_bench_t *bench)
{
    return CTS_MAX(cts_ranks(bench->t) - 1, 1);
}

static void prepare_blocks(const cts_bench_t *bench, const cts_rank_ctx_t *ctx,
                           member_t *member)
{
    const cts_span_t *source = &member->spans[source_side(bench)];
    bool is_new              = source->data == NULL;
    uint64_t offset          = cts_bench_reallocate(
                     ctx, bench->row->size * cts_ranks(bench->t), member->spans);

    cts_memory_fill(source->memory, source->data, source->length,
                    bench->seed + ctx->rank, 0);
    for (unsigned n = 0; is_new && (n < peer_count(bench)); ++n) {
        cts_oob_send(ctx->t, cts_nth_peer(ctx, n), &offset, sizeof(offset));
    }
}

static void prepare_ops(cts_bench_t *bench, const cts_rank_ctx_t *ctx,
                        member_t *member)
{
    size_t size = bench->row->size;

    for (unsigned n = 0; n < peer_count(bench); ++n) {
        unsigned peer = cts_nth_peer(ctx, n);

        if (member->ops[n].call.op == CTS_OP_NONE) {
            cts_oob_recv(ctx->t, peer, &member->offsets[n], sizeof(uint64_t));
        }
        member->ops[n] = cts_bench_op(
                bench, ctx, peer,
                cts_span_part(member->spans[CTS_PRIVATE], peer * size, size),
                member->offsets[n] + (ctx->rank * size));
    }
}

/* Each work-group gets an equal part of one peer's block. */
static void prepare_batch(const cts_bench_t *bench, const cts_rank_ctx_t *ctx,
                          member_t *member)
{
    size_t size = bench->row->size;
    size_t part = CTS_MAX((size + bench->plan.work_groups - 1) /
                                  bench->plan.work_groups,
                          KERNEL_PART_MIN);

    drop_batch(member);
    member->batch = cts_batch_create(cts_gpu(bench->t), ctx->entity);
    for (unsigned n = 0; n < peer_count(bench); ++n) {
        for (size_t at = 0; at < size; at += part) {
            cts_call_t call = member->ops[n].call;

            call.local.buffer = (uint8_t *)call.local.buffer + at;
            call.local.length = CTS_MIN(part, size - at);
            call.offset += at;
            cts_batch_add(member->batch, &call);
        }
    }
}

static void reset(cts_bench_t *bench)
{
    const cts_channel_t *channel = bench->channels[0];
    member_t *members            = bench->state;

    for (unsigned i = 0; i < channel->local_count; ++i) {
        prepare_blocks(bench, &channel->contexts[i], &members[i]);
    }
    for (unsigned i = 0; i < channel->local_count; ++i) {
        prepare_ops(bench, &channel->contexts[i], &members[i]);
        if (bench->test.by_kernel) {
            prepare_batch(bench, &channel->contexts[i], &members[i]);
        }
    }
    bench->row->op       = members->ops->call.op;
    bench->row->messages = peer_count(bench);
    bench->row->bytes    = bench->row->messages * (double)bench->row->size;
}

static void run_kernels(cts_bench_t *bench, size_t loops)
{
    member_t *members          = bench->state;
    cts_kernel_params_t params = {
            .op          = (bench->test.op_type == CTS_GET) ? CTS_KERNEL_READ :
                                                              CTS_KERNEL_PUT,
            .level       = CTS_LEVEL_BLOCK,
            .work_groups = bench->plan.work_groups * peer_count(bench)};

    /* A launch takes as long as many small loops. */
    bench->meter.group = CTS_MIN(loops, KERNEL_LOOPS);
    cts_meter_start(&bench->meter);
    for (; loops > 0; loops -= params.repeats) {
        params.repeats = CTS_MIN(loops, KERNEL_LOOPS);
        for (unsigned i = 0; i < cts_local_ranks(bench->t); ++i) {
            cts_batch_launch(members[i].batch, bench->meter.stream, &params);
        }
        cts_gpu_stream_wait(bench->meter.stream);
        if (params.repeats == bench->meter.group) {
            cts_meter_sample(&bench->meter, cts_now());
        }
    }
    cts_meter_stop(&bench->meter);
    for (unsigned i = 0; i < cts_local_ranks(bench->t); ++i) {
        cts_check_ok((params.op == CTS_KERNEL_PUT) ? "KERN-02" : "KERN-05",
                     cts_batch_status(members[i].batch));
    }
    cts_bench_barrier(bench);
}

static void run(cts_bench_t *bench, size_t loops)
{
    member_t *members = bench->state;
    unsigned peers = peer_count(bench), locals = cts_local_ranks(bench->t);

    if (bench->test.by_kernel) {
        run_kernels(bench, loops);
        return;
    }
    cts_meter_start(&bench->meter);
    while (loops-- > 0) {
        for (unsigned i = 0; i < locals; ++i) {
            for (unsigned n = 0; n < peers; ++n) {
                cts_bench_post(bench, &members[i].ops[n]);
            }
        }
        cts_bench_barrier(bench);
        cts_meter_tick(&bench->meter);
    }
    cts_meter_stop(&bench->meter);
}

static double time_link(cts_bench_t *bench, cts_channel_op_t *op)
{
    size_t count =
            CTS_MIN((BURST_BYTES / op->call.local.length) + 1, BURST_MAX);
    double best = INFINITY;

    for (unsigned burst = 0; burst < BURSTS; ++burst) {
        double start = cts_now();

        for (size_t n = 0; n < count; ++n) {
            cts_bench_post(bench, op);
        }
        cts_bench_drain(bench, 1);
        cts_ep_flush(op->call.ep);
        best = fmin(best, cts_now() - start);
    }
    return (double)(count * op->call.local.length) / fmax(best, 1e-9);
}

static void time_links(cts_bench_t *bench, const cts_rank_ctx_t *ctx,
                       member_t *member)
{
    size_t length =
            sizeof(cts_perf_record_t) + (cts_ranks(bench->t) * sizeof(double));
    cts_perf_record_t *record = cts_alloc(length);

    record->is_links = true;
    record->rank     = ctx->rank;
    record->size     = bench->row->size;
    for (unsigned n = 0; n < peer_count(bench); ++n) {
        record->links[cts_nth_peer(ctx, n)] = time_link(bench, &member->ops[n]);
    }
    cts_emit(ctx->t, record, length);
    free(record);
}

static void verify(cts_bench_t *bench)
{
    const cts_channel_t *channel = bench->channels[0];
    member_t *members            = bench->state;
    size_t size                  = bench->row->size;

    for (unsigned i = channel->local_count; i-- > 0;) {
        const cts_rank_ctx_t *ctx = &channel->contexts[i];
        cts_span_t blocks         = members[i].spans[!source_side(bench)];

        cts_local_rank(bench->t, i);
        for (unsigned n = 0; n < peer_count(bench); ++n) {
            unsigned peer = cts_nth_peer(ctx, n);

            cts_bench_expect(cts_span_part(blocks, peer * size, size),
                             bench->seed + peer, ctx->rank * size, peer);
        }
        cts_heap_check(ctx->heap, blocks);
    }

    for (unsigned rank = 0; !bench->test.by_kernel && (rank < channel->ranks);
         ++rank) {
        unsigned local = rank - channel->contexts->rank;

        cts_barrier(bench->t);
        if (local < channel->local_count) {
            time_links(bench, &channel->contexts[local], &members[local]);
        }
    }
    cts_barrier(bench->t);
    cts_bench_barrier(bench);
}

const cts_driver_t cts_alltoall_driver = {open_mesh, reset, run, verify,
                                          close_mesh};

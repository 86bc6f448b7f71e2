/*
 * What the drivers share.
 */
#include "workload/perf/bench.h"

#include <stdlib.h>

void cts_bench_open(cts_bench_t *bench)
{
    cts_channel_params_t params = {.protocol = bench->plan.protocol,
                                   .slots    = CTS_BARRIER_SLOTS,
                                   .room     = bench->room};

    bench->channel_count = 1;
    bench->channels[0]   = cts_channel_open(bench->t, &params);
    cts_channel_connect(bench->channels[0]);
}

void cts_bench_close(cts_bench_t *bench)
{
    cts_channels_close(bench->channels, bench->channel_count);
    free(bench->state);
}

uint64_t cts_bench_reallocate(const cts_rank_ctx_t *ctx, size_t length,
                              cts_span_t spans[CTS_SIDE_LAST])
{
    size_t page = cts_page_size();

    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        cts_heap_t mark = *ctx->heap;
        uintptr_t next;

        if (spans[side].data != NULL) {
            mark.used[side] = cts_span_offset(ctx, spans[side]);
            cts_heap_rewind(ctx->heap, &mark);
        }
        next        = (uintptr_t)ctx->blocks[side].data + mark.used[side];
        spans[side] = cts_heap_take(ctx->heap, side, length,
                                    (page - (next % page)) % page);
    }
    return cts_span_offset(ctx, spans[CTS_EXPOSED]);
}

cts_channel_op_t cts_bench_op(cts_bench_t *bench, const cts_rank_ctx_t *ctx,
                              unsigned peer, cts_span_t span,
                              uint64_t peer_offset)
{
    cts_channel_op_t op = cts_channel_op(ctx, peer, span, peer_offset);

    op.call.op    = cts_forms_choose(&bench->forms, span.length);
    op.call.comp  = &bench->completion;
    op.call.value = 1;
    if (op.call.op == CTS_OP_NONE) {
        cts_skip("no-op-for-length", "has no operation for %zu bytes",
                 span.length);
    }
    return op;
}

void cts_bench_wait_step(cts_bench_t *bench, bool restart, const char *what)
{
    if (restart) {
        bench->wait      = cts_channel_wait(bench->channels[0]);
        bench->wait.what = what;
    }
    cts_wait_step(&bench->wait);
}

/* Steps the signals of a barrier, after starting them if asked. Gives one that
 * is not over, or NULL. */
static const cts_msg_t *step_barrier(cts_bench_t *bench, bool start,
                                     bool *moved)
{
    const cts_msg_t *open = NULL;

    for (unsigned c = 0; c < bench->channel_count; ++c) {
        cts_channel_t *channel = bench->channels[c];
        /* A rank can be one barrier ahead of another, but not two. */
        unsigned slot = channel->params.slots - 1 - (bench->barriers % 2);

        for (unsigned i = 0; i < channel->local_count; ++i) {
            cts_rank_ctx_t *ctx = &channel->contexts[i];

            for (unsigned n = 0; n < 2 * channel->ranks; ++n) {
                cts_msg_t *msg = cts_msg_at(ctx, slot, n / 2, n % 2);

                if (start && (ctx->peers[n / 2].heap != NULL)) {
                    cts_msg_start_signal(msg);
                }
                *moved |= cts_msg_step(msg);
                open = cts_msg_is_over(msg) ? open : msg;
            }
        }
    }
    return open;
}

void cts_bench_barrier(cts_bench_t *bench)
{
    cts_wait_t wait = cts_channel_wait(bench->channels[0]);
    bool moved      = true;
    const cts_msg_t *open;

    wait.endless = bench->endless_barrier;
    cts_bench_drain(bench, 1);
    cts_check(NULL, "completion-status", bench->completion.status == UCS_OK,
              "an operation completed with %s",
              cts_status_fact(bench->completion.status));
    for (open = step_barrier(bench, true, &moved); open != NULL;
         open = step_barrier(bench, false, &moved)) {
        if (!cts_channel_wait_continue(&wait, moved)) {
            cts_msg_give_up(open);
        }
        moved = false;
    }
    ++bench->barriers;
}

void cts_bench_conclude(cts_bench_t *bench)
{
    bool is_timed         = cts_is(bench->t, CTS_INITIATOR);
    cts_op_type_t op_type = bench->test.op_type;

    /* The target waits in the barrier for as long as the initiator sends. */
    bench->endless_barrier = !is_timed;
    cts_bench_drain(bench, 1);
    cts_meter_stop(&bench->meter);
    cts_bench_barrier(bench);
    bench->endless_barrier = false;
    if (op_type == CTS_PUT) {
        /* The target enters the second barrier only after the puts have landed.
         */
        cts_bench_barrier(bench);
    }
    if ((op_type == CTS_PUT) || (op_type == CTS_AM)) {
        cts_meter_stop(&bench->meter);
    }
    bench->meter.seconds *= is_timed;
}

uint64_t cts_bench_swap(const cts_bench_t *bench, uint64_t number)
{
    cts_oob_send(bench->t, cts_peer(bench->t), &number, sizeof(number));
    cts_oob_recv(bench->t, cts_peer(bench->t), &number, sizeof(number));
    return number;
}

void cts_bench_expect(cts_span_t span, uint64_t seed, size_t position,
                      unsigned from)
{
    const char *wrong = cts_memory_diagnose(span.memory, span.data, span.length,
                                            seed, position);

    cts_check(NULL, "wrong-data", wrong == NULL,
              "the data from rank %u is wrong: %s", from, wrong);
}

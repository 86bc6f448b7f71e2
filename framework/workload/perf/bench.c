/*
 * What the drivers share.
 */
#include "workload/perf/bench.h"

#include <stdlib.h>

void cts_bench_open(cts_bench_t *bench)
{
    cts_channel_params_t params = {.protocol = bench->plan.protocol,
                                   .lanes    = CTS_MEETING_LANES,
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

void cts_bench_retake(const cts_port_t *port, cts_side_t side, size_t length,
                      cts_span_t *span)
{
    cts_heap_t mark = *port->heap;
    size_t page     = cts_page_size();
    uintptr_t next;

    if (span->data != NULL) {
        mark.used[side] = cts_port_offset(port, *span);
        cts_heap_rewind(port->heap, &mark);
    }
    next  = (uintptr_t)port->blocks[side].data + mark.used[side];
    *span = cts_heap_take(port->heap, side, length,
                          (page - (next % page)) % page);
}

cts_piece_t cts_bench_piece(cts_bench_t *bench, const cts_port_t *port,
                            unsigned peer, cts_span_t span,
                            uint64_t peer_offset)
{
    cts_piece_t piece = cts_port_piece(port, peer, span, peer_offset);

    piece.op         = cts_forms_choose(&bench->forms, span.length);
    piece.completion = &bench->completion;
    if (piece.op == CTS_OP_NONE) {
        cts_skip("no-op-for-length", "has no operation for %zu bytes",
                 span.length);
    }
    return piece;
}

void cts_bench_pause(cts_bench_t *bench, bool first, const char *what)
{
    if (!cts_waiter_turn(&bench->waiter, first)) {
        cts_end_case(CTS_TIMEOUT, NULL, CTS_ID("await-workload"),
                     "gave up waiting for %s", what);
    }
}

/* Starts the knocks of a meeting, or steps them. Gives one that is not over. */
static const cts_move_t *knock(cts_bench_t *bench, bool start, bool *moved)
{
    const cts_move_t *open = NULL;

    for (unsigned c = 0; c < bench->channel_count; ++c) {
        cts_channel_t *channel = bench->channels[c];
        /* A rank can be one meeting ahead of another, but not two. */
        unsigned lane = channel->params.lanes - 1 - (bench->meetings % 2);

        for (unsigned i = 0; i < channel->port_count; ++i) {
            cts_port_t *port = &channel->ports[i];

            for (unsigned n = 0; n < 2 * channel->ranks; ++n) {
                cts_move_t *move = cts_port_move(port, lane, n / 2, n % 2);

                if (start && port->peers[n / 2].connected) {
                    cts_move_knock(move);
                }
                *moved |= cts_move_step(move);
                open = cts_move_is_over(move) ? open : move;
            }
        }
    }
    return open;
}

void cts_bench_meet(cts_bench_t *bench)
{
    cts_waiter_t waiter = {0};
    bool moved          = true;
    const cts_move_t *open;

    cts_bench_drain(bench, 1);
    cts_check(NULL, "completion-status", bench->completion.status == UCS_OK,
              "an operation completed with %s",
              cts_status_fact(bench->completion.status));
    for (open = knock(bench, true, &moved); open != NULL;
         open = knock(bench, false, &moved)) {
        if (!cts_waiter_turn(&waiter, moved)) {
            cts_move_give_up(open);
        }
        waiter.wait.endless = bench->patient;
        moved               = false;
    }
    ++bench->meetings;
}

void cts_bench_conclude(cts_bench_t *bench)
{
    bool is_timed        = cts_is(bench->t, CTS_INITIATOR);
    cts_op_type_t family = bench->test.op_type;

    /* The target has no part in a stream, however long that takes. */
    bench->patient = !is_timed;
    cts_bench_drain(bench, 1);
    cts_meter_stop(&bench->meter);
    cts_bench_meet(bench);
    bench->patient = false;
    if (family == CTS_PUT) {
        /* The target comes to this one only after it has left the last. */
        cts_bench_meet(bench);
    }
    if ((family == CTS_PUT) || (family == CTS_AM)) {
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

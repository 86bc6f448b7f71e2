/*
 * The tests between two ranks, as ucx_perftest defines them: a ping-pong, whose
 * latency is half a round trip, and a bandwidth test from the initiator.
 */
#include "workload/perf/bench.h"

/* The handler of the timed messages only counts them. One more message is then
 * sent to a handler that keeps its data. */
#define COUNTED_ID 0
#define KEPT_ID    1

typedef struct pair {
    cts_span_t spans[CTS_SIDE_LAST];
    cts_channel_op_t op;
    _Atomic size_t counted;
    atomic_bool kept;
} pair_t;

static void check_length(const pair_t *pair, size_t length)
{
    cts_check(NULL, "message-length", length == pair->op.call.local.length,
              "a message arrived with %zu bytes", length);
}

static ucs_status_t count(void *arg, void *data, size_t length, unsigned flags)
{
    pair_t *pair = arg;

    check_length(pair, length);
    atomic_store_explicit(&pair->counted, pair->counted + 1,
                          memory_order_release);
    return UCS_OK;
}

static ucs_status_t keep(void *arg, void *data, size_t length, unsigned flags)
{
    pair_t *pair    = arg;
    cts_span_t into = pair->spans[CTS_EXPOSED];

    check_length(pair, length);
    into.memory->copy(into.data, data, length);
    pair->kept = true;
    return UCS_OK;
}

static void open_pair(cts_bench_t *bench)
{
    pair_t *pair = bench->state = cts_alloc(sizeof(*pair));
    const cts_entity_t *entity;

    bench->trips =
            (bench->test.kind == CTS_PERF_PING_PONG) ? cts_ranks(bench->t) : 1;
    cts_bench_open(bench);
    entity = bench->channels[0]->contexts->entity;
    for (uint8_t id = COUNTED_ID;
         (bench->test.op_type == CTS_AM) && (id <= KEPT_ID); ++id) {
        cts_check_ok("AM-09",
                     uct_iface_set_am_handler(entity->iface, id,
                                              (id == KEPT_ID) ? keep : count,
                                              pair, cts_handler_flags(entity)));
    }
}

static void reset(cts_bench_t *bench)
{
    pair_t *pair              = bench->state;
    const cts_rank_ctx_t *ctx = bench->channels[0]->contexts;
    cts_op_type_t op_type     = bench->test.op_type;
    uint64_t offset = cts_bench_reallocate(ctx, bench->row->size, pair->spans);
    bool target_is_read = (op_type == CTS_GET) || (op_type == CTS_ATOMIC);
    cts_span_t source = pair->spans[target_is_read ? CTS_EXPOSED : CTS_PRIVATE];

    if (op_type == CTS_ATOMIC) {
        cts_memory_set(source.memory, source.data, source.length, 0);
    } else {
        cts_memory_fill(source.memory, source.data, source.length,
                        bench->seed + ctx->rank, 0);
    }
    pair->op         = cts_bench_op(bench, ctx, cts_peer(bench->t),
                                    pair->spans[CTS_PRIVATE],
                                    cts_bench_swap(bench, offset));
    pair->op.call.id = COUNTED_ID;
    pair->counted    = 0;
    pair->kept       = false;
    bench->row->op   = pair->op.call.op;
    cts_set_rule(cts_op_info(pair->op.call.op)->rule);
}

/* The receiver detects a put by this value in its last byte. It is never a
 * guard byte. */
static uint8_t stamp_of(size_t number)
{
    return number % 64;
}

static inline void ping_by_any_op(cts_bench_t *bench, pair_t *pair,
                                  size_t number)
{
    const cts_span_t *source = &pair->spans[CTS_PRIVATE];
    uint8_t stamp            = stamp_of(number);

    cts_bench_drain(bench, 1);
    if (bench->test.op_type == CTS_PUT) {
        source->memory->copy(source->data + source->length - 1, &stamp, 1);
    }
    cts_bench_post(bench, &pair->op);
}

/* A short message travels so briefly that even choosing the call would show. */
static inline __attribute__((always_inline)) void
ping(cts_bench_t *bench, pair_t *pair, size_t number)
{
    const cts_call_t *call = &pair->op.call;
    const uint64_t *words  = call->local.buffer;

    if (call->op == CTS_AM_SHORT) {
        ucs_status_t status =
                uct_ep_am_short(call->ep, call->id, words[0], &words[1],
                                call->local.length - sizeof(*words));

        if (status != UCS_ERR_NO_RESOURCE) {
            cts_bench_check_posted(&pair->op, status);
            return;
        }
    }
    ping_by_any_op(bench, pair, number);
}

static inline bool has_stamp(const cts_span_t *span, size_t number)
{
    const uint8_t *last = span->data + span->length - 1;
    uint8_t stamp;

    if (span->memory->host_access) {
        return *(const volatile uint8_t *)last == stamp_of(number);
    }
    span->memory->copy(&stamp, last, 1);
    return stamp == stamp_of(number);
}

static inline void await_ping(cts_bench_t *bench, pair_t *pair, size_t number)
{
    if (bench->test.op_type == CTS_AM) {
        CTS_BENCH_AWAIT(bench, "a message", pair->counted > number);
    } else {
        CTS_BENCH_AWAIT(bench, "a put",
                        has_stamp(&pair->spans[CTS_EXPOSED], number));
    }
}

static void ping_pong(cts_bench_t *bench, pair_t *pair, size_t loops)
{
    size_t first = bench->done, end = first + loops;

    if (cts_is(bench->t, CTS_INITIATOR)) {
        cts_meter_start(&bench->meter);
        for (size_t n = first; n < end; ++n) {
            ping(bench, pair, n);
            if (n > first) {
                cts_meter_tick(&bench->meter);
            }
            await_ping(bench, pair, n);
        }
        cts_meter_tick(&bench->meter);
        cts_meter_stop(&bench->meter);
    } else {
        for (size_t n = first; n < end; ++n) {
            await_ping(bench, pair, n);
            ping(bench, pair, n);
        }
    }
    cts_bench_barrier(bench);
}

static void bandwidth(cts_bench_t *bench, pair_t *pair, size_t loops)
{
    cts_op_type_t op_type = bench->test.op_type;
    bool initiates        = cts_is(bench->t, CTS_INITIATOR);

    cts_meter_start(&bench->meter);
    for (size_t n = 0; initiates && (n < loops); ++n) {
        cts_bench_post(bench, &pair->op);
        cts_bench_drain(bench, bench->plan.window);
        cts_meter_tick(&bench->meter);
    }
    if ((op_type == CTS_AM) && cts_is(bench->t, CTS_TARGET)) {
        for (size_t seen; (seen = pair->counted) < bench->done + loops;) {
            await_ping(bench, pair, seen);
        }
    }
    cts_bench_conclude(bench);
}

static void run(cts_bench_t *bench, size_t loops)
{
    ((bench->test.kind == CTS_PERF_PING_PONG) ? ping_pong : bandwidth)(
            bench, bench->state, loops);
}

static void check_word(cts_span_t span, const char *what, uint64_t least,
                       uint64_t most)
{
    uint64_t wide;
    uint32_t narrow;

    if (span.length == sizeof(narrow)) {
        span.memory->copy(&narrow, span.data, sizeof(narrow));
        wide = narrow;
    } else {
        span.memory->copy(&wide, span.data, sizeof(wide));
    }
    cts_check(NULL, "wrong-sequence", (wide >= least) && (wide <= most),
              "%s is %ju where %ju is due", what, (uintmax_t)wide,
              (uintmax_t)most);
}

static void verify_sums(const cts_bench_t *bench, const pair_t *pair)
{
    if (cts_is(bench->t, CTS_TARGET)) {
        check_word(pair->spans[CTS_EXPOSED], "the sum", bench->done,
                   bench->done);
    }
    if (cts_is(bench->t, CTS_INITIATOR)) {
        /* Those in flight together fetch to the same place, in any order. */
        check_word(pair->spans[CTS_PRIVATE], "the last value fetched",
                   (bench->plan.window == 1) ? bench->done - 1 : 0,
                   bench->done - 1);
    }
}

static void verify(cts_bench_t *bench)
{
    pair_t *pair          = bench->state;
    cts_op_type_t op_type = bench->test.op_type;
    bool both_ways        = bench->test.kind == CTS_PERF_PING_PONG;
    bool by_get           = op_type == CTS_GET;
    bool receives =
            both_ways || cts_is(bench->t, by_get ? CTS_INITIATOR : CTS_TARGET);
    cts_span_t data = pair->spans[by_get ? CTS_PRIVATE : CTS_EXPOSED];

    if (op_type == CTS_AM) {
        pair->op.call.id = KEPT_ID;
        if (both_ways || cts_is(bench->t, CTS_INITIATOR)) {
            cts_bench_post(bench, &pair->op);
        }
        CTS_BENCH_AWAIT(bench, "a message", !receives || pair->kept);
        cts_bench_barrier(bench);
        cts_check_equal("AM-13", "wrong-count", pair->counted,
                        receives ? bench->done : 0);
    }
    if (op_type == CTS_ATOMIC) {
        verify_sums(bench, pair);
    } else if (receives) {
        data.length -= both_ways && (op_type == CTS_PUT);
        cts_bench_expect(data, bench->seed + cts_peer(bench->t), 0,
                         cts_peer(bench->t));
    }
    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        cts_heap_check(bench->channels[0]->contexts->heap, pair->spans[side]);
    }
}

const cts_driver_t cts_pair_driver = {open_pair, reset, run, verify,
                                      cts_bench_close};

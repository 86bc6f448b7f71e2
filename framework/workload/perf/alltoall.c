/*
 * In each loop every rank puts a block to every other, or gets one, and then
 * all meet. Afterwards each link is timed alone, for the matrix.
 */
#include "workload/perf/bench.h"

#include <math.h>
#include <stdlib.h>
#include <uct-cts/internal.h>
#include <uct-cts/ranks.h>

/* A link's figure is that of its best burst, which no neighbour has delayed. */
#define BURSTS      5
#define BURST_BYTES (128 * CTS_KIB)
#define BURST_MAX   16

/* A local rank's blocks and pieces, the latter in the order of nth_peer(). */
typedef struct member {
    cts_span_t spans[CTS_SIDE_LAST];
    cts_piece_t *pieces;
    uint64_t *offsets; /* Of their blocks, which start at one place for all
                          sizes */
} member_t;

static cts_side_t source_side(const cts_bench_t *bench)
{
    return cts_channel_side(bench->channels[0], CTS_OUT);
}

static void open_mesh(cts_bench_t *bench)
{
    member_t *members = bench->state =
            cts_alloc(cts_local_ranks(bench->t) * sizeof(*members));

    for (unsigned i = 0; i < cts_local_ranks(bench->t); ++i) {
        members[i].pieces =
                cts_alloc(cts_ranks(bench->t) * sizeof(cts_piece_t));
        members[i].offsets = cts_alloc(cts_ranks(bench->t) * sizeof(uint64_t));
    }
    cts_bench_open(bench);
}

static void close_mesh(cts_bench_t *bench)
{
    for (unsigned i = 0; i < cts_local_ranks(bench->t); ++i) {
        free(((member_t *)bench->state)[i].pieces);
        free(((member_t *)bench->state)[i].offsets);
    }
    cts_bench_close(bench);
}

/* The n-th peer, starting with the next rank so that not all go for the same.
 */
static unsigned nth_peer(const cts_port_t *port, unsigned n)
{
    return (port->rank + 1 + n) % port->channel->ranks;
}

static unsigned peer_count(const cts_bench_t *bench)
{
    return CTS_MAX(cts_ranks(bench->t) - 1, 1);
}

static void offer(const cts_bench_t *bench, const cts_port_t *port,
                  member_t *member)
{
    const cts_span_t *source = &member->spans[source_side(bench)];
    bool is_new              = source->data == NULL;
    uint64_t offset;

    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        cts_bench_retake(port, side, bench->row->size * cts_ranks(bench->t),
                         &member->spans[side]);
    }
    cts_memory_fill(source->memory, source->data, source->length,
                    bench->seed + port->rank, 0);
    offset = cts_port_offset(port, member->spans[CTS_EXPOSED]);
    for (unsigned n = 0; is_new && (n < peer_count(bench)); ++n) {
        cts_oob_send(port->t, nth_peer(port, n), &offset, sizeof(offset));
    }
}

static void aim(cts_bench_t *bench, const cts_port_t *port, member_t *member)
{
    size_t size = bench->row->size;

    for (unsigned n = 0; n < peer_count(bench); ++n) {
        unsigned peer = nth_peer(port, n);

        if (member->pieces[n].op == CTS_OP_NONE) {
            cts_oob_recv(port->t, peer, &member->offsets[n], sizeof(uint64_t));
        }
        member->pieces[n] = cts_bench_piece(
                bench, port, peer,
                cts_span_part(member->spans[CTS_PRIVATE], peer * size, size),
                member->offsets[n] + (port->rank * size));
    }
}

static void reset(cts_bench_t *bench)
{
    const cts_channel_t *channel = bench->channels[0];
    member_t *members            = bench->state;

    for (unsigned i = 0; i < channel->port_count; ++i) {
        offer(bench, &channel->ports[i], &members[i]);
    }
    for (unsigned i = 0; i < channel->port_count; ++i) {
        aim(bench, &channel->ports[i], &members[i]);
    }
    bench->row->op       = members->pieces->op;
    bench->row->messages = peer_count(bench);
    bench->row->bytes    = bench->row->messages * (double)bench->row->size;
}

static void run(cts_bench_t *bench, size_t loops)
{
    member_t *members = bench->state;
    unsigned peers = peer_count(bench), locals = cts_local_ranks(bench->t);

    cts_meter_start(&bench->meter);
    while (loops-- > 0) {
        for (unsigned i = 0; i < locals; ++i) {
            for (unsigned n = 0; n < peers; ++n) {
                cts_bench_post(bench, &members[i].pieces[n]);
            }
        }
        cts_bench_meet(bench);
        cts_meter_tick(&bench->meter);
    }
    cts_meter_stop(&bench->meter);
}

static double time_link(cts_bench_t *bench, cts_piece_t *piece)
{
    size_t count = CTS_MIN((BURST_BYTES / piece->iov.length) + 1, BURST_MAX);
    double best  = INFINITY;

    for (unsigned burst = 0; burst < BURSTS; ++burst) {
        double start = cts_now();

        for (size_t n = 0; n < count; ++n) {
            cts_bench_post(bench, piece);
        }
        cts_bench_drain(bench, 1);
        cts_ep_flush(piece->ep);
        best = fmin(best, cts_now() - start);
    }
    return (double)(count * piece->iov.length) / fmax(best, 1e-9);
}

static void time_links(cts_bench_t *bench, const cts_port_t *port,
                       member_t *member)
{
    size_t length =
            sizeof(cts_perf_record_t) + (cts_ranks(bench->t) * sizeof(double));
    cts_perf_record_t *record = cts_alloc(length);

    record->is_links = true;
    record->rank     = port->rank;
    record->size     = bench->row->size;
    for (unsigned n = 0; n < peer_count(bench); ++n) {
        record->links[nth_peer(port, n)] = time_link(bench, &member->pieces[n]);
    }
    cts_emit(port->t, record, length);
    free(record);
}

static void verify(cts_bench_t *bench)
{
    const cts_channel_t *channel = bench->channels[0];
    member_t *members            = bench->state;
    size_t size                  = bench->row->size;

    for (unsigned i = channel->port_count; i-- > 0;) {
        const cts_port_t *port = &channel->ports[i];
        cts_span_t blocks      = members[i].spans[!source_side(bench)];

        cts_local_rank(bench->t, i);
        for (unsigned n = 0; n < peer_count(bench); ++n) {
            unsigned peer = nth_peer(port, n);

            cts_bench_expect(cts_span_part(blocks, peer * size, size),
                             bench->seed + peer, port->rank * size, peer);
        }
        cts_heap_check(port->heap, blocks);
    }

    for (unsigned rank = 0; rank < channel->ranks; ++rank) {
        unsigned local = rank - channel->ports->rank;

        cts_barrier(bench->t);
        if (local < channel->port_count) {
            time_links(bench, &channel->ports[local], &members[local]);
        }
    }
    cts_barrier(bench->t);
    cts_bench_meet(bench);
}

const cts_driver_t cts_alltoall_driver = {open_mesh, reset, run, verify,
                                          close_mesh};

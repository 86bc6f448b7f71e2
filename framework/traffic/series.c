/*
 * A series runs transfers in batches, each at its own place in one of two
 * regions, so that one barrier serves many of them.
 */
#include "traffic/transfer.h"

#include <stdlib.h>
#include <uct-cts/gpu.h>
#include <uct-cts/process.h>
#include <uct-cts/sweep.h>

/* A batch stays within the caches, and within what an inbox should hold. */
#define BATCH_BYTES (512 * CTS_KIB)
#define BATCH_COUNT 1024

#define CACHE_LINE 64
#define CHEAP_CALL 200e-9

/* Two, so that consecutive transfers use different keys. */
#define REGIONS 2

struct cts_series {
    cts_t *t;
    uint64_t serial;
    cts_region_t *regions[REGIONS];
    size_t used[REGIONS];
    size_t bytes;
    size_t count;
    cts_transfer_params_t batch[BATCH_COUNT];
};

cts_series_t *cts_series_open(cts_t *t)
{
    cts_series_t *series = cts_alloc(sizeof(*series));

    series->t = t;
    return series;
}

static void await_effect(cts_t *t, const cts_transfer_params_t *params)
{
    /* An inbox does not know how a message was sent. */
    if (params->region == NULL) {
        cts_params_describe(params);
    }
    cts_target_await(t, params);
    cts_context_clear();
}

void cts_series_run(cts_t *t, const cts_transfer_params_t *transfers,
                    size_t count)
{
    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < count); ++i) {
        cts_target_prepare(t, &transfers[i]);
    }
    cts_barrier(t);
    for (size_t i = 0; cts_is(t, CTS_INITIATOR) && (i < count); ++i) {
        cts_transfer_start(t, &transfers[i]);
    }
    cts_transfer_flush(t);
    cts_barrier(t);
    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < count); ++i) {
        await_effect(t, &transfers[i]);
    }
}

void cts_series_drain(cts_series_t *series)
{
    cts_series_run(series->t, series->batch, series->count);
    series->count = series->bytes = 0;
    for (size_t i = 0; i < REGIONS; ++i) {
        series->used[i] = 0;
    }
}

static void place(cts_series_t *series, cts_transfer_params_t *p)
{
    size_t width = cts_op_info(p->op)->width;
    size_t skew  = (p->remote_alignment.plus_one != 0) ?
                           p->remote_alignment.plus_one - 1 :
                           cts_mix(p->seed, 0);
    size_t room  = p->length + CTS_GUARD_SIZE + (2 * CACHE_LINE);
    size_t which = series->count % REGIONS;

    if ((series->regions[which] != NULL) && (series->count > 0) &&
        (series->used[which] + room > series->regions[which]->length)) {
        cts_series_drain(series);
        which = 0;
    }
    if ((series->regions[which] == NULL) ||
        (room > series->regions[which]->length)) {
        /* One that is too small stays open until the case ends. */
        series->regions[which] = cts_region_sized(
                series->t, CTS_TARGET, CTS_MAX(room, BATCH_BYTES / REGIONS));
    }

    skew %= CACHE_LINE;
    p->region = series->regions[which];
    p->offset = series->used[which] + skew - ((width != 0) ? skew % width : 0);
    series->used[which] += room - (room % CACHE_LINE);
}

void cts_series_add(cts_series_t *series, const cts_transfer_params_t *params)
{
    cts_transfer_params_t p = cts_params_complete(series->t, params);

    if (p.offset != 0) {
        cts_broken("a series chooses the offsets; set remote_alignment");
    }
    if (p.seed == 0) {
        p.seed = cts_mix(cts_seed(series->t), ++series->serial);
    }
    if ((series->count == BATCH_COUNT) || (series->bytes >= BATCH_BYTES)) {
        cts_series_drain(series);
    }
    p.region = NULL;
    if (cts_op_info(p.op)->op_type != CTS_AM) {
        place(series, &p);
    }
    series->bytes += p.length;
    series->batch[series->count++] = p;
}

void cts_series_close(cts_series_t *series)
{
    cts_series_drain(series);
    free(series);
}

size_t cts_long_count(const cts_t *t)
{
    /* Under an emulator, the overhead that a transport claims says nothing. A
     * GPU's transport claims none, though each call takes microseconds. */
    bool cheap =
            (cts_resource(t)->attr.overhead < CHEAP_CALL) &&
            (cts_time_scale() <= 1) &&
            (t->instance.full_tier || !cts_resource_is_gpu(cts_resource(t)));

    return cheap ? CTS_LONG_COUNT_MAX : CTS_BIT(16) + 4096;
}

/* More puts and gets at once than the transport has room for. */
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#define FORMS (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

#define BUFFERS 8

/* More than a socket takes at once. */
#define LONG (8 * CTS_MIB)

/* With the target idle, a long operation takes the last buffer. */
static void end_with_long_one(cts_t *t)
{
    size_t spacing = cts_fit(t, cts_op(t), 100) + CTS_KIB;
    cts_region_t *region =
            cts_region_sized(t, CTS_TARGET, (BUFFERS * spacing) + LONG);
    cts_transfer_params_t transfers[BUFFERS];
    size_t started = 0;

    for (size_t i = 0; i < BUFFERS; ++i) {
        transfers[i] = (cts_transfer_params_t){
                .region = region,
                .offset = i * spacing,
                .length =
                        cts_fit(t, cts_op(t), (i == BUFFERS - 1) ? LONG : 100),
                .seed = cts_mix(cts_seed(t), ~i)};
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &transfers[i]);
        }
    }
    cts_barrier_idle(t);
    while (cts_is(t, CTS_INITIATOR) && (started < BUFFERS) &&
           cts_transfer_try_start(t, &transfers[started])) {
        ++started;
    }
    cts_barrier_idle(t);
    while (cts_is(t, CTS_INITIATOR) && (started < BUFFERS)) {
        cts_transfer_start(t, &transfers[started++]);
    }
    cts_transfer_flush(t);
    cts_barrier(t);
    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < BUFFERS); ++i) {
        cts_target_await(t, &transfers[i]);
    }
}

static void bounded_pool(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);

    /* UCX may warn that the pool is empty. */
    cts_log_allow();
    for (unsigned in_flight = 1; in_flight <= 16 * BUFFERS; in_flight *= 2) {
        for (unsigned i = 0; i < in_flight; ++i) {
            CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), 100 + i));
        }
        cts_series_drain(series);
    }
    cts_series_close(series);
    end_with_long_one(t);
}

CTS_CASE(bounded_pool,
         .about = "When its pool of send buffers runs out, a transport refuses "
                  "with NO_RESOURCE and loses nothing.",
         .rules = "RMA-15", .each = FORMS | CTS_EACH_MEMORY,
         .flags  = CTS_ANY_MODE,
         .config = CTS_SETTINGS({"TX_MAX_BUFS", "8", CTS_MISSING_SKIPS},
                                {"TX_BUFS_GROW", "8", CTS_MISSING_IGNORED}));

#define BURST        96
#define BURST_LENGTH (64 * CTS_KIB)
#define SPACING      (BURST_LENGTH + CTS_KIB)
#define REFUSALS     3

static cts_transfer_params_t transfer_at(cts_t *t, cts_region_t *region,
                                         size_t index)
{
    uint64_t random = cts_mix(cts_seed(t), index);
    cts_op_t op     = cts_op_draw(t, FORMS, &random);

    return (cts_transfer_params_t){
            .op     = op,
            .region = region,
            .offset = index * SPACING,
            .length = cts_fit(t, op, BURST_LENGTH - (index % 64)),
            .seed   = cts_random(&random)};
}

/* Refused transfers are not tried again. The last one comes after the stall. */
static void stalled(cts_t *t)
{
    cts_region_t *region =
            cts_region_sized(t, CTS_TARGET, (BURST + 1) * SPACING);
    bool accepted[BURST + 1] = {[BURST] = true};
    cts_transfer_params_t transfers[BURST + 1];

    for (size_t i = 0; i <= BURST; ++i) {
        transfers[i] = transfer_at(t, region, i);
        if (cts_is(t, CTS_TARGET)) {
            cts_target_prepare(t, &transfers[i]);
        }
    }
    cts_barrier_idle(t);
    for (size_t i = 0, refusals = 0;
         cts_is(t, CTS_INITIATOR) && (i < BURST) && (refusals < REFUSALS);
         ++i) {
        accepted[i] = cts_transfer_try_start(t, &transfers[i]);
        refusals += !accepted[i];
    }
    cts_barrier_idle(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_transfer_start(t, &transfers[BURST]);
        cts_transfer_flush(t);
    }
    cts_bcast(t, CTS_INITIATOR, accepted, sizeof(accepted));
    for (size_t i = BURST + 1; cts_is(t, CTS_TARGET) && (i-- > 0);) {
        const cts_buffer_t *buffer = region->buffer;

        if (accepted[i] || (CTS_BIT(transfers[i].op) & CTS_EACH_GET_FORM)) {
            cts_target_await(t, &transfers[i]);
            continue;
        }
        cts_check(
                "RMA-15", "refused-wrote",
                cts_memory_scan_byte(buffer->memory,
                                     cts_region_at(region, transfers[i].offset),
                                     transfers[i].length,
                                     buffer->guard) == transfers[i].length,
                "a %s that was refused has written its destination",
                cts_op_info(transfers[i].op)->name);
    }
}

CTS_CASE(stalled,
         .about = "With the target stalled, each accepted put or get is done "
                  "later, and no refused put writes.",
         .rules = "RMA-15 COMP-02",
         .each  = CTS_EACH_MEMORY | CTS_EACH_QUEUE_VARIANT,
         .flags = CTS_ANY_MODE | CTS_NEEDS_PEER, .needs.any_op = FORMS);

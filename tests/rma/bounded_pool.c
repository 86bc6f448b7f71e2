/* More operations at once than the transport may have send buffers. */
#include <uct-cts.h>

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
            cts_prepare(t, &transfers[i]);
        }
    }
    cts_barrier_idle(t);
    while (cts_is(t, CTS_INITIATOR) && (started < BUFFERS) &&
           cts_try_start(t, &transfers[started])) {
        ++started;
    }
    cts_barrier_idle(t);
    while (cts_is(t, CTS_INITIATOR) && (started < BUFFERS)) {
        cts_start(t, &transfers[started++]);
    }
    cts_flush(t);
    cts_barrier(t);
    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < BUFFERS); ++i) {
        cts_await_effect(t, &transfers[i]);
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
         .rules = "RMA-15", .each = CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM,
         .flags  = CTS_ANY_MODE,
         .config = CTS_SETTINGS({"TX_MAX_BUFS", "8", CTS_MISSING_SKIPS},
                                {"TX_BUFS_GROW", "8", CTS_MISSING_IGNORED}));

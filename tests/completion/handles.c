/* What an operation does to its completion handle. */
#include <uct-cts/core.h>

#define COMPLETING \
    (CTS_EACH_ZCOPY | CTS_BIT(CTS_GET_BCOPY) | CTS_EACH_FETCH_ATOMIC)

static void once(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);
    uint64_t random      = cts_seed(t);

    CTS_FOR_OPS (t, op, COMPLETING) {
        for (unsigned order = 0; order <= 20; ++order) {
            CTS_SERIES_ADD(series, .op = op,
                           .length  = cts_fit(t, op, CTS_BIT(order) - 1),
                           .initial = cts_random(&random),
                           .value   = cts_random(&random));
        }
    }
    cts_series_close(series);
    cts_progress_for(0.001);
}

CTS_CASE(once,
         .about =
                 "An operation that gives INPROGRESS completes once, after the "
                 "call and with its work done; any other leaves the handle "
                 "alone.",
         .rules = "COMP-01 COMP-02 COMP-03 COMP-05 COMP-07",
         .each = CTS_EACH_MEMORY, .needs.any_op = COMPLETING);

static void null_handle(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);

    CTS_FOR_SIZES (t, length) {
        /* A transport may mix up those that have a handle with those that
         * don't. */
        CTS_SERIES_ADD(series, .length = length, .no_completion = true);
        CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), length % 1000));
    }
    cts_series_close(series);
}

CTS_CASE(null_handle,
         .about = "A zero-copy operation without a completion is done once a "
                  "flush is, and its buffers are free.",
         .rules = "COMP-06", .each = CTS_EACH_ZCOPY | CTS_EACH_MEMORY);

/*
 * The series that active messages, puts and gets have in common, each for the
 * instance's operation.
 */
#include "traffic/transfer.h"

#include <uct-cts/gpu.h>
#include <uct-cts/sweep.h>

/* Past the default limits of the copying forms, and in the full tier past
 * lengths of 16 bits. */
#define QUICK_LENGTHS (9 * CTS_KIB)
#define FULL_LENGTHS  (66 * CTS_KIB)

/* A copy of few bytes has many special cases, so these get each alignment. */
#define SMALL 600

/* Between the longer lengths of a sample; odd, to reach each remainder. */
#define SAMPLE_STEP 17

/* Runs longer than any transfer. */
#define THROUGHOUT 40

void cts_sweep_lengths(cts_t *t)
{
    cts_limits_t limits  = cts_limits(t);
    cts_series_t *series = cts_series_open(t);
    size_t last          = CTS_MIN(limits.max,
                          t->instance.full_tier ? FULL_LENGTHS : QUICK_LENGTHS);
    bool samples         = cts_gpu_samples(t);

    for (size_t length = limits.min; length <= last;
         length += (samples && (length > SMALL)) ? SAMPLE_STEP : 1) {
        CTS_SERIES_ADD(series, .length = length, .alignment = CTS_AT_END);
        if ((length <= SMALL) && !samples) {
            CTS_SERIES_ADD(series, .length = length, .alignment = CTS_AT_START);
            CTS_SERIES_ADD(series, .length = length);
        }
    }
    /* Beyond, the round lengths that a transport may cut a transfer into. */
    for (size_t step = 1000; step <= CTS_KIB; step += CTS_KIB - 1000) {
        for (size_t length = ((last / step) + 1) * step;
             (length < FULL_LENGTHS) && (length < limits.max); length += step) {
            CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), length),
                           .alignment = CTS_AT_END);
            CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), length + 1));
        }
    }
    cts_series_close(series);
}

static void add_runs(cts_t *t, cts_series_t *series, uint8_t byte,
                     unsigned order, size_t length)
{
    CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), length),
                   .seed = cts_seed_of_runs(byte, order));
}

void cts_sweep_contents(cts_t *t)
{
    const uint8_t special[]        = {0, 0xff, 0x80, cts_local_guard(),
                                      cts_remote_guard()};
    static const size_t lengths[]  = {1, 4, 8, 16, 64, 100, 4096, 20000};
    static const unsigned orders[] = {THROUGHOUT, THROUGHOUT, 0, 2, 3, 6, 12};
    cts_series_t *series           = cts_series_open(t);

    /* With duplicates, equal messages can be told apart only one by one. */
    bool singly = (cts_op_info(cts_op(t))->op_type == CTS_AM) &&
                  cts_has(t->entity, UCT_IFACE_FLAG_AM_DUP);

    for (unsigned byte = 0; byte <= UINT8_MAX; ++byte) {
        add_runs(t, series, byte, THROUGHOUT, 72);
    }
    for (size_t i = 0; i < CTS_COUNT(special) * CTS_COUNT(lengths); ++i) {
        for (size_t j = 0; j < CTS_COUNT(orders); ++j) {
            if (singly) {
                cts_series_drain(series);
            }
            add_runs(t, series, special[i / CTS_COUNT(lengths)], orders[j],
                     lengths[i % CTS_COUNT(lengths)]);
        }
    }
    cts_series_close(series);
}

/* A header must leave the entries their bytes. */
static void add_entries(cts_t *t, cts_series_t *series, size_t length,
                        size_t count, uint64_t empty)
{
    size_t header = CTS_MIN(length % 3 * 4, cts_limits(t).max_header);

    length = cts_fit(t, cts_op(t), length + header);
    CTS_SERIES_ADD(series, .length = length,
                   .header = CTS_EXACTLY(CTS_MIN(header, length)),
                   .iovcnt = CTS_EXACTLY(count), .empty = empty);
}

void cts_sweep_entries(cts_t *t)
{
    cts_limits_t limits  = cts_limits(t);
    cts_series_t *series = cts_series_open(t);

    for (size_t count = 1; count <= limits.max_iov; ++count) {
        for (size_t each = 1; each * count < 20000; each = (3 * each) + 2) {
            add_entries(t, series, each * count, count, 0);
        }
        if ((count == 2) || (count == limits.max_iov)) {
            add_entries(t, series, limits.max, count, 0);
        }
    }
    cts_series_close(series);
}

void cts_sweep_empty_entries(cts_t *t)
{
    cts_limits_t limits  = cts_limits(t);
    cts_series_t *series = cts_series_open(t);

    for (size_t count = 0; count <= limits.max_iov; ++count) {
        uint64_t all = (count == 0) ? 0 : UINT64_MAX >> (64 - count);

        if (limits.min == 0) {
            add_entries(t, series, 0, count, all);
        }
        if ((count < 2) || ((count > 16) && (count < limits.max_iov))) {
            continue;
        }
        for (size_t slot = 0; slot < count; ++slot) {
            add_entries(t, series, 70 + slot, count, CTS_BIT(slot));
            add_entries(t, series, 3000 + slot, count, CTS_BIT(slot));
            add_entries(t, series, 20 + slot, count, all & ~CTS_BIT(slot));
        }
    }
    cts_series_close(series);
}

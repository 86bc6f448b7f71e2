/* Puts and gets of each length, alignment, content and number of entries. */
#include <uct-cts/gpu.h>
#include <uct-cts/steps.h>
#include <uct-cts/sweep.h>

#define FORM_RULES "RMA-01 RMA-02 RMA-03 RMA-04 RMA-05 RMA-06 "
#define FORMS      (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)
#define IOV_FORMS  (CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY))

static void every_length(cts_t *t)
{
    cts_sweep_lengths(t);
}

CTS_CASE(every_length,
         .about = "Every length up to 9 KiB (66 KiB in the full tier) moves "
                  "intact, and no byte past the local buffer is touched.",
         .rules = FORM_RULES "RMA-07 AM-05", .each = FORMS | CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE);

static void alignments(cts_t *t)
{
    static const size_t lengths[] = {1, 2,  3,  4,  7,   8,
                                     9, 16, 31, 64, 257, 4099};
    cts_series_t *series          = cts_series_open(t);
    size_t step                   = cts_gpu_samples(t) ? 9 : 1;

    /* Each pair with a seeded length, then each side with all lengths. */
    for (size_t local = 0; local < 64; ++local) {
        for (size_t remote = local % step; remote < 64; remote += step) {
            size_t length =
                    1 + (cts_mix(cts_seed(t), (64 * local) + remote) % 200);

            CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), length),
                           .alignment        = CTS_EXACTLY(local),
                           .remote_alignment = CTS_EXACTLY(remote),
                           .iovcnt           = CTS_EXACTLY(1));
        }
        for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
            CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), lengths[i]),
                           .alignment        = CTS_EXACTLY(local),
                           .remote_alignment = CTS_EXACTLY(
                                   (local + (i * cts_seed(t))) % 64));
        }
    }
    cts_series_close(series);
}

CTS_CASE(alignments,
         .about = "Bytes move intact between each local and each remote "
                  "alignment.",
         .rules = "RMA-08 RMA-07", .each = FORMS | CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE);

static void contents(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);

    cts_sweep_contents(t);

    /* A transport that caches data by address would give stale bytes. */
    for (unsigned i = 0; i < 24; ++i) {
        cts_series_drain(series);
        CTS_SERIES_ADD(
                series,
                .length    = cts_fit(t, cts_op(t), (size_t)1 << (3 * (i / 4))),
                .alignment = CTS_EXACTLY(0), .remote_alignment = CTS_EXACTLY(0),
                .iovcnt = CTS_EXACTLY(1));
    }
    cts_series_close(series);
}

CTS_CASE(contents,
         .about = "Bytes move intact whatever they are: zeros, any one byte "
                  "throughout, or new ones between the same two addresses.",
         .rules = FORM_RULES "RMA-07", .each = FORMS | CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE);

static void entries(cts_t *t)
{
    cts_sweep_entries(t);
}

CTS_CASE(entries,
         .about = "Each number of entries up to max_iov is gathered or "
                  "scattered in order.",
         .rules = "RMA-03 RMA-06 RMA-07",
         .each  = IOV_FORMS | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT,
         .flags = CTS_ANY_MODE);

static void empty(cts_t *t)
{
    cts_sweep_empty_entries(t);
}

CTS_CASE(empty,
         .about = "An operation without bytes completes, and an empty entry in "
                  "any slot is passed over without being touched.",
         .rules = "RMA-09 RMA-07 COMP-01", .each = IOV_FORMS | CTS_EACH_MEMORY);

static void mix(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);
    uint64_t random      = cts_seed(t);

    for (unsigned i = 0; i < 2000; ++i) {
        /* There are twice as many kinds of atomics as of all the rest. */
        bool moves_data = (i % 4 != 0) &&
                          (cts_usable_ops(t, FORMS | CTS_EACH_AM_FORM) != 0);
        cts_transfer_params_t next = {
                .op = cts_op_draw(
                        t, moves_data ? FORMS | CTS_EACH_AM_FORM : CTS_EACH_OP,
                        &random)};
        size_t longest = (size_t)16
                         << cts_random_in(&random, 0, (i % 64 == 1) ? 14 : 9);

        next.length  = cts_fit(t, next.op, cts_random_in(&random, 8, longest));
        next.initial = cts_random(&random);
        next.value   = cts_random(&random);
        next.compare = next.initial + (i % 8 == 0);
        cts_series_add(series, &next);
    }
    cts_series_close(series);
}

CTS_CASE(mix,
         .about = "A random mix of all operations, in flight together, keeps "
                  "each result right and the messages in order.",
         .rules = "RMA-14 AM-14 RMA-07",
         .each  = CTS_EACH_MEMORY | CTS_EACH_QUEUE_VARIANT,
         .needs.any_op = CTS_EACH_OP);

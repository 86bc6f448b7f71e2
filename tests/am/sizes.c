/* Active messages of each size, alignment and content arrive whole. */
#include <uct-cts/sweep.h>

#define FORM_RULES "AM-01 AM-02 AM-04 AM-06 "

static void sizes(cts_t *t)
{
    CTS_FOR_SIZES (t, length) {
        cts_transfer_params_t message = {.length = length,
                                         .seed   = cts_seed(t) + length};

        if (cts_is(t, CTS_INITIATOR)) {
            cts_transfer_start(t, &message);
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_target_await(t, &message);
        }
    }
}

CTS_CASE(sizes,
         .about = "A message of each boundary size arrives once and intact.",
         .rules = FORM_RULES "AM-03 AM-05 AM-07 AM-13",
         .each  = CTS_EACH_AM_FORM | CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT |
                 CTS_EACH_QUEUE_VARIANT | CTS_EACH_FAILURE_VARIANT);

static void every_length(cts_t *t)
{
    cts_sweep_lengths(t);
}

CTS_CASE(every_length,
         .about = "A message of every length up to 9 KiB (66 KiB in the full "
                  "tier) arrives intact, and no byte past its source is read.",
         .rules = FORM_RULES "AM-03 AM-05 AM-13 AM-14",
         .each = CTS_EACH_AM_FORM | CTS_EACH_MEMORY, .flags = CTS_ANY_MODE);

static void alignments(cts_t *t)
{
    static const size_t lengths[] = {1,  8,  9,  15,  16,  31,
                                     40, 64, 99, 257, 4099};
    cts_series_t *series          = cts_series_open(t);

    for (size_t alignment = 0; alignment < 64; ++alignment) {
        for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
            CTS_SERIES_ADD(series, .length = cts_fit(t, cts_op(t), lengths[i]),
                           .alignment = CTS_EXACTLY(alignment));
        }
    }
    cts_series_close(series);
}

CTS_CASE(alignments,
         .about = "A message arrives intact from each alignment of its source.",
         .rules = FORM_RULES, .each = CTS_EACH_AM_FORM | CTS_EACH_MEMORY,
         .flags = CTS_ANY_MODE);

static void contents(cts_t *t)
{
    cts_sweep_contents(t);
}

CTS_CASE(contents,
         .about = "A message arrives intact whatever it holds: zeros, any one "
                  "byte throughout, or the same as the message before it.",
         .rules = FORM_RULES "AM-13",
         .each = CTS_EACH_AM_FORM | CTS_EACH_MEMORY, .flags = CTS_ANY_MODE);

#if UCT_API >= UCT_VERSION(1, 13)
#define SEND_FLAGS (UCT_SEND_FLAG_SIGNALED | UCT_SEND_FLAG_PEER_CHECK)
#else
#define SEND_FLAGS UCT_SEND_FLAG_SIGNALED
#endif

#define TAKES_FLAGS (CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_AM_ZCOPY))

static void send_flags(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);

    CTS_FOR_OPS (t, op, TAKES_FLAGS) {
        for (size_t length = 8; length < 64 * CTS_KIB; length *= 3) {
            for (unsigned flags = 0; flags <= SEND_FLAGS; ++flags) {
                CTS_SERIES_ADD(series, .op = op, .flags = flags,
                               .length = cts_fit(t, op, length));
            }
        }
    }
    cts_series_close(series);
}

CTS_CASE(send_flags,
         .about = "Messages with each combination of send flags arrive intact "
                  "and in order.",
         .rules = "AM-23 AM-14",
         .each  = CTS_EACH_MEMORY | CTS_EACH_FAILURE_VARIANT,
         .flags = CTS_ANY_MODE, .needs.any_op = TAKES_FLAGS);

/*
 * A plugin as a user of release 83bde6f wrote it. It must go on building, and
 * giving the verdicts and seeds that the release gave.
 */
#include <uct-cts.h>

CTS_RULES(old, {"OLD-01", CTS_MUST, "It works.", "always", "the release"});
CTS_TRANSPORT(old, .names = "posix",
              .variants = CTS_VARIANTS({"old", CTS_EACH_SETUP_VARIANT,
                                        CTS_SETTINGS({"FIFO_SIZE", "8"})}));
#define OLD_CASE(_body, ...) \
    CTS_CASE(_body, .area = "old", .about = "It works.", .rules = "OLD-01", \
             __VA_ARGS__)

static void patterns(cts_t *t)
{
    cts_region_t *region = cts_region(t, CTS_TARGET);
    size_t length        = cts_limits(t).max;
    uint64_t seed        = cts_seed(t);

    cts_share(t, CTS_INITIATOR, &seed, sizeof(seed));
    if (cts_is(t, CTS_TARGET)) {
        cts_place_pattern(region, length, seed);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_get_pattern(t, region, length, seed);
        cts_run(t, &(cts_transfer_params_t){
                           .op = CTS_AM_BCOPY, .length = 9, .seed = seed});
        cts_flush(t);
    }
    if (cts_is(t, CTS_TARGET)) {
        cts_await_message(t, 9, seed);
    }
}
OLD_CASE(patterns, .each = CTS_BIT(CTS_GET_BCOPY));

static void writes(cts_t *t)
{
    cts_region_t *region       = cts_region(t, CTS_TARGET);
    cts_transfer_params_t word = {
            .op = CTS_ADD64, .region = region, .initial = 1, .value = 2};

    if (cts_is(t, CTS_INITIATOR)) {
        cts_put_pattern(t, region, 13, 1);
        cts_flush(t);
    }
    if (cts_is(t, CTS_TARGET)) {
        cts_await_pattern(t, region, 13, 1);
    }
    cts_play(t, &word, 1);
}
OLD_CASE(writes, .each = CTS_BIT(CTS_PUT_BCOPY));

static void batches(cts_t *t)
{
    cts_series_t *series = cts_series_open(t);
    cts_path_t path      = cts_path_open(t, cts_entity(t));
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){.id = 1, .from = CTS_EXACTLY(0)});

    CTS_SERIES_ADD(series, .length = 9, .offset = CTS_EXACTLY(3));
    cts_series_close(series);
    cts_path_probe(&path, 0);
    cts_path_check(&path, CTS_EACH_PUT_FORM);
    if (stream->sends) {
        cts_stream_send(stream, 3);
    }
    cts_stream_finish(stream);
}
OLD_CASE(batches, .each = CTS_BIT(CTS_PUT_SHORT) | CTS_EACH_SETUP_VARIANT);

/* The reason for the skip is a digest of all that the seed decides. */
static void seeds(cts_t *t)
{
    uint64_t state = cts_seed(t), bytes;

    CTS_FOR_SIZES (t, length) {
        cts_pattern_fill(&bytes, sizeof(bytes), state, length);
        state = cts_mix(cts_random(&state), bytes);
    }
    cts_skip("%jx %jx", (uintmax_t)cts_seed(t), (uintmax_t)state);
}
OLD_CASE(seeds, .each = CTS_EACH_AM_FORM);

static const char *never_met(const cts_instance_t *instance)
{
    return (instance->param[0] == 'u') ? "is never met" : NULL;
}

static void findings(cts_t *t)
{
    cts_context("length %d", 5);
    cts_await(NULL, "nothing", !cts_param_is(t, "hangs"));
    cts_expect(NULL, false, "%s is wrong", cts_instance(t)->param);
}
OLD_CASE(findings, .params = "listed new hangs unmet", .unmet = never_met,
         .ranks = 1);

CTS_DEFECTS(old,
            {"old-defect", "*/old/findings/*", "OLD-*", CTS_FAIL,
             "length 5: listed is *", .summary = "It is.", .evidence = "None."},
            {"old-defect", "*/old/findings/*", "OLD-*", CTS_TIMEOUT,
             "*: gave up waiting for nothing"});

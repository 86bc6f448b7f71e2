/* Messages striped over several ifaces, paths or devices. */
#include <uct-cts/collective.h>
#include <uct-cts/rail.h>

#define WINDOW 4

static cts_rails_params_t rails_of(const cts_t *t, unsigned count)
{
    size_t max_length =
            cts_instance(t)->full_tier ? 4 * CTS_MIB : 120 * CTS_KIB;

    return (cts_rails_params_t){{count, 128, 8192},
                                cts_protocol(cts_instance(t)),
                                WINDOW,
                                max_length};
}

static uint64_t seed_of(const cts_t *t, size_t number)
{
    return cts_mix(cts_seed(t), number);
}

/* The scheduler's boundaries; then long and short in turn, so that the short
 * ones are complete first. */
static size_t length_of(const cts_t *t, const cts_rails_params_t *params,
                        size_t number)
{
    const cts_scheduler_t *s = &params->scheduler;
    size_t whole = (s->threshold / s->alignment + 1) * s->alignment * s->rails;
    const size_t edges[] = {
            params->max_length, 1,     0,        s->threshold, whole - 1,
            s->threshold + 1,   whole, whole + 1};

    if (number < CTS_COUNT(edges)) {
        return edges[number];
    }
    return 1 + (seed_of(t, number) %
                ((number % 2) ? s->threshold + 64 : params->max_length));
}

static void check_stripes(cts_t *t, const cts_message_t *message, size_t number)
{
    const cts_buffer_t *buffer = &message->buffer;

    for (unsigned i = 0; cts_is(t, CTS_TARGET) && (i < message->stripe_count);
         ++i) {
        const cts_stripe_t *stripe = &message->stripes[i];
        const char *wrong;

        if (message->lost & CTS_BIT(stripe->rail)) {
            continue;
        }
        wrong = cts_memory_diagnose(
                buffer->memory, (uint8_t *)buffer->data + stripe->offset,
                stripe->size, seed_of(t, number), stripe->offset);
        cts_check(NULL, "wrong-data", wrong == NULL,
                  "the stripe (%zu,%zu) of rail %u: %s", stripe->offset,
                  stripe->size, stripe->rail, wrong);
    }
}

static void deliver(cts_t *t, cts_rails_t *rails, size_t number, size_t length)
{
    const cts_message_t *message;

    cts_context("message %zu of %zu bytes", number, length);
    message = cts_rails_await(rails);
    cts_check_equal(NULL, "stripes-lost", message->lost, 0);
    if (cts_is(t, CTS_TARGET)) {
        cts_check_equal(NULL, "message-length", message->buffer.length, length);
    }
    check_stripes(t, message, number);
}

static void check_bytes(cts_t *t, const cts_rails_t *rails, unsigned rail,
                        size_t scheduled)
{
    for (unsigned is_target = 0; is_target < 2; ++is_target) {
cts_role_t role = is_target ? CTS_TARGET : CTS_INITIATOR;
        size_t moved = cts_rails_moved(rails, rail, role);

        cts_check(NULL, "rail-share", !cts_is(t, role) || (moved == scheduled),
                  "rail %u carried %zu bytes, not the %zu that were scheduled",
                  rail, moved, scheduled);
    }
}

static void stream(cts_t *t, const cts_rails_params_t *params)
{
    size_t count              = cts_instance(t)->full_tier ? 96 : 16;
    size_t due[CTS_RAILS_MAX] = {0};
    cts_scheduler_t scheduler = params->scheduler;
    cts_rails_t *rails        = cts_rails_open(t, params);
    cts_stripe_t stripes[CTS_RAILS_MAX];

    for (size_t n = 0; n < count + WINDOW; ++n) {
        if (n >= WINDOW) {
            deliver(t, rails, n - WINDOW, length_of(t, params, n - WINDOW));
        }
        if (n < count) {
            size_t length = length_of(t, params, n);

            cts_rails_start(rails, length, seed_of(t, n));
            for (unsigned i = cts_schedule(&scheduler, length, stripes);
                 i-- > 0;) {
                due[stripes[i].rail] += stripes[i].size;
            }
        }
    }
    cts_context_clear();
    for (unsigned rail = 0; rail < scheduler.rails; ++rail) {
        check_bytes(t, rails, rail, due[rail]);
    }
    cts_rails_close(rails);
}

#define RAIL_CASE(_body, ...) \
    CTS_CASE(_body, .params = CTS_PROTOCOLS, .setup = CTS_SETUP_NOTHING, \
             .each = CTS_EACH_MEMORY, __VA_ARGS__)

static void ifaces(cts_t *t)
{
    cts_rails_params_t params = rails_of(t, 3);

    stream(t, &params);
}

RAIL_CASE(ifaces,
          .about = "Messages striped over three ifaces arrive whole, in order "
                   "and by the rails that they were scheduled on.",
          .rules = "RAIL-01", .unmet = cts_carrier_unmet);

static void paths(cts_t *t)
{
    cts_rails_params_t params = rails_of(t, 4);

    params.paths               = true;
    params.scheduler.alignment = 3;
    params.scheduler.threshold = 10;
    stream(t, &params);
}

RAIL_CASE(paths,
          .about = "The same over four endpoints of one iface, which take its "
                   "paths in turn, with stripes that share words.",
          .rules = "RAIL-01", .flags = CTS_CONNECTS,
          .unmet = cts_carrier_unmet);

static void rail_counts(cts_t *t)
{
    for (unsigned count = 1; count <= CTS_RAILS_MAX; ++count) {
        cts_rails_params_t params = rails_of(t, count);

        params.max_length /= 4;
        params.scheduler.alignment = CTS_BIT(seed_of(t, count) % 13);
        stream(t, &params);
    }
}

RAIL_CASE(rail_counts,
          .about = "The same over each number of ifaces from one to eight.",
          .rules = "RAIL-01", .flags = CTS_FULL_TIER,
          .unmet = cts_carrier_unmet);

static void devices(cts_t *t)
{
    cts_rails_params_t params =
            rails_of(t, CTS_MIN(cts_instance(t)->devices, CTS_RAILS_MAX));

    stream(t, &params);
}

RAIL_CASE(devices,
          .about = "The same with a rail on each device of the transport.",
          .rules = "RAIL-01", .flags = CTS_ALL_DEVICES,
          .unmet = cts_devices_unmet);

static void lost_rail(cts_t *t)
{
    cts_rails_params_t params = rails_of(t, 3);
    cts_rails_t *rails        = cts_rails_open(t, &params);
    const cts_message_t *message;

    cts_rails_start(rails, params.max_length, seed_of(t, 0));
    deliver(t, rails, 0, params.max_length);

    cts_context("as rail 1 is lost");
    cts_rails_start(rails, params.max_length, seed_of(t, 1));
    cts_rails_cut(rails, 1);
    message = cts_rails_await(rails);
    cts_check_equal(NULL, "stripes-lost", message->lost, CTS_BIT(1));
    check_stripes(t, message, 1);

    for (size_t n = 2; n < 2 + WINDOW; ++n) {
        cts_rails_start(rails, params.max_length >> n, seed_of(t, n));
        deliver(t, rails, n, params.max_length >> n);
    }
    cts_rails_close(rails);
}

CTS_CASE(lost_rail, .params = CTS_PROTOCOLS, .setup = CTS_SETUP_NOTHING,
         .each  = CTS_EACH_MEMORY | CTS_EACH_FAILURE_VARIANT,
         .about = "A rail that is lost in mid-transfer is reported, and the "
                  "other rails carry on.",
         .rules = "RAIL-02", .flags = CTS_NEEDS_PEER, .slow = 2,
         .unmet = cts_carrier_unmet);

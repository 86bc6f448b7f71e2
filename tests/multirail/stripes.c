/*
 * The initiator cuts each message into stripes and sends them to the target
 * over several rails at once. A rail is an iface, or an endpoint, of its own.
 */
#include <uct-cts/collective.h>
#include <uct-cts/rail.h>

/* How many messages are in flight at a time. */
#define WINDOW 4

static cts_rails_params_t default_params(const cts_t *t, unsigned rails)
{
    const cts_instance_t *instance = cts_instance(t);

    return (cts_rails_params_t){
            .scheduler  = {.rails = rails, .alignment = 128, .threshold = 8192},
            .protocol   = cts_protocol(instance),
            .window     = WINDOW,
            .max_length = instance->full_tier ? 4 * CTS_MIB : 120 * CTS_KIB};
}

static uint64_t seed_of(const cts_t *t, size_t number)
{
    return cts_mix(cts_seed(t), number);
}

/* The first messages have the lengths at which the striping changes. Then long
 * and short ones alternate, so that a short one can overtake a long one. */
static size_t length_of(const cts_t *t, const cts_rails_params_t *params,
                        size_t number)
{
    const cts_scheduler_t *s = &params->scheduler;
    /* A length that gives every rail the same aligned stripe. */
    size_t even = (s->threshold / s->alignment + 1) * s->alignment * s->rails;
    const size_t edges[] = {
            params->max_length, 1,    0,       s->threshold, even - 1,
            s->threshold + 1,   even, even + 1};

    if (number < CTS_COUNT(edges)) {
        return edges[number];
    }
    return 1 + (seed_of(t, number) %
                ((number % 2) ? s->threshold + 64 : params->max_length));
}

/* Waits for the oldest message. Just the rails in the mask `lost` must have
 * been lost, and the target must have the stripes of all others. */
static void await_message(cts_t *t, cts_rails_t *rails, size_t number,
                          size_t length, unsigned lost)
{
    const cts_message_t *message = cts_rails_await(rails);
    const cts_buffer_t *buffer   = &message->buffer;

    cts_check_equal(NULL, "stripes-lost", message->lost, lost);
    if (!cts_is(t, CTS_TARGET)) {
        return;
    }
    cts_check_equal(NULL, "message-length", message->buffer.length, length);
    for (unsigned i = 0; i < message->stripe_count; ++i) {
        const cts_stripe_t *stripe = &message->stripes[i];
        const char *wrong;

        if (lost & CTS_BIT(stripe->rail)) {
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

/* Works out each rail's share of the first `count` messages, and compares it
 * with what this rank sent or received on that rail. */
static void check_shares(cts_t *t, const cts_rails_t *rails,
                         const cts_rails_params_t *params, size_t count)
{
    const cts_role_t roles[]    = {CTS_INITIATOR, CTS_TARGET};
    cts_scheduler_t scheduler   = params->scheduler;
    size_t share[CTS_RAILS_MAX] = {0};
    cts_stripe_t stripes[CTS_RAILS_MAX];

    for (size_t n = 0; n < count; ++n) {
        unsigned stripe_count =
                cts_schedule(&scheduler, length_of(t, params, n), stripes);

        for (unsigned i = 0; i < stripe_count; ++i) {
            share[stripes[i].rail] += stripes[i].size;
        }
    }
    for (unsigned rail = 0; rail < scheduler.rails; ++rail) {
        for (size_t i = 0; i < CTS_COUNT(roles); ++i) {
            size_t carried = cts_rails_moved(rails, rail, roles[i]);

            cts_check(NULL, "rail-share",
                      !cts_is(t, roles[i]) || (carried == share[rail]),
                      "rail %u carried %zu bytes, not the %zu that were "
                      "scheduled",
                      rail, carried, share[rail]);
        }
    }
}

/* Connects the rails, sends messages with the window kept full, and checks each
 * message and then each rail's share of the bytes. */
static void send_and_check(cts_t *t, cts_rails_params_t params)
{
    size_t count       = cts_instance(t)->full_tier ? 96 : 16;
    cts_rails_t *rails = cts_rails_open(t, &params);
    size_t next        = 0;

    for (size_t oldest = 0; oldest < count; ++oldest) {
        size_t length = length_of(t, &params, oldest);

        for (; next < CTS_MIN(oldest + WINDOW, count); ++next) {
            cts_rails_start(rails, length_of(t, &params, next),
                            seed_of(t, next));
        }
        cts_context("message %zu of %zu bytes", oldest, length);
        await_message(t, rails, oldest, length, 0);
    }
    cts_context_clear();
    check_shares(t, rails, &params, count);
    cts_rails_close(rails);
}

#define RAIL_CASE(_body, ...) \
    CTS_CASE(_body, .params = CTS_PROTOCOLS, .setup = CTS_SETUP_NOTHING, \
             .each = CTS_EACH_MEMORY, __VA_ARGS__)

static void ifaces(cts_t *t)
{
    send_and_check(t, default_params(t, 3));
}

RAIL_CASE(ifaces,
          .about = "Messages striped over three ifaces arrive whole, in order "
                   "and by the rails that they were scheduled on.",
          .rules = "RAIL-01", .needs.also = "protocol");

static void paths(cts_t *t)
{
    cts_rails_params_t params = default_params(t, 4);

    params.paths               = true;
    params.scheduler.alignment = 3;
    params.scheduler.threshold = 10;
    send_and_check(t, params);
}

RAIL_CASE(paths,
          .about = "The same over four endpoints of one iface, which take its "
                   "paths in turn, with stripes that share words.",
          .rules = "RAIL-01", .flags = CTS_CONNECTS, .needs.also = "protocol");

static void rail_counts(cts_t *t)
{
    for (unsigned count = 1; count <= CTS_RAILS_MAX; ++count) {
        cts_rails_params_t params = default_params(t, count);

        params.max_length /= 4;
        params.scheduler.alignment = CTS_BIT(seed_of(t, count) % 13);
        send_and_check(t, params);
    }
}

RAIL_CASE(rail_counts,
          .about = "The same over each number of ifaces from one to eight.",
          .rules = "RAIL-01", .flags = CTS_FULL_TIER, .needs.also = "protocol");

static void devices(cts_t *t)
{
    unsigned rails = CTS_MIN(cts_instance(t)->devices, CTS_RAILS_MAX);

    send_and_check(t, default_params(t, rails));
}

RAIL_CASE(devices,
          .about = "The same with a rail on each device of the transport.",
          .rules = "RAIL-01", .flags = CTS_ALL_DEVICES,
          .needs.also = "second-device protocol");

static void lost_rail(cts_t *t)
{
    cts_rails_params_t params = default_params(t, 3);
    cts_rails_t *rails        = cts_rails_open(t, &params);

    /* Message 0 uses all rails, message 1 loses rail 1 under its stripe, and
     * the later ones take the other two. */
    for (size_t n = 0; n < 2 + WINDOW; ++n) {
        size_t length = params.max_length >> ((n < 2) ? 0 : n);

        cts_context("message %zu of %zu bytes", n, length);
        cts_rails_start(rails, length, seed_of(t, n));
        if (n == 1) {
            cts_context("as rail 1 is lost");
            cts_rails_cut(rails, 1);
        }
        await_message(t, rails, n, length, (n == 1) ? CTS_BIT(1) : 0);
    }
    cts_rails_close(rails);
}

CTS_CASE(lost_rail, .params = CTS_PROTOCOLS, .setup = CTS_SETUP_NOTHING,
         .each  = CTS_EACH_MEMORY | CTS_EACH_FAILURE_VARIANT,
         .about = "A rail that is lost in mid-transfer is reported, and the "
                  "other rails carry on.",
         .rules = "RAIL-02", .flags = CTS_NEEDS_PEER, .slow = 2,
         .needs.also = "protocol");

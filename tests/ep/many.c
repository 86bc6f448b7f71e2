/* Many endpoints, side by side and one after another. */
#include <uct-cts/endpoint.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>

#include <stdlib.h>

/* One ping on each endpoint that is left, all on their way together. */
static void ping_all(cts_t *t, const cts_pair_t *pairs, size_t count,
                     size_t step, uint64_t round)
{
    for (size_t i = 0; pairs->sends && (i < count); i += step) {
        cts_ping_send(&pairs[i], (round * CTS_PING_WINDOW) + i);
    }
    if (pairs->sends) {
        cts_iface_flush(pairs->entity);
    }
    for (size_t i = 0; pairs->receives && (i < count); i += step) {
        cts_context("endpoint %zu of %zu", i, count);
        cts_ping_recv(&pairs[i], (round * CTS_PING_WINDOW) + i);
    }
    cts_context_clear();
    cts_barrier(t);
}

static void many_endpoints(cts_t *t)
{
    size_t count = CTS_MIN(cts_instance(t)->full_tier ? 1000 : 100,
                           cts_entity(t)->attr.max_num_eps);
    cts_pair_t *pairs = cts_alloc(count * sizeof(*pairs));
    cts_pair_t plain  = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);

    cts_need_descriptors((2 * count) + 16);
    for (size_t i = 0; i < count; ++i) {
        pairs[i] = plain;
        cts_pair_connect(&pairs[i]);
    }
    ping_all(t, pairs, count, 1, 0);
    for (size_t i = 0; i < count; ++i) {
        cts_pair_check(&pairs[i], CTS_EACH_OP);
    }

    cts_barrier_idle(t);
    for (size_t i = 0; i < count; ++i) {
        if ((i % 3 != 0) && (pairs[i].ep != NULL)) {
            cts_ep_close(cts_entity(t), pairs[i].ep);
        }
    }
    cts_barrier_idle(t);
    ping_all(t, pairs, count, 3, 1);

    /* New endpoints replace the destroyed ones. */
    for (size_t i = 0; i < count; ++i) {
        if (i % 3 != 0) {
            cts_pair_connect(&pairs[i]);
        }
    }
    ping_all(t, pairs, count, 1, 2);
    cts_pair_check(&pairs[0], CTS_EACH_OP);
    cts_pair_check(&pairs[count - 1], CTS_EACH_OP);
    free(pairs);
}

CTS_CASE(many_endpoints,
         .about = "A hundred endpoints, or a thousand, work side by side while "
                  "others are destroyed and made.",
         .rules = "EP-07", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .config = CTS_SETTINGS({"MAX_NUM_EPS", "1000", CTS_MISSING_IGNORED}));

static void several_peers(cts_t *t)
{
    cts_pair_t pairs[4];
    size_t count = 0;

    /* Each rank has a pair to and from each other, made in one global order. */
    for (unsigned n = 0; n < 9; ++n) {
        unsigned from = n / 3, to = n % 3;

        if ((from != to) && ((from == cts_rank(t)) || (to == cts_rank(t)))) {
            pairs[count] = cts_pair_prepare(t, cts_entity(t), from, to);
            cts_pair_connect(&pairs[count++]);
        }
    }
    for (uint64_t round = 0; round < 2; ++round) {
        for (size_t i = 0; i < count; ++i) {
            bool is_cut = (round > 0) && (cts_rank(t) + pairs[i].peer == 1);

            cts_context("round %ju, rank %u", (uintmax_t)round, pairs[i].peer);
            if (!is_cut) {
                cts_ping(&pairs[i], round);
            }
        }
        cts_barrier(t);
        cts_barrier_idle(t);
        for (size_t i = 0; (round == 0) && (i < count); ++i) {
            if ((cts_rank(t) + pairs[i].peer == 1) && (pairs[i].ep != NULL)) {
                cts_ep_close(cts_entity(t), pairs[i].ep);
            }
        }
        cts_barrier_idle(t);
    }
}

CTS_CASE(several_peers,
         .about = "Each endpoint reaches its own peer, also once ranks 0 and 1 "
                  "have destroyed those between them.",
         .rules = "EP-07", .setup = CTS_SETUP_IFACE, .ranks = 3,
         .flags = CTS_CONNECTS | CTS_NEEDS_PEER);

static void reconnect_round(cts_t *t, void *pair)
{
    static CTS_PER_JOB uint64_t round;

    cts_context("connection %ju", (uintmax_t)round);
    cts_pair_connect(pair);
    cts_ping(pair, round++);
    cts_pair_disconnect(pair);
}

static void reconnect(cts_t *t)
{
    cts_pair_t pair = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);

    /* In all, more than max_num_eps and more than a byte counts. */
    cts_check_steady(t, "EP-09", cts_instance(t)->full_tier ? 1000 : 66,
                     reconnect_round, &pair);
}

CTS_CASE(reconnect,
         .about = "Endpoints can be made, used and destroyed without end.",
         .rules = "EP-09", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .config = CTS_SETTINGS({"MAX_NUM_EPS", "16", CTS_MISSING_IGNORED}));

/* Many endpoints, side by side and one after another. */
#include <uct-cts/endpoint.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>

#include <stdlib.h>

/* One probe on each endpoint that is left, all on their way together. */
static void probe_all(cts_t *t, const cts_pair_t *paths, size_t count,
                      size_t step, uint64_t round)
{
    for (size_t i = 0; paths->sends && (i < count); i += step) {
        cts_ping_send(&paths[i], (round * CTS_PING_WINDOW) + i);
    }
    if (paths->sends) {
        cts_iface_flush(paths->entity);
    }
    for (size_t i = 0; paths->receives && (i < count); i += step) {
        cts_context("endpoint %zu of %zu", i, count);
        cts_ping_recv(&paths[i], (round * CTS_PING_WINDOW) + i);
    }
    cts_context_clear();
    cts_barrier(t);
}

static void many_endpoints(cts_t *t)
{
    size_t count = CTS_MIN(cts_instance(t)->full_tier ? 1000 : 100,
                           cts_entity(t)->attr.max_num_eps);
    cts_pair_t *paths = cts_alloc(count * sizeof(*paths));
    cts_pair_t plain  = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);

    cts_need_descriptors((2 * count) + 16);
    for (size_t i = 0; i < count; ++i) {
        paths[i] = plain;
        cts_pair_connect(&paths[i]);
    }
    probe_all(t, paths, count, 1, 0);
    for (size_t i = 0; i < count; ++i) {
        cts_pair_check(&paths[i], CTS_EACH_OP);
    }

    cts_barrier_idle(t);
    for (size_t i = 0; i < count; ++i) {
        if ((i % 3 != 0) && (paths[i].ep != NULL)) {
            cts_ep_close(cts_entity(t), paths[i].ep);
        }
    }
    cts_barrier_idle(t);
    probe_all(t, paths, count, 3, 1);

    /* New ones take the places of the destroyed, and must not mix with the old.
     */
    for (size_t i = 0; i < count; ++i) {
        if (i % 3 != 0) {
            cts_pair_connect(&paths[i]);
        }
    }
    probe_all(t, paths, count, 1, 2);
    cts_pair_check(&paths[0], CTS_EACH_OP);
    cts_pair_check(&paths[count - 1], CTS_EACH_OP);
    free(paths);
}

CTS_CASE(many_endpoints,
         .about = "A hundred endpoints, or a thousand, work side by side while "
                  "others are destroyed and made.",
         .rules = "EP-07", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .config = CTS_SETTINGS({"MAX_NUM_EPS", "1000", CTS_MISSING_IGNORED}));

static void several_peers(cts_t *t)
{
    cts_pair_t paths[4];
    size_t count = 0;

    /* Each rank has a path to and from each other, made in one global order. */
    for (unsigned pair = 0; pair < 9; ++pair) {
        unsigned from = pair / 3, to = pair % 3;

        if ((from != to) && ((from == cts_rank(t)) || (to == cts_rank(t)))) {
            paths[count] = cts_pair_prepare(t, cts_entity(t), from, to);
            cts_pair_connect(&paths[count++]);
        }
    }
    for (uint64_t round = 0; round < 2; ++round) {
        for (size_t i = 0; i < count; ++i) {
            bool is_cut = (round > 0) && (cts_rank(t) + paths[i].peer == 1);

            cts_context("round %ju, rank %u", (uintmax_t)round, paths[i].peer);
            if (!is_cut) {
                cts_ping(&paths[i], round);
            }
        }
        cts_barrier(t);
        cts_barrier_idle(t);
        for (size_t i = 0; (round == 0) && (i < count); ++i) {
            if ((cts_rank(t) + paths[i].peer == 1) && (paths[i].ep != NULL)) {
                cts_ep_close(cts_entity(t), paths[i].ep);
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

static void reconnect_round(cts_t *t, void *path)
{
    static uint64_t round;

    cts_context("connection %ju", (uintmax_t)round);
    cts_pair_connect(path);
    cts_ping(path, round++);
    cts_pair_disconnect(path);
}

static void reconnect(cts_t *t)
{
    cts_pair_t path = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);

    /* In all, more than max_num_eps and more than a byte counts. */
    cts_check_steady(t, "EP-09", cts_instance(t)->full_tier ? 1000 : 66,
                     reconnect_round, &path);
}

CTS_CASE(reconnect,
         .about = "Endpoints can be made, used and destroyed without end.",
         .rules = "EP-09", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .config = CTS_SETTINGS({"MAX_NUM_EPS", "16", CTS_MISSING_IGNORED}));

#include "rank/rank.h"

#include <stdlib.h>
#include <string.h>

/* The first half of connecting; it does not wait. */
static uct_ep_h offer(cts_t *t, cts_entity_t *entity, unsigned peer)
{
    uct_ep_h ep =
            (t->instance.mode == CTS_TO_EP) ? cts_ep_open(entity, NULL) : NULL;
    cts_address_t address;

    cts_address_get(entity, ep, &address);
    cts_oob_send(t, peer, &address, sizeof(address));
    return ep;
}

/* The second half. A passive side creates no endpoint unless it must. */
static uct_ep_h answer(cts_t *t, cts_entity_t *entity, unsigned peer,
                       uct_ep_h ep, bool passive)
{
    cts_address_t address;

    cts_oob_recv(t, peer, &address, sizeof(address));
    cts_check("IFACE-13", cts_may_reach(entity, &address),
              "uct_iface_is_reachable calls rank %u unreachable", peer);
    if (ep != NULL) {
        cts_ep_connect_to_ep(ep, &address);
    } else if (!passive) {
        ep = cts_ep_open(entity, &address);
    }
    /* UCX must have copied what it needs. */
    explicit_bzero(&address, sizeof(address));
    return ep;
}

void cts_await_connected(cts_t *t, unsigned peer)
{
    cts_oob_send(t, peer, NULL, 0);
    cts_oob_recv_idle(t, peer, NULL, 0);
}

uct_ep_h cts_connect(cts_t *t, cts_entity_t *entity, unsigned peer)
{
    uct_ep_h ep = answer(t, entity, peer, offer(t, entity, peer), false);

    if (t->instance.mode == CTS_TO_EP) {
        cts_await_connected(t, peer);
    }
    if ((entity == t->entity) && (t->eps[peer] == NULL)) {
        t->eps[peer] = ep;
    }
    return ep;
}

void cts_disconnect(cts_t *t, uct_ep_h ep)
{
    for (unsigned rank = 0; rank < cts_ranks(t); ++rank) {
        if (t->eps[rank] == ep) {
            t->eps[rank] = NULL;
        }
    }
    cts_ep_close(t->entity, ep);
}

static bool are_partners(const cts_t *t, unsigned peer)
{
    unsigned target = cts_ranks(t) - 1;

    if (peer == t->rank) {
        return target == 0;
    }
    return (t->test_case->setup == CTS_SETUP_MESH) || (peer == target) ||
           (t->rank == target);
}

static void offer_step(cts_t *t, unsigned peer)
{
    t->eps[peer] = offer(t, t->entity, peer);
}

static void answer_step(cts_t *t, unsigned peer)
{
    bool passive = (t->test_case->setup == CTS_SETUP_ONE_WAY) &&
                   !cts_is(t, CTS_INITIATOR);

    t->eps[peer] = answer(t, t->entity, peer, t->eps[peer], passive);
}

static void flush_step(cts_t *t, unsigned peer)
{
    if (t->eps[peer] != NULL) {
        cts_ep_flush(t->eps[peer]);
    }
}

static void take_step(cts_t *t, void (*step)(cts_t *, unsigned))
{
    for (unsigned i = 0; i < t->local_count; ++i) {
        cts_t *local = cts_local_rank(t, i);

        for (unsigned peer = 0; peer < cts_ranks(t); ++peer) {
            if (are_partners(local, peer)) {
                step(local, peer);
            }
        }
    }
    cts_local_rank(t, 0);
}

void cts_connect_all(cts_t *t)
{
    take_step(t, offer_step);
    take_step(t, answer_step);
    /* A peer may be slow to start, which must not count against the flush. */
    cts_barrier(t);
    take_step(t, flush_step);
    cts_barrier(t);
}

cts_region_t *cts_region_with(cts_t *t, cts_role_t owner,
                              const cts_buffer_params_t *wanted)
{
    cts_buffer_params_t params = *wanted;
    bool owns = t->rank == ((owner == CTS_TARGET) ? cts_ranks(t) - 1 : 0);
    cts_buffer_t *buffer = NULL;
    cts_region_t *region;
    cts_key_t key;

    params.memory =
            (params.memory != NULL) ? params.memory : t->instance.remote;
    params.remote = true;
    if (owns) {
        buffer = cts_buffer_create(t->entity, &params);
        cts_key_pack(t->entity, buffer, &key);
    }
    cts_bcast(t, owner, &key, sizeof(key));
    region = cts_region_open(t->entity, buffer,
                             (owns && (cts_ranks(t) > 1)) ? NULL : &key);
    explicit_bzero(&key, sizeof(key));
    return region;
}

cts_region_t *cts_region_sized(cts_t *t, cts_role_t owner, size_t length)
{
    cts_buffer_params_t params = {.length    = length,
                                  .alignment = CTS_EXACTLY(0)};

    return cts_region_with(t, owner, &params);
}

cts_region_t *cts_region(cts_t *t, cts_role_t owner)
{
    /* The spare bytes leave the longest transfer a choice of offsets. */
    return cts_region_sized(t, owner, cts_limits(t).max + (2 * CTS_GUARD_SIZE));
}

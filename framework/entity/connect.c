/*
 * The one address exchange, and the set-up that connects all ranks with it.
 */
#include "entity/entity.h"

#include <string.h>
#include <uct-cts/ranks.h>

enum {
    AWAIT_ADDRESS,
    AWAIT_PEER,
    CONNECTED
};

void cts_connect_start(cts_connector_t *c)
{
    cts_address_t address;

    c->step = AWAIT_ADDRESS;
    c->ep   = (c->t->instance.mode == CTS_TO_EP) ?
                      cts_ep_open_path(c->entity, NULL, c->path_index) :
                      NULL;
    cts_address_get(c->entity, c->ep, &address);
    cts_oob_send(c->t, c->peer, &address, sizeof(address));
}

static void check_reachable(const cts_connector_t *c,
                            const cts_address_t *address)
{
    unsigned per_process = c->t->instance.layout.per_process;
    bool is_own_process  = c->peer / per_process == c->t->rank / per_process;

    /* Only an in-process transport must reach its own process. */
    if ((is_own_process && !cts_resource(c->t)->in_process) ||
        cts_may_reach(c->entity, address)) {
        return;
    }
    if (c->t->instance.devices > 1) {
        cts_skip("devices-unreachable",
                 "%s does not reach the device of rank %u; name devices of one "
                 "network with --device",
                 c->entity->resource->device, c->peer);
    }
    cts_fail("IFACE-13", "unreachable",
             "uct_iface_is_reachable calls rank %u unreachable", c->peer);
}

static void receive_address(cts_connector_t *c)
{
    cts_address_t address;

    cts_oob_recv(c->t, c->peer, &address, sizeof(address));
    check_reachable(c, &address);
    if (c->ep != NULL) {
        cts_ep_connect_to_ep(c->ep, &address);
    } else if (!c->passive) {
        c->ep = cts_ep_open_path(c->entity, &address, c->path_index);
    }
    /* UCX must have copied what it needs. */
    explicit_bzero(&address, sizeof(address));
}

/* After uct_ep_connect_to_ep(), neither side may send until the other has made
 * that call too: a network transport would lose or repeat what came too early.
 */
static void take_step(cts_connector_t *c)
{
    if (c->step == AWAIT_PEER) {
        cts_oob_recv_idle(c->t, c->peer, NULL, 0);
        c->step = CONNECTED;
        return;
    }
    receive_address(c);
    c->step = (c->t->instance.mode == CTS_TO_EP) ? AWAIT_PEER : CONNECTED;
    if (c->step == AWAIT_PEER) {
        cts_oob_send(c->t, c->peer, NULL, 0);
    }
}

bool cts_connect_test(cts_connector_t *c)
{
    while ((c->step != CONNECTED) && cts_oob_has(c->t, c->peer)) {
        take_step(c);
    }
    return c->step == CONNECTED;
}

uct_ep_h cts_connect_finish(cts_connector_t *c)
{
    while (c->step != CONNECTED) {
        take_step(c);
    }
    return c->ep;
}

uct_ep_h cts_connect(cts_t *t, cts_entity_t *entity, unsigned peer)
{
    cts_connector_t connector = {t, entity, peer};
    uct_ep_h ep;

    cts_connect_start(&connector);
    ep = cts_connect_finish(&connector);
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

static void flush(cts_connector_t *c)
{
    if (c->ep != NULL) {
        cts_ep_flush(c->ep);
    }
}

static void for_each_partner(cts_t *t, void (*step)(cts_connector_t *))
{
    for (unsigned i = 0; i < t->local_count; ++i) {
        cts_t *local = cts_local_rank(t, i);
        bool passive = (t->test_case->setup == CTS_SETUP_ONE_WAY) &&
                       !cts_is(local, CTS_INITIATOR);

        for (unsigned peer = 0; peer < cts_ranks(t); ++peer) {
            cts_connector_t c = {local, local->entity, peer, passive,
                                 .ep = local->eps[peer]};

            if (are_partners(local, peer)) {
                step(&c);
                local->eps[peer] = c.ep;
            }
        }
    }
    cts_local_rank(t, 0);
}

void cts_connect_all(cts_t *t)
{
    for_each_partner(t, cts_connect_start);
    for_each_partner(t, receive_address);
    /* No rank sends before all have connected, and a peer that is slow to start
     * does not count against the flush. */
    cts_barrier(t);
    for_each_partner(t, flush);
    cts_barrier(t);
}

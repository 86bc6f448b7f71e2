/*
 * Connects the ports of a channel, each pair at its own pace.
 */
#include "entity/entity.h"
#include "workload/channel/wire.h"

#include <uct-cts/ranks.h>

typedef struct hello {
    cts_address_t address;
    cts_key_t key;
    uint64_t signals;
} hello_t;

/* A lone rank is its own peer, as on a loop-back transport. */
static bool is_peer(const cts_port_t *port, unsigned rank)
{
    return (rank != port->rank) || (port->channel->ranks == 1);
}

static bool joins_endpoints(const cts_port_t *port)
{
    return cts_instance(port->t)->mode == CTS_TO_EP;
}

static void create_ep(cts_port_t *port, cts_peer_t *peer,
                      const cts_address_t *address)
{
    const cts_channel_params_t *rail = &port->channel->params;
    uct_ep_params_t params           = {.field_mask = UCT_EP_PARAM_FIELD_IFACE |
                                                      UCT_EP_PARAM_FIELD_PATH_INDEX,
                                        .iface = port->entity->iface};

    if (!rail->own_iface) {
        params.path_index =
                rail->rail % CTS_MAX(port->entity->attr.dev_num_paths, 1);
    }
    if (address != NULL) {
        params.field_mask |=
                UCT_EP_PARAM_FIELD_DEV_ADDR | UCT_EP_PARAM_FIELD_IFACE_ADDR;
        params.dev_addr   = (const void *)address->device;
        params.iface_addr = (const void *)address->iface;
    }
    cts_check_ok((address != NULL) ? "EP-01" : "EP-02",
                 uct_ep_create(&params, &peer->ep));
    cts_ep_adopt(port->entity, peer->ep);
    peer->owns_ep = true;
}

void cts_port_greet(cts_port_t *port)
{
    cts_channel_t *channel = port->channel;
    hello_t hello          = {0};

    cts_key_pack(port->entity, &port->blocks[CTS_EXPOSED], &hello.key);
    if (channel->signal_carrier == CTS_PUT) {
        hello.signals = cts_port_offset(port, port->signals_in);
    }
    cts_address_get(port->entity, NULL, &hello.address);
    for (unsigned rank = 0; rank < channel->ranks; ++rank) {
        cts_peer_t *peer = &port->peers[rank];

        if (!is_peer(port, rank)) {
            continue;
        }
        if (channel->params.first == NULL) {
            peer->ep = cts_ep_to(port->t, rank);
        }
        if ((peer->ep == NULL) && joins_endpoints(port)) {
            create_ep(port, peer, NULL);
            cts_address_get(port->entity, peer->ep, &hello.address);
        }
        cts_oob_send(port->t, rank, &hello, sizeof(hello));
        ++channel->unconnected;
    }
}

static void answer(cts_port_t *port, unsigned rank, const hello_t *hello)
{
    cts_peer_t *peer = &port->peers[rank];

    if (!cts_may_reach(port->entity, &hello->address)) {
        if (cts_instance(port->t)->devices > 1) {
            cts_skip("devices-unreachable",
                     "%s does not reach the device of rank %u; name devices "
                     "of one network with --device",
                     port->entity->resource->device, rank);
        }
        cts_fail("IFACE-13", "unreachable",
                 "uct_iface_is_reachable calls rank %u unreachable", rank);
    }
    if (peer->ep == NULL) {
        create_ep(port, peer, &hello->address);
    } else if (peer->owns_ep) {
        cts_ep_connect_to_ep(peer->ep, &hello->address);
    }
    peer->heap    = cts_region_open(port->entity, NULL, &hello->key);
    peer->signals = hello->signals;
    if (joins_endpoints(port)) {
        /* Neither side may send before both have joined. */
        cts_oob_send(port->t, rank, NULL, 0);
    }
}

static bool hear(cts_port_t *port, unsigned rank, void *data, size_t length,
                 bool wait)
{
    if (wait) {
        cts_oob_recv(port->t, rank, data, length);
    }
    return wait || cts_oob_try_recv(port->t, rank, data, length);
}

static void take_hello(cts_port_t *port, unsigned rank, bool wait)
{
    hello_t hello;

    if ((port->peers[rank].heap == NULL) &&
        hear(port, rank, &hello, sizeof(hello), wait)) {
        answer(port, rank, &hello);
    }
}

static void take_joined(cts_port_t *port, unsigned rank, bool wait)
{
    cts_peer_t *peer = &port->peers[rank];

    if ((peer->heap != NULL) && !peer->connected &&
        (!joins_endpoints(port) || hear(port, rank, NULL, 0, wait))) {
        peer->connected = true;
        --port->channel->unconnected;
    }
}

static void flush(cts_port_t *port, unsigned rank, bool wait)
{
    cts_ep_flush(port->peers[rank].ep);
}

static void each_pair(cts_channel_t *channel, bool wait,
                      void (*step)(cts_port_t *, unsigned, bool))
{
    for (unsigned i = 0; i < channel->port_count; ++i) {
        cts_local_rank(channel->t, i);
        for (unsigned rank = 0; rank < channel->ranks; ++rank) {
            if (is_peer(&channel->ports[i], rank)) {
                step(&channel->ports[i], rank, wait);
            }
        }
    }
    cts_local_rank(channel->t, 0);
}

bool cts_channel_test_connect(cts_channel_t *channel)
{
    if (channel->unconnected > 0) {
        each_pair(channel, false, take_hello);
        each_pair(channel, false, take_joined);
    }
    return channel->unconnected == 0;
}

void cts_channel_connect(cts_channel_t *channel)
{
    each_pair(channel, true, take_hello);
    each_pair(channel, true, take_joined);
    /* A peer may be slow to start, which must not count against the flush. */
    cts_barrier(channel->t);
    each_pair(channel, true, flush);
    cts_barrier(channel->t);
}

/* Connecting with the addresses' lengths, and asking whom an endpoint has. */
#include "common.h"

#include <uct-cts/ranks.h>

#if CTS_V2_SINCE(1, 14)
static void connect_to_ep(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_pair_t forth     = cts_pair_prepare(t, entity, 0, cts_ranks(t) - 1);
    cts_pair_t back      = cts_pair_prepare(t, entity, cts_ranks(t) - 1, 0);
    uct_ep_connect_to_ep_params_t params =
            V2_POISONED(uct_ep_connect_to_ep_params_t, 0);
    cts_address_t peer;

    forth.ep = back.ep = cts_ep_open(entity, NULL);
    cts_address_get(entity, forth.ep, &peer);
    peer = v2_swap_address(t, peer);
    if (cts_param_is(t, "lengths")) {
        params.field_mask =
                UCT_EP_CONNECT_TO_EP_PARAM_FIELD_DEVICE_ADDR_LENGTH |
                UCT_EP_CONNECT_TO_EP_PARAM_FIELD_EP_ADDR_LENGTH;
        params.device_addr_length = peer.device_length;
        params.ep_addr_length     = peer.ep_length;
    }
    cts_check_ok("V2-12",
                 uct_ep_connect_to_ep_v2(
                         forth.ep,
                         v2_fenced_copy(t, peer.device, peer.device_length),
                         v2_fenced_copy(t, peer.ep, peer.ep_length), &params));
    cts_barrier(t);
    cts_pair_check(&forth, CTS_EACH_TYPICAL_OP);
    cts_pair_check(&back, CTS_EACH_TYPICAL_OP);
}
#else
V2_LEFT_OUT(connect_to_ep);
#endif

CTS_CASE(connect_to_ep,
         .about = "Two endpoints that the v2 call connects carry traffic both "
                  "ways.",
         .rules = "V2-12", .params = "lengths no_lengths",
         .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER,
         .needs = {.iface = UCT_IFACE_FLAG_CONNECT_TO_EP,
                   .also  = "v2-header v2-connect"});

#if CTS_V2_SINCE(1, 16)

/* Connects to a rank in the instance's mode, and keeps the address. */
static uct_ep_h connect_to(cts_t *t, cts_entity_t *entity, unsigned rank,
                           cts_address_t *peer)
{
    bool to_ep  = cts_instance(t)->mode == CTS_TO_EP;
    uct_ep_h ep = to_ep ? cts_ep_open(entity, NULL) : NULL;

    cts_address_get(entity, ep, peer);
    cts_oob_send(t, rank, peer, sizeof(*peer));
    cts_oob_recv(t, rank, peer, sizeof(*peer));
    if (to_ep) {
        cts_ep_connect_to_ep(ep, peer);
    } else {
        ep = cts_ep_open(entity, peer);
    }
    cts_oob_send(t, rank, NULL, 0);
    cts_oob_recv(t, rank, NULL, 0);
    cts_ep_flush(ep);
    return ep;
}

/* Names each address that is not empty, as UCP does. */
static bool claims(cts_t *t, uct_ep_h ep, const cts_address_t *peer)
{
    uct_ep_is_connected_params_t params =
            V2_POISONED(uct_ep_is_connected_params_t, 0);

    if (peer->device_length > 0) {
        params.field_mask |= UCT_EP_IS_CONNECTED_FIELD_DEVICE_ADDR;
        params.device_addr =
                v2_fenced_copy(t, peer->device, peer->device_length);
    }
    if (peer->iface_length > 0) {
        params.field_mask |= UCT_EP_IS_CONNECTED_FIELD_IFACE_ADDR;
        params.iface_addr = v2_fenced_copy(t, peer->iface, peer->iface_length);
    }
    if (peer->ep_length > 0) {
        params.field_mask |= UCT_EP_IS_CONNECTED_FIELD_EP_ADDR;
        params.ep_addr = v2_fenced_copy(t, peer->ep, peer->ep_length);
    }
    return uct_ep_is_connected(ep, &params) != 0;
}

static void right_peer(cts_t *t)
{
    cts_address_t peer;
    uct_ep_h ep = connect_to(t, cts_entity(t), cts_peer(t), &peer);

    cts_check("V2-09", "peer-denied", claims(t, ep, &peer),
              "the endpoint is not connected to its own peer");
    cts_barrier(t);
}

static void other_iface(cts_t *t)
{
    cts_entity_t *other = cts_entity_open(cts_resource(t), NULL);
    cts_address_t first, second;
    uct_ep_h ep = connect_to(t, cts_entity(t), cts_peer(t), &first);

    connect_to(t, other, cts_peer(t), &second);
    cts_check("V2-10", "other-iface-claimed", !claims(t, ep, &second),
              "the endpoint is also connected to another iface of its peer");
    cts_barrier(t);
}

static void other_process(cts_t *t)
{
    cts_address_t first, second;
    uct_ep_h ep;

    if (cts_is(t, CTS_TARGET)) {
        ep = connect_to(t, cts_entity(t), 0, &first);
        connect_to(t, cts_entity(t), 1, &second);
        cts_expect("V2-11", "other-process-claimed", !claims(t, ep, &second),
                   "the endpoint to rank 0 is also connected to rank 1");
    } else {
        ep = connect_to(t, cts_entity(t), cts_peer(t), &first);
    }
    if ((cts_instance(t)->mode == CTS_TO_EP) && (cts_rank(t) != 1)) {
        connect_to(t, cts_entity(t), cts_peer(t), &second);
        cts_expect("V2-11", "other-endpoint-claimed", !claims(t, ep, &second),
                   "the endpoint is also connected to another endpoint of its "
                   "peer's iface");
    }
    cts_barrier(t);
}

#else
V2_LEFT_OUT(right_peer);
V2_LEFT_OUT(other_iface);
V2_LEFT_OUT(other_process);
#endif

CTS_CASE(right_peer, .about = "An endpoint is connected to its peer.",
         .rules = "V2-09", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .needs.also = "v2-header v2-is-connected");

CTS_CASE(other_iface,
         .about = "An endpoint is not connected to a second iface in its "
                  "peer's process.",
         .rules = "V2-10", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .needs.also = "v2-header v2-is-connected active-messages");

CTS_CASE(other_process,
         .about = "An endpoint is not connected to a third process, nor to a "
                  "second endpoint of its peer.",
         .rules = "V2-11", .setup = CTS_SETUP_IFACE, .ranks = 3,
         .flags      = CTS_CONNECTS | CTS_NEEDS_PEER,
         .needs.also = "v2-header v2-is-connected");

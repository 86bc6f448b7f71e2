/*
 * Connects the ranks of a channel. Each two of them exchange their addresses
 * and then the keys of their heaps, without waiting for the other ranks.
 */
#include "rank/rank.h"
#include "workload/channel/protocol.h"

#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

/* A lone rank is its own peer, as on an in-process transport. */
static bool is_peer(const cts_rank_ctx_t *ctx, unsigned rank)
{
    return (rank != ctx->rank) || (ctx->channel->ranks == 1);
}

/* In the mode CTS_TO_IFACE, the peer may lack an endpoint though this rank has
 * one. */
static bool exchanges_addresses(const cts_rank_ctx_t *ctx,
                                const cts_peer_t *peer)
{
    return peer->owns_ep || (cts_instance(ctx->t)->mode == CTS_TO_IFACE);
}

void cts_channel_start_connect(cts_rank_ctx_t *ctx)
{
    const cts_channel_params_t *params = &ctx->channel->params;
    unsigned paths =
            params->own_iface ? 1 : CTS_MAX(ctx->entity->attr.dev_num_paths, 1);

    for (unsigned rank = 0; rank < ctx->channel->ranks; ++rank) {
        cts_peer_t *peer = &ctx->peers[rank];

        if (!is_peer(ctx, rank)) {
            continue;
        }
        peer->ep = (params->first == NULL) ? cts_ep_to(ctx->t, rank) : NULL;
        peer->owns_ep   = peer->ep == NULL;
        peer->connector = (cts_connector_t){
                .t          = ctx->t,
                .entity     = ctx->entity,
                .peer       = rank,
                .passive    = !peer->owns_ep,
                .path_index = CTS_EXACTLY(params->rail % paths)};
        if (exchanges_addresses(ctx, peer)) {
            cts_connect_start(&peer->connector);
        }
        ++ctx->channel->unconnected;
    }
}

/* Endpoints are created in the order of the ranks, whichever address comes
 * first, so that a run can be repeated. */
static bool is_next(const cts_rank_ctx_t *ctx, unsigned rank)
{
    while (rank-- > 0) {
        if (is_peer(ctx, rank)) {
            return ctx->peers[rank].key_sent;
        }
    }
    return true;
}

static void advance(cts_rank_ctx_t *ctx, unsigned rank)
{
    cts_peer_t *peer = &ctx->peers[rank];

    if (!peer->key_sent && is_next(ctx, rank) &&
        (!exchanges_addresses(ctx, peer) ||
         cts_connect_test(&peer->connector))) {
        peer->ep = peer->owns_ep ? peer->connector.ep : peer->ep;
        cts_region_export(ctx->t, ctx->entity, &ctx->blocks[CTS_EXPOSED], rank);
        peer->key_sent = true;
    }
    if (peer->key_sent && (peer->heap == NULL) && cts_oob_has(ctx->t, rank)) {
        peer->heap = cts_region_import(ctx->t, ctx->entity, NULL, rank);
        --ctx->channel->unconnected;
    }
}

static void flush(cts_rank_ctx_t *ctx, unsigned rank)
{
    cts_ep_flush(ctx->peers[rank].ep);
}

static void each_peer(cts_channel_t *channel,
                      void (*step)(cts_rank_ctx_t *, unsigned))
{
    for (unsigned i = 0; i < channel->local_count; ++i) {
        cts_local_rank(channel->t, i);
        for (unsigned rank = 0; rank < channel->ranks; ++rank) {
            if (is_peer(&channel->contexts[i], rank)) {
                step(&channel->contexts[i], rank);
            }
        }
    }
    cts_local_rank(channel->t, 0);
}

bool cts_channel_test_connect(cts_channel_t *channel)
{
    if (channel->unconnected > 0) {
        each_peer(channel, advance);
    }
    return channel->unconnected == 0;
}

/* cts_connect_finish() could deadlock, since one thread may drive several
 * ranks. */
void cts_channel_await_connect(cts_channel_t *channel)
{
    cts_wait_t wait = {.progress = true, .endless = true};

    while (!cts_channel_test_connect(channel)) {
        cts_rank_state()->waits_for_peer = true;
        cts_wait_step(&wait);
        cts_rank_state()->waits_for_peer = false;
    }
}

void cts_channel_connect(cts_channel_t *channel)
{
    cts_channel_await_connect(channel);
    /* A peer may be slow to start, which must not count against the flush. */
    cts_barrier(channel->t);
    each_peer(channel, flush);
    cts_barrier(channel->t);
}

/*
 * Opens and closes a channel. It uses the entity and the endpoints that a rank
 * already has, and makes those that it lacks.
 */
#include "workload/channel/protocol.h"

#include <stdlib.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

/* Rails on one iface need an id each; cases keep to the lower ones. */
#define FIRST_ID 16

static cts_forms_t forms_of(const uct_iface_attr_t *attr, uint64_t usable,
                            cts_op_type_t op_type, const cts_memory_t *memory)
{
    return cts_forms(attr, usable & cts_ops_of_type(op_type), memory,
                     (op_type == CTS_AM) ? sizeof(cts_header_t) : 0);
}

/* Chooses how signals travel, and how long they are. */
static const char *plan(cts_channel_t *channel, const cts_instance_t *instance,
                        uint64_t usable)
{
    const uct_iface_attr_t *attr = &instance->resource->attr;
    cts_op_type_t protocol       = channel->params.protocol;
    cts_forms_t data = forms_of(attr, usable, protocol, instance->local);
    cts_forms_t am   = forms_of(attr, usable, CTS_AM, instance->local);
    cts_forms_t put  = forms_of(attr, usable, CTS_PUT, instance->local);
    size_t size;

    if ((data.count == 0) || (data.max == 0)) {
        return (protocol == CTS_AM)  ? "lacks active messages" :
               (protocol == CTS_PUT) ? "lacks put" :
                                       "lacks get";
    }
    if (data.min >
        ((protocol == CTS_AM) ? sizeof(cts_header_t) : CTS_INLINE_MAX)) {
        return "its smallest operation is too large for the workloads";
    }
    channel->inline_below = (protocol == CTS_AM) ? 0 : data.min;
    size                  = sizeof(cts_signal_t) + channel->inline_below;
    if ((protocol != CTS_PUT) &&
        (cts_forms_choose(&am, sizeof(cts_header_t) + size) != CTS_OP_NONE)) {
        channel->signal_protocol = CTS_AM;
        channel->signal_size     = size;
        return NULL;
    }
    channel->signal_protocol = CTS_PUT;
    channel->signal_size     = CTS_MAX(size, CTS_MIN(put.min, CTS_INLINE_MAX));
    return (cts_forms_choose(&put, channel->signal_size) == CTS_OP_NONE) ?
                   "has neither active messages nor put to signal with" :
                   NULL;
}

const char *cts_channel_unmet(const cts_instance_t *instance,
                              cts_op_type_t protocol)
{
    return plan(&(cts_channel_t){.params.protocol = protocol}, instance,
                CTS_EACH_OP);
}

static void plan_or_skip(cts_channel_t *channel, const cts_t *t)
{
    const char *unmet =
            plan(channel, cts_instance(t), cts_usable_ops(t, CTS_EACH_OP));

    if (unmet != NULL) {
        cts_skip("no-protocol", "%s", unmet);
    }
}

static size_t signal_bytes(const cts_channel_t *channel, const cts_t *t)
{
    return cts_msg_count(channel->params.slots, cts_ranks(t)) *
           channel->signal_size;
}

size_t cts_channel_overhead(const cts_t *t, const cts_channel_params_t *params)
{
    cts_channel_t channel = {.params = *params};

    plan_or_skip(&channel, t);
    return signal_bytes(&channel, t) + CTS_SPAN_SLACK;
}

static void open_entity(cts_rank_ctx_t *ctx, const cts_rank_ctx_t *first)
{
    const cts_channel_t *channel = ctx->channel;
    const cts_resource_t *device = (channel->params.device != NULL) ?
                                           channel->params.device :
                                           cts_resource(ctx->t);
    cts_entity_params_t params   = {0};

    if (first == NULL) {
        ctx->entity = cts_entity(ctx->t);
    } else if (channel->params.own_iface) {
        params.worker_of = first->entity;
        if (strcmp(device->md, first->entity->resource->md) == 0) {
            params.md_of = first->entity;
        }
    } else {
        ctx->entity = first->entity;
    }

    if (device->in_process && (ctx != channel->contexts)) {
        /* Such an iface reaches only itself. */
        ctx->entity = channel->contexts->entity;
    } else if (ctx->entity == NULL) {
        ctx->entity      = cts_entity_open(device, &params);
        ctx->owns_entity = true;
    }
}

/* A rail on another memory domain needs its own handles for the same memory. */
static void share_heap(cts_rank_ctx_t *ctx, const cts_rank_ctx_t *first)
{
    const uct_md_attr_t *attr = &ctx->entity->md_attr;

    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        cts_buffer_t *block = &ctx->blocks[side];

        *block = *ctx->heap->blocks[side];
        if ((first == NULL) || (ctx->entity->md == first->entity->md) ||
            (block->memh == UCT_MEM_HANDLE_NULL)) {
            continue;
        }
        if (!(attr->cap.flags & UCT_MD_FLAG_REG)) {
            cts_skip("no-registration",
                     "its devices cannot share memory: lacks registration");
        }
        cts_check_ok("MD-09",
                     uct_md_mem_reg(ctx->entity->md, block->data, block->length,
                                    UCT_MD_MEM_ACCESS_ALL, &block->memh));
    }
}

static void open_signals(cts_rank_ctx_t *ctx)
{
    const cts_channel_t *channel = ctx->channel;
    size_t length                = signal_bytes(channel, ctx->t);

    ctx->signals_out = cts_heap_take(ctx->heap, CTS_PRIVATE, length, 0);
    if (channel->signal_protocol == CTS_PUT) {
        ctx->signals_in = cts_heap_take(ctx->heap, CTS_EXPOSED, length, 0);
        cts_memory_set(ctx->signals_in.memory, ctx->signals_in.data, length, 0);
        return;
    }
    ctx->signals_in = (cts_span_t){cts_alloc(length), length, &cts_host_memory};
    if ((ctx == channel->contexts) ||
        (ctx->entity != channel->contexts->entity)) {
        cts_check_ok("AM-09",
                     uct_iface_set_am_handler(ctx->entity->iface, channel->id,
                                              cts_channel_am_handler, ctx,
                                              cts_handler_flags(ctx->entity)));
    }
}

static void open_ctx(cts_rank_ctx_t *ctx, const cts_rank_ctx_t *first)
{
    const cts_channel_t *channel       = ctx->channel;
    const cts_channel_params_t *params = &channel->params;
    const cts_memory_t *memory         = cts_instance(ctx->t)->local;
    uint64_t usable                    = cts_usable_ops(ctx->t, CTS_EACH_OP);

    open_entity(ctx, first);
    ctx->data_forms =
            forms_of(&ctx->entity->attr, usable, params->protocol, memory);
    ctx->signal_forms = forms_of(&ctx->entity->attr, usable,
                                 channel->signal_protocol, memory);
    ctx->peers        = cts_alloc(channel->ranks * sizeof(*ctx->peers));
    ctx->msgs         = cts_alloc(cts_msg_count(params->slots, channel->ranks) *
                                  sizeof(*ctx->msgs));
    for (size_t i = 0; i < cts_msg_count(params->slots, channel->ranks); ++i) {
        ctx->msgs[i].ctx       = ctx;
        ctx->msgs[i].direction = i % 2;
        ctx->msgs[i].peer      = i / 2 % channel->ranks;
        ctx->msgs[i].slot      = i / 2 / channel->ranks;
    }

    if (first != NULL) {
        ctx->heap = first->heap;
    } else {
        cts_phase(ctx->t, "allocate");
        ctx->heap  = cts_alloc(sizeof(*ctx->heap));
        *ctx->heap = cts_heap_open(
                ctx->t, ctx->entity,
                params->room + cts_channel_overhead(ctx->t, params));
        cts_phase(ctx->t, "connect");
    }
    share_heap(ctx, first);
    open_signals(ctx);
}

cts_channel_t *cts_channel_open(cts_t *t, const cts_channel_params_t *params)
{
    cts_channel_t *channel = cts_alloc(sizeof(*channel));

    channel->params      = *params;
    channel->t           = t;
    channel->ranks       = cts_ranks(t);
    channel->id          = FIRST_ID + params->rail;
    channel->local_count = cts_local_ranks(t);
    channel->contexts =
            cts_alloc(channel->local_count * sizeof(*channel->contexts));
    plan_or_skip(channel, t);

    for (unsigned i = 0; i < channel->local_count; ++i) {
        cts_rank_ctx_t *ctx = &channel->contexts[i];

        ctx->channel = channel;
        ctx->t       = cts_local_rank(t, i);
        ctx->rank    = cts_rank(ctx->t);
        cts_phase(ctx->t, "connect");
        open_ctx(ctx,
                 (params->first != NULL) ? &params->first->contexts[i] : NULL);
        cts_channel_start_connect(ctx);
    }
    cts_local_rank(t, 0);
    return channel;
}

/* After the last message, only a duplicate can arrive, and only with
 * UCT_IFACE_FLAG_AM_DUP. */
static ucs_status_t on_late_message(void *entity, void *data, size_t length,
                                    unsigned flags)
{
    cts_check(NULL, "extra-messages", cts_has(entity, UCT_IFACE_FLAG_AM_DUP),
              "a message of %zu bytes arrived after the last one", length);
    return UCS_OK;
}

static void close_ctx(cts_rank_ctx_t *ctx)
{
    const cts_channel_t *channel = ctx->channel;
    cts_entity_t *entity         = ctx->entity;

    if (channel->signal_protocol == CTS_AM) {
        if (entity->iface != NULL) {
            uct_iface_set_am_handler(entity->iface, channel->id,
                                     on_late_message, entity,
                                     cts_handler_flags(entity));
        }
        free(ctx->signals_in.data);
    }
    for (unsigned peer = 0; peer < channel->ranks; ++peer) {
        if (ctx->peers[peer].owns_ep && (entity->iface != NULL)) {
            cts_ep_close(entity, ctx->peers[peer].ep);
        }
    }
    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        if (ctx->blocks[side].memh != ctx->heap->blocks[side]->memh) {
            cts_check_ok("MD-09",
                         uct_md_mem_dereg(entity->md, ctx->blocks[side].memh));
        }
    }
    if (channel->params.first == NULL) {
        cts_heap_close(ctx->heap);
        free(ctx->heap);
    }
    if (ctx->owns_entity) {
        cts_entity_close(entity);
    }
    for (size_t i = cts_msg_count(channel->params.slots, channel->ranks);
         i-- > 0;) {
        free(ctx->msgs[i].fragments);
        free(ctx->msgs[i].gets);
    }
    free(ctx->msgs);
    free(ctx->peers);
}

static void flush_ctx(cts_rank_ctx_t *ctx)
{
    cts_phase(ctx->t, "free");
    if (!ctx->channel->lost) {
        cts_iface_flush(ctx->entity);
    }
}

static void release_keys(cts_rank_ctx_t *ctx)
{
    for (unsigned peer = 0; peer < ctx->channel->ranks; ++peer) {
        if (ctx->peers[peer].heap != NULL) {
            cts_region_close(ctx->peers[peer].heap);
        }
    }
}

static void each_ctx(cts_channel_t **channels, size_t count,
                     void (*step)(cts_rank_ctx_t *))
{
    while (count-- > 0) {
        for (unsigned i = channels[count]->local_count; i-- > 0;) {
            cts_local_rank(channels[count]->t, i);
            step(&channels[count]->contexts[i]);
        }
    }
}

void cts_channels_close(cts_channel_t **channels, size_t count)
{
    cts_t *t = channels[0]->t;

    cts_channel_await_connect(channels[0]);
    each_ctx(channels, count, flush_ctx);
    cts_barrier(t);

    /* The keys are released before the memory that they map is freed. No rank
     * progresses while its peers close, or it would see them fail. */
    each_ctx(channels, count, release_keys);
    cts_barrier_idle(t);
    each_ctx(channels, count, close_ctx);
    cts_barrier_idle(t);
    for (size_t i = 0; i < count; ++i) {
        free(channels[i]->contexts);
        free(channels[i]);
    }
}

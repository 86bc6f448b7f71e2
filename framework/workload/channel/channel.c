/*
 * Opens and closes a channel. It uses the entity and the endpoints that a rank
 * already has, and makes those that it lacks.
 */
#include "workload/channel/wire.h"

#include <stdlib.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/ranks.h>
#include <uct-cts/region.h>

/* Rails on one iface need an id each; cases keep to the lower ones. */
#define FIRST_ID 16

static cts_forms_t forms_of(const uct_iface_attr_t *attr, uint64_t usable,
                            cts_op_type_t family, const cts_memory_t *memory)
{
    return cts_forms(attr, usable & cts_ops_of_type(family), memory,
                     (family == CTS_AM) ? sizeof(cts_header_t) : 0);
}

/* Chooses how signals travel, and how long they are. */
static const char *plan(cts_channel_t *channel, const cts_instance_t *instance,
                        uint64_t usable)
{
    const uct_iface_attr_t *attr = &instance->resource->attr;
    cts_op_type_t carrier        = channel->params.protocol;
    cts_forms_t data = forms_of(attr, usable, carrier, instance->local);
    cts_forms_t am   = forms_of(attr, usable, CTS_AM, instance->local);
    cts_forms_t put  = forms_of(attr, usable, CTS_PUT, instance->local);
    size_t size;

    if ((data.count == 0) || (data.max == 0)) {
        return (carrier == CTS_AM)  ? "lacks active messages" :
               (carrier == CTS_PUT) ? "lacks put" :
                                      "lacks get";
    }
    if (data.min >
        ((carrier == CTS_AM) ? sizeof(cts_header_t) : CTS_INLINE_MAX)) {
        return "its smallest operation is too large for the workloads";
    }
    channel->inline_below = (carrier == CTS_AM) ? 0 : data.min;
    size                  = sizeof(cts_signal_t) + channel->inline_below;
    if ((carrier != CTS_PUT) &&
        (cts_forms_choose(&am, sizeof(cts_header_t) + size) != CTS_OP_NONE)) {
        channel->signal_carrier = CTS_AM;
        channel->signal_size    = size;
        return NULL;
    }
    channel->signal_carrier = CTS_PUT;
    channel->signal_size    = CTS_MAX(size, CTS_MIN(put.min, CTS_INLINE_MAX));
    return (cts_forms_choose(&put, channel->signal_size) == CTS_OP_NONE) ?
                   "has neither active messages nor put to signal with" :
                   NULL;
}

const char *cts_channel_unmet(const cts_instance_t *instance,
                              cts_op_type_t carrier)
{
    return plan(&(cts_channel_t){.params.protocol = carrier}, instance,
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
    return cts_move_count(channel->params.lanes, cts_ranks(t)) *
           channel->signal_size;
}

size_t cts_channel_overhead(const cts_t *t, const cts_channel_params_t *params)
{
    cts_channel_t channel = {.params = *params};

    plan_or_skip(&channel, t);
    return signal_bytes(&channel, t) + CTS_SPAN_SLACK;
}

static void open_entity(cts_port_t *port, const cts_port_t *first)
{
    const cts_channel_t *channel = port->channel;
    const cts_resource_t *device = (channel->params.device != NULL) ?
                                           channel->params.device :
                                           cts_resource(port->t);
    cts_entity_params_t params   = {0};

    if (first == NULL) {
        port->entity = cts_entity(port->t);
    } else if (channel->params.own_iface) {
        params.worker_of = first->entity;
        if (strcmp(device->md, first->entity->resource->md) == 0) {
            params.md_of = first->entity;
        }
    } else {
        port->entity = first->entity;
    }

    if (device->in_process && (port != channel->ports)) {
        /* Such an iface reaches only itself. */
        port->entity = channel->ports->entity;
    } else if (port->entity == NULL) {
        port->entity      = cts_entity_open(device, &params);
        port->owns_entity = true;
    }
}

/* A rail on another memory domain needs its own handles for the same memory. */
static void share_heap(cts_port_t *port, const cts_port_t *first)
{
    const uct_md_attr_t *attr = &port->entity->md_attr;

    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        cts_buffer_t *block = &port->blocks[side];

        *block = *port->heap->blocks[side];
        if ((first == NULL) || (port->entity->md == first->entity->md) ||
            (block->memh == UCT_MEM_HANDLE_NULL)) {
            continue;
        }
        if (!(attr->cap.flags & UCT_MD_FLAG_REG)) {
            cts_skip("no-registration",
                     "its devices cannot share memory: lacks registration");
        }
        cts_check_ok("MD-09",
                     uct_md_mem_reg(port->entity->md, block->data,
                                    block->length, UCT_MD_MEM_ACCESS_ALL,
                                    &block->memh));
    }
}

static void open_signals(cts_port_t *port)
{
    const cts_channel_t *channel = port->channel;
    size_t length                = signal_bytes(channel, port->t);

    port->signals_out = cts_heap_take(port->heap, CTS_PRIVATE, length, 0);
    if (channel->signal_carrier == CTS_PUT) {
        port->signals_in = cts_heap_take(port->heap, CTS_EXPOSED, length, 0);
        cts_memory_set(port->signals_in.memory, port->signals_in.data, length,
                       0);
        return;
    }
    port->signals_in =
            (cts_span_t){cts_alloc(length), length, &cts_host_memory};
    if ((port == channel->ports) || (port->entity != channel->ports->entity)) {
        cts_check_ok("AM-09",
                     uct_iface_set_am_handler(port->entity->iface, channel->id,
                                              cts_wire_receive, port,
                                              cts_handler_flags(port->entity)));
    }
}

static void open_port(cts_port_t *port, const cts_port_t *first)
{
    const cts_channel_t *channel       = port->channel;
    const cts_channel_params_t *params = &channel->params;
    const cts_memory_t *memory         = cts_instance(port->t)->local;
    uint64_t usable                    = cts_usable_ops(port->t, CTS_EACH_OP);

    open_entity(port, first);
    port->data_forms =
            forms_of(&port->entity->attr, usable, params->protocol, memory);
    port->signal_forms = forms_of(&port->entity->attr, usable,
                                  channel->signal_carrier, memory);
    port->peers        = cts_alloc(channel->ranks * sizeof(*port->peers));
    port->moves = cts_alloc(cts_move_count(params->lanes, channel->ranks) *
                            sizeof(*port->moves));
    for (size_t i = 0; i < cts_move_count(params->lanes, channel->ranks); ++i) {
        port->moves[i].port      = port;
        port->moves[i].direction = i % 2;
        port->moves[i].peer      = i / 2 % channel->ranks;
        port->moves[i].lane      = i / 2 / channel->ranks;
    }

    if (first != NULL) {
        port->heap = first->heap;
    } else {
        cts_phase(port->t, "allocate");
        port->heap  = cts_alloc(sizeof(*port->heap));
        *port->heap = cts_heap_open(
                port->t, port->entity,
                params->room + cts_channel_overhead(port->t, params));
        cts_phase(port->t, "connect");
    }
    share_heap(port, first);
    open_signals(port);
}

cts_channel_t *cts_channel_open(cts_t *t, const cts_channel_params_t *params)
{
    cts_channel_t *channel = cts_alloc(sizeof(*channel));

    channel->params     = *params;
    channel->t          = t;
    channel->ranks      = cts_ranks(t);
    channel->id         = FIRST_ID + params->rail;
    channel->port_count = cts_local_ranks(t);
    channel->ports = cts_alloc(channel->port_count * sizeof(*channel->ports));
    plan_or_skip(channel, t);

    for (unsigned i = 0; i < channel->port_count; ++i) {
        cts_port_t *port = &channel->ports[i];

        port->channel = channel;
        port->t       = cts_local_rank(t, i);
        port->rank    = cts_rank(port->t);
        cts_phase(port->t, "connect");
        open_port(port,
                  (params->first != NULL) ? &params->first->ports[i] : NULL);
        cts_port_greet(port);
    }
    cts_local_rank(t, 0);
    return channel;
}

/* Without AM_DUP nothing can come now; with it, only what has come before. */
static ucs_status_t on_late_message(void *entity, void *data, size_t length,
                                    unsigned flags)
{
    cts_check(NULL, "extra-messages", cts_has(entity, UCT_IFACE_FLAG_AM_DUP),
              "a message of %zu bytes arrived after the last one", length);
    return UCS_OK;
}

static void close_port(cts_port_t *port)
{
    const cts_channel_t *channel = port->channel;
    cts_entity_t *entity         = port->entity;

    if (channel->signal_carrier == CTS_AM) {
        if (entity->iface != NULL) {
            uct_iface_set_am_handler(entity->iface, channel->id,
                                     on_late_message, entity,
                                     cts_handler_flags(entity));
        }
        free(port->signals_in.data);
    }
    for (unsigned peer = 0; peer < channel->ranks; ++peer) {
        if (port->peers[peer].owns_ep && (entity->iface != NULL)) {
            cts_ep_close(entity, port->peers[peer].ep);
        }
    }
    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        if (port->blocks[side].memh != port->heap->blocks[side]->memh) {
            cts_check_ok("MD-09",
                         uct_md_mem_dereg(entity->md, port->blocks[side].memh));
        }
    }
    if (channel->params.first == NULL) {
        cts_heap_close(port->heap);
        free(port->heap);
    }
    if (port->owns_entity) {
        cts_entity_close(entity);
    }
    for (size_t i = cts_move_count(channel->params.lanes, channel->ranks);
         i-- > 0;) {
        free(port->moves[i].fragments);
        free(port->moves[i].gets);
    }
    free(port->moves);
    free(port->peers);
}

static void flush_port(cts_port_t *port)
{
    cts_phase(port->t, "free");
    if (!port->channel->lost) {
        cts_iface_flush(port->entity);
    }
}

static void release_keys(cts_port_t *port)
{
    for (unsigned peer = 0; peer < port->channel->ranks; ++peer) {
        if (port->peers[peer].heap != NULL) {
            cts_region_close(port->peers[peer].heap);
        }
    }
}

static void each_port(cts_channel_t **channels, size_t count,
                      void (*step)(cts_port_t *))
{
    while (count-- > 0) {
        for (unsigned i = channels[count]->port_count; i-- > 0;) {
            cts_local_rank(channels[count]->t, i);
            step(&channels[count]->ports[i]);
        }
    }
}

void cts_channels_close(cts_channel_t **channels, size_t count)
{
    cts_t *t = channels[0]->t;

    if (channels[0]->unconnected > 0) {
        cts_channel_connect(channels[0]);
    }
    each_port(channels, count, flush_port);
    cts_barrier(t);

    /* Keys go before the memory that they map, and nobody progresses while its
     * peers close, or it would see them fail. */
    each_port(channels, count, release_keys);
    cts_barrier_idle(t);
    each_port(channels, count, close_port);
    cts_barrier_idle(t);
    for (size_t i = 0; i < count; ++i) {
        free(channels[i]->ports);
        free(channels[i]);
    }
}

#include "traffic/stream.h"

#include <stdlib.h>
#include <uct-cts/ranks.h>

/* Longer than the segments that transports usually cut a transfer into. */
#define DEFAULT_LENGTH (96 * CTS_KIB + 13)

/* A fill of messages is meant to meet back-pressure. One of other operations is
 * only meant to have several in flight, as each takes room in a region. */
#define MESSAGE_DEPTH  ((size_t)16384)
#define MESSAGE_BYTES  (64 * CTS_MIB)
#define REGION_DEPTH   ((size_t)32)
#define REGION_BYTES   (4 * DEFAULT_LENGTH)
#define SLOT_ALIGNMENT 64

typedef cts_stream_private_t stream_t;

static size_t length_of(const stream_t *own, cts_op_t op)
{
    cts_limits_t limits = cts_op_limits(&own->params.entity->attr, op);

    if (cts_op_info(op)->op_type == CTS_ATOMIC) {
        return cts_op_info(op)->width;
    }
    return CTS_MAX(CTS_MIN(own->params.length, limits.max), limits.min);
}

static void on_complete(cts_transfer_t *transfer)
{
    cts_stream_t *stream = transfer->params.arg;

    if (stream->on_complete != NULL) {
        stream->on_complete(stream);
    }
}

cts_transfer_params_t cts_stream_params_at(const stream_t *own, size_t index)
{
    uint64_t seed           = cts_mix(own->seed, index);
    cts_op_t op             = own->ops[seed % own->op_count];
    cts_transfer_params_t p = {.op          = op,
                               .entity      = own->params.entity,
                               .ep          = own->stream.ep,
                               .length      = length_of(own, op),
                               .seed        = seed,
                               .id          = own->params.id,
                               .flags       = own->params.flags,
                               .initial     = cts_mix(seed, 1),
                               .compare     = cts_mix(seed, 1),
                               .value       = cts_mix(seed, 2),
                               .on_complete = on_complete,
                               .arg         = (void *)own};

    if (cts_op_info(op)->op_type != CTS_AM) {
        p.region = own->region;
        p.offset = (index % own->slot_count) * own->slot_size;
    }
    return p;
}

void cts_stream_prepare(stream_t *own, size_t index)
{
    cts_transfer_params_t p = cts_stream_params_at(own, index);

    cts_target_prepare(own->t, &p);
}

static uint64_t default_ops(const cts_t *t)
{
    uint64_t usable = cts_usable_ops(t, CTS_EACH_OP);

    if (cts_op(t) != CTS_OP_NONE) {
        return CTS_BIT(cts_op(t));
    }
    /* Long messages fill a queue of bytes soonest. */
    return (usable & CTS_BIT(CTS_AM_BCOPY)) ? CTS_BIT(CTS_AM_BCOPY) :
                                              (usable & -usable);
}

static void choose_shape(stream_t *own)
{
    cts_stream_params_t *p = &own->params;
    size_t longest         = 1;

    p->ops    = (p->ops != 0) ? p->ops : default_ops(own->t);
    p->length = (p->length != 0) ? p->length : DEFAULT_LENGTH;
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (p->ops & CTS_BIT(op)) {
            own->ops[own->op_count++] = op;
            longest                   = CTS_MAX(longest, length_of(own, op));
        }
    }
    if (own->op_count == 0) {
        cts_skip("no-traffic-op", "lacks an operation to make traffic with");
    }

    if (p->depth == 0) {
        p->depth = ((p->ops & ~CTS_EACH_AM_FORM) ||
                    cts_resource(own->t)->in_process) ?
                           CTS_MIN(REGION_DEPTH, REGION_BYTES / longest) :
                           CTS_MIN(MESSAGE_DEPTH, MESSAGE_BYTES / longest);
        p->depth = CTS_MAX(p->depth, 1);
    }
    own->slot_count = p->depth + CTS_STREAM_SPARE;
    own->slot_size =
            ((longest / SLOT_ALIGNMENT) + 1) * SLOT_ALIGNMENT + CTS_GUARD_SIZE;
}

static void open_receiver(stream_t *own)
{
    const cts_stream_params_t *p = &own->params;
    cts_buffer_t *buffer         = NULL;

    if (p->ops & CTS_EACH_AM_FORM) {
        own->inbox = ((p->entity == cts_entity(own->t)) && (p->id == 0)) ?
                             cts_inbox(own->t) :
                             cts_inbox_open(p->entity, p->id);
    }
    if (p->ops & ~CTS_EACH_AM_FORM) {
        buffer = cts_buffer_create(
                p->entity, &(cts_buffer_params_t){
                                   .length = own->slot_count * own->slot_size,
                                   .memory = own->t->instance.remote,
                                   .remote = true,
                                   .alignment = CTS_EXACTLY(0)});
        own->region = cts_region_open(p->entity, buffer, NULL);
        for (size_t i = 0; i < own->slot_count; ++i) {
            cts_stream_prepare(own, i);
        }
    }
    /* The sender's message shows that it needs no more progress here. */
    cts_oob_recv(own->t, own->from, NULL, 0);
    if (buffer != NULL) {
        cts_region_export(own->t, p->entity, buffer, own->from);
    } else {
        cts_oob_send(own->t, own->from, NULL, 0);
    }
}

static void open_sender(stream_t *own)
{
    const cts_stream_params_t *p = &own->params;

    if (p->ops & ~CTS_EACH_AM_FORM) {
        own->region = cts_region_import(
                own->t, p->entity,
                own->stream.receives ? own->region->buffer : NULL, own->to);
    } else {
        cts_oob_recv(own->t, own->to, NULL, 0);
    }
    /* The receiver may exit or close next, so it must wait until the key is
     * unpacked. */
    cts_oob_send(own->t, own->to, NULL, 0);
}

static void close_stream(void *arg)
{
    stream_t *own = arg;

    cts_stream_close_flushes(own);
    cts_stream_close_requests(own);
    /* Its buffers go with the entity, and may have gone already. */
    free(own->next);
    free(own->unfinished);
    free(own);
}

cts_stream_t *cts_stream_open(cts_t *t, const cts_stream_params_t *params)
{
    stream_t *own          = cts_alloc(sizeof(*own));
    cts_stream_t *stream   = &own->stream;
    cts_stream_params_t *p = &own->params;
    unsigned last          = cts_ranks(t) - 1, other;

    *p        = (params != NULL) ? *params : *p;
    p->entity = (p->entity != NULL) ? p->entity : cts_entity(t);
    own->from = (p->from.plus_one != 0) ? p->from.plus_one - 1 : 0;
    own->to   = (p->to.plus_one != 0) ? p->to.plus_one - 1 :
                                        ((own->from == last) ? 0 : last);

    own->t           = t;
    own->thread      = pthread_self();
    own->seed        = cts_mix(cts_mix(cts_seed(t), own->from), p->id);
    stream->sends    = cts_rank(t) == own->from;
    stream->receives = cts_rank(t) == own->to;
    cts_entity_defer(p->entity, close_stream, own);
    if (!stream->sends && !stream->receives) {
        return stream;
    }

    choose_shape(own);
    other      = stream->sends ? own->to : own->from;
    stream->ep = (p->ep != NULL) ? p->ep : cts_ep_to(t, other);
    if (p->connect) {
        stream->ep = cts_connect(t, p->entity, other);
    }
    if (stream->sends) {
        if (p->connect) {
            cts_ep_flush(stream->ep);
        }
        cts_oob_send(t, own->to, NULL, 0);
    }
    if (stream->receives) {
        open_receiver(own);
    }
    if (stream->sends) {
        open_sender(own);
    }
    if (stream->receives) {
        cts_oob_recv_idle(t, own->from, NULL, 0);
    }
    return stream;
}

void cts_stream_disconnect(cts_stream_t *stream)
{
    stream_t *own = cts_stream_private(stream);

    own->may_fail = true;
    if (own->params.entity == cts_entity(own->t)) {
        cts_disconnect(own->t, stream->ep);
    } else {
        cts_ep_close(own->params.entity, stream->ep);
    }
    stream->ep = NULL;
}

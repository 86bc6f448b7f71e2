#include "traffic/stream.h"

#include "traffic/transfer.h"

typedef cts_stream_private_t stream_t;

ucs_status_t cts_stream_try(cts_stream_t *stream)
{
    stream_t *own  = cts_stream_private(stream);
    size_t waiting = own->in_request ? 0 : stream->queued;
    ucs_status_t status;

    if (!cts_stream_has_room(own)) {
        cts_broken("the case sends more than its stream has room for");
    }
    if (own->next == NULL) {
        cts_transfer_params_t p = cts_stream_params_at(own, stream->sent);

        own->next = cts_transfer_create(own->t, &p);
    }
    own->next->params.ep = stream->ep;
    status               = cts_transfer_try(own->next);
    if (status == UCS_OK) {
        cts_check("PEND-07", "overtook-requests", waiting == 0,
                  "%s was accepted ahead of %zu queued requests",
                  cts_op_info(own->next->params.op)->name, waiting);
        *CTS_APPEND(own->unfinished, own->unfinished_count) = own->next;

        own->next = NULL;
        ++stream->sent;
    }
    return status;
}

bool cts_stream_try_send(cts_stream_t *stream)
{
    ucs_status_t status = cts_stream_try(stream);

    cts_check(NULL, "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
              "%s gave %s",
              cts_op_info(cts_stream_private(stream)->next->params.op)->name,
              cts_status_fact(status));
    return status == UCS_OK;
}

void cts_stream_send(cts_stream_t *stream, size_t count)
{
    for (size_t i = 0; stream->sends && (i < count); ++i) {
        cts_await(NULL, "await-accepted", "a refused operation to be accepted",
                  cts_stream_try_send(stream));
    }
}

bool cts_stream_fill(cts_stream_t *stream)
{
    const stream_t *own = cts_stream_private(stream);

    while (stream->sends && (own->unfinished_count < own->params.depth)) {
        if (!cts_stream_try_send(stream)) {
            return true;
        }
    }
    return false;
}

size_t cts_stream_in_flight_of(const stream_t *own, size_t count)
{
    size_t first     = own->stream.sent - own->unfinished_count;
    size_t in_flight = 0;

    for (size_t i = first; i < count; ++i) {
        in_flight += !own->unfinished[i - first]->done;
    }
    return in_flight;
}

size_t cts_stream_in_flight(const cts_stream_t *stream)
{
    return cts_stream_in_flight_of((const stream_t *)stream, stream->sent);
}

ucs_status_t cts_stream_status(const cts_stream_t *stream)
{
    const stream_t *own = (const stream_t *)stream;

    for (size_t i = 0; i < own->unfinished_count; ++i) {
        const cts_transfer_t *transfer = own->unfinished[i];

        if (transfer->done && (transfer->status != UCS_OK)) {
            return transfer->status;
        }
    }
    return UCS_OK;
}

static void receive(stream_t *own)
{
    size_t index            = own->stream.received++;
    cts_transfer_params_t p = cts_stream_params_at(own, index);

    if (p.region == NULL) {
        cts_inbox_await(own->inbox, p.length, p.seed);
    } else {
        cts_target_await(own->t, &p);
    }
    if (own->region != NULL) {
        cts_stream_prepare(own, index + own->slot_count);
    }
}

void cts_stream_receive(cts_stream_t *stream, size_t total)
{
    while (stream->received < total) {
        receive(cts_stream_private(stream));
    }
}

static void finish(stream_t *own, bool idle)
{
    cts_stream_t *stream = &own->stream;
    size_t sent;

    if (stream->sends) {
        cts_await(NULL, "await-requests", "the queued requests to run",
                  stream->queued == 0);
        cts_await(NULL, "await-completion",
                  "the operations in flight to complete",
                  cts_stream_in_flight(stream) == 0);
        cts_check(NULL, "completion-status",
                  cts_stream_status(stream) == UCS_OK,
                  "an operation completed with %s",
                  cts_status_fact(cts_stream_status(stream)));
        for (size_t i = 0; i < own->unfinished_count; ++i) {
            cts_transfer_free(own->unfinished[i]);
        }
        own->unfinished_count = 0;
        cts_oob_send(own->t, own->to, &stream->sent, sizeof(sent));
    }
    if (stream->receives) {
        cts_oob_recv(own->t, own->from, &sent, sizeof(sent));
        cts_stream_receive(stream, sent);
        cts_oob_send(own->t, own->from, NULL, 0);
    }
    if (stream->sends) {
        (idle ? cts_oob_recv_idle : cts_oob_recv)(own->t, own->to, NULL, 0);
    }
}

void cts_stream_finish(cts_stream_t *stream)
{
    finish(cts_stream_private(stream), false);
}

void cts_stream_finish_idle(cts_stream_t *stream)
{
    finish(cts_stream_private(stream), true);
}

bool cts_stream_is_visible(const cts_stream_t *stream, size_t count)
{
    const stream_t *own = (const stream_t *)stream;

    for (size_t i = stream->received; i < count; ++i) {
        cts_transfer_params_t p = cts_stream_params_at(own, i);

        if ((p.region != NULL) && !cts_target_has(own->t, &p)) {
            return false;
        }
    }
    return true;
}

/* Each byte of a put that may have been cut short is the old or the new one. */
static void check_partial(const cts_transfer_params_t *p)
{
    const cts_buffer_t *buffer = p->region->buffer;
    const uint8_t *data        = cts_region_at(p->region, p->offset);

    for (size_t at = 0; at < p->length;) {
        size_t before = at;

        at += cts_memory_scan_byte(buffer->memory, data + at, p->length - at,
                                   buffer->guard);
        at += cts_memory_scan(buffer->memory, data + at, p->length - at,
                              p->seed, at);
        cts_check("LIFE-04", "foreign-byte", at > before,
                  "byte %zu of a put that was cut short is neither the old nor "
                  "the new one",
                  at);
    }
}

void cts_stream_collect(cts_stream_t *stream)
{
    stream_t *own = cts_stream_private(stream);

    for (size_t i = 0; (own->region != NULL) && (i < own->slot_count); ++i) {
        cts_transfer_params_t p =
                cts_stream_params_at(own, stream->received + i);

        if (cts_op_info(p.op)->op_type == CTS_PUT) {
            check_partial(&p);
        }
        if (p.region != NULL) {
            cts_range_check(p.region->buffer, p.offset, p.length, "LIFE-04");
        }
    }
    if (own->inbox == NULL) {
        return;
    }
    cts_inbox_ignore_rest(own->inbox);
    /* In a mix, or where messages may overtake, the next one is not known. */
    while ((own->region == NULL) &&
           !cts_has(own->params.entity, UCT_IFACE_FLAG_AM_DUP) &&
           (cts_inbox_count(own->inbox) > 0)) {
        cts_transfer_params_t p = cts_stream_params_at(own, stream->received++);

        cts_inbox_await_as(own->inbox, p.length, p.seed, "LIFE-04");
    }
}

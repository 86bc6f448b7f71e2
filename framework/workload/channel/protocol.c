#include "workload/channel/protocol.h"

#include <stdlib.h>

typedef struct buffer {
    cts_signal_t signal;
    uint8_t bytes[CTS_INLINE_MAX];
} signal_buffer_t;

cts_route_t cts_route_of(const cts_msg_t *msg, bool is_signal)
{
    return (cts_route_t){msg->ctx->rank,  msg->peer, msg->slot,
                         !msg->direction, is_signal, msg->sequence};
}

static cts_span_t signal_span(const cts_msg_t *msg, cts_span_t signals)
{
    size_t size = msg->ctx->channel->signal_size;

    return cts_span_part(signals, (msg - msg->ctx->msgs) * size, size);
}

static uint64_t checksum(const signal_buffer_t *buffer)
{
    return cts_hash(&buffer->signal.route,
                    sizeof(buffer->signal) - offsetof(cts_signal_t, route) +
                            buffer->signal.inline_length);
}

ucs_status_t cts_signal_send(cts_msg_t *msg)
{
    const cts_rank_ctx_t *ctx    = msg->ctx;
    const cts_channel_t *channel = ctx->channel;
    cts_header_t header          = {cts_route_of(msg, true)};
    cts_span_t source            = signal_span(msg, ctx->signals_out);
    size_t index =
            cts_msg_index(channel, msg->slot, ctx->rank, !msg->direction);
    /* All ranks have their signals at the same offset of the heap. */
    size_t offset       = (channel->signal_protocol == CTS_PUT) ?
                                  cts_span_offset(ctx, ctx->signals_in) +
                                    (index * channel->signal_size) :
                                  0;
    cts_channel_op_t op = cts_channel_op(ctx, msg->peer, source, offset);
    signal_buffer_t buffer;

    memset(&buffer, 0, channel->signal_size);
    buffer.signal.route  = header.route;
    buffer.signal.offset = cts_span_offset(ctx, msg->span);
    buffer.signal.length = msg->span.length;
    if ((msg->direction == CTS_OUT) &&
        (msg->span.length < channel->inline_below)) {
        buffer.signal.inline_length = msg->span.length;
        msg->span.memory->copy(buffer.bytes, msg->span.data, msg->span.length);
    }
    buffer.signal.checksum = checksum(&buffer);
    source.memory->copy(source.data, &buffer, source.length);

    if (channel->signal_protocol == CTS_AM) {
        op.call.header        = &header;
        op.call.header_length = sizeof(header);
    }
    op.call.comp = &msg->completion;
    /* The writes to the span must be visible before the signal is. */
    atomic_thread_fence(memory_order_release);
    return cts_channel_op_send(&op, &ctx->signal_forms);
}

static void check_route(const cts_msg_t *msg, const cts_route_t *route)
{
    cts_check(NULL, "signal-misrouted", route->to == msg->ctx->rank,
              "a signal from rank %u to rank %u arrived at rank %u",
              route->from, route->to, msg->ctx->rank);
    cts_check(NULL, "signal-mixed-up",
              (route->from == msg->peer) && (route->slot == msg->slot) &&
                      (route->direction == msg->direction),
              "the signal of rank %u for operation %u arrived in place of that "
              "of rank %u for operation %u",
              route->from, route->slot, msg->peer, msg->slot);
}

bool cts_signal_take(cts_msg_t *msg)
{
    cts_span_t stored = signal_span(msg, msg->ctx->signals_in);
    signal_buffer_t buffer;

    stored.memory->copy(&buffer, stored.data, stored.length);
    if ((buffer.signal.route.sequence == msg->sequence - 1) ||
        (buffer.signal.inline_length > stored.length - sizeof(buffer.signal)) ||
        (buffer.signal.checksum != checksum(&buffer))) {
        return false;
    }
    atomic_thread_fence(memory_order_acquire);
    check_route(msg, &buffer.signal.route);
    cts_check(NULL, "signal-content",
              (buffer.signal.route.sequence == msg->sequence) &&
                      (buffer.signal.length == msg->span.length),
              "rank %u signals %ju bytes as its transfer %u, where %zu bytes "
              "are due as transfer %u",
              msg->peer, (uintmax_t)buffer.signal.length,
              buffer.signal.route.sequence, msg->span.length, msg->sequence);

    msg->peer_offset = buffer.signal.offset;
    if (buffer.signal.inline_length > 0) {
        msg->span.memory->copy(msg->span.data, buffer.bytes, msg->span.length);
    }
    return true;
}

static void allow_repeat(const cts_msg_t *msg)
{
    cts_check(NULL, "message-order",
              cts_has(msg->ctx->entity, UCT_IFACE_FLAG_AM_DUP),
              "a message from rank %u to rank %u arrived twice, or out of its "
              "turn",
              msg->peer, msg->ctx->rank);
}

static void store_signal(cts_msg_t *msg, const cts_header_t *header,
                         const void *bytes, size_t length)
{
    cts_span_t stored = signal_span(msg, msg->ctx->signals_in);
    cts_signal_t latest;

    cts_check(NULL, "signal-length", length == stored.length,
              "a signal of %zu bytes from rank %u arrived with %zu",
              stored.length, msg->peer, length);
    memcpy(&latest, stored.data, sizeof(latest));
    if (header->route.sequence == latest.route.sequence + 1) {
        memcpy(stored.data, bytes, length);
    } else {
        allow_repeat(msg);
    }
}

static void store_fragment(cts_msg_t *msg, const cts_header_t *header,
                           const void *bytes, size_t length)
{
    size_t offset = (size_t)header->index * header->stride;

    if ((header->route.sequence != msg->sequence) ||
        (msg->arrived == msg->span.length)) {
        allow_repeat(msg);
        return;
    }
    cts_check(NULL, "fragment-unknown",
              (length > 0) && (offset < msg->span.length) &&
                      (length ==
                       CTS_MIN(header->stride, msg->span.length - offset)),
              "a fragment of %zu bytes at offset %zu is none of those of the "
              "%zu bytes from rank %u",
              length, offset, msg->span.length, msg->peer);
    while (msg->fragment_count <= header->index) {
        *CTS_APPEND(msg->fragments, msg->fragment_count) = false;
    }
    if (msg->fragments[header->index]) {
        allow_repeat(msg);
        return;
    }
    msg->fragments[header->index] = true;
    msg->span.memory->copy(msg->span.data + offset, bytes, length);
    msg->ctx->bytes[CTS_IN] += length;
    msg->arrived += length;
}

ucs_status_t cts_channel_am_handler(void *arg, void *data, size_t length,
                                    unsigned flags)
{
    const cts_rank_ctx_t *first  = arg;
    const cts_channel_t *channel = first->channel;
    cts_header_t header;
    const cts_route_t *route = &header.route;
    unsigned local;
    cts_msg_t *msg;

    cts_check(NULL, "message-length", length >= sizeof(header),
              "rank %u got a message of only %zu bytes", first->rank, length);
    memcpy(&header, data, sizeof(header));
    cts_check(NULL, "header-corrupt",
              (route->from < channel->ranks) && (route->to < channel->ranks) &&
                      (route->slot < channel->params.slots) &&
                      (route->direction <= CTS_IN),
              "rank %u got a message with a corrupt header", first->rank);

    /* On an in-process transport, all local ranks share the iface. */
    local = route->to - channel->contexts->rank;
    cts_check(NULL, "message-misrouted",
              (local < channel->local_count) &&
                      (channel->contexts[local].entity == first->entity),
              "a message from rank %u to rank %u arrived at rank %u",
              route->from, route->to, first->rank);
    msg = &channel->contexts[local].msgs[cts_msg_index(
            channel, route->slot, route->from, route->direction)];
    (route->is_signal ? store_signal : store_fragment)(
            msg, &header, (uint8_t *)data + sizeof(header),
            length - sizeof(header));
    return UCS_OK;
}

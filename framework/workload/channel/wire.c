#include "workload/channel/wire.h"

#include <stdlib.h>

typedef struct slot {
    cts_signal_t signal;
    uint8_t bytes[CTS_INLINE_MAX];
} slot_t;

cts_route_t cts_route_of(const cts_move_t *move, bool is_signal)
{
    return (cts_route_t){move->port->rank, move->peer, move->lane,
                         !move->direction, is_signal,  move->sequence};
}

static cts_span_t slot_of(const cts_move_t *move, cts_span_t slots)
{
    size_t size = move->port->channel->signal_size;

    return cts_span_part(slots, (move - move->port->moves) * size, size);
}

static uint64_t checksum(const slot_t *slot)
{
    return cts_hash(&slot->signal.route, sizeof(slot->signal) -
                                                 offsetof(cts_signal_t, route) +
                                                 slot->signal.inline_length);
}

ucs_status_t cts_signal_send(cts_move_t *move)
{
    const cts_port_t *port       = move->port;
    const cts_channel_t *channel = port->channel;
    cts_header_t header          = {cts_route_of(move, true)};
    cts_span_t source            = slot_of(move, port->signals_out);
    size_t index =
            cts_move_index(channel, move->lane, port->rank, !move->direction);
    cts_piece_t piece = cts_port_piece(port, move->peer, source,
                                       port->peers[move->peer].signals +
                                               (index * channel->signal_size));
    slot_t slot;

    memset(&slot, 0, channel->signal_size);
    slot.signal.route  = header.route;
    slot.signal.offset = cts_port_offset(port, move->span);
    slot.signal.length = move->span.length;
    if ((move->direction == CTS_OUT) &&
        (move->span.length < channel->inline_below)) {
        slot.signal.inline_length = move->span.length;
        move->span.memory->copy(slot.bytes, move->span.data, move->span.length);
    }
    slot.signal.checksum = checksum(&slot);
    source.memory->copy(source.data, &slot, source.length);

    if (channel->signal_carrier == CTS_AM) {
        piece.header        = &header;
        piece.header_length = sizeof(header);
    }
    piece.op         = cts_forms_choose(&port->signal_forms,
                                        piece.header_length + source.length);
    piece.completion = &move->completion;
    /* The span must be ready before the peer can learn so. */
    atomic_thread_fence(memory_order_release);
    return cts_piece_post(&piece);
}

static void check_route(const cts_move_t *move, const cts_route_t *route)
{
    cts_check(NULL, "signal-misrouted", route->to == move->port->rank,
              "a signal from rank %u to rank %u arrived at rank %u",
              route->from, route->to, move->port->rank);
    cts_check(NULL, "signal-mixed-up",
              (route->from == move->peer) && (route->lane == move->lane) &&
                      (route->direction == move->direction),
              "the signal of rank %u for operation %u arrived in place of that "
              "of rank %u for operation %u",
              route->from, route->lane, move->peer, move->lane);
}

bool cts_signal_take(cts_move_t *move)
{
    cts_span_t place = slot_of(move, move->port->signals_in);
    slot_t slot;

    place.memory->copy(&slot, place.data, place.length);
    if ((slot.signal.route.sequence == move->sequence - 1) ||
        (slot.signal.inline_length > place.length - sizeof(slot.signal)) ||
        (slot.signal.checksum != checksum(&slot))) {
        return false;
    }
    atomic_thread_fence(memory_order_acquire);
    check_route(move, &slot.signal.route);
    cts_check(NULL, "signal-content",
              (slot.signal.route.sequence == move->sequence) &&
                      (slot.signal.length == move->span.length),
              "rank %u signals %ju bytes as its transfer %u, where %zu bytes "
              "are due as transfer %u",
              move->peer, (uintmax_t)slot.signal.length,
              slot.signal.route.sequence, move->span.length, move->sequence);

    move->peer_offset = slot.signal.offset;
    if (slot.signal.inline_length > 0) {
        move->span.memory->copy(move->span.data, slot.bytes, move->span.length);
    }
    return true;
}

static void allow_repeat(const cts_move_t *move)
{
    cts_check(NULL, "message-order",
              cts_has(move->port->entity, UCT_IFACE_FLAG_AM_DUP),
              "a message from rank %u to rank %u arrived twice, or out of its "
              "turn",
              move->peer, move->port->rank);
}

static void store_signal(cts_move_t *move, const cts_header_t *header,
                         const void *bytes, size_t length)
{
    cts_span_t place = slot_of(move, move->port->signals_in);
    cts_signal_t latest;

    cts_check(NULL, "signal-length", length == place.length,
              "a signal of %zu bytes from rank %u arrived with %zu",
              place.length, move->peer, length);
    memcpy(&latest, place.data, sizeof(latest));
    if (header->route.sequence == latest.route.sequence + 1) {
        memcpy(place.data, bytes, length);
    } else {
        allow_repeat(move);
    }
}

static void store_fragment(cts_move_t *move, const cts_header_t *header,
                           const void *bytes, size_t length)
{
    size_t offset = (size_t)header->index * header->stride;

    if ((header->route.sequence != move->sequence) ||
        (move->arrived == move->span.length)) {
        allow_repeat(move);
        return;
    }
    cts_check(NULL, "fragment-unknown",
              (length > 0) && (offset < move->span.length) &&
                      (length ==
                       CTS_MIN(header->stride, move->span.length - offset)),
              "a fragment of %zu bytes at offset %zu is none of those of the "
              "%zu bytes from rank %u",
              length, offset, move->span.length, move->peer);
    while (move->fragment_count <= header->index) {
        *CTS_APPEND(move->fragments, move->fragment_count) = false;
    }
    if (move->fragments[header->index]) {
        allow_repeat(move);
        return;
    }
    move->fragments[header->index] = true;
    move->span.memory->copy(move->span.data + offset, bytes, length);
    move->port->bytes[CTS_IN] += length;
    move->arrived += length;
}

ucs_status_t cts_wire_receive(void *arg, void *data, size_t length,
                              unsigned flags)
{
    const cts_port_t *first      = arg;
    const cts_channel_t *channel = first->channel;
    cts_header_t header;
    const cts_route_t *route = &header.route;
    unsigned local;
    cts_move_t *move;

    cts_check(NULL, "message-length", length >= sizeof(header),
              "rank %u got a message of only %zu bytes", first->rank, length);
    memcpy(&header, data, sizeof(header));
    cts_check(NULL, "header-corrupt",
              (route->from < channel->ranks) && (route->to < channel->ranks) &&
                      (route->lane < channel->params.lanes) &&
                      (route->direction <= CTS_IN),
              "rank %u got a message with a corrupt header", first->rank);

    /* On a loop-back transport, all local ranks share the iface. */
    local = route->to - channel->ports->rank;
    cts_check(NULL, "message-misrouted",
              (local < channel->port_count) &&
                      (channel->ports[local].entity == first->entity),
              "a message from rank %u to rank %u arrived at rank %u",
              route->from, route->to, first->rank);
    move = &channel->ports[local].moves[cts_move_index(
            channel, route->lane, route->from, route->direction)];
    (route->is_signal ? store_signal : store_fragment)(
            move, &header, (uint8_t *)data + sizeof(header),
            length - sizeof(header));
    return UCS_OK;
}

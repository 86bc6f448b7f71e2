/*
 * What a channel sends besides the data: signals, and the headers of active
 * messages.
 */
#ifndef CTS_WIRE_H
#define CTS_WIRE_H

#include "workload/channel/channel.h"

/* Names the move at the receiver, so that whatever goes astray shows. */
typedef struct cts_route {
    uint16_t from;
    uint16_t to;
    uint16_t lane;
    uint8_t direction;
    uint8_t is_signal;
    uint32_t sequence;
} cts_route_t;

typedef struct cts_header {
    cts_route_t route;
    uint32_t index;
    uint32_t stride; /* The length of each fragment but the last */
} cts_header_t;

/* The bytes of a put land in any order, so a signal counts only once its
 * checksum is right. Inline bytes follow it. */
typedef struct cts_signal {
    uint64_t checksum;
    cts_route_t route;
    uint32_t inline_length;
    uint64_t offset;
    uint64_t length;
} cts_signal_t;

/* The place of a move among a port's moves and signals. */
static inline size_t cts_move_index(const cts_channel_t *channel, unsigned lane,
                                    unsigned peer, cts_direction_t direction)
{
    return ((((size_t)lane * channel->ranks) + peer) * 2) + direction;
}

static inline size_t cts_move_count(unsigned lanes, unsigned ranks)
{
    return (size_t)lanes * ranks * 2;
}

/* Sends each peer what it needs to connect. */
void cts_port_greet(cts_port_t *port);

cts_route_t cts_route_of(const cts_move_t *move, bool is_signal);

/* One attempt to tell the peer of the move's span. */
ucs_status_t cts_signal_send(cts_move_t *move);

/* Whether the peer's signal for this move has come; stores what it says. */
bool cts_signal_take(cts_move_t *move);

/* The handler of a channel; its argument is the first port of the iface. */
ucs_status_t cts_wire_receive(void *arg, void *data, size_t length,
                              unsigned flags);

#endif

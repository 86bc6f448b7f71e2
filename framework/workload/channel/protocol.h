/*
 * What a channel sends besides the data: signals, and the headers of active
 * messages.
 */
#ifndef CTS_PROTOCOL_H
#define CTS_PROTOCOL_H

#include "workload/channel/channel.h"

/* Names the message at the receiver, which can so detect one that is misrouted.
 */
typedef struct cts_route {
    uint16_t from;
    uint16_t to;
    uint16_t slot;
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

/* The place of a message among a rank context's messages and signals. */
static inline size_t cts_msg_index(const cts_channel_t *channel, unsigned slot,
                                   unsigned peer, cts_direction_t direction)
{
    return ((((size_t)slot * channel->ranks) + peer) * 2) + direction;
}

static inline size_t cts_msg_count(unsigned slots, unsigned ranks)
{
    return (size_t)slots * ranks * 2;
}

/* Sends the rank's addresses to each peer, and does not wait. */
void cts_channel_start_connect(cts_rank_ctx_t *ctx);

/* Waits until the local ranks are connected. It is no barrier. */
void cts_channel_await_connect(cts_channel_t *channel);

cts_route_t cts_route_of(const cts_msg_t *msg, bool is_signal);

/* One attempt to send the offset and length of the message's span. */
ucs_status_t cts_signal_send(cts_msg_t *msg);

/* Whether the peer's signal for this message has come; stores what it says. */
bool cts_signal_take(cts_msg_t *msg);

/* The handler of a channel; its argument is the first rank context of the
 * iface. */
ucs_status_t cts_channel_am_handler(void *arg, void *data, size_t length,
                                    unsigned flags);

#endif

/*
 * A channel connects all ranks, and sends spans between them by active message,
 * put or get. Nothing in it blocks: both ranks start a message and then step
 * it, so one thread can drive many ranks and many messages.
 *
 *   protocol  first               then                     last
 *   am        receiver: "ready"   sender sends fragments
 *   put       receiver: "ready"   sender puts, and fences  sender: "done"
 *   get       sender: "ready"     receiver gets            receiver: "done"
 *
 * "Ready" and "done" are signals, which also travel on the transport.
 */
#ifndef CTS_CHANNEL_H
#define CTS_CHANNEL_H

#include "workload/channel/heap.h"
#include "workload/channel/op.h"

#include <stdatomic.h>
#include <uct-cts/endpoint.h>

/* A span below the transport's minimum length travels inside its signal. This
 * is the longest such span. */
#define CTS_INLINE_MAX ((size_t)4096)

typedef struct cts_channel cts_channel_t;

typedef struct cts_channel_params {
    cts_op_type_t protocol;
    unsigned slots; /* Messages at a time from one rank to another */
    size_t room;    /* For spans, on each side of each rank's heap */

    /* For further rails: the channel whose heaps and worker to use. */
    cts_channel_t *first;
    unsigned rail;
    bool own_iface; /* Else it shares the iface, on the next path_index */
    const cts_resource_t *device; /* Default: the rank's */
} cts_channel_params_t;

typedef enum cts_direction {
    CTS_OUT,
    CTS_IN
} cts_direction_t;

typedef enum cts_msg_state {
    CTS_MSG_IDLE,
    CTS_MSG_SEND_READY,
    CTS_MSG_AWAIT_READY,
    CTS_MSG_POST,
    CTS_MSG_FENCE,
    CTS_MSG_SEND_DONE,
    CTS_MSG_AWAIT_DONE,
    CTS_MSG_DRAIN
} cts_msg_state_t;

/* One direction of one slot to one peer, and its latest message. */
typedef struct cts_msg {
    struct cts_rank_ctx *ctx;
    uint16_t peer;
    uint16_t slot;
    cts_direction_t direction;
    cts_msg_state_t state;
    _Atomic uint32_t sequence; /* Set after `span`, for the AM handler */
    cts_span_t span;
    uint64_t peer_offset;
    size_t posted;
    uct_completion_t completion;
    cts_channel_op_t *gets; /* The arguments of the unpack callbacks */

    _Atomic size_t arrived;
    bool *fragments; /* Those that have arrived */
    size_t fragment_count;
} cts_msg_t;

typedef struct cts_peer {
    cts_connector_t connector;
    uct_ep_h ep;
    bool owns_ep;
    bool key_sent;
    cts_region_t *heap; /* Its exposed block; NULL until it is connected */
} cts_peer_t;

/* A rank's end of a channel. */
typedef struct cts_rank_ctx {
    cts_channel_t *channel;
    cts_t *t;
    unsigned rank;
    cts_entity_t *entity;
    bool owns_entity;
    cts_heap_t *heap;
    cts_buffer_t blocks[CTS_SIDE_LAST]; /* With handles for this entity */
    cts_forms_t data_forms;
    cts_forms_t signal_forms;
    cts_span_t signals_in;
    cts_span_t signals_out;
    cts_peer_t *peers;
    cts_msg_t *msgs;
    _Atomic size_t bytes[2]; /* Moved so far, by direction */
} cts_rank_ctx_t;

struct cts_channel {
    cts_channel_params_t params;
    cts_t *t;
    unsigned ranks;
    cts_rank_ctx_t *contexts; /* By local rank */
    unsigned local_count;
    size_t unconnected;
    cts_op_type_t signal_protocol;
    size_t inline_below;
    size_t signal_size;
    uint8_t id;
    char label[96]; /* Tells a rail from the others in messages */
    bool lost;      /* Its messages go no further */
    bool spin;      /* Its waits keep the CPU, because they are timed */
};

/* The room that a further rail takes from the first one's heaps. */
size_t cts_channel_overhead(const cts_t *t, const cts_channel_params_t *params);

/* Starts to connect; all ranks call it. Until the channel is connected, they
 * must not receive other OOB messages. */
cts_channel_t *cts_channel_open(cts_t *t, const cts_channel_params_t *params);

/* Goes on connecting, and gives true once the local ranks are connected. */
bool cts_channel_test_connect(cts_channel_t *channel);

/* Waits until all ranks are connected and have flushed their endpoints. */
void cts_channel_connect(cts_channel_t *channel);

/* Closes them together, the last one first; all ranks call it. */
void cts_channels_close(cts_channel_t **channels, size_t count);

/* The side of the heap that a span must lie on. If both sides are of one kind
 * of memory, the exposed side may be used as well. */
cts_side_t cts_channel_side(const cts_channel_t *channel,
                            cts_direction_t direction);

/* An operation between a span and an offset in a peer's heap. The caller sets
 * `call.op` and `call.comp`. */
cts_channel_op_t cts_channel_op(const cts_rank_ctx_t *ctx, unsigned peer,
                                cts_span_t span, uint64_t peer_offset);

/* Each rank begins with the next, so that not all send to one peer at once. */
static inline unsigned cts_nth_peer(const cts_rank_ctx_t *ctx, unsigned n)
{
    return (ctx->rank + 1 + n) % ctx->channel->ranks;
}

/* The offset by which peers know an exposed span. */
uint64_t cts_span_offset(const cts_rank_ctx_t *ctx, cts_span_t span);

cts_msg_t *cts_msg_at(const cts_rank_ctx_t *ctx, unsigned slot, unsigned peer,
                      cts_direction_t direction);

/* The slot's previous message must be over. The span is not empty. */
cts_msg_t *cts_msg_start(cts_rank_ctx_t *ctx, unsigned slot, unsigned peer,
                         cts_direction_t direction, cts_span_t span);

/* Starts a message that is only a "done" signal. It arrives after the
 * endpoint's earlier puts. The peer must have received the slot's previous one.
 */
void cts_msg_start_signal(cts_msg_t *msg);

/* Takes the message as far as it goes now; true if that was any further. */
bool cts_msg_step(cts_msg_t *msg);

static inline bool cts_msg_is_over(const cts_msg_t *msg)
{
    return msg->state == CTS_MSG_IDLE;
}

/* The wait for the channel's messages. */
cts_wait_t cts_channel_wait(const cts_channel_t *channel);

/* One round of that wait, whose timeout starts again if anything has advanced.
 * False once the timeout has passed. */
bool cts_channel_wait_continue(cts_wait_t *wait, bool advanced);

/* Ends the case as a timeout that says what the message waits for. */
_Noreturn void cts_msg_give_up(const cts_msg_t *msg);

#endif

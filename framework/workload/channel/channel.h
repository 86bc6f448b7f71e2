/*
 * A channel connects all ranks, and moves spans between them by active message,
 * put or get. Nothing in it blocks: a move is started on both ranks and then
 * stepped, so one thread can drive many ranks and many moves.
 *
 *   by    first               then                      last
 *   am    receiver: "ready"   sender sends fragments
 *   put   receiver: "ready"   sender puts, and fences   sender: "done"
 *   get   sender: "ready"     receiver gets             receiver: "done"
 *
 * These signals travel on the transport too, never on the control channel.
 */
#ifndef CTS_CHANNEL_H
#define CTS_CHANNEL_H

#include "workload/channel/heap.h"
#include "workload/channel/piece.h"

#include <stdatomic.h>
#include <uct-cts/core.h>

/* The longest span that is too short for the transport; it rides in a signal.
 */
#define CTS_INLINE_MAX ((size_t)4096)

typedef struct cts_channel cts_channel_t;

typedef struct cts_channel_params {
    cts_op_type_t protocol;
    unsigned lanes; /* Moves at a time from one rank to another */
    size_t room;    /* For spans, on each side of each rank's heap */

    /* For further rails: the channel whose heaps and worker to use. */
    cts_channel_t *first;
    unsigned rail;
    bool own_iface; /* Else the rail is another path of the same iface */
    const cts_resource_t *device; /* Default: the rank's */
} cts_channel_params_t;

typedef enum cts_direction {
    CTS_OUT,
    CTS_IN
} cts_direction_t;

typedef enum cts_leg {
    CTS_LEG_IDLE,
    CTS_LEG_OFFER,
    CTS_LEG_AWAIT_READY,
    CTS_LEG_POST,
    CTS_LEG_SETTLE,
    CTS_LEG_CONFIRM,
    CTS_LEG_AWAIT_DONE,
    CTS_LEG_DRAIN
} cts_leg_t;

/* One direction of one lane to one peer, and its latest move. */
typedef struct cts_move {
    struct cts_port *port;
    uint16_t peer;
    uint16_t lane;
    cts_direction_t direction;
    cts_leg_t leg;
    _Atomic uint32_t sequence; /* Publishes the span to the handler */
    cts_span_t span;
    uint64_t peer_offset;
    size_t posted;
    uct_completion_t completion;
    cts_piece_t *gets; /* They outlive their calls */

    _Atomic size_t arrived;
    bool *fragments; /* Those that have arrived */
    size_t fragment_count;
} cts_move_t;

typedef struct cts_peer {
    uct_ep_h ep;
    bool owns_ep;
    bool connected;
    cts_region_t *heap;
    uint64_t signals; /* Their offset in that heap */
} cts_peer_t;

/* A rank's end of a channel. */
typedef struct cts_port {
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
    cts_move_t *moves;
    _Atomic size_t bytes[2]; /* Moved so far, by direction */
} cts_port_t;

struct cts_channel {
    cts_channel_params_t params;
    cts_t *t;
    unsigned ranks;
    cts_port_t *ports; /* By local rank */
    unsigned port_count;
    size_t unconnected;
    cts_op_type_t signal_carrier;
    size_t inline_below;
    size_t signal_size;
    uint8_t id;
    char label[96]; /* Tells a rail from the others in messages */
    bool lost;      /* Its moves go no further */
};

/* The room that a further rail takes from the first one's heaps. */
size_t cts_channel_overhead(const cts_t *t, const cts_channel_params_t *params);

/* Starts to connect; all ranks call it. Until the channel is connected, they
 * must not hear other notes. */
cts_channel_t *cts_channel_open(cts_t *t, const cts_channel_params_t *params);

/* Goes on connecting: a step, or until each endpoint has been flushed. */
bool cts_channel_test_connect(cts_channel_t *channel);
void cts_channel_connect(cts_channel_t *channel);

/* Closes them together, the last one first; all ranks call it. */
void cts_channels_close(cts_channel_t **channels, size_t count);

/* The side of the heap that a span must lie on. The exposed one always serves
 * if both are of one kind. */
cts_side_t cts_channel_side(const cts_channel_t *channel,
                            cts_direction_t direction);

/* A piece on the port's endpoint to a peer, which has no operation yet. */
cts_piece_t cts_port_piece(const cts_port_t *port, unsigned peer,
                           cts_span_t span, uint64_t peer_offset);

/* The offset by which peers know an exposed span. */
uint64_t cts_port_offset(const cts_port_t *port, cts_span_t span);

cts_move_t *cts_port_move(const cts_port_t *port, unsigned lane, unsigned peer,
                          cts_direction_t direction);

/* The lane's previous move must be over. The span is not empty. */
cts_move_t *cts_move_start(cts_port_t *port, unsigned lane, unsigned peer,
                           cts_direction_t direction, cts_span_t span);

/* Starts a move that is only its last signal. It arrives after the earlier puts
 * of the endpoint, and the peer must have taken the lane's previous one. */
void cts_move_knock(cts_move_t *move);

/* Takes the move as far as it goes now; true if that was any further. */
bool cts_move_step(cts_move_t *move);

static inline bool cts_move_is_over(const cts_move_t *move)
{
    return move->leg == CTS_LEG_IDLE;
}

/* Ends the case as a timeout that says what the move waits for. */
_Noreturn void cts_move_give_up(const cts_move_t *move);

#endif

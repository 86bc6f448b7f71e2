#include "rank/rank.h"
#include "workload/channel/wire.h"

#include <stdlib.h>

cts_side_t cts_channel_side(const cts_channel_t *channel,
                            cts_direction_t direction)
{
    bool by_get = channel->params.protocol == CTS_GET;

    return (by_get == (direction == CTS_OUT)) ? CTS_EXPOSED : CTS_PRIVATE;
}

uint64_t cts_port_offset(const cts_port_t *port, cts_span_t span)
{
    return span.data - (uint8_t *)port->blocks[span.side].data;
}

cts_piece_t cts_port_piece(const cts_port_t *port, unsigned peer,
                           cts_span_t span, uint64_t peer_offset)
{
    const cts_peer_t *other = &port->peers[peer];

    return (cts_piece_t){
            .ep     = other->ep,
            .memory = span.memory,
            .iov = {span.data, span.length, port->blocks[span.side].memh, 0, 1},
            .address = other->heap->address + peer_offset,
            .rkey    = other->heap->rkey,
            .id      = port->channel->id};
}

cts_move_t *cts_port_move(const cts_port_t *port, unsigned lane, unsigned peer,
                          cts_direction_t direction)
{
    return &port->moves[cts_move_index(port->channel, lane, peer, direction)];
}

cts_move_t *cts_move_start(cts_port_t *port, unsigned lane, unsigned peer,
                           cts_direction_t direction, cts_span_t span)
{
    const cts_channel_t *channel = port->channel;
    cts_move_t *move             = cts_port_move(port, lane, peer, direction);

    if (move->fragment_count > 0) {
        memset(move->fragments, 0, move->fragment_count * sizeof(bool));
    }
    move->leg        = (cts_channel_side(channel, direction) == CTS_EXPOSED) ?
                               CTS_LEG_OFFER :
                               CTS_LEG_AWAIT_READY;
    move->span       = span;
    move->posted     = 0;
    move->completion = cts_piece_completion();
    ++move->sequence;
    move->arrived = 0;
    return move;
}

void cts_move_knock(cts_move_t *move)
{
    cts_move_start(move->port, move->lane, move->peer, move->direction,
                   cts_span_part(move->port->signals_out, 0, 0));
    move->leg =
            (move->direction == CTS_OUT) ? CTS_LEG_SETTLE : CTS_LEG_AWAIT_DONE;
}

static bool is_accepted(const cts_move_t *move, const char *what,
                        ucs_status_t status)
{
    cts_check(NULL, "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
              "%s for rank %u%s failed with %s", what, move->peer,
              move->port->channel->label, cts_status_fact(status));
    return status == UCS_OK;
}

static bool has_completed(const cts_move_t *move)
{
    return is_accepted(move, "an operation", move->completion.status) &&
           (move->completion.count == 1);
}

static bool post_piece(cts_move_t *move)
{
    cts_port_t *port         = move->port;
    const cts_forms_t *forms = &port->data_forms;
    bool by_am               = port->channel->params.protocol == CTS_AM;
    size_t header_length     = by_am ? sizeof(cts_header_t) : 0;
    size_t stride            = CTS_MIN(forms->max - header_length, UINT32_MAX);
    size_t index             = move->posted / stride;
    size_t fresh = CTS_MIN(stride, move->span.length - move->posted);
    /* A tail that is too short for the transport overlaps the piece before. */
    size_t length       = by_am ? fresh : CTS_MAX(fresh, forms->min);
    size_t offset       = move->posted + fresh - length;
    cts_header_t header = {cts_route_of(move, false), index, stride};
    cts_piece_t own     = cts_port_piece(port, move->peer,
                                         cts_span_part(move->span, offset, length),
                                         move->peer_offset + offset);
    cts_piece_t *piece  = &own;

    own.op            = cts_forms_choose(forms, header_length + length);
    own.completion    = &move->completion;
    own.header        = &header;
    own.header_length = header_length;
    if (own.op == CTS_GET_BCOPY) {
        if (move->gets == NULL) {
            move->gets =
                    cts_alloc(((move->span.length / stride) + 1) * sizeof(own));
        }
        piece  = &move->gets[index];
        *piece = own;
    }
    if (!is_accepted(move, cts_op_info(own.op)->name, cts_piece_post(piece))) {
        return false;
    }
    move->posted += fresh;
    return true;
}

static bool post_pieces(cts_move_t *move)
{
    if (move->span.length < move->port->channel->inline_below) {
        move->posted = move->span.length;
    }
    while ((move->posted < move->span.length) && post_piece(move)) {
    }
    return move->posted == move->span.length;
}

static bool settle(cts_move_t *move)
{
    /* A put that is complete here may still be on its way. */
    return has_completed(move) &&
           ((move->port->channel->params.protocol != CTS_PUT) ||
            is_accepted(move, "uct_ep_fence",
                        uct_ep_fence(move->port->peers[move->peer].ep, 0)));
}

static bool finish(cts_move_t *move)
{
    bool counted = (move->port->channel->params.protocol == CTS_AM) &&
                   (move->direction == CTS_IN);

    if (!has_completed(move)) {
        return false;
    }
    move->port->bytes[move->direction] += counted ? 0 : move->span.length;
    free(move->gets);
    move->gets = NULL;
    return true;
}

/* The leg that follows, or the same one if the move cannot go on yet. */
static cts_leg_t next_leg(cts_move_t *move)
{
    bool by_am    = move->port->channel->params.protocol == CTS_AM;
    cts_leg_t leg = move->leg;

    switch (leg) {
    case CTS_LEG_OFFER:
        return is_accepted(move, "a signal", cts_signal_send(move)) ?
                       CTS_LEG_AWAIT_DONE :
                       leg;
    case CTS_LEG_AWAIT_DONE:
        return ((by_am && (move->span.length > 0)) ?
                        (move->arrived == move->span.length) :
                        cts_signal_take(move)) ?
                       CTS_LEG_DRAIN :
                       leg;
    case CTS_LEG_AWAIT_READY:
        return cts_signal_take(move) ? CTS_LEG_POST : leg;
    case CTS_LEG_POST:
        if (!post_pieces(move)) {
            return leg;
        }
        return by_am ? CTS_LEG_DRAIN : CTS_LEG_SETTLE;
    case CTS_LEG_SETTLE:
        return settle(move) ? CTS_LEG_CONFIRM : leg;
    case CTS_LEG_CONFIRM:
        return is_accepted(move, "a signal", cts_signal_send(move)) ?
                       CTS_LEG_DRAIN :
                       leg;
    case CTS_LEG_DRAIN:
        return finish(move) ? CTS_LEG_IDLE : leg;
    default:
        return leg;
    }
}

bool cts_move_step(cts_move_t *move)
{
    cts_leg_t first = move->leg, next;
    size_t posted   = move->posted;

    if (cts_move_is_over(move) || !move->port->peers[move->peer].connected ||
        move->port->channel->lost) {
        return false;
    }
    while ((next = next_leg(move)) != move->leg) {
        move->leg = next;
    }
    return (move->leg != first) || (move->posted != posted);
}

/* A rank of this host that is not in the traffic, and not waiting for it to
 * end either, is what all the others wait for. */
static const cts_rank_state_t *find_straggler(void)
{
    const cts_job_shm_t *board = cts_process_shm();

    for (unsigned rank = 0; rank < board->ranks; ++rank) {
        const cts_rank_state_t *place = &board->states[rank];

        if ((place->phase[0] != '\0') && !place->waits_for_peer &&
            (strcmp(place->phase, "execute") != 0) &&
            (rank / board->per_process != cts_process_index())) {
            return place;
        }
    }
    return NULL;
}

void cts_move_give_up(const cts_move_t *move)
{
    static const char *const awaited[] = {
            [CTS_LEG_OFFER]       = "room to send a signal",
            [CTS_LEG_AWAIT_READY] = "the peer to be ready",
            [CTS_LEG_POST]        = "room to send",
            [CTS_LEG_SETTLE]      = "completions",
            [CTS_LEG_CONFIRM]     = "room to send a signal",
            [CTS_LEG_AWAIT_DONE]  = "the peer's part",
            [CTS_LEG_DRAIN]       = "completions"};
    const cts_port_t *port            = move->port;
    const cts_rank_state_t *straggler = find_straggler();
    char cause[64]                    = "";

    if (straggler != NULL) {
        snprintf(cause, sizeof(cause), "; rank %u is still in phase %.15s",
                 straggler->rank, straggler->phase);
    }
    cts_rank_select(port->rank);
    cts_end_case(CTS_TIMEOUT, NULL, CTS_ID("await-workload"),
                 "gave up waiting for %s, with %zu bytes %s rank %u%s%s",
                 port->peers[move->peer].connected ? awaited[move->leg] :
                                                     "the connection",
                 move->span.length,
                 (move->direction == CTS_OUT) ? "to" : "from", move->peer,
                 port->channel->label, cause);
}

#include "rank/rank.h"
#include "workload/channel/protocol.h"

#include <stdlib.h>

cts_side_t cts_channel_side(const cts_channel_t *channel,
                            cts_direction_t direction)
{
    bool by_get = channel->params.protocol == CTS_GET;

    return (by_get == (direction == CTS_OUT)) ? CTS_EXPOSED : CTS_PRIVATE;
}

uint64_t cts_span_offset(const cts_rank_ctx_t *ctx, cts_span_t span)
{
    return span.data - (uint8_t *)ctx->blocks[span.side].data;
}

cts_channel_op_t cts_channel_op(const cts_rank_ctx_t *ctx, unsigned peer,
                                cts_span_t span, uint64_t peer_offset)
{
    const cts_peer_t *other = &ctx->peers[peer];

    return (cts_channel_op_t){
            .call   = {.ep     = other->ep,
                       .local  = {span.data, span.length,
                                  ctx->blocks[span.side].memh, 0, 1},
                       .id     = ctx->channel->id,
                       .region = other->heap,
                       .offset = peer_offset},
            .memory = span.memory};
}

cts_msg_t *cts_msg_at(const cts_rank_ctx_t *ctx, unsigned slot, unsigned peer,
                      cts_direction_t direction)
{
    return &ctx->msgs[cts_msg_index(ctx->channel, slot, peer, direction)];
}

cts_msg_t *cts_msg_start(cts_rank_ctx_t *ctx, unsigned slot, unsigned peer,
                         cts_direction_t direction, cts_span_t span)
{
    const cts_channel_t *channel = ctx->channel;
    cts_msg_t *msg               = cts_msg_at(ctx, slot, peer, direction);

    if (msg->fragment_count > 0) {
        memset(msg->fragments, 0, msg->fragment_count * sizeof(bool));
    }
    msg->state      = (cts_channel_side(channel, direction) == CTS_EXPOSED) ?
                              CTS_MSG_SEND_READY :
                              CTS_MSG_AWAIT_READY;
    msg->span       = span;
    msg->posted     = 0;
    msg->completion = cts_inflight_counter();
    ++msg->sequence;
    msg->arrived = 0;
    return msg;
}

void cts_msg_start_signal(cts_msg_t *msg)
{
    cts_msg_start(msg->ctx, msg->slot, msg->peer, msg->direction,
                  cts_span_part(msg->ctx->signals_out, 0, 0));
    msg->state =
            (msg->direction == CTS_OUT) ? CTS_MSG_FENCE : CTS_MSG_AWAIT_DONE;
}

static bool is_accepted(const cts_msg_t *msg, const char *what,
                        ucs_status_t status)
{
    cts_check(NULL, "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
              "%s for rank %u%s failed with %s", what, msg->peer,
              msg->ctx->channel->label, cts_status_fact(status));
    return status == UCS_OK;
}

static bool has_completed(const cts_msg_t *msg)
{
    return is_accepted(msg, "an operation", msg->completion.status) &&
           (msg->completion.count == 1);
}

static bool post_fragment(cts_msg_t *msg)
{
    cts_rank_ctx_t *ctx      = msg->ctx;
    const cts_forms_t *forms = &ctx->data_forms;
    bool by_am               = ctx->channel->params.protocol == CTS_AM;
    size_t header_length     = by_am ? sizeof(cts_header_t) : 0;
    size_t stride            = CTS_MIN(forms->max - header_length, UINT32_MAX);
    size_t index             = msg->posted / stride;
    size_t fresh             = CTS_MIN(stride, msg->span.length - msg->posted);
    /* A tail below the transport's minimum overlaps the fragment before. */
    size_t length        = by_am ? fresh : CTS_MAX(fresh, forms->min);
    size_t offset        = msg->posted + fresh - length;
    cts_header_t header  = {cts_route_of(msg, false), index, stride};
    cts_channel_op_t own = cts_channel_op(
            ctx, msg->peer, cts_span_part(msg->span, offset, length),
            msg->peer_offset + offset);
    cts_channel_op_t *op = &own;
    ucs_status_t status;

    own.call.comp          = &msg->completion;
    own.call.header        = &header;
    own.call.header_length = header_length;
    if (cts_forms_choose(forms, header_length + length) == CTS_GET_BCOPY) {
        if (msg->gets == NULL) {
            msg->gets =
                    cts_alloc(((msg->span.length / stride) + 1) * sizeof(own));
        }
        op  = &msg->gets[index];
        *op = own;
    }
    status = cts_channel_op_send(op, forms);
    if (!is_accepted(msg, cts_op_info(op->call.op)->name, status)) {
        return false;
    }
    msg->posted += fresh;
    return true;
}

static bool post_fragments(cts_msg_t *msg)
{
    if (msg->span.length < msg->ctx->channel->inline_below) {
        msg->posted = msg->span.length;
    }
    while ((msg->posted < msg->span.length) && post_fragment(msg)) {
    }
    return msg->posted == msg->span.length;
}

static bool fence(cts_msg_t *msg)
{
    /* A put that is complete here may still be on its way. */
    return has_completed(msg) &&
           ((msg->ctx->channel->params.protocol != CTS_PUT) ||
            is_accepted(msg, "uct_ep_fence",
                        uct_ep_fence(msg->ctx->peers[msg->peer].ep, 0)));
}

static bool finish(cts_msg_t *msg)
{
    bool counted = (msg->ctx->channel->params.protocol == CTS_AM) &&
                   (msg->direction == CTS_IN);

    if (!has_completed(msg)) {
        return false;
    }
    msg->ctx->bytes[msg->direction] += counted ? 0 : msg->span.length;
    free(msg->gets);
    msg->gets = NULL;
    return true;
}

/* The state that follows, or the same one if the message cannot go on yet. */
static cts_msg_state_t next_state(cts_msg_t *msg)
{
    bool by_am            = msg->ctx->channel->params.protocol == CTS_AM;
    cts_msg_state_t state = msg->state;

    switch (state) {
    case CTS_MSG_SEND_READY:
        return is_accepted(msg, "a signal", cts_signal_send(msg)) ?
                       CTS_MSG_AWAIT_DONE :
                       state;
    case CTS_MSG_AWAIT_DONE:
        return ((by_am && (msg->span.length > 0)) ?
                        (msg->arrived == msg->span.length) :
                        cts_signal_take(msg)) ?
                       CTS_MSG_DRAIN :
                       state;
    case CTS_MSG_AWAIT_READY:
        return cts_signal_take(msg) ? CTS_MSG_POST : state;
    case CTS_MSG_POST:
        if (!post_fragments(msg)) {
            return state;
        }
        return by_am ? CTS_MSG_DRAIN : CTS_MSG_FENCE;
    case CTS_MSG_FENCE:
        return fence(msg) ? CTS_MSG_SEND_DONE : state;
    case CTS_MSG_SEND_DONE:
        return is_accepted(msg, "a signal", cts_signal_send(msg)) ?
                       CTS_MSG_DRAIN :
                       state;
    case CTS_MSG_DRAIN:
        return finish(msg) ? CTS_MSG_IDLE : state;
    default:
        return state;
    }
}

bool cts_msg_step(cts_msg_t *msg)
{
    cts_msg_state_t first = msg->state, next;
    size_t posted         = msg->posted;

    if (cts_msg_is_over(msg) || (msg->ctx->peers[msg->peer].heap == NULL) ||
        msg->ctx->channel->lost) {
        return false;
    }
    while ((next = next_state(msg)) != msg->state) {
        msg->state = next;
    }
    return (msg->state != first) || (msg->posted != posted);
}

cts_wait_t cts_channel_wait(const cts_channel_t *channel)
{
    return (cts_wait_t){CTS_WAIT_FOR(NULL, "await-workload", "a message"),
                        .progress = true, .spin = channel->spin};
}

bool cts_channel_wait_continue(cts_wait_t *wait, bool advanced)
{
    if (!advanced) {
        return cts_wait_continue(wait);
    }
    cts_wait_restart(wait);
    cts_progress();
    return true;
}

/* Finds a rank of another process on this host that is neither in the phase
 * "execute" nor waiting for a peer. It is the likely cause of a timeout. */
static const cts_rank_state_t *find_straggler(void)
{
    const cts_job_shm_t *shm = cts_process_shm();

    for (unsigned rank = 0; rank < shm->ranks; ++rank) {
        const cts_rank_state_t *state = &shm->states[rank];

        if ((state->phase[0] != '\0') && !state->waits_for_peer &&
            (strcmp(state->phase, "execute") != 0) &&
            (rank / shm->per_process != cts_process_index())) {
            return state;
        }
    }
    return NULL;
}

void cts_msg_give_up(const cts_msg_t *msg)
{
    static const char *const awaited[] = {
            [CTS_MSG_SEND_READY]  = "room to send a signal",
            [CTS_MSG_AWAIT_READY] = "the peer to be ready",
            [CTS_MSG_POST]        = "room to send",
            [CTS_MSG_FENCE]       = "completions",
            [CTS_MSG_SEND_DONE]   = "room to send a signal",
            [CTS_MSG_AWAIT_DONE]  = "the peer's part",
            [CTS_MSG_DRAIN]       = "completions"};
    const cts_rank_ctx_t *ctx         = msg->ctx;
    const cts_rank_state_t *straggler = find_straggler();
    char cause[64]                    = "";

    if (straggler != NULL) {
        snprintf(cause, sizeof(cause), "; rank %u is still in phase %.15s",
                 straggler->rank, straggler->phase);
    }
    cts_rank_select(ctx->rank);
    cts_end_case(CTS_TIMEOUT, NULL, CTS_ID("await-workload"),
                 "gave up waiting for %s, with %zu bytes %s rank %u%s%s",
                 (ctx->peers[msg->peer].heap != NULL) ? awaited[msg->state] :
                                                        "the connection",
                 msg->span.length, (msg->direction == CTS_OUT) ? "to" : "from",
                 msg->peer, ctx->channel->label, cause);
}

/*
 * Closes a rail in mid-transfer. The rank whose memory is exposed closes its
 * iface, so that the other rank has operations in flight.
 */
#include "workload/rail/rails.h"

#include <uct-cts/endpoint.h>

/* Without a connection between endpoints, only the death of the whole process
 * counts as the peer's failure. */
static bool reports_loss(const cts_entity_t *entity)
{
    return cts_has(entity, UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE |
                                   UCT_IFACE_FLAG_CONNECT_TO_EP);
}

static cts_msg_t *msg_on(const cts_rails_t *rails, unsigned rail)
{
    const cts_slot_t *slot =
            &rails->slots[rails->delivered % rails->params.window];

    for (unsigned i = 0; i < slot->message.stripe_count; ++i) {
        if ((rail > 0) && (slot->message.stripes[i].rail == rail)) {
            return slot
                    ->msgs[i][cts_is(rails->t, CTS_TARGET) ? CTS_IN : CTS_OUT];
        }
    }
    cts_broken("rail %u is the first, or has no stripe of the message", rail);
}

static bool is_past(cts_msg_t *msg, cts_msg_state_t state)
{
    cts_msg_step(msg);
    return (msg->state != state);
}

static void close_end(cts_t *t, cts_msg_t *msg)
{
    cts_await(NULL, "await-accepted", "room to send a signal",
              is_past(msg, CTS_MSG_SEND_READY));
    cts_iface_flush(msg->ctx->entity);
    cts_barrier(t);

    /* If the transport reports the loss, this rank does not progress, so that
     * the peer's operations stay in flight. */
    (reports_loss(msg->ctx->entity) ? cts_barrier_idle : cts_barrier)(t);
    cts_entity_close_iface(msg->ctx->entity);
    cts_barrier_idle(t);
}

static bool has_failed(cts_msg_t *msg, double *next_check)
{
    cts_entity_t *entity = msg->ctx->entity;

    if (entity->errors.count > 0) {
        return true;
    }
    if (cts_has(entity, UCT_IFACE_FLAG_EP_CHECK) && (cts_now() > *next_check)) {
        *next_check = cts_now() + 0.01;
        uct_ep_check(msg->ctx->peers[msg->peer].ep, 0, NULL);
    }
    return false;
}

static void await_loss(cts_t *t, cts_msg_t *msg)
{
    cts_entity_t *entity = msg->ctx->entity;
    double next_check    = 0;

    cts_barrier(t);
    cts_await(NULL, "await-peer-ready", "the peer to be ready",
              is_past(msg, CTS_MSG_AWAIT_READY));
    if (!reports_loss(entity)) {
        cts_iface_flush(entity);
    }
    cts_barrier_idle(t);
    entity->errors.expected = true;
    cts_barrier_idle(t);

    if (reports_loss(entity)) {
        cts_await(NULL, "await-rail-lost", "word that the rail is lost",
                  has_failed(msg, &next_check));
    }
}

void cts_rails_cut(cts_rails_t *rails, unsigned rail)
{
    cts_msg_t *msg = msg_on(rails, rail);
    unsigned kept  = 0;

    cts_log_allow();
    ((msg->span.side == CTS_EXPOSED) ? close_end : await_loss)(rails->t, msg);
    cts_log_forbid();
    msg->ctx->channel->lost = true;

    for (unsigned i = 0; i < rails->scheduler.rails; ++i) {
        if (rails->left[i] != rail) {
            rails->left[kept++] = rails->left[i];
        }
    }
    rails->scheduler.rails = kept;
}

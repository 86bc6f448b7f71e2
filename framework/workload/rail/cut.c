/*
 * Takes a rail away in mid-transfer. The end whose memory is exposed goes, so
 * that it is the other one that has operations in flight.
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

static cts_move_t *move_on(const cts_rails_t *rails, unsigned rail)
{
    const cts_slot_t *slot =
            &rails->slots[rails->delivered % rails->params.window];

    for (unsigned i = 0; i < slot->message.stripe_count; ++i) {
        if ((rail > 0) && (slot->message.stripes[i].rail == rail)) {
            return slot
                    ->moves[i][cts_is(rails->t, CTS_TARGET) ? CTS_IN : CTS_OUT];
        }
    }
    cts_broken("rail %u is the first, or has no stripe of the message", rail);
}

static bool is_past(cts_move_t *move, cts_leg_t leg)
{
    cts_move_step(move);
    return (move->leg != leg);
}

static void go(cts_t *t, cts_move_t *move)
{
    cts_await(NULL, "await-accepted", "room to send a signal",
              is_past(move, CTS_LEG_OFFER));
    cts_iface_flush(move->port->entity);
    cts_barrier(t);

    /* Where the peer can be left with traffic in flight, none of it is read. */
    (reports_loss(move->port->entity) ? cts_barrier_idle : cts_barrier)(t);
    cts_entity_close_iface(move->port->entity);
    cts_barrier_idle(t);
}

static bool has_failed(cts_move_t *move, double *next_check)
{
    cts_entity_t *entity = move->port->entity;

    if (entity->errors.count > 0) {
        return true;
    }
    if (cts_has(entity, UCT_IFACE_FLAG_EP_CHECK) && (cts_now() > *next_check)) {
        *next_check = cts_now() + 0.01;
        uct_ep_check(move->port->peers[move->peer].ep, 0, NULL);
    }
    return false;
}

static void stay(cts_t *t, cts_move_t *move)
{
    cts_entity_t *entity = move->port->entity;
    double next_check    = 0;

    cts_barrier(t);
    cts_await(NULL, "await-peer-ready", "the peer to be ready",
              is_past(move, CTS_LEG_AWAIT_READY));
    if (!reports_loss(entity)) {
        cts_iface_flush(entity);
    }
    cts_barrier_idle(t);
    entity->errors.expected = true;
    cts_barrier_idle(t);

    if (reports_loss(entity)) {
        cts_await(NULL, "await-rail-lost", "word that the rail is lost",
                  has_failed(move, &next_check));
    }
}

void cts_rails_cut(cts_rails_t *rails, unsigned rail)
{
    cts_move_t *move = move_on(rails, rail);
    unsigned kept    = 0;

    cts_log_allow();
    ((move->span.side == CTS_EXPOSED) ? go : stay)(rails->t, move);
    cts_log_forbid();
    move->port->channel->lost = true;

    for (unsigned i = 0; i < rails->scheduler.rails; ++i) {
        if (rails->left[i] != rail) {
            rails->left[kept++] = rails->left[i];
        }
    }
    rails->scheduler.rails = kept;
}

/* Completion queues and their channels. */
#include "sim.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* A cell of the ring has the number of its lap above these bits. Below them it
 * has 0 while it is empty, and else 1 plus the place of a receive. */
#define LAP_SHIFT 32

typedef struct sim_channel {
    struct ibv_comp_channel channel;
    uint32_t id;
} sim_channel_t;

static sim_cq_t *own_cqs[SIM_QUEUES];

struct ibv_comp_channel *ibv_create_comp_channel(struct ibv_context *context)
{
    sim_channel_t *own = malloc(sizeof(*own));

    if (own == NULL) {
        return NULL;
    }
    own->id = ++sim_fabric->last_id;
    own->channel =
            (struct ibv_comp_channel){context, sim_channel_open(own->id)};
    if (own->channel.fd < 0) {
        free(own);
        return NULL;
    }
    return &own->channel;
}

int ibv_destroy_comp_channel(struct ibv_comp_channel *channel)
{
    if (channel->refcnt > 0) {
        return sim_error(EBUSY);
    }
    close(channel->fd);
    free(channel);
    return 0;
}

int ibv_get_cq_event(struct ibv_comp_channel *channel, struct ibv_cq **cq,
                     void **cq_context)
{
    uint32_t index;

    while (recv(channel->fd, &index, sizeof(index), 0) == sizeof(index)) {
        sim_cq_t *own = own_cqs[index % SIM_QUEUES];

        if ((own != NULL) && (own->cq.channel == channel)) {
            *cq         = &own->cq;
            *cq_context = own->cq.cq_context;
            return 0;
        }
    }
    return -1;
}

void ibv_ack_cq_events(struct ibv_cq *cq, unsigned nevents)
{
    cq->comp_events_completed += nevents;
}

struct ibv_cq *ibv_create_cq(struct ibv_context *context, int cqe,
                             void *cq_context, struct ibv_comp_channel *channel,
                             int comp_vector)
{
    sim_shared_cq_t *shared = sim_fabric->cqs + sim_first_queue();
    sim_cq_t *own;

    if ((cqe < 1) || (cqe > SIM_CQ_ENTRIES)) {
        return sim_null(EINVAL);
    }
    while ((shared < sim_fabric->cqs + SIM_QUEUES) &&
           !sim_claim(&shared->owner)) {
        ++shared;
    }
    if (shared == sim_fabric->cqs + SIM_QUEUES) {
        return sim_null(ENOMEM);
    }
    own = calloc(1, sizeof(*own));
    if (own == NULL) {
        sim_release(&shared->owner);
        return NULL;
    }
    shared->size    = cqe;
    shared->channel = (channel != NULL) ? ((sim_channel_t *)channel)->id : 0;
    shared->arming  = SIM_UNARMED;
    shared->has_overrun = false;
    shared->tail        = 0;
    memset(shared->cells, 0, cqe * sizeof(*shared->cells));

    own->cq     = (struct ibv_cq){context, channel, cq_context,
                                  shared - sim_fabric->cqs, cqe};
    own->shared = shared;
    TAILQ_INIT(&own->sends);
    own_cqs[own->cq.handle] = own;
    if (channel != NULL) {
        ++channel->refcnt;
    }
    return &own->cq;
}

int ibv_destroy_cq(struct ibv_cq *cq)
{
    sim_cq_t *own = (sim_cq_t *)cq;

    if (own->users > 0) {
        return sim_error(EBUSY);
    }
    if (cq->channel != NULL) {
        --cq->channel->refcnt;
    }
    own_cqs[cq->handle] = NULL;
    sim_release(&own->shared->owner);
    free(own);
    return 0;
}

static void signal_if_armed(sim_shared_cq_t *cq, bool is_solicited)
{
    sim_arming_t arming = cq->arming;

    if (((arming == SIM_ARMED) ||
         ((arming == SIM_ARMED_SOLICITED) && is_solicited)) &&
        atomic_compare_exchange_strong(&cq->arming, &arming, SIM_UNARMED)) {
        sim_card_signal(cq->channel, cq - sim_fabric->cqs);
    }
}

void sim_complete_send(sim_send_t *send)
{
    sim_cq_t *cq = (sim_cq_t *)send->qp->ex.qp_base.send_cq;

    TAILQ_INSERT_TAIL(&cq->sends, send, link);
    if (++cq->send_count > cq->shared->size) {
        cq->shared->has_overrun = true;
    }
    signal_if_armed(cq->shared, send->completion.status != IBV_WC_SUCCESS);
}

/* One swap publishes the completion. Whoever comes next moves the tail on, in
 * case its writer has not. */
void sim_complete_receive(const sim_shared_qp_t *qp,
                          const sim_receive_t *receive)
{
    sim_shared_cq_t *cq = &sim_fabric->cqs[qp->receive_cq];
    uint64_t place      = ((uint64_t)qp->receive_queue * SIM_RECEIVES) +
                     (receive - sim_fabric->rqs[qp->receive_queue].receives);
    bool is_solicited = receive->is_solicited, is_in = false;

    while (!is_in) {
        uint64_t tail = cq->tail, lap = tail / cq->size,
                 cell = lap << LAP_SHIFT;

        is_in = atomic_compare_exchange_strong(&cq->cells[tail % cq->size],
                                               &cell, cell + 1 + place);
        if ((cell >> LAP_SHIFT) < lap) {
            cq->has_overrun = true;
            return;
        }
        atomic_compare_exchange_strong(&cq->tail, &tail, tail + 1);
    }
    signal_if_armed(cq, is_solicited);
}

/* 1 plus the place of the receive at this position, or 0. */
static uint32_t peek(const sim_cq_t *cq, uint64_t position)
{
    uint64_t cell = cq->shared->cells[position % cq->shared->size];

    return ((cell >> LAP_SHIFT) == position / cq->shared->size) ?
                   (uint32_t)cell :
                   0;
}

static bool take_receive(sim_cq_t *cq, struct ibv_wc *completion)
{
    uint32_t size = cq->shared->size, found;

    while ((found = peek(cq, cq->head)) != 0) {
        cq->shared->cells[cq->head % size] = ((cq->head / size) + 1)
                                             << LAP_SHIFT;
        ++cq->head;
        if (sim_receive_finish((found - 1) / SIM_RECEIVES,
                               (found - 1) % SIM_RECEIVES, completion)) {
            return true;
        }
    }
    return false;
}

static void remove_send(sim_cq_t *cq, sim_send_t *send)
{
    TAILQ_REMOVE(&cq->sends, send, link);
    --cq->send_count;
    send->qp->used_slots -= send->slots;
    sim_free_send(send);
}

int sim_poll_cq(struct ibv_cq *cq, int count, struct ibv_wc *completions)
{
    sim_cq_t *own = (sim_cq_t *)cq;
    int taken     = 0;

    sim_lock();
    sim_advance();
    for (sim_send_t *send = TAILQ_FIRST(&own->sends), *next;
         (send != NULL) && (taken < count); send = next) {
        next                 = TAILQ_NEXT(send, link);
        completions[taken++] = send->completion;
        remove_send(own, send);
    }
    while ((taken < count) && take_receive(own, &completions[taken])) {
        ++taken;
    }
    sim_unlock();
    return own->shared->has_overrun ? -sim_error(EOVERFLOW) : taken;
}

/* As ConnectX does, it also signals completions that wait already. */
int sim_notify_cq(struct ibv_cq *cq, int solicited_only)
{
    sim_cq_t *own = (sim_cq_t *)cq;
    uint32_t found;

    sim_lock();
    if (own->shared->arming != SIM_ARMED) {
        own->shared->arming = solicited_only ? SIM_ARMED_SOLICITED : SIM_ARMED;
    }
    if (own->send_count > 0) {
        signal_if_armed(own->shared, false);
    }
    for (uint64_t position = own->head; (own->shared->arming != SIM_UNARMED) &&
                                        ((found = peek(own, position)) != 0);
         ++position) {
        const sim_shared_rq_t *rq =
                &sim_fabric->rqs[(found - 1) / SIM_RECEIVES];

        signal_if_armed(own->shared,
                        rq->receives[(found - 1) % SIM_RECEIVES].is_solicited);
    }
    sim_unlock();
    return 0;
}

void sim_forget_sends(sim_cq_t *cq, const sim_qp_t *qp)
{
    for (sim_send_t *send = TAILQ_FIRST(&cq->sends), *next; send != NULL;
         send             = next) {
        next = TAILQ_NEXT(send, link);
        if (send->qp == qp) {
            remove_send(cq, send);
        }
    }
}

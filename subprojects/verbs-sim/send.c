/*
 * Send queues. A send is checked as it is posted, is delivered some time later,
 * and completes later still. Only SRD lets one overtake another.
 */
#include "sim.h"

#include <stdlib.h>

#define USUAL_DELAY_SECONDS   30e-6
#define LONG_DELAY_SECONDS    500e-6
#define LONG_DELAY_ONE_IN     300
#define FIRST_DELAY_SECONDS   2e-3 /* The path to the peer is not yet known */
#define RETRY_SECONDS         20e-6
#define LONGEST_RETRY_SECONDS 10e-3

#define PROCESS_SENDS_MAX 32768

static LIST_HEAD(, sim_qp) busy_qps;

/* Not on the heap, where sends in flight would look like a leak of UCX. */
static sim_send_t all_sends[PROCESS_SENDS_MAX];
static size_t used_sends;
static sim_sends_t free_sends = TAILQ_HEAD_INITIALIZER(free_sends);

/* Marsaglia's xorshift, on a state that is never 0. */
static uint32_t roll(sim_qp_t *qp)
{
    qp->dice ^= qp->dice << 13;
    qp->dice ^= qp->dice >> 7;
    qp->dice ^= qp->dice << 17;
    return (qp->dice * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

bool sim_happens(sim_qp_t *qp, unsigned one_in)
{
    return (sim_seed != 0) && (roll(qp) % one_in == 0);
}

static double delay(sim_qp_t *qp)
{
    double most = sim_happens(qp, LONG_DELAY_ONE_IN) ? LONG_DELAY_SECONDS :
                  sim_happens(qp, 2)                 ? USUAL_DELAY_SECONDS :
                                                       0;

    return most * roll(qp) / UINT32_MAX;
}

static uint64_t length_of(const struct ibv_send_wr *wr)
{
    uint64_t length = 0;

    for (int i = 0; i < wr->num_sge; ++i) {
        length += wr->sg_list[i].length;
    }
    return length;
}

static bool allows(enum ibv_qp_type type, enum ibv_wr_opcode opcode)
{
    switch (opcode) {
    case IBV_WR_SEND:
        return true;
    case IBV_WR_RDMA_READ:
    case IBV_WR_RDMA_WRITE:
        return type != IBV_QPT_UD;
    case IBV_WR_ATOMIC_CMP_AND_SWP:
    case IBV_WR_ATOMIC_FETCH_AND_ADD:
        return type == IBV_QPT_RC;
    default:
        return false;
    }
}

static int check(const sim_qp_t *qp, const struct ibv_send_wr *wr)
{
    const struct ibv_qp_cap *cap = &qp->attr.cap;
    bool is_send                 = wr->opcode == IBV_WR_SEND;

    if ((qp->shared->state < IBV_QPS_RTS) ||
        !allows(qp->shared->type, wr->opcode) ||
        ((unsigned)wr->num_sge > cap->max_send_sge) ||
        (!is_send && ((unsigned)wr->num_sge > sim_model->max_rdma_sge))) {
        return EINVAL;
    }
    if ((wr->send_flags & IBV_SEND_INLINE) &&
        ((length_of(wr) > cap->max_inline_data) ||
         (!is_send && (wr->opcode != IBV_WR_RDMA_WRITE)))) {
        return EINVAL;
    }
    return (qp->used_slots >= cap->max_send_wr) ? ENOMEM : 0;
}

static sim_send_t *allocate_send(void)
{
    sim_send_t *send = TAILQ_FIRST(&free_sends);

    if (send == NULL) {
        return (used_sends < PROCESS_SENDS_MAX) ? &all_sends[used_sends++] :
                                                  NULL;
    }
    TAILQ_REMOVE(&free_sends, send, link);
    return memset(send, 0, offsetof(sim_send_t, entries));
}

void sim_free_send(sim_send_t *send)
{
    TAILQ_INSERT_HEAD(&free_sends, send, link);
}

static sim_send_t *copy_request(const struct ibv_send_wr *wr)
{
    bool is_inline   = wr->send_flags & IBV_SEND_INLINE;
    sim_send_t *send = allocate_send();
    char *data;

    if (send == NULL) {
        return NULL;
    }
    send->wr                  = *wr;
    send->completion.byte_len = length_of(wr);
    data                      = send->inline_data;
    for (int i = 0; i < wr->num_sge; ++i) {
        if (!is_inline) {
            send->entries[i] = wr->sg_list[i];
        } else if (wr->sg_list[i].length > 0) {
            data = mempcpy(data, (void *)(uintptr_t)wr->sg_list[i].addr,
                           wr->sg_list[i].length);
        }
    }
    if (is_inline) {
        send->wr.num_sge = 1;
        send->entries[0] =
                (struct ibv_sge){(uintptr_t)send->inline_data, length_of(wr)};
    }
    return send;
}

static void complete(sim_qp_t *qp, sim_send_t *send)
{
    TAILQ_REMOVE(&qp->sends, send, link);
    if (TAILQ_EMPTY(&qp->sends)) {
        LIST_REMOVE(qp, link);
    }
    ++qp->unsignalled;
    if (qp->signals_all || (send->wr.send_flags & IBV_SEND_SIGNALED) ||
        (send->completion.status != IBV_WC_SUCCESS)) {
        send->slots     = qp->unsignalled;
        qp->unsignalled = 0;
        sim_complete_send(send);
    } else {
        sim_free_send(send);
    }
}

static double backoff(const sim_send_t *send, double now)
{
    double seconds = RETRY_SECONDS + ((now - send->posted) / 2);

    return (seconds < LONGEST_RETRY_SECONDS) ? seconds : LONGEST_RETRY_SECONDS;
}

static void advance(sim_qp_t *qp, double now)
{
    bool is_ordered = qp->shared->type != IBV_QPT_DRIVER;

    for (sim_send_t *send = TAILQ_FIRST(&qp->sends), *next; send != NULL;
         send             = next) {
        next = TAILQ_NEXT(send, link);
        if (!send->is_done && (send->due <= now)) {
            send->is_done = sim_deliver(send);
            send->due = now + (send->is_done ? delay(qp) : backoff(send, now));
        }
        if (!send->is_done && is_ordered) {
            return;
        }
        if (send->is_done && (send->due <= now) &&
            (!is_ordered || (send == TAILQ_FIRST(&qp->sends)))) {
            complete(qp, send);
        }
    }
}

bool sim_advance(void)
{
    double now = LIST_EMPTY(&busy_qps) ? 0 : sim_now();

    for (sim_qp_t *qp = LIST_FIRST(&busy_qps), *next; qp != NULL; qp = next) {
        next = LIST_NEXT(qp, link);
        advance(qp, now);
    }
    return !LIST_EMPTY(&busy_qps);
}

int sim_post_one(sim_qp_t *qp, const struct ibv_send_wr *wr,
                 const struct ibv_send_wr *address)
{
    bool is_connected = qp->shared->type == IBV_QPT_RC;
    int error = (is_connected || (address->wr.ud.ah != NULL)) ? check(qp, wr) :
                                                                EINVAL;
    sim_send_t *send = (error == 0) ? copy_request(wr) : NULL;

    if (send == NULL) {
        return sim_error((error != 0) ? error : ENOMEM);
    }
    send->qp      = qp;
    send->address = is_connected ? qp->attr.ah_attr :
                                   ((sim_ah_t *)address->wr.ud.ah)->attr;
    send->peer =
            is_connected ? qp->attr.dest_qp_num : address->wr.ud.remote_qpn;
    send->qkey             = is_connected ? 0 : address->wr.ud.remote_qkey;
    send->posted           = sim_now();
    send->due              = send->posted + ((qp->has_sent || (sim_seed == 0)) ?
                                                     delay(qp) :
                                                     FIRST_DELAY_SECONDS);
    qp->has_sent           = true;
    send->completion.wr_id = wr->wr_id;
    send->completion.qp_num = qp->shared->number;

    ++qp->used_slots;
    if (TAILQ_EMPTY(&qp->sends)) {
        LIST_INSERT_HEAD(&busy_qps, qp, link);
    }
    TAILQ_INSERT_TAIL(&qp->sends, send, link);
    advance(qp, send->posted);
    if (!TAILQ_EMPTY(&qp->sends)) {
        sim_card_wake();
    }
    return 0;
}

int sim_post_send(struct ibv_qp *qp, struct ibv_send_wr *wr,
                  struct ibv_send_wr **bad)
{
    int error = 0;

    sim_lock();
    while ((wr != NULL) &&
           ((error = sim_post_one((sim_qp_t *)qp, wr, wr)) == 0)) {
        wr = wr->next;
    }
    sim_unlock();
    *bad = wr;
    return error;
}

void sim_drop_sends(sim_qp_t *qp)
{
    if (!TAILQ_EMPTY(&qp->sends)) {
        LIST_REMOVE(qp, link);
    }
    for (sim_send_t *send = TAILQ_FIRST(&qp->sends), *next; send != NULL;
         send             = next) {
        next = TAILQ_NEXT(send, link);
        sim_free_send(send);
    }
}

void sim_forget_parent(void)
{
    while (!LIST_EMPTY(&busy_qps)) {
        sim_qp_t *qp = LIST_FIRST(&busy_qps);

        sim_drop_sends(qp);
        TAILQ_INIT(&qp->sends);
    }
}

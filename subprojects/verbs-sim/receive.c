/* Receive queues, shared or of one queue pair. */
#include "sim.h"

#include <stdlib.h>

static sim_rq_t *own_rqs[SIM_QUEUES];

sim_rq_t *sim_rq_create(unsigned size)
{
    sim_rq_t *own =
            (size <= SIM_RECEIVES) ?
                    calloc(1, sizeof(*own) + (size * sizeof(*own->free))) :
                    sim_null(EINVAL);

    if (own == NULL) {
        return NULL;
    }
    for (unsigned i = sim_first_queue(); i < SIM_QUEUES; ++i) {
        if (sim_claim(&sim_fabric->rqs[i].owner)) {
            own->shared        = &sim_fabric->rqs[i];
            own->shared->taken = own->shared->posted;
            own->size          = size;
            own->srq.handle    = i;
            return own_rqs[i]  = own;
        }
    }
    free(own);
    return sim_null(ENOMEM);
}

void sim_rq_destroy(sim_rq_t *rq)
{
    own_rqs[rq->srq.handle] = NULL;
    sim_release(&rq->shared->owner);
    free(rq);
}

struct ibv_srq *ibv_create_srq(struct ibv_pd *pd,
                               struct ibv_srq_init_attr *srq_init_attr)
{
    sim_rq_t *own;

    if (sim_model->is_efa || (srq_init_attr->attr.max_sge > 1)) {
        return sim_null(sim_model->is_efa ? EOPNOTSUPP : EINVAL);
    }
    own = sim_rq_create(srq_init_attr->attr.max_wr);
    if (own != NULL) {
        own->srq.context     = pd->context;
        own->srq.srq_context = srq_init_attr->srq_context;
        own->srq.pd          = pd;
        ++((sim_pd_t *)pd)->users;
    }
    return (struct ibv_srq *)own;
}

int ibv_destroy_srq(struct ibv_srq *srq)
{
    if (((sim_rq_t *)srq)->users > 0) {
        return sim_error(EBUSY);
    }
    --((sim_pd_t *)srq->pd)->users;
    sim_lock();
    sim_rq_destroy((sim_rq_t *)srq);
    sim_unlock();
    return 0;
}

static int post_one(sim_rq_t *rq, const struct ibv_recv_wr *wr)
{
    sim_shared_rq_t *shared = rq->shared;
    unsigned index;

    if (wr->num_sge != 1) {
        return EINVAL;
    }
    if ((rq->free_count == 0) && (rq->fresh == rq->size)) {
        return ENOMEM;
    }
    index = (rq->free_count > 0) ? rq->free[--rq->free_count] : rq->fresh++;
    shared->receives[index] =
            (sim_receive_t){*wr->sg_list, {.wr_id = wr->wr_id}};
    shared->ring[shared->posted % SIM_RECEIVES] = index;
    ++shared->posted;
    return 0;
}

int sim_post_srq_recv(struct ibv_srq *srq, struct ibv_recv_wr *wr,
                      struct ibv_recv_wr **bad)
{
    int error = 0;

    sim_lock();
    while ((wr != NULL) && ((error = post_one((sim_rq_t *)srq, wr)) == 0)) {
        wr = wr->next;
    }
    sim_unlock();
    *bad = wr;
    return (error != 0) ? sim_error(error) : 0;
}

int sim_post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr,
                  struct ibv_recv_wr **bad)
{
    if ((qp->srq != NULL) || (qp->state == IBV_QPS_RESET)) {
        *bad = wr;
        return sim_error(EINVAL);
    }
    return sim_post_srq_recv(&((sim_qp_t *)qp)->rq->srq, wr, bad);
}

sim_receive_t *sim_receive_take(sim_shared_rq_t *rq)
{
    uint64_t taken = rq->taken;

    while (taken != rq->posted) {
        unsigned index = rq->ring[taken % SIM_RECEIVES];

        if (atomic_compare_exchange_strong(&rq->taken, &taken, taken + 1)) {
            return &rq->receives[index];
        }
    }
    return NULL;
}

bool sim_receive_finish(unsigned queue, unsigned index,
                        struct ibv_wc *completion)
{
    sim_rq_t *rq = own_rqs[queue];

    if ((rq == NULL) || (rq->free_count == rq->fresh)) {
        return false;
    }
    *completion                = rq->shared->receives[index].completion;
    rq->free[rq->free_count++] = index;
    return true;
}

/* Queue pairs and their states. */
#include "sim.h"

#include <stdlib.h>

#define QP_NUMBERS (1u << 24)

static int check_init(const struct ibv_qp_init_attr *attr)
{
    enum ibv_qp_type reliable = sim_model->is_efa ? IBV_QPT_DRIVER : IBV_QPT_RC;

    if ((attr->qp_type != IBV_QPT_UD) && (attr->qp_type != reliable)) {
        return EOPNOTSUPP;
    }
    return ((attr->cap.max_send_wr > SIM_SENDS_MAX) ||
            (attr->cap.max_send_sge > sim_model->max_sge) ||
            (attr->cap.max_inline_data > sim_model->max_inline) ||
            (attr->send_cq == NULL) || (attr->recv_cq == NULL)) ?
                   EINVAL :
                   0;
}

/* A number comes again only after all others, so a late send finds nobody. */
static sim_shared_qp_t *claim_number(void)
{
    for (unsigned tries = 0; tries < SIM_QPS; ++tries) {
        uint32_t number = 2 + (++sim_fabric->last_qp % (QP_NUMBERS - 3));
        sim_shared_qp_t *shared = &sim_fabric->qps[number % SIM_QPS];

        if (sim_claim(&shared->owner)) {
            shared->state  = IBV_QPS_RESET;
            shared->number = number;
            return shared;
        }
    }
    return sim_null(ENOMEM);
}

static void count_user(sim_qp_t *qp, int change)
{
    const struct ibv_qp *base = &qp->ex.qp_base;

    ((sim_pd_t *)base->pd)->users += change;
    ((sim_cq_t *)base->send_cq)->users += change;
    ((sim_cq_t *)base->recv_cq)->users += change;
    qp->rq->users += change;
}

struct ibv_qp *sim_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr)
{
    int error     = check_init(attr);
    sim_qp_t *own = (error == 0) ? calloc(1, sizeof(*own)) : sim_null(error);

    if ((own == NULL) || ((own->shared = claim_number()) == NULL)) {
        free(own);
        return NULL;
    }
    own->rq = (attr->srq != NULL) ? (sim_rq_t *)attr->srq :
                                    sim_rq_create(attr->cap.max_recv_wr);
    if (own->rq == NULL) {
        sim_release(&own->shared->owner);
        free(own);
        return NULL;
    }
    own->shared->type          = attr->qp_type;
    own->shared->pd            = pd->handle;
    own->shared->receive_queue = own->rq->srq.handle;
    own->shared->receive_cq    = attr->recv_cq->handle;

    own->ex.qp_base  = (struct ibv_qp){.context    = pd->context,
                                       .qp_context = attr->qp_context,
                                       .pd         = pd,
                                       .send_cq    = attr->send_cq,
                                       .recv_cq    = attr->recv_cq,
                                       .srq        = attr->srq,
                                       .qp_num     = own->shared->number,
                                       .qp_type    = attr->qp_type};
    own->attr.cap    = attr->cap;
    own->signals_all = attr->sq_sig_all;
    own->dice        = (sim_seed << 32) + own->shared->number;
    TAILQ_INIT(&own->sends);
    sim_add_builders(&own->ex);
    sim_lock();
    count_user(own, 1);
    sim_unlock();
    return &own->ex.qp_base;
}

/* Only libefa makes the queue pairs of the type DRIVER. */
struct ibv_qp *ibv_create_qp(struct ibv_pd *pd,
                             struct ibv_qp_init_attr *qp_init_attr)
{
    return (qp_init_attr->qp_type == IBV_QPT_DRIVER) ?
                   sim_null(EOPNOTSUPP) :
                   sim_create_qp(pd, qp_init_attr);
}

/* The extended attributes begin with the plain ones. */
struct ibv_qp *sim_create_qp_ex(struct ibv_context *context,
                                struct ibv_qp_init_attr_ex *attr)
{
    return ibv_create_qp(attr->pd, (struct ibv_qp_init_attr *)attr);
}

int ibv_destroy_qp(struct ibv_qp *qp)
{
    sim_qp_t *own = (sim_qp_t *)qp;

    sim_lock();
    sim_release(&own->shared->owner);
    sim_drop_sends(own);
    sim_forget_sends((sim_cq_t *)qp->send_cq, own);
    sim_drop_events(own);
    count_user(own, -1);
    if (qp->srq == NULL) {
        sim_rq_destroy(own->rq);
    }
    sim_unlock();
    free(own);
    return 0;
}

void sim_fail_qp(sim_qp_t *qp)
{
    if ((qp->shared->state != IBV_QPS_ERR) && (qp->ex.qp_base.srq != NULL)) {
        sim_raise(qp, IBV_EVENT_QP_LAST_WQE_REACHED);
    }
    qp->shared->state = IBV_QPS_ERR;
}

/* The attributes that the specification requires for a step. */
static int required_mask(enum ibv_qp_type type, enum ibv_qp_state to)
{
    bool is_connected = type == IBV_QPT_RC;

    switch (to) {
    case IBV_QPS_INIT:
        return IBV_QP_PKEY_INDEX | IBV_QP_PORT |
               (is_connected ? IBV_QP_ACCESS_FLAGS : IBV_QP_QKEY);
    case IBV_QPS_RTR:
        return is_connected ?
                       IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
                               IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
                               IBV_QP_MIN_RNR_TIMER :
                       0;
    case IBV_QPS_RTS:
        return IBV_QP_SQ_PSN |
               (is_connected ?
                        IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                                IBV_QP_MAX_QP_RD_ATOMIC :
                        0);
    default:
        return 0;
    }
}

static int check_step(const sim_qp_t *qp, const struct ibv_qp_attr *attr,
                      int mask)
{
    int required =
            IBV_QP_STATE | required_mask(qp->shared->type, attr->qp_state);
    bool is_next = (attr->qp_state == qp->shared->state + 1) &&
                   (attr->qp_state <= IBV_QPS_RTS);

    if ((!is_next && (attr->qp_state != IBV_QPS_ERR)) ||
        ((mask & required) != required) ||
        ((mask & IBV_QP_PKEY_INDEX) && (attr->pkey_index != 0))) {
        return EINVAL;
    }
    return (mask & IBV_QP_AV) ? sim_check_address(&attr->ah_attr) : 0;
}

static void take_attributes(sim_qp_t *qp, const struct ibv_qp_attr *attr,
                            int mask)
{
    if (mask & IBV_QP_QKEY) {
        qp->shared->qkey = attr->qkey;
    }
    if (mask & IBV_QP_ACCESS_FLAGS) {
        qp->shared->access = attr->qp_access_flags;
    }
    if (mask & IBV_QP_AV) {
        qp->attr.ah_attr = attr->ah_attr;
        qp->shared->peer = qp->attr.dest_qp_num = attr->dest_qp_num;
    }
    if (mask & IBV_QP_TIMEOUT) {
        qp->attr.timeout   = attr->timeout;
        qp->attr.retry_cnt = attr->retry_cnt;
    }
}

int ibv_modify_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask)
{
    sim_qp_t *own = (sim_qp_t *)qp;
    int error;

    sim_lock();
    error = check_step(own, attr, attr_mask);
    if (error == 0) {
        take_attributes(own, attr, attr_mask);
        if (attr->qp_state == IBV_QPS_ERR) {
            sim_fail_qp(own);
        }
        own->shared->state = qp->state = attr->qp_state;
    }
    sim_unlock();
    return (error != 0) ? sim_error(error) : 0;
}

int ibv_query_qp(struct ibv_qp *qp, struct ibv_qp_attr *attr, int attr_mask,
                 struct ibv_qp_init_attr *init_attr)
{
    const sim_qp_t *own = (sim_qp_t *)qp;

    *attr          = own->attr;
    attr->qp_state = own->shared->state;
    *init_attr     = (struct ibv_qp_init_attr){
                qp->qp_context, qp->send_cq, qp->recv_cq,     qp->srq,
                attr->cap,      qp->qp_type, own->signals_all};
    return 0;
}

int ibv_query_ece(struct ibv_qp *qp, struct ibv_ece *ece)
{
    return sim_error(EOPNOTSUPP);
}

int ibv_set_ece(struct ibv_qp *qp, struct ibv_ece *ece)
{
    return sim_error(EOPNOTSUPP);
}

/* libefa, and the ibv_wr_ calls by which UCX posts RDMA operations on EFA. */
#include "sim.h"

#include <infiniband/efadv.h>

/* RDMA reads, retries of a receiver that is not ready, completions with the
 * sender's GID, and RDMA writes. Older headers lack the names. */
#define DEVICE_CAPS 0xf

int efadv_query_device(struct ibv_context *ibvctx,
                       struct efadv_device_attr *attr, uint32_t inlen)
{
    if (!sim_model->is_efa) {
        return EOPNOTSUPP;
    }
    memset(attr, 0, inlen);
    attr->max_sq_wr       = SIM_SENDS_MAX;
    attr->max_rq_wr       = SIM_RECEIVES;
    attr->max_sq_sge      = sim_model->max_sge;
    attr->max_rq_sge      = 1;
    attr->inline_buf_size = sim_model->max_inline;
    attr->device_caps     = DEVICE_CAPS;
    attr->max_rdma_size   = SIM_RDMA_MAX;
    return 0;
}

struct ibv_qp *efadv_create_qp_ex(struct ibv_context *ibvctx,
                                  struct ibv_qp_init_attr_ex *attr_ex,
                                  struct efadv_qp_init_attr *efa_attr,
                                  uint32_t inlen)
{
    return efadv_create_driver_qp(attr_ex->pd,
                                  (struct ibv_qp_init_attr *)attr_ex,
                                  efa_attr->driver_qp_type);
}

struct ibv_qp *efadv_create_driver_qp(struct ibv_pd *ibvpd,
                                      struct ibv_qp_init_attr *attr,
                                      uint32_t driver_qp_type)
{
    return (driver_qp_type == EFADV_QP_DRIVER_TYPE_SRD) ?
                   sim_create_qp(ibvpd, attr) :
                   sim_null(EINVAL);
}

struct ibv_qp_ex *ibv_qp_to_qp_ex(struct ibv_qp *qp)
{
    return (struct ibv_qp_ex *)qp;
}

/* One request fits between the start and the end. */
static void start(struct ibv_qp_ex *qp)
{
    ((sim_qp_t *)qp)->built_address.wr.ud.ah = NULL;
}

static void build_rdma(struct ibv_qp_ex *qp, enum ibv_wr_opcode opcode,
                       uint32_t rkey, uint64_t address)
{
    sim_qp_t *own = (sim_qp_t *)qp;

    own->built = (struct ibv_send_wr){.wr_id      = qp->wr_id,
                                      .sg_list    = own->built_entries,
                                      .opcode     = opcode,
                                      .send_flags = qp->wr_flags,
                                      .wr.rdma    = {address, rkey}};
}

static void build_read(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address)
{
    build_rdma(qp, IBV_WR_RDMA_READ, rkey, address);
}

static void build_write(struct ibv_qp_ex *qp, uint32_t rkey, uint64_t address)
{
    build_rdma(qp, IBV_WR_RDMA_WRITE, rkey, address);
}

static void set_entries(struct ibv_qp_ex *qp, size_t count,
                        const struct ibv_sge *entries)
{
    sim_qp_t *own = (sim_qp_t *)qp;

    own->built.num_sge = (int)count;
    if (count <= SIM_SGE_MAX) {
        memcpy(own->built_entries, entries, count * sizeof(*entries));
    }
}

static void set_address(struct ibv_qp_ex *qp, struct ibv_ah *ah,
                        uint32_t number, uint32_t qkey)
{
    ((sim_qp_t *)qp)->built_address =
            (struct ibv_send_wr){.wr.ud = {ah, number, qkey}};
}

static int post(struct ibv_qp_ex *qp)
{
    sim_qp_t *own = (sim_qp_t *)qp;
    int error;

    sim_lock();
    error = sim_post_one(own, &own->built, &own->built_address);
    sim_unlock();
    return error;
}

void sim_add_builders(struct ibv_qp_ex *qp)
{
    qp->wr_start        = start;
    qp->wr_rdma_read    = build_read;
    qp->wr_rdma_write   = build_write;
    qp->wr_set_sge_list = set_entries;
    qp->wr_set_ud_addr  = set_address;
    qp->wr_complete     = post;
}

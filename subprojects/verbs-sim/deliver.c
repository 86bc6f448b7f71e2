/* Carries out one send, by reading and writing the memory of its peer. */
#include "sim.h"

#include <sys/uio.h>

#define GRH_SIZE 40

#define LOSS_ONE_IN      1000
#define DUPLICATE_ONE_IN 200
#define NOT_READY_ONE_IN 50

/* A card would retry for as long as the queue pair's time-out says. */
#define GONE_SECONDS 2e-3

/* In place of a status. */
#define AGAIN (-1)

typedef struct transfer {
    sim_send_t *send;
    const sim_shared_qp_t *own;
    sim_shared_qp_t *peer;
    pid_t peer_pid;
    struct iovec local[SIM_SGE_MAX];
    size_t length;
} transfer_t;

static int peer_is_gone(const transfer_t *transfer)
{
    if (transfer->own->type == IBV_QPT_UD) {
        return IBV_WC_SUCCESS;
    }
    if (sim_now() < transfer->send->posted + GONE_SECONDS) {
        return AGAIN;
    }
    return sim_model->is_efa ? IBV_WC_REM_INV_RD_REQ_ERR : IBV_WC_RETRY_EXC_ERR;
}

static int peer_is_not_connected(const transfer_t *transfer)
{
    const struct ibv_qp_attr *attr = &transfer->send->qp->attr;
    double seconds =
            4.096e-6 * (double)(1ull << attr->timeout) * (attr->retry_cnt + 1);

    return ((transfer->own->type == IBV_QPT_RC) &&
            sim_is_alive(transfer->peer_pid) &&
            ((attr->timeout == 0) ||
             (sim_now() < transfer->send->posted + seconds))) ?
                   AGAIN :
                   peer_is_gone(transfer);
}

static int gather(transfer_t *transfer)
{
    const sim_send_t *send = transfer->send;
    bool is_read           = (send->wr.opcode != IBV_WR_SEND) &&
                   (send->wr.opcode != IBV_WR_RDMA_WRITE);
    size_t most = (transfer->own->type == IBV_QPT_UD) ? SIM_MTU :
                  (send->wr.opcode == IBV_WR_SEND)    ? sim_model->max_message :
                                                        SIM_RDMA_MAX;

    for (int i = 0; i < send->wr.num_sge; ++i) {
        const struct ibv_sge *entry = &send->entries[i];
        uint64_t address =
                (send->wr.send_flags & IBV_SEND_INLINE) ?
                        entry->addr :
                        sim_translate(entry->lkey, transfer->own, entry->addr,
                                      entry->length,
                                      is_read ? IBV_ACCESS_LOCAL_WRITE : 0);

        if ((address == 0) && (entry->length > 0)) {
            return IBV_WC_LOC_PROT_ERR;
        }
        transfer->local[i] =
                (struct iovec){(void *)(uintptr_t)address, entry->length};
        transfer->length += entry->length;
    }
    return (transfer->length > most) ? IBV_WC_LOC_LEN_ERR : IBV_WC_SUCCESS;
}

static bool copy(const transfer_t *transfer, const struct iovec *local,
                 int count, uint64_t address, size_t length, bool is_read)
{
    struct iovec remote = {(void *)(uintptr_t)address, length};

    return (length == 0) ? sim_is_alive(transfer->peer_pid) :
                           (is_read ? process_vm_readv : process_vm_writev)(
                                   transfer->peer_pid, local, count, &remote, 1,
                                   0) == (ssize_t)length;
}

static int send_message(const transfer_t *transfer)
{
    const sim_send_t *send = transfer->send;
    bool is_datagram       = transfer->own->type == IBV_QPT_UD;
    size_t header          = is_datagram ? GRH_SIZE : 0;
    sim_shared_rq_t *rq    = &sim_fabric->rqs[transfer->peer->receive_queue];
    sim_receive_t *receive;
    enum ibv_wc_status status = IBV_WC_SUCCESS;
    uint64_t address;

    /* Another process may have taken over the queue of a dead one. */
    if (rq->owner != transfer->peer_pid) {
        return peer_is_gone(transfer);
    }
    receive = sim_receive_take(rq);
    if (receive == NULL) {
        return (!is_datagram && sim_is_alive(transfer->peer_pid)) ?
                       AGAIN :
                       peer_is_gone(transfer);
    }
    address = sim_translate(receive->buffer.lkey, transfer->peer,
                            receive->buffer.addr, receive->buffer.length,
                            IBV_ACCESS_LOCAL_WRITE);
    if ((address == 0) ||
        (header + transfer->length > receive->buffer.length)) {
        status = (address == 0) ? IBV_WC_LOC_PROT_ERR : IBV_WC_LOC_LEN_ERR;
    } else if (!copy(transfer, transfer->local, send->wr.num_sge,
                     address + header, transfer->length, false)) {
        return peer_is_gone(transfer);
    }
    if ((transfer->peer->owner != transfer->peer_pid) ||
        (transfer->peer->number != send->peer)) {
        return peer_is_gone(transfer);
    }
    receive->completion   = (struct ibv_wc){.wr_id    = receive->completion.wr_id,
                                            .status   = status,
                                            .opcode   = IBV_WC_RECV,
                                            .byte_len = header + transfer->length,
                                            .qp_num   = send->peer,
                                            .src_qp   = transfer->own->number,
                                            .slid     = send->address.dlid};
    receive->is_solicited = (send->wr.send_flags & IBV_SEND_SOLICITED) ||
                            (status != IBV_WC_SUCCESS);
    sim_complete_receive(transfer->peer, receive);
    return ((status == IBV_WC_SUCCESS) || is_datagram) ? IBV_WC_SUCCESS :
                                                         IBV_WC_REM_INV_REQ_ERR;
}

static int send_datagram(const transfer_t *transfer)
{
    sim_qp_t *qp = transfer->send->qp;

    if ((transfer->send->qkey != transfer->peer->qkey) ||
        sim_happens(qp, LOSS_ONE_IN)) {
        return IBV_WC_SUCCESS;
    }
    if (sim_happens(qp, DUPLICATE_ONE_IN)) {
        send_message(transfer);
    }
    return send_message(transfer);
}

/* 0 unless both the key and the peer's queue pair allow the access. */
static uint64_t find_remote(const transfer_t *transfer, uint32_t key,
                            uint64_t iova, unsigned access)
{
    return ((transfer->own->type == IBV_QPT_RC) &&
            !(transfer->peer->access & access)) ?
                   0 :
                   sim_translate(key, transfer->peer, iova, transfer->length,
                                 access);
}

static int move_data(const transfer_t *transfer)
{
    const struct ibv_send_wr *wr = &transfer->send->wr;
    bool is_read                 = wr->opcode == IBV_WR_RDMA_READ;
    uint64_t address             = find_remote(
                        transfer, wr->wr.rdma.rkey, wr->wr.rdma.remote_addr,
            is_read ? IBV_ACCESS_REMOTE_READ : IBV_ACCESS_REMOTE_WRITE);

    if ((address == 0) && (transfer->length > 0)) {
        return IBV_WC_REM_ACCESS_ERR;
    }
    return copy(transfer, transfer->local, wr->num_sge, address,
                transfer->length, is_read) ?
                   IBV_WC_SUCCESS :
                   peer_is_gone(transfer);
}

static int apply_atomic(const transfer_t *transfer)
{
    const struct ibv_send_wr *wr = &transfer->send->wr;
    sim_owner_t *lock =
            &sim_fabric->atomic_locks[transfer->peer_pid % SIM_ATOMIC_LOCKS];
    uint64_t address =
            find_remote(transfer, wr->wr.atomic.rkey, wr->wr.atomic.remote_addr,
                        IBV_ACCESS_REMOTE_ATOMIC);
    uint64_t before = 0, after;
    bool is_there;

    if ((wr->num_sge != 1) || (transfer->length != sizeof(before))) {
        return IBV_WC_LOC_LEN_ERR;
    }
    if ((address == 0) || (address % sizeof(before) != 0)) {
        return (address == 0) ? IBV_WC_REM_ACCESS_ERR : IBV_WC_REM_INV_REQ_ERR;
    }
    if (!sim_claim(lock)) {
        return AGAIN;
    }
    is_there = copy(transfer, &(struct iovec){&before, sizeof(before)}, 1,
                    address, sizeof(before), true);
    after    = (wr->opcode == IBV_WR_ATOMIC_FETCH_AND_ADD) ?
                       before + wr->wr.atomic.compare_add :
               (before == wr->wr.atomic.compare_add) ? wr->wr.atomic.swap :
                                                       before;
    if (is_there && (after != before)) {
        copy(transfer, &(struct iovec){&after, sizeof(after)}, 1, address,
             sizeof(after), false);
    }
    sim_release(lock);
    if (!is_there) {
        return peer_is_gone(transfer);
    }
    memcpy(transfer->local->iov_base, &before, sizeof(before));
    return IBV_WC_SUCCESS;
}

static int carry_out(sim_send_t *send)
{
    transfer_t transfer         = {send, send->qp->shared,
                                   &sim_fabric->qps[send->peer % SIM_QPS]};
    const sim_shared_qp_t *peer = transfer.peer;
    int status = (transfer.own->state == IBV_QPS_ERR) ? IBV_WC_WR_FLUSH_ERR :
                                                        gather(&transfer);

    if (status != IBV_WC_SUCCESS) {
        return status;
    }
    transfer.peer_pid = peer->owner;
    if (!sim_is_own_address(&send->address) || (transfer.peer_pid == 0) ||
        (peer->number != send->peer) || (peer->type != transfer.own->type) ||
        (peer->state == IBV_QPS_ERR)) {
        return peer_is_gone(&transfer);
    }
    if ((peer->state < IBV_QPS_RTR) ||
        ((peer->type == IBV_QPT_RC) && (peer->peer != transfer.own->number))) {
        return peer_is_not_connected(&transfer);
    }
    switch (send->wr.opcode) {
    case IBV_WR_SEND:
        if (peer->type == IBV_QPT_UD) {
            return send_datagram(&transfer);
        }
        return sim_happens(send->qp, NOT_READY_ONE_IN) ?
                       AGAIN :
                       send_message(&transfer);
    case IBV_WR_RDMA_READ:
    case IBV_WR_RDMA_WRITE:
        return move_data(&transfer);
    default:
        return apply_atomic(&transfer);
    }
}

bool sim_deliver(sim_send_t *send)
{
    static const enum ibv_wc_opcode opcodes[] = {
            [IBV_WR_SEND]                 = IBV_WC_SEND,
            [IBV_WR_RDMA_READ]            = IBV_WC_RDMA_READ,
            [IBV_WR_RDMA_WRITE]           = IBV_WC_RDMA_WRITE,
            [IBV_WR_ATOMIC_CMP_AND_SWP]   = IBV_WC_COMP_SWAP,
            [IBV_WR_ATOMIC_FETCH_AND_ADD] = IBV_WC_FETCH_ADD};
    int status = carry_out(send);

    if (status == AGAIN) {
        return false;
    }
    send->completion.status = status;
    send->completion.opcode = opcodes[send->wr.opcode];
    if ((status != IBV_WC_SUCCESS) && (send->qp->shared->type == IBV_QPT_RC)) {
        sim_fail_qp(send->qp);
    }
    return true;
}

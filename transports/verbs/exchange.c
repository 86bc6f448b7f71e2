/* One message each way in plain verbs, as ibv_rc_pingpong sends them. */
#include "port.h"

#include <ctype.h>
#include <errno.h>
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

#define TIMEOUT_SECONDS 1.0
#define QKEY            0x11111111
#define FULL_MEMBER     0x8000
#define PROBLEM_MAX     160

/* 4.096 us times two to this power is 67 ms. */
#define ACK_TIMEOUT 14
#define RETRIES     6

typedef struct qp_address {
    union ibv_gid gid;
    uint32_t qp_number;
    uint16_t lid;
    enum ibv_mtu mtu;
} qp_address_t;

typedef struct side {
    verbs_port_t *port;
    struct ibv_qp *qp;
    struct ibv_ah *ah;
    struct ibv_mr *mr;
    uint32_t gid_index;
    qp_address_t own;
    qp_address_t peer;
    unsigned completions;
    char problem[PROBLEM_MAX];
} side_t;

static void require(int error, const char *call)
{
    if (error != 0) {
        cts_broken("%s fails without UCX too: %s; see the kernel's log", call,
                   strerror(error));
    }
}

/* The order in which UCX prefers GIDs unless it is told one. */
static int gid_priority(const struct ibv_gid_entry *gid)
{
    struct in6_addr address;

    memcpy(&address, gid->gid.raw, sizeof(address));
    return ((gid->gid_type == IBV_GID_TYPE_ROCE_V2) ? 2 : 0) +
           (IN6_IS_ADDR_V4MAPPED(&address) ? 1 : 0);
}

static void choose_gid(side_t *side)
{
    const char *wanted = getenv("UCX_IB_GID_INDEX");
    size_t count, best = 0;
    struct ibv_gid_entry *gids = verbs_port_gids(side->port, &count);

    if (count == 0) {
        cts_broken("the port %s has no GID; give its interface an IP address",
                   side->port->name);
    }
    for (size_t i = 1; i < count; ++i) {
        best = (gid_priority(&gids[i]) > gid_priority(&gids[best])) ? i : best;
    }
    for (size_t i = 0;
         (wanted != NULL) && isdigit((unsigned char)wanted[0]) && (i < count);
         ++i) {
        best = (gids[i].gid_index == strtoul(wanted, NULL, 0)) ? i : best;
    }
    side->gid_index = gids[best].gid_index;
    side->own.gid   = gids[best].gid;
    free(gids);
}

/* The first partition of which the port is a full member, as UCX chooses. */
static uint16_t choose_partition(const verbs_port_t *port)
{
    for (int index = 0; index < port->attr.pkey_tbl_len; ++index) {
        __be16 key;

        if ((ibv_query_pkey(port->context, port->number, index, &key) == 0) &&
            (ntohs(key) > FULL_MEMBER)) {
            return index;
        }
    }
    return 0;
}

static bool needs_grh(const verbs_port_t *port)
{
    return (port->attr.link_layer != IBV_LINK_LAYER_INFINIBAND) ||
           (port->attr.flags & IBV_QPF_GRH_REQUIRED);
}

static void open_side(side_t *side, enum ibv_qp_type type, size_t length)
{
    verbs_port_t *port      = side->port;
    size_t room             = sizeof(struct ibv_grh) + (2 * length);
    struct ibv_qp_attr attr = {.qp_state   = IBV_QPS_INIT,
                               .port_num   = port->number,
                               .qkey       = QKEY,
                               .pkey_index = choose_partition(port)};

    side->qp = verbs_qp_create(port, type, 0);
    require((side->qp == NULL) ? errno : 0, "ibv_create_qp");
    side->mr =
            ibv_reg_mr(port->pd, cts_alloc(room), room, IBV_ACCESS_LOCAL_WRITE);
    require((side->mr == NULL) ? errno : 0, "ibv_reg_mr");
    require(ibv_modify_qp(side->qp, &attr,
                          IBV_QP_STATE | IBV_QP_PKEY_INDEX | IBV_QP_PORT |
                                  ((type == IBV_QPT_UD) ? IBV_QP_QKEY :
                                                          IBV_QP_ACCESS_FLAGS)),
            "ibv_modify_qp");
    choose_gid(side);
    side->own.qp_number = side->qp->qp_num;
    side->own.lid       = port->attr.lid;
    side->own.mtu       = port->attr.active_mtu;
}

/* On RoCE this resolves the peer's address, so it can fail with the fabric. */
static int connect_side(side_t *side)
{
    struct ibv_qp_attr attr = {
            .qp_state    = IBV_QPS_RTR,
            .path_mtu    = CTS_MIN(side->own.mtu, side->peer.mtu),
            .dest_qp_num = side->peer.qp_number,
            .timeout     = ACK_TIMEOUT,
            .retry_cnt   = RETRIES,
            .rnr_retry   = RETRIES,
            .ah_attr     = {.dlid      = side->peer.lid,
                            .port_num  = side->port->number,
                            .is_global = needs_grh(side->port),
                            .grh       = {.dgid       = side->peer.gid,
                                          .sgid_index = side->gid_index,
                                          .hop_limit  = UINT8_MAX}}};
    int to_receive = IBV_QP_STATE, to_send = IBV_QP_STATE | IBV_QP_SQ_PSN;
    int error;

    if (side->qp->qp_type == IBV_QPT_UD) {
        side->ah = ibv_create_ah(side->port->pd, &attr.ah_attr);
        if (side->ah == NULL) {
            return errno;
        }
    } else {
        to_receive |= IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN |
                      IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
                      IBV_QP_MIN_RNR_TIMER;
        to_send |= IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
                   IBV_QP_MAX_QP_RD_ATOMIC;
    }
    error         = ibv_modify_qp(side->qp, &attr, to_receive);
    attr.qp_state = IBV_QPS_RTS;
    return (error != 0) ? error : ibv_modify_qp(side->qp, &attr, to_send);
}

static void post_receive(const side_t *side, size_t length)
{
    struct ibv_sge entry       = {(uintptr_t)side->mr->addr + length,
                                  side->mr->length - length, side->mr->lkey};
    struct ibv_recv_wr request = {.sg_list = &entry, .num_sge = 1}, *refused;

    require(ibv_post_recv(side->qp, &request, &refused), "ibv_post_recv");
}

static void post_send(const side_t *side, size_t length)
{
    struct ibv_sge entry = {(uintptr_t)side->mr->addr, length, side->mr->lkey};
    struct ibv_send_wr request = {
            .sg_list = &entry,
            .num_sge = 1,
            .opcode  = IBV_WR_SEND,
            .wr.ud   = {side->ah, side->peer.qp_number, QKEY}};
    struct ibv_send_wr *refused;

    require(ibv_post_send(side->qp, &request, &refused), "ibv_post_send");
}

static bool is_over(side_t *side, double deadline)
{
    bool late = cts_now() > deadline;
    struct ibv_wc completion;

    if (ibv_poll_cq(side->port->cq, 1, &completion) != 1) {
        snprintf(side->problem, PROBLEM_MAX, "nothing arrives");
        return late;
    }
    if (completion.status != IBV_WC_SUCCESS) {
        snprintf(side->problem, PROBLEM_MAX, "%s",
                 ibv_wc_status_str(completion.status));
        return true;
    }
    side->problem[0] = '\0';
    return ++side->completions == 2;
}

static void close_side(side_t *side)
{
    void *buffer = side->mr->addr;
    struct ibv_wc completion;

    ibv_destroy_qp(side->qp);
    while (ibv_poll_cq(side->port->cq, 1, &completion) == 1) {
        /* Not every driver drops those of a destroyed queue pair. */
    }
    if (side->ah != NULL) {
        ibv_destroy_ah(side->ah);
    }
    ibv_dereg_mr(side->mr);
    free(buffer);
}

char *verbs_exchange(cts_t *t, verbs_port_t *port, size_t length)
{
    side_t side = {.port = port};
    char problems[2][PROBLEM_MAX];
    int error;

    open_side(&side, verbs_qp_type(cts_resource(t)->tl), length);
    post_receive(&side, length);
    cts_oob_send(t, cts_peer(t), &side.own, sizeof(side.own));
    cts_oob_recv_idle(t, cts_peer(t), &side.peer, sizeof(side.peer));
    error = connect_side(&side);
    cts_barrier_idle(t);

    if (error != 0) {
        snprintf(side.problem, PROBLEM_MAX, "no path to the peer: %s",
                 strerror(error));
    } else {
        double deadline = cts_now() + (TIMEOUT_SECONDS * cts_time_scale());

        post_send(&side, length);
        CTS_WAIT_UNTIL(is_over(&side, deadline), .endless = true);
    }

    memcpy(problems[0], side.problem, PROBLEM_MAX);
    cts_oob_send(t, cts_peer(t), problems[0], PROBLEM_MAX);
    cts_oob_recv_idle(t, cts_peer(t), problems[1], PROBLEM_MAX);
    close_side(&side);
    if ((problems[0][0] == '\0') && (problems[1][0] == '\0')) {
        return NULL;
    }
    return cts_format("%s", problems[problems[0][0] == '\0']);
}

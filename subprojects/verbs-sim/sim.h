/*
 * A stand-in for libibverbs and libefa with one port, which reaches the other
 * processes on this host. These are the objects of one process.
 */
#ifndef SIM_H
#define SIM_H

#include "fabric.h"

#include <sys/queue.h>

#define SIM_MTU        4096
#define SIM_SGE_MAX    30
#define SIM_INLINE_MAX 512
#define SIM_SENDS_MAX  4096
#define SIM_RDMA_MAX   (1u << 30)

typedef struct sim_model {
    const char *name;
    bool is_efa; /* SRD and UD; otherwise InfiniBand, with RC and UD */
    unsigned max_sge;
    unsigned max_rdma_sge;
    unsigned max_inline;
    unsigned max_message;
} sim_model_t;

/* What VERBS_SIM_DEVICE and VERBS_SIM_SEED choose. */
extern const sim_model_t *sim_model;
extern uint64_t sim_seed;

/* Sets errno, and gives it or NULL. */
int sim_error(int number);
void *sim_null(int number);

typedef struct sim_context {
    TAILQ_HEAD(, sim_qp) events; /* Queue pairs that have one to report */
    struct verbs_context verbs;
} sim_context_t;

sim_context_t *sim_context_of(struct ibv_context *context);

typedef struct sim_pd {
    struct ibv_pd pd;
    atomic_uint users;
} sim_pd_t;

typedef struct sim_ah {
    struct ibv_ah ah;
    struct ibv_ah_attr attr;
} sim_ah_t;

/* 0, or why a card would refuse the address. */
int sim_check_address(const struct ibv_ah_attr *address);
bool sim_is_own_address(const struct ibv_ah_attr *address);

typedef struct sim_send {
    TAILQ_ENTRY(sim_send) link; /* In its queue pair, and then in its CQ */
    struct sim_qp *qp;
    struct ibv_send_wr wr;
    struct ibv_ah_attr address;
    uint32_t peer;
    uint32_t qkey;
    double due; /* Of its next step */
    double posted;
    bool is_done;   /* Only its completion is left */
    unsigned slots; /* Of the send queue, which its completion frees */
    struct ibv_wc completion;
    struct ibv_sge entries[SIM_SGE_MAX];
    char inline_data[SIM_INLINE_MAX];
} sim_send_t;

typedef TAILQ_HEAD(, sim_send) sim_sends_t;

typedef struct sim_cq {
    struct ibv_cq cq;
    sim_shared_cq_t *shared;
    uint64_t head;
    sim_sends_t sends;
    unsigned send_count;
    unsigned users;
} sim_cq_t;

typedef struct sim_rq {
    struct ibv_srq srq; /* Unused in a queue pair's own */
    sim_shared_rq_t *shared;
    unsigned users;
    unsigned fresh; /* Receives from here on have never been used */
    unsigned size;
    unsigned free_count;
    uint16_t free[];
} sim_rq_t;

typedef struct sim_qp {
    struct ibv_qp_ex ex;
    sim_shared_qp_t *shared;
    sim_rq_t *rq;
    struct ibv_qp_attr attr;
    bool signals_all;
    bool has_sent;
    unsigned used_slots;
    unsigned unsignalled;
    bool has_event;
    enum ibv_event_type event;
    TAILQ_ENTRY(sim_qp) event_link;
    unsigned events; /* Not yet acknowledged */
    uint64_t dice;
    sim_sends_t sends;
    LIST_ENTRY(sim_qp) link; /* Among those with sends */

    /* What the ibv_wr_ calls have built. */
    struct ibv_send_wr built;
    struct ibv_sge built_entries[SIM_SGE_MAX];
    struct ibv_send_wr built_address;
} sim_qp_t;

/* card.c. One lock guards all objects of the process. The functions below it
 * that are not verbs need it held. */
void sim_lock(void);
void sim_unlock(void);
double sim_now(void);
int sim_card_start(void);
void sim_card_stop(void);
void sim_card_wake(void);
void sim_card_signal(uint32_t channel, uint32_t cq);
int sim_channel_open(uint32_t channel);
void sim_raise(sim_qp_t *qp, enum ibv_event_type type);
void sim_drop_events(sim_qp_t *qp);

/* cq.c */
int sim_poll_cq(struct ibv_cq *cq, int count, struct ibv_wc *completions);
int sim_notify_cq(struct ibv_cq *cq, int solicited_only);
void sim_complete_send(sim_send_t *send);
void sim_complete_receive(const sim_shared_qp_t *qp,
                          const sim_receive_t *receive);
void sim_forget_sends(sim_cq_t *cq, const sim_qp_t *qp);

/* receive.c */
sim_rq_t *sim_rq_create(unsigned size);
void sim_rq_destroy(sim_rq_t *rq);
int sim_post_recv(struct ibv_qp *qp, struct ibv_recv_wr *wr,
                  struct ibv_recv_wr **bad);
int sim_post_srq_recv(struct ibv_srq *srq, struct ibv_recv_wr *wr,
                      struct ibv_recv_wr **bad);
sim_receive_t *sim_receive_take(sim_shared_rq_t *rq);

/* False if its queue is gone. */
bool sim_receive_finish(unsigned queue, unsigned index,
                        struct ibv_wc *completion);

/* qp.c */
struct ibv_qp *sim_create_qp_ex(struct ibv_context *context,
                                struct ibv_qp_init_attr_ex *attr);
struct ibv_qp *sim_create_qp(struct ibv_pd *pd, struct ibv_qp_init_attr *attr);
void sim_fail_qp(sim_qp_t *qp);

/* send.c. `address` has the members `wr.ud`, which share their place with those
 * of an RDMA operation. */
int sim_post_send(struct ibv_qp *qp, struct ibv_send_wr *wr,
                  struct ibv_send_wr **bad);
int sim_post_one(sim_qp_t *qp, const struct ibv_send_wr *wr,
                 const struct ibv_send_wr *address);
bool sim_advance(void); /* Gives whether sends are left */
void sim_free_send(sim_send_t *send);
void sim_drop_sends(sim_qp_t *qp);
void sim_forget_parent(void);
bool sim_happens(sim_qp_t *qp, unsigned one_in);

/* deliver.c. Gives false if the send must be tried again. */
bool sim_deliver(sim_send_t *send);

/* efa.c */
void sim_add_builders(struct ibv_qp_ex *qp);

#endif

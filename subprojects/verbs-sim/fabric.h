/*
 * The fabric is a file that all processes map. It holds what a sender must know
 * of its peer. A process may be stopped or killed at any instruction, so
 * nothing here waits for a lock.
 */
#ifndef SIM_FABRIC_H
#define SIM_FABRIC_H

#include <infiniband/verbs.h>
#include <stdatomic.h>
#include <stdbool.h>

#define SIM_QPS          16384
#define SIM_MRS          65536
#define SIM_QUEUES       512 /* Of each kind */
#define SIM_RECEIVES     8192
#define SIM_CQ_ENTRIES   16384
#define SIM_ATOMIC_LOCKS 4096

/* The first member of each record: the process that has it, or 0. */
typedef _Atomic pid_t sim_owner_t;

typedef struct sim_shared_mr {
    sim_owner_t owner;
    _Atomic uint32_t key;
    uint32_t pd;
    unsigned access;
    uint64_t iova;
    uint64_t length;
    uint64_t address; /* Where the owner has the first byte */
} sim_shared_mr_t;

typedef struct sim_shared_qp {
    sim_owner_t owner;
    _Atomic uint32_t number;
    _Atomic enum ibv_qp_state state;
    enum ibv_qp_type type;
    uint32_t pd;
    uint32_t qkey;
    uint32_t peer; /* Of a connected one */
    unsigned access;
    unsigned receive_queue;
    unsigned receive_cq;
} sim_shared_qp_t;

/* The owner fills in the buffer, and the sender that takes it the completion.
 */
typedef struct sim_receive {
    struct ibv_sge buffer;
    struct ibv_wc completion;
    bool is_solicited;
} sim_receive_t;

typedef struct sim_shared_rq {
    sim_owner_t owner;
    _Atomic uint64_t taken;
    _Atomic uint64_t posted;
    _Atomic uint16_t ring[SIM_RECEIVES]; /* Indices into `receives` */
    sim_receive_t receives[SIM_RECEIVES];
} sim_shared_rq_t;

typedef enum sim_arming {
    SIM_UNARMED,
    SIM_ARMED_SOLICITED,
    SIM_ARMED
} sim_arming_t;

/* Only completions of receives come from other processes. */
typedef struct sim_shared_cq {
    sim_owner_t owner;
    uint32_t size;
    uint32_t channel; /* Names its socket; 0 if it has none */
    _Atomic sim_arming_t arming;
    _Atomic bool has_overrun;
    _Atomic uint64_t tail;
    _Atomic uint64_t cells[SIM_CQ_ENTRIES];
} sim_shared_cq_t;

typedef struct sim_fabric {
    pid_t founder;       /* The first process */
    uint16_t identity;   /* The founder's */
    ino_t pid_namespace; /* Likewise */
    _Atomic uint32_t last_qp;
    _Atomic uint32_t last_mr;
    _Atomic uint32_t last_queue;
    _Atomic uint32_t last_id; /* Of protection domains and channels */
    sim_owner_t atomic_locks[SIM_ATOMIC_LOCKS]; /* By the target's process id */
    sim_shared_qp_t qps[SIM_QPS];
    sim_shared_mr_t mrs[SIM_MRS];
    sim_shared_cq_t cqs[SIM_QUEUES];
    sim_shared_rq_t rqs[SIM_QUEUES];
} sim_fabric_t;

extern sim_fabric_t *sim_fabric;
extern pid_t sim_pid;

/* A process in other namespaces, or of another user, cannot reach the memory of
 * the rest. So it is on a subnet of its own. The founder's is 0. */
uint16_t sim_subnet(void);

/* In another PID namespace all owners would look dead, so a process there gets
 * a fabric of its own. */
void sim_leave_if_foreign(void);

bool sim_is_alive(pid_t pid);

/* Takes a record that is free, or whose owner has died. */
bool sim_claim(sim_owner_t *owner);

/* Where to start the search for a free queue. A sender may still hold one that
 * has just been freed, so it is not used again at once. */
unsigned sim_first_queue(void);

/* Does nothing in a forked child, which has only a copy of its parent's
 * objects. */
void sim_release(sim_owner_t *owner);

/* The owner's address of a range that the key covers with this access, or 0. */
uint64_t sim_translate(uint32_t key, const sim_shared_qp_t *qp, uint64_t iova,
                       uint64_t length, unsigned access);

#endif

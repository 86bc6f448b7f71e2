/*
 * What a cts_t is inside, and what the rest of the framework needs of a rank's
 * findings, waits and leak checks.
 */
#ifndef CTS_RANK_H
#define CTS_RANK_H

#include "model/task.h"
#include "testbed/process.h"

#include <uct-cts/steps.h>

/* Finished transfers stay this long, so that a second completion shows. */
#define CTS_RETIRED_MAX 256

typedef struct cts_traffic {
    struct cts_transfer_private *
            *started; /* By cts_transfer_start(); oldest first */
    size_t started_count;
    struct cts_transfer_private *posted; /* Accepted and not yet freed */
    struct cts_transfer_private *retired[CTS_RETIRED_MAX];
    size_t retired_count;
} cts_traffic_t;

struct cts {
    const cts_task_t *task;
    const cts_case_t *test_case;
    cts_instance_t instance;
    unsigned rank;

    /* The ranks that one run of the body owns. */
    cts_t *locals;
    unsigned local_count;

    cts_entity_t *entity;
    uct_ep_h *eps; /* By rank */
    bool *gone;    /* By rank; the locals share it */
    cts_inbox_t *inbox;
    cts_traffic_t traffic;
    bool abandoned;
    _Atomic uint64_t memory_checks; /* Calls of cts_pair_check_memory() */
    size_t *sizes;
    size_t size_count;
};

/* Makes this the rank that the calling thread's findings name. */
void cts_rank_select(unsigned rank);

/* From now on, each finding breaks the rule that the rank has at present. */
void cts_pin_rule(void);

/* Makes a call of the set-up, and once more if it failed and cts_relieve() has
 * ended the cause. The second form checks that it then gives UCS_OK. */
#define CTS_RETRIED(_call) \
    ({ \
        ucs_status_t first_ = (_call); \
        ((first_ != UCS_OK) && cts_relieve()) ? (_call) : first_; \
    })
#define cts_check_retried(_rule, _call) \
    cts_compare_status(CTS_RULE(_rule), #_call, CTS_RETRIED(_call), UCS_OK)

/* The calling thread's. */
cts_rank_state_t *cts_rank_state(void);

/* A finding in the thread's present state, without a message. Safe in a signal
 * handler. */
cts_finding_t cts_finding_here(cts_status_t status, const char *rule,
                               const char *id);

/* Turns fatal signals into findings, whoever hooked them before. The spawner
 * makes the costly preparations once, for all ranks. */
void cts_take_signals(void);
void cts_prepare_signals(void);

/* From the frame whose address is `top`. Unless `facts` is NULL, it gets the
 * facts `library` and `frame`. */
void cts_stack_write(unsigned rank, const void *top, char *facts);

/* Hooks UCX's log. */
void cts_log_watch(void);

/* While this is on, UCX may log warnings and errors. */
void cts_log_allow_dead_peer(bool allowed);

/* Takes the wait timeout, the time scale and the known hangs from the task. */
void cts_wait_configure(const cts_task_t *task);

/* How often the calling thread has called cts_progress(). */
unsigned long cts_progress_rounds(void);

/* Has cts_progress() on the calling thread include the worker, or no longer. */
void cts_progress_add(uct_worker_h worker);
void cts_progress_remove(uct_worker_h worker);

/* The leak check around a case. The second call makes a finding for each kind
 * of thing that the process has gained since the first. A GPU runtime keeps
 * threads, descriptors and mappings as it sees fit, so with one only UCX's
 * shared segments count. */
void cts_leak_check_begin(void);
void cts_leak_check_end(bool gpu_in_use);

#endif

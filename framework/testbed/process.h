/*
 * A rank process's side of the test bed: its place in the job, the control
 * channel to the other ranks, and its findings. It knows nothing of UCT.
 */
#ifndef CTS_PROCESS_H
#define CTS_PROCESS_H

#include "testbed/frame.h"

/* A file in memory that the spawner shares with the processes of a job. It
 * holds all that they need, so a process can also be started through exec. */
typedef struct cts_job_shm {
    uint32_t ranks;
    uint32_t per_process;
    int uplink;
    int inbox[CTS_RANKS_MAX];  /* By process */
    int outbox[CTS_RANKS_MAX]; /* The uplink, for one on another host */
    cts_rank_state_t states[]; /* By rank; the task follows */
} cts_job_shm_t;

typedef struct cts_program {
    /* Runs once in the spawner, to load what each rank would. It must leave the
     * process with one thread and safe to fork. */
    void (*preload)(void);

    /* Runs a task in a rank process. */
    void (*run)(const void *task);
} cts_program_t;

_Noreturn void cts_process_enter(int shm_fd, unsigned process,
                                 const cts_program_t *program);

const cts_job_shm_t *cts_process_shm(void);
unsigned cts_process_index(void);

/* Makes this the rank that the calling thread's findings name. */
void cts_rank_select(unsigned rank);
cts_rank_state_t *cts_rank_state(void);

/* Turns fatal signals into findings, whoever hooked them before. */
void cts_take_signals(void);

/* Sends to the runner. Safe in a signal handler. */
void cts_process_report(cts_frame_type_t type, const void *data, size_t length);

/* Tells the runner that the task ran to its end, and exits. */
_Noreturn void cts_process_finish(void);

/* Waits for the spawner to end the process, which it cleans up after. */
_Noreturn void cts_process_await_kill(void);

void cts_oob_post(cts_frame_type_t type, unsigned from, unsigned to,
                  const void *data, size_t length);

/* The oldest such frame, for free(), or NULL. */
cts_frame_t *cts_oob_take(cts_frame_type_t type, unsigned from, unsigned to);

/* Whether the rank's process has left and been reaped. */
bool cts_oob_has_exited(unsigned rank);

/* Sleeps until mail comes, or for this long. */
void cts_oob_sleep(double seconds);

#endif

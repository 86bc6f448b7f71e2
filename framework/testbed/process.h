/*
 * A rank process's side of the testbed: the job's shared memory, the
 * out-of-band channel to the other ranks, and the link to the runner. It knows
 * nothing of UCT.
 */
#ifndef CTS_PROCESS_H
#define CTS_PROCESS_H

#include "testbed/frame.h"
#include "testbed/surroundings.h"

/* Asks a rank that hangs to write its stack. */
#define CTS_STACK_SIGNAL SIGQUIT

CTS_EXPORT_BEGIN

/* A file in memory that the spawner shares with the processes of a job. It
 * holds all that they need, so a process can also be started through exec. */
typedef struct cts_job_shm {
    uint32_t ranks;
    uint32_t per_process;
    bool stays_warm; /* The processes wait for another job after this one */

    /* Only under --wrap: the spawner's, and the names of those that the wrapped
     * process does not share. */
    bool is_wrapped;
    cts_surroundings_t surroundings;
    char boundary[CTS_BOUNDARY_MAX];

    int uplink;
    int receiver[CTS_RANKS_MAX]; /* By process */
    int sender[CTS_RANKS_MAX];   /* The uplink, for one on another host */
    cts_rank_state_t states[];   /* By rank; the task follows */
} cts_job_shm_t;

typedef struct cts_program {
    /* Runs once in the spawner, to load what each rank would. It must leave the
     * process with one thread and safe to fork. */
    void (*preload)(void);

    /* Runs a task in a rank process, and returns if that ran to its end. */
    void (*run)(const void *task);
} cts_program_t;

_Noreturn void cts_process_enter(int shm_fd, unsigned process,
                                 const cts_program_t *program);

/* NULL outside a rank process. */
cts_job_shm_t *cts_process_shm(void);
unsigned cts_process_index(void);

/* What separates the rank under --wrap from the others, or NULL. */
const char *cts_process_boundary(void);

/* Sends to the runner. Safe in a signal handler. */
void cts_process_report(cts_frame_type_t type, unsigned rank, const void *data,
                        size_t length);

/* Waits for the spawner to end the process, which it cleans up after. Safe in a
 * signal handler. */
_Noreturn void cts_process_await_kill(void);

void cts_oob_post(cts_frame_type_t type, unsigned from, unsigned to,
                  const void *data, size_t length);

/* Whether such a frame has come; and the oldest one, for free(), or NULL. */
bool cts_oob_peek(cts_frame_type_t type, unsigned from, unsigned to);
cts_frame_t *cts_oob_take(cts_frame_type_t type, unsigned from, unsigned to);

/* Whether the rank's process has left and been reaped. */
bool cts_oob_has_exited(unsigned rank);

/* Forgets all frames that have come. */
void cts_oob_clear(void);

/* Sleeps until a frame comes, or for this long. */
void cts_oob_sleep(double seconds);

CTS_EXPORT_END
#endif

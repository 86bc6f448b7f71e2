/*
 * The runner's side of the test bed: it starts jobs on the spawners, routes
 * frames between hosts, and enforces deadlines.
 */
#ifndef CTS_POOL_H
#define CTS_POOL_H

#include "testbed/bed.h"
#include "testbed/job.h"

typedef struct cts_pool cts_pool_t;

/* Starts the spawner of host 0, so call it while the process has one thread.
 * From here on SIGINT, SIGTERM and SIGHUP only interrupt the pool. */
cts_pool_t *cts_pool_create(const cts_program_t *program);

/* Ends all ranks and frees the jobs that are still running. */
void cts_pool_destroy(cts_pool_t *pool);

void cts_pool_start(cts_pool_t *pool, cts_job_t *job);
size_t cts_pool_running(const cts_pool_t *pool);

/* The next job to finish; NULL if none runs or a signal has come. */
cts_job_t *cts_pool_wait(cts_pool_t *pool);

/* The signal that interrupted the pool, or 0. */
int cts_pool_interrupted(void);

/* Dies of that signal, if there was one, as a shell expects. */
void cts_pool_resend_signal(void);

#endif

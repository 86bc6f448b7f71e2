/*
 * Starts jobs on the spawners, routes frames between hosts, and enforces the
 * jobs' time-outs.
 */
#ifndef CTS_POOL_H
#define CTS_POOL_H

#include "hosts/job.h"
#include "testbed/process.h"

typedef struct cts_pool cts_pool_t;

/* Starts the spawner of host 0, so call it while the process has one thread.
 * From here on SIGINT, SIGTERM, SIGHUP and SIGPIPE only interrupt the pool. */
cts_pool_t *cts_pool_create(const cts_program_t *program);

/* Ends all ranks and frees the jobs that are still running. */
void cts_pool_destroy(cts_pool_t *pool);

/* The link to this host's spawner, for an agent that relays frames to it. */
cts_link_t *cts_pool_spawner(cts_pool_t *pool);

/* Takes over the link to the agent of the next host, which is lost if it stays
 * silent for so many seconds. The name is borrowed. */
void cts_pool_add_host(cts_pool_t *pool, const cts_link_t *link,
                       const char *name, double silence_limit);

/* Says which host has been lost, and how; NULL if none has. */
const char *cts_pool_loss(const cts_pool_t *pool);

void cts_pool_start(cts_pool_t *pool, cts_job_t *job);
size_t cts_pool_running(const cts_pool_t *pool);

size_t cts_pool_running_on(const cts_pool_t *pool, unsigned host);

/* The next job to finish; NULL if none runs, a signal has come or a host is
 * lost. The jobs on a lost host finish first, as broken. */
cts_job_t *cts_pool_wait(cts_pool_t *pool);

/* As cts_pool_wait(), for one job. The others go on meanwhile. */
cts_job_t *cts_pool_wait_for(cts_pool_t *pool, const cts_job_t *wanted);

/* The signal that interrupted the pool, or 0. */
int cts_pool_interrupted(void);

/* Dies of that signal, if there was one, as a shell expects. */
void cts_pool_resend_signal(void);

#endif

/*
 * A group is the processes of one job on one host, as their spawner sees them:
 * it starts them, passes their frames and output on, and ends them.
 */
#ifndef CTS_GROUP_H
#define CTS_GROUP_H

#include "testbed/process.h"

#include <poll.h>
#include <sys/types.h>

typedef struct cts_group cts_group_t;

/* Starts the local processes of a START frame. Frames for the runner go to the
 * link, whose descriptor the processes do not inherit. */
cts_group_t *cts_group_start(const cts_frame_t *start, cts_link_t *link,
                             const cts_program_t *program);

/* Has a warm group run the job of a START frame, if it fits. */
bool cts_group_restart(cts_group_t *group, const cts_frame_t *start);

/* Whether its job is over, and its processes wait for another. */
bool cts_group_is_warm(const cts_group_t *group);

uint32_t cts_group_job(const cts_group_t *group);
unsigned cts_group_size(const cts_group_t *group);

/* Appends the descriptors to poll. */
void cts_group_watch(const cts_group_t *group, struct pollfd **fds,
                     size_t *count);

/* Passes on what is ready. */
void cts_group_pump(cts_group_t *group);

/* Ends the group if a process has taken too much memory. Call it at least this
 * often. */
#define CTS_WEIGH_SECONDS 0.1
void cts_group_weigh(cts_group_t *group);

/* Takes a frame from the runner. */
void cts_group_deliver(cts_group_t *group, const cts_frame_t *frame);

/* With `force`, also a process under a debugger. */
void cts_group_kill(cts_group_t *group, bool force);

/* Takes the news of a reaped child, which may be another group's. */
void cts_group_reaped(cts_group_t *group, pid_t pid, int wait_status);

bool cts_group_is_over(const cts_group_t *group);
void cts_group_free(cts_group_t *group);

#endif

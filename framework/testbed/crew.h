/*
 * A crew is the processes of one job on one host, as their spawner sees them:
 * it starts them, passes their frames and output on, and ends them.
 */
#ifndef CTS_CREW_H
#define CTS_CREW_H

#include "testbed/bed.h"

#include <poll.h>

typedef struct cts_crew cts_crew_t;

/* Starts the local processes of a START frame. Frames for the runner go to the
 * link, whose descriptor the processes do not inherit. */
cts_crew_t *cts_crew_start(const cts_frame_t *start, cts_link_t *link,
                           const cts_program_t *program);

uint32_t cts_crew_job(const cts_crew_t *crew);

/* Appends the descriptors to poll. */
void cts_crew_watch(const cts_crew_t *crew, struct pollfd **fds, size_t *count);

/* Passes on what is ready. */
void cts_crew_pump(cts_crew_t *crew);

/* Takes a frame from the runner. */
void cts_crew_deliver(cts_crew_t *crew, const cts_frame_t *frame);

/* With `force`, also a process under a debugger. */
void cts_crew_kill(cts_crew_t *crew, bool force);

/* Takes the news of a reaped child, which may be another crew's. */
void cts_crew_reaped(cts_crew_t *crew, pid_t pid, int wait_status);

bool cts_crew_is_over(const cts_crew_t *crew);
void cts_crew_free(cts_crew_t *crew);

#endif

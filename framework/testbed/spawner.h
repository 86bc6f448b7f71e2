/*
 * The spawner forks the rank processes of a host. It is single-threaded and has
 * opened nothing of UCX, so each rank starts clean without the cost of an exec.
 */
#ifndef CTS_SPAWNER_H
#define CTS_SPAWNER_H

#include "testbed/process.h"

#include <sys/types.h>

CTS_EXPORT_BEGIN

/* Forks the spawner and gives the descriptor of the link to it. When that is
 * closed, the spawner ends its ranks and exits. */
int cts_spawner_start(const cts_program_t *program, pid_t *pid);

CTS_EXPORT_END
#endif

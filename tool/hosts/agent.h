/*
 * An agent other than the first. It relays frames between the runner and its
 * host's spawner, and sends a heartbeat to show that the host is still there.
 */
#ifndef CTS_AGENT_H
#define CTS_AGENT_H

#include "hosts/pool.h"

/* Has the kernel close the connection if the other end stops answering. */
void cts_agent_watch(int fd, double seconds);

/* Takes the connection to the first agent. From here on, cts_die() sends its
 * message there. */
void cts_agent_begin(int fd, double silence_limit);

/* Sends this host's resources, and relays frames until the first agent ends. */
_Noreturn void cts_agent_serve(cts_pool_t *pool, const void *resources,
                               size_t size);

#endif

/*
 * An agent that is not the first: it lends its host's spawner to the runner,
 * and shows with a steady pulse that the host is still there.
 */
#ifndef CTS_AGENT_H
#define CTS_AGENT_H

#include "hosts/pool.h"
#include "runner/options.h"

/* The seconds of silence after which a host counts as lost. */
double cts_agent_silence(const cts_options_t *options);

/* Has the kernel close the connection if the other end stops answering. */
void cts_agent_watch(int fd, double seconds);

/* Takes the connection to the first agent, which from here on reports this
 * one's fatal errors. */
void cts_agent_begin(int fd, const cts_options_t *options);

/* Sends the census, and passes frames on until the first agent goes. */
_Noreturn void cts_agent_serve(cts_pool_t *pool, const void *census,
                               size_t size);

#endif

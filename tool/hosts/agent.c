#include "hosts/agent.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEARTBEAT_MS 500

/* A launcher signals all agents at once. An agent waits this long before it
 * exits, or the first would take the signal for the loss of a host. */
#define EXIT_DELAY_SECONDS 1.0

static cts_link_t runner;

void cts_agent_watch(int fd, double seconds)
{
    unsigned limit = (unsigned)CTS_MIN(seconds * 1000, INT32_MAX);
    int one        = 1;

    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &one, sizeof(one));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &one, sizeof(one));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &one, sizeof(one));
    setsockopt(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &limit, sizeof(limit));
}

/* The first agent prints the message, and its exit status is that of the
 * run. */
static void send_fatal_error(const char *message)
{
    cts_link_send(&runner, &(cts_frame_t){CTS_FRAME_FATAL, strlen(message)},
                  message);
    if (!runner.closed) {
        _exit(CTS_EXIT_GREEN);
    }
}

void cts_agent_begin(int fd, double silence_limit)
{
    runner.fd = fd;
    /* Wait twice as long as the first agent does. It must have written its
     * report before this one exits, because the launcher may then end them
     * all. */
    cts_agent_watch(fd, 2 * silence_limit);
    cts_die_through(send_fatal_error);
}

static void relay(cts_link_t *from, cts_link_t *to)
{
    cts_frame_t *frame;

    cts_link_pump(from);
    while ((frame = cts_link_receive(from)) != NULL) {
        cts_link_send(to, frame, frame->data);
        free(frame);
    }
}

void cts_agent_serve(cts_pool_t *pool, const void *resources, size_t size)
{
    cts_link_t *spawner = cts_pool_spawner(pool);
    double heartbeat = cts_now(), signalled = heartbeat;

    cts_die_through(NULL);
    cts_link_send(&runner, &(cts_frame_t){CTS_FRAME_RESOURCES, size},
                  resources);
    while (!runner.closed && !spawner->closed &&
           (cts_now() < signalled + EXIT_DELAY_SECONDS ||
            (cts_pool_interrupted() == 0))) {
        struct pollfd fds[] = {{runner.fd, cts_link_events(&runner), 0},
                               {spawner->fd, cts_link_events(spawner), 0}};

        if (cts_pool_interrupted() == 0) {
            signalled = cts_now();
        }
        poll(fds, CTS_COUNT(fds), HEARTBEAT_MS);
        relay(&runner, spawner);
        relay(spawner, &runner);
        if (cts_now() >= heartbeat + (HEARTBEAT_MS / 1000.0)) {
            heartbeat = cts_now();
            cts_link_send(&runner, &(cts_frame_t){CTS_FRAME_HEARTBEAT}, NULL);
        }
    }
    cts_link_close(&runner);
    cts_pool_destroy(pool);
    _exit(CTS_EXIT_GREEN);
}

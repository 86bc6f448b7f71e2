#include "hosts/agent.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SILENCE_SECONDS 10.0
#define SILENCE_MIN     3.0
#define PULSE_MS        500

/* A launcher signals all agents at once. Leaving at once would make that look
 * like the loss of a host. */
#define LINGER_SECONDS 1.0

static cts_link_t runner;

double cts_agent_silence(const cts_options_t *options)
{
    double seconds = SILENCE_SECONDS * options->time_scale;

    if (options->timeout > 0) {
        seconds = CTS_MIN(seconds, options->timeout);
    }
    return CTS_MAX(seconds, SILENCE_MIN);
}

void cts_agent_watch(int fd, double seconds)
{
    unsigned limit = (unsigned)CTS_MIN(seconds * 1000, INT32_MAX);
    int one        = 1;

    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &one, sizeof(one));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &one, sizeof(one));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &one, sizeof(one));
    setsockopt(fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &limit, sizeof(limit));
}

/* The first agent's status is the job's, and it prints the one message. */
static void say_farewell(const char *message)
{
    cts_link_send(&runner, &(cts_frame_t){CTS_FRAME_FATAL, strlen(message)},
                  message);
    if (!runner.closed) {
        _exit(CTS_EXIT_GREEN);
    }
}

void cts_agent_begin(int fd, const cts_options_t *options)
{
    runner.fd = fd;
    /* The longer wait, so that the first agent has written its report before a
     * launcher that sees this one go may end the job. */
    cts_agent_watch(fd, 2 * cts_agent_silence(options));
    cts_die_through(say_farewell);
}

static void pass_on(cts_link_t *from, cts_link_t *to)
{
    cts_frame_t *frame;

    cts_link_pump(from);
    while ((frame = cts_link_receive(from)) != NULL) {
        cts_link_send(to, frame, frame->data);
        free(frame);
    }
}

void cts_agent_serve(cts_pool_t *pool, const void *census, size_t size)
{
    cts_link_t *spawner = cts_pool_spawner(pool);
    double pulse = cts_now(), undisturbed = pulse;

    cts_die_through(NULL);
    cts_link_send(&runner, &(cts_frame_t){CTS_FRAME_RESOURCES, size}, census);
    while (!runner.closed && !spawner->closed &&
           (cts_now() < undisturbed + LINGER_SECONDS ||
            (cts_pool_interrupted() == 0))) {
        struct pollfd fds[] = {{runner.fd, cts_link_events(&runner), 0},
                               {spawner->fd, cts_link_events(spawner), 0}};

        if (cts_pool_interrupted() == 0) {
            undisturbed = cts_now();
        }
        poll(fds, CTS_COUNT(fds), PULSE_MS);
        pass_on(&runner, spawner);
        pass_on(spawner, &runner);
        if (cts_now() >= pulse + (PULSE_MS / 1000.0)) {
            pulse = cts_now();
            cts_link_send(&runner, &(cts_frame_t){CTS_FRAME_HEARTBEAT}, NULL);
        }
    }
    cts_link_close(&runner);
    cts_pool_destroy(pool);
    _exit(CTS_EXIT_GREEN);
}

#define TRANSPORT       "tcp"
#define RANKS           1
#define ATTEMPTS        1
#define NEEDS_ASSERTION "cep->state"
#include <sys/epoll.h>

#include "reproducer.h"

static _Atomic int stage;

static bool is_listening(int fd)
{
    int listens = 0;

    getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listens,
               &(socklen_t){sizeof(int)});
    return listens;
}

/* Holds the async thread back, so that one batch has the listener's event and
 * the client's, and the client is destroyed before they are handled. */
int epoll_wait(int set, struct epoll_event *events, int most, int timeout)
{
    int count = epoll_pwait(set, events, most, timeout, NULL);

    if ((count > 0) && (stage == 1) &&
        is_listening(events[count - 1].data.fd)) {
        for (stage = 2; stage != 3;) {
            usleep(100);
        }
        count = epoll_pwait(set, events, most, timeout, NULL);
        for (stage = 4; stage != 5;) {
            usleep(100);
        }
    }
    return count;
}

static void steps(void)
{
    int stranger = socket(AF_INET, SOCK_STREAM, 0);

    open_manager();
    listen_on("127.0.0.1", on_request);
    stage = 1;
    MUST(connect(stranger, (struct sockaddr *)shared->device[0],
                 shared->address[0]));
    AWAIT(stage == 2);
    MUST(dial(0, 0));
    stage = 3;
    AWAIT(stage == 4);
    /* The stranger's socket then gets the number of the client's. */
    uct_ep_destroy(side[0].ep);
    stage = 5;
    usleep(200000);
}

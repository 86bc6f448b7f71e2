#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

ssize_t send(int fd, const void *data, size_t length, int flags)
{
    return FAILS_ONCE(EAGAIN) ? -1 : sendto(fd, data, length, flags, NULL, 0);
}

static void steps(void)
{
    reach_request();
    ON (1) {
        MUST(accept_request(1));
    }
    ON (0) {
        AWAIT(side[0].connected);
        sabotage = true;
        OK(uct_cm_client_ep_conn_notify(side[0].ep));
    }
    ON (1) {
        AWAIT(side[1].connected);
    }
}

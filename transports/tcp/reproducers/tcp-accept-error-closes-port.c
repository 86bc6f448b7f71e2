#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

int accept(int fd, struct sockaddr *address, socklen_t *length)
{
    return FAILS_ONCE(EMFILE) ? -1 : accept4(fd, address, length, 0);
}

static void steps(void)
{
    may_fail[1] = true;
    sabotage    = true;
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON (0) {
        connect_to(1, 1);
        usleep(100000);
        OK(connect_to(0, 1));
    }
    ping();
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include <sys/epoll.h>

#include "reproducer.h"

int epoll_ctl(int set, int operation, int fd, struct epoll_event *event)
{
    return FAILS_ONCE(ENOSPC) ?
                   -1 :
                   (int)syscall(SYS_epoll_ctl, set, operation, fd, event);
}

static void steps(void)
{
    may_fail[0] = true;
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON (0) {
        sabotage = true;
        connect_to(0, 1);
    }
}

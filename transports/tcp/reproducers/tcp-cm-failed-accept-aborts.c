#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#define poisons_freed_memory
#include "reproducer.h"

#include <sys/epoll.h>

int epoll_ctl(int set, int operation, int fd, struct epoll_event *event)
{
    return FAILS_ONCE(ENOSPC) ?
                   -1 :
                   (int)syscall(SYS_epoll_ctl, set, operation, fd, event);
}

static void steps(void)
{
    ON_EACH {
        open_manager();
    }
    ON (1) {
        listen_on("127.0.0.1", on_request);
        sabotage = true;
    }
    ON (0) {
        MUST(dial(0, 1));
    }
    ON (1) {
        AWAIT(!sabotage);
        uct_listener_destroy(listener);
        uct_cm_close(cm);
    }
}

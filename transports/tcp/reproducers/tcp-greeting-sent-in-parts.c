#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

ssize_t send(int fd, const void *data, size_t length, int flags)
{
    return sendto(fd, data, FAILS_ONCE(0) ? length / 2 : length, flags, NULL,
                  0);
}

static void steps(void)
{
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    /* Its next send is its answer to the greeting. */
    ON (1) {
        sabotage = true;
    }
    ON (0) {
        OK(connect_to(0, 1));
    }
    ping();
}

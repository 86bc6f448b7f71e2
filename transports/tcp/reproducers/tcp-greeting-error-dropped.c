#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

ssize_t send(int fd, const void *data, size_t length, int flags)
{
    return FAILS_ONCE(ENOBUFS) ? -1 : sendto(fd, data, length, flags, NULL, 0);
}

static void steps(void)
{
    may_fail[me] = true;
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON_EACH {
        MUST(create_ep(me));
    }
    /* One of the two sends the greeting. */
    sabotage = true;
    ON_EACH {
        if (pair_with(me, 1 - me) != UCS_OK) {
            shared->moved[0] = true;
        }
    }
    ON_EACH {
        if (!shared->moved[0]) {
            flush(me, 0);
        }
    }
}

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
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON (0) {
        sabotage = may_fail[0] = true;
        if (connect_to(0, 1) == UCS_OK) {
            flush(0, 0);
        }
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#define poisons_freed_memory
#include "reproducer.h"

static bool was_reset;

/* The peer resets the first connection, and refuses the second. */
ssize_t send(int fd, const void *data, size_t length, int flags)
{
    return FAILS_ONCE(ECONNRESET) ? (was_reset = true, -1) :
                                    sendto(fd, data, length, flags, NULL, 0);
}

int connect(int fd, const struct sockaddr *address, socklen_t length)
{
    return was_reset ? (errno = ECONNREFUSED, -1) :
                       (int)syscall(SYS_connect, fd, address, length);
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
        if (connect_to(0, 1) == UCS_OK) {
            progress(100);
            uct_ep_destroy(ep[0]);
        }
    }
}

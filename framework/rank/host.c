#include "rank/rank.h"

#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <uct-cts/process.h>
#include <unistd.h>

void cts_isolate_network(bool loopback_up)
{
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    int fd;

    /* An ordinary user needs a user namespace for the right to do so. */
    if ((unshare(CLONE_NEWNET) != 0) &&
        (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0)) {
        cts_skip("no-namespace",
                 "needs a private network namespace, which this host denies");
    }
    if (loopback_up) {
        fd = socket(AF_INET, SOCK_DGRAM, 0);
        if ((fd < 0) || (ioctl(fd, SIOCSIFFLAGS, &request) != 0)) {
            cts_skip("no-namespace",
                     "needs a loopback device in a private network: %m");
        }
        close(fd);
    }
}

void cts_need_descriptors(size_t count)
{
    size_t needed = cts_usage().descriptors + count;
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = CTS_MAX(limit.rlim_cur, needed);
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
        cts_skip("descriptor-limit", "needs %zu open files; raise `ulimit -Hn`",
                 needed);
    }
}

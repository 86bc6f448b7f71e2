#define TRANSPORT "posix"
#define RANKS     2
#define ATTEMPTS  1
#include <sys/resource.h>

#include "reproducer.h"

static void steps(void)
{
    struct rlimit files;

    ON_EACH {
        open_md();
        MUST(open_iface("memory"));
    }
    /* Without a descriptor, it cannot map the peer's receive buffers. */
    ON (0) {
        MUST(connect_to(0, 1));
        getrlimit(RLIMIT_NOFILE, &files);
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, files.rlim_max});
        MUST(uct_ep_am_bcopy(ep[0], 0, pack, &(uct_iov_t){"x", 1}, 0) >= 0);
        setrlimit(RLIMIT_NOFILE, &files);
    }
    ping();
}

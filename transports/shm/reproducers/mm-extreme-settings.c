#define TRANSPORT       "posix"
#define RANKS           1
#define ATTEMPTS        1
#define NEEDS_ASSERTION "fifo_poll_count >="
#include "reproducer.h"

static void steps(void)
{
    setenv("UCX_POSIX_FIFO_MAX_POLL", "0", true);
    open_md();
    if (open_iface("memory") != UCS_OK) {
        return;
    }
    MUST(connect_to(0, 0));
    ping();
}

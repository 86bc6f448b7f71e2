#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    setenv("UCX_TCP_MAX_POLL", "0", true);
    open_md();
    if (open_iface("lo") != UCS_OK) {
        return;
    }
    MUST(connect_to(0, 0));
    ping();
}

#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    open_md();
    MUST(uct_config_modify(config, "MAX_POLL", "0"));
    if (open_iface("lo") != UCS_OK) {
        return;
    }
    MUST(connect_to(0, 0));
    ping();
}

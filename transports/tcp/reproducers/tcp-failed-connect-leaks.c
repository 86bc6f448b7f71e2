#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    kill_rank(1);
    ON (0) {
        MUST(connect_to(0, 1) == UCS_OK);
        AWAIT(is_flushed());
    }
}

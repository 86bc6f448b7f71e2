#define TRANSPORT "tcp"
#define RANKS     2
#include "reproducer.h"

static void steps(void)
{
    may_fail[0] = true;
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON_EACH {
        MUST(create_ep(me));
    }
    kill_rank(1);
    ON (0) {
        if (pair_with(0, 1) == UCS_OK) {
            AWAIT(errors[0] || (uct_ep_check(ep[0], 0, NULL), errors[0]));
        }
    }
}

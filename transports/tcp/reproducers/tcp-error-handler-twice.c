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
    ON (0) {
        MUST(connect_to(0, 1));
    }
    kill_rank(1);
    ON (0) {
        AWAIT(errors[0] > 0);
        progress(100);
        EXPECT(errors[0] == 1);
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    bool is_over = false;

    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON_EACH {
        MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    }
    ON_EACH {
        MUST(connect_to(0, 1 - me));
        flush(0, 0);
    }
    ON_EACH {
        MUST(uct_ep_am_short(ep[0], 0, 0, NULL, 0));
    }
    for (int round = 0; round < 1000; ++round) {
        ON_EACH {
            is_over = is_over || (uct_ep_flush(ep[0], 0, NULL) == UCS_OK);
        }
        ON_EACH {
            progress(1);
        }
    }
    EXPECT(is_over);
}

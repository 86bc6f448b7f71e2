#define TRANSPORT "tcp"
#define RANKS     2
#include "reproducer.h"

static void steps(void)
{
    static char data[40000];

    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON (1) {
        MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    }
    ON (0) {
        MUST(connect_to(0, 1));
        flush(0, 0);
    }
    ON (0) {
        for (int i = 0; i < 2; ++i) {
            track(0,
                  uct_ep_am_zcopy(ep[0], 0, "", 0,
                                  &(uct_iov_t){data, sizeof(data), NULL, 0, 1},
                                  1, 0, &done[0]));
        }
    }
    ON (1) {
        progress(1);
    }
    ON (0) {
        track(0, uct_ep_flush(ep[0], 0, &done[0]));
    }
    ON (1) {
        MUST(connect_to(0, 0));
    }
    ON (0) {
        progress(100);
    }
    ON (0) {
        AWAIT(done[0].count == 1);
    }
}

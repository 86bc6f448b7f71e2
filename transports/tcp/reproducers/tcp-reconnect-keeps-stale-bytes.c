#define TRANSPORT "tcp"
#define RANKS     2
#include "reproducer.h"

static void fill(void)
{
    static char data[65000];
    uct_iov_t iov = {data, sizeof(data), NULL, 0, 1};

    while (track(0, uct_ep_am_zcopy(ep[0], 0, "", 0, &iov, 1, 0, &done[0])) !=
           UCS_ERR_NO_RESOURCE) {
    }
}

static void steps(void)
{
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
        fill();
    }
    ON_EACH {
        progress(1);
    }
    ON (0) {
        fill();
        uct_ep_flush(ep[0], UCT_FLUSH_FLAG_CANCEL, NULL);
        uct_ep_destroy(ep[0]);
    }
    ON (1) {
        OK(connect_to(0, 0));
        flush(0, 0);
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static ucs_status_t connect_back(void *arg, void *data, size_t length,
                                 unsigned flags)
{
    if (ep[1] == NULL) {
        MUST(connect_to(1, 0));
    }
    return UCS_OK;
}

static void steps(void)
{
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON (1) {
        MUST(uct_iface_set_am_handler(iface, 0, connect_back, NULL, 0));
    }
    ON (0) {
        MUST(connect_to(0, 1));
        flush(0, 0);
    }
    ON (0) {
        for (int i = 0; i < 10; ++i) {
            MUST(uct_ep_am_short(ep[0], 0, 0, NULL, 0));
        }
    }
    ON (1) {
        AWAIT(ep[1] != NULL);
    }
}

#define TRANSPORT "posix"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static int waiting = 3;

static ucs_status_t send_queued(uct_pending_req_t *request)
{
    ucs_status_t status = uct_ep_am_short(ep[1], 0, 0, NULL, 0);

    waiting -= status == UCS_OK;
    return status;
}

/* A request of endpoint 0, which sends on endpoint 1. */
static ucs_status_t send_on_other(uct_pending_req_t *request)
{
    EXPECT((waiting == 0) ||
           (uct_ep_am_short(ep[1], 0, 0, NULL, 0) == UCS_ERR_NO_RESOURCE));
    return UCS_OK;
}

static void steps(void)
{
    static uct_pending_req_t requests[] = {
            {send_queued}, {send_queued}, {send_queued}, {send_on_other}};

    ON_EACH {
        open_md();
        MUST(open_iface("memory"));
    }
    ON (1) {
        MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    }
    ON (0) {
        MUST(connect_to(0, 1) || connect_to(1, 1));
        while (uct_ep_am_short(ep[1], 0, 0, NULL, 0) == UCS_OK) {
        }
        for (int i = 0; i < 4; ++i) {
            MUST(uct_ep_pending_add(ep[i < 3], &requests[i], 0));
        }
    }
    ON (1) {
        progress(1000);
    }
    ON (0) {
        AWAIT(waiting == 0);
    }
}

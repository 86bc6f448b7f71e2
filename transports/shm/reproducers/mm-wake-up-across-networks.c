#define TRANSPORT "sysv"
#define RANKS     2
#define ATTEMPTS  1
#include <poll.h>

#include "reproducer.h"

static void steps(void)
{
    struct pollfd event = {.events = POLLIN};

    ON (1) {
        enter(CLONE_NEWNET, "true");
    }
    ON_EACH {
        open_md();
        MUST(open_iface("memory"));
    }
    if (!reaches(1 - me)) {
        return;
    }
    ON (1) {
        MUST(uct_iface_event_fd_get(iface, &event.fd));
        MUST(uct_iface_event_arm(iface, UCT_EVENT_RECV));
    }
    ON (0) {
        MUST(connect_to(0, 1));
        MUST(uct_ep_am_short(ep[0], 0, 0, NULL, 0));
    }
    ON (1) {
        EXPECT(poll(&event, 1, 1000) == 1);
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include <errno.h>
#include <ifaddrs.h>

#include "reproducer.h"

/* As when no descriptor is left. */
int getifaddrs(struct ifaddrs **all)
{
    errno = EMFILE;
    return -1;
}

static void steps(void)
{
    ON_EACH {
        open_manager();
    }
    ON (1) {
        listen_on("127.0.0.1", on_request);
    }
    ON (0) {
        if (dial(0, 1) == UCS_OK) {
            AWAIT(side[0].resolved || side[0].connected);
        }
    }
}

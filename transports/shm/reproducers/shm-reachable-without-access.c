#define TRANSPORT "posix"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    ON (0) {
        MUST(unshare(CLONE_NEWUSER));
    }
    ON_EACH {
        open_md();
        MUST(open_iface("memory"));
    }
    ON (0) {
        if (reaches(1)) {
            OK(connect_to(0, 1));
        }
    }
}

#define TRANSPORT "sysv"
#define RANKS     2
#define ATTEMPTS  1
#include <grp.h>

#include "reproducer.h"

static void steps(void)
{
    ON_EACH {
        open_md();
        MUST(open_iface("memory"));
    }
    /* This needs root. */
    ON (0) {
        MUST(setgroups(0, NULL) || setgid(65534) || setuid(65534));
    }
    ON (0) {
        if (reaches(1)) {
            OK(connect_to(0, 1));
        }
    }
}

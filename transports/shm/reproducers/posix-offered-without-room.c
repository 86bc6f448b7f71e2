#define TRANSPORT "posix"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    enter(0, "mount -t tmpfs -o size=1m none /dev/shm");
    open_md();
    if (is_offered("memory")) {
        OK(open_iface("memory"));
    }
}

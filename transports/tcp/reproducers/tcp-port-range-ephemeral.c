#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    setenv("UCX_TCP_PORT_RANGE", "20000-20999", true);
    open_md();
    OK(open_iface("lo"));
}

#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    setenv("UCX_TCP_PORT_RANGE", "45678-45679", true);
    open_md();
    MUST(open_iface("lo"));
    MUST(open_iface("lo"));
    alarm(2);
    EXPECT(open_iface("lo") != UCS_OK);
}

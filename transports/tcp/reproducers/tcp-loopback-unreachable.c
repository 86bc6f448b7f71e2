#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    open_md();
    MUST(open_iface("lo"));
    EXPECT(reaches(0));
}

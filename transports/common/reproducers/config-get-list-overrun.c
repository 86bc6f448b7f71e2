#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    static char text[4096];

    open_md();
    memset(text, 'x', sizeof(text) - 1);
    if (uct_config_get(config, "ALLOC", text, 2) == UCS_OK) {
        EXPECT(memchr(text, 0, 2) != NULL);
    }
    EXPECT(strspn(text + 2, "x") == sizeof(text) - 3);
}

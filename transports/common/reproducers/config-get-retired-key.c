#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    char text[1024];

    open_md();
    uct_config_get(config, "MAX_SHORT", text, sizeof(text));
}

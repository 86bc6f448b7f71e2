#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    char text[1024];

    open_md();
    EXPECT(uct_config_get(config, "ALL", text, sizeof(text)) != UCS_OK);
}

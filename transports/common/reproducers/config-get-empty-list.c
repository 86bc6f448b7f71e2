#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    char text[] = "not written";

    setenv("UCX_TCP_ALLOC", "", true);
    open_md();
    MUST(uct_config_get(config, "ALLOC", text, sizeof(text)));
    EXPECT(text[0] == 0);
}

#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    open_md();
    /* Later releases want the prefix. */
    MUST(uct_config_modify(config, "SYN_CNT", "3") &&
         uct_config_modify(config, "TCP_SYN_CNT", "3"));
    OK(open_iface("lo"));
}

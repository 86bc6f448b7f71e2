#define TRANSPORT "self"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    static char data[64 << 20];
    uct_iface_attr_t attr;

    setenv("UCX_SELF_SEG_SIZE", "inf", true);
    open_md();
    if (open_iface("memory") != UCS_OK) {
        return;
    }
    MUST(connect_to(0, 0));
    MUST(uct_iface_query(iface, &attr));
    MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    if (attr.cap.am.max_bcopy >= sizeof(data)) {
        uct_ep_am_bcopy(ep[0], 0, pack, &(uct_iov_t){data, sizeof(data)}, 0);
    }
}

#define TRANSPORT "cma"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    static char from[8], to[8];

    setenv("UCX_CMA_TX_QUOTA", "0", true);
    open_md();
    if (open_iface("memory") != UCS_OK) {
        return;
    }
    MUST(connect_to(0, 0));
    track(0,
          uct_ep_put_zcopy(ep[0], &(uct_iov_t){from, sizeof(from), NULL, 0, 1},
                           1, (uintptr_t)to, 0, &done[0]));
    AWAIT(done[0].count == 1);
}

#define TRANSPORT "posix"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

/* libuct exports it for transports that have no such operation of their own. */
ucs_status_t uct_base_ep_am_short_iov(uct_ep_h, uint8_t, const uct_iov_t *,
                                      size_t);

static void steps(void)
{
    open_md();
    MUST(open_iface("memory"));
    MUST(connect_to(0, 0));
    MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    MUST(uct_base_ep_am_short_iov(ep[0], 0, &(uct_iov_t){"abc", 3, NULL, 0, 1},
                                  1));
    AWAIT(arrived[0] > 0);
    EXPECT(arrived[0] == 3);
}

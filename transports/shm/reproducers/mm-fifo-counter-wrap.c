#define TRANSPORT "posix"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    size_t sent = 0;

    alarm(900);
    open_md();
    MUST(open_iface("memory"));
    MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    MUST(connect_to(0, 0));
    MUST(connect_to(1, 0));
    while (sent < (1ul << 31) + 100000) {
        if (uct_ep_am_short(ep[0], 0, 0, NULL, 0) == UCS_OK) {
            ++sent;
        } else {
            while (uct_worker_progress(worker) != 0) {
            }
        }
    }
    while (uct_ep_am_short(ep[0], 0, 0, NULL, 0) == UCS_OK) {
        ++sent;
    }
    /* The queue is full, and endpoint 1 has been idle all the while. */
    AWAIT(uct_ep_am_short(ep[1], 0, 0, NULL, 0) == UCS_OK);
    AWAIT(arrived[0] == 8 * (sent + 1));
}

#define TRANSPORT "tcp"
#define RANKS     2
#include "reproducer.h"

ssize_t send(int fd, const void *data, size_t length, int flags)
{
    return FAILS_ONCE(ENOBUFS) ? -1 : sendto(fd, data, length, flags, NULL, 0);
}

static void steps(void)
{
    may_fail[me] = true;
    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
        MUST(create_ep(me));
    }
    /* The ports decide which rank greets, so only some attempts meet this. */
    sabotage = me == 1;
    ON_EACH {
        shared->moved[0] |= pair_with(me, 1 - me) != UCS_OK;
    }
    /* Unless a call has failed, a message must arrive or an error be reported.
     */
    ON (1) {
        MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    }
    ON (0) {
        AWAIT(shared->moved[0] || errors[0] ||
              (uct_ep_am_short(ep[0], 0, 0, NULL, 0) != UCS_ERR_NO_RESOURCE));
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define poisons_freed_memory
#include "reproducer.h"

ssize_t send(int fd, const void *data, size_t length, int flags)
{
    return FAILS_ONCE(EAGAIN) ? -1 : sendto(fd, data, length, flags, NULL, 0);
}

static void steps(void)
{
    static long word;

    ON_EACH {
        open_md();
        MUST(open_iface("lo"));
    }
    ON (0) {
        MUST(connect_to(0, 1));
        flush(0, 0);
    }
    ON (1) {
        MUST(connect_to(0, 0));
        flush(0, 0);
        uct_ep_destroy(ep[0]);
    }
    ON (0) {
        track(0, uct_ep_put_zcopy(ep[0],
                                  &(uct_iov_t){&word, sizeof(word), NULL, 0, 1},
                                  1, (uintptr_t)&word, 0, &done[0]));
    }
    /* The socket seems full, so the acknowledgment waits for a write event. */
    ON (1) {
        sabotage = true;
        progress(1);
    }
    ON (0) {
        uct_ep_destroy(ep[0]);
    }
    ON (1) {
        progress(8);
    }
}

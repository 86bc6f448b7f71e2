#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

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
    /* The peer makes no progress. */
    ON (0) {
        track(0, uct_ep_put_zcopy(ep[0],
                                  &(uct_iov_t){&word, sizeof(word), NULL, 0, 1},
                                  1, (uintptr_t)&word, 0, &done[0]));
        track(0, uct_ep_flush(ep[0], UCT_FLUSH_FLAG_CANCEL, &done[0]));
        progress(1000);
        EXPECT(done[0].count == 1);
    }
}

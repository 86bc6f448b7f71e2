#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include <ucs/datastruct/mpool.h>

#include "reproducer.h"

/* In place of libucs's. The pool of send buffers cannot grow, once. */
ucs_status_t ucs_mpool_chunk_malloc(ucs_mpool_t *pool, size_t *size,
                                    void **chunk)
{
    *chunk = (strstr(ucs_mpool_name(pool), "tx_buf") && FAILS_ONCE(ENOMEM)) ?
                     NULL :
                     malloc(*size);
    return (*chunk == NULL) ? UCS_ERR_NO_MEMORY : UCS_OK;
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
    sabotage = me == 1;
    ON (0) {
        track(0, uct_ep_put_zcopy(ep[0],
                                  &(uct_iov_t){&word, sizeof(word), NULL, 0, 1},
                                  1, (uintptr_t)&word, 0, &done[0]));
        AWAIT(done[0].count == 1);
    }
}

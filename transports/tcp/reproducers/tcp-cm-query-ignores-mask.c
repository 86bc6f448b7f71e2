#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

/* From uct_v2.h, which UCX does not install. */
typedef struct {
    uint64_t field_mask;
    struct sockaddr_storage local_address, remote_address;
} ep_attr_t;

#define ONLY_LOCAL 1

ucs_status_t uct_ep_query(uct_ep_h, ep_attr_t *);

static void steps(void)
{
    reach_request();
    ON (1) {
        ep_attr_t attr = {ONLY_LOCAL};

        MUST(accept_request(1));
        MUST(uct_ep_query(side[1].ep, &attr));
        EXPECT(attr.remote_address.ss_family == 0);
    }
}

#define TRANSPORT "self"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

/* From uct_v2.h, which UCX does not install. It came with 1.16. */
typedef struct {
    uint64_t field_mask;
    const void *device_addr, *iface_addr, *ep_addr;
} is_connected_params_t;

#define BOTH_ADDRESSES 3

int uct_ep_is_connected(uct_ep_h, const is_connected_params_t *)
        __attribute__((weak));

static void steps(void)
{
    open_md();
    MUST(open_iface("memory"));
    MUST(connect_to(0, 0));
    if (uct_ep_is_connected != NULL) {
        uct_ep_is_connected(ep[0], &(is_connected_params_t){BOTH_ADDRESSES,
                                                            shared->device[0],
                                                            shared->iface[0]});
    }
}

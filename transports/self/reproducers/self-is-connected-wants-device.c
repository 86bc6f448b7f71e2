#define TRANSPORT "self"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

/* From uct_v2.h, which UCX does not install. It came with 1.16. */
typedef struct {
    uint64_t field_mask;
    const void *device_addr, *iface_addr, *ep_addr;
} is_connected_params_t;

#define IFACE_ADDRESS 2

int uct_ep_is_connected(uct_ep_h, const is_connected_params_t *)
        __attribute__((weak));

static void steps(void)
{
    open_md();
    MUST(open_iface("memory"));
    MUST(connect_to(0, 0));
    /* Before 1.18 the function is missing, or crashes for another reason. */
    if (UCT_API >= UCT_VERSION(1, 18)) {
        EXPECT(uct_ep_is_connected(ep[0],
                                   &(is_connected_params_t){IFACE_ADDRESS, NULL,
                                                            shared->iface[0]}));
    }
}

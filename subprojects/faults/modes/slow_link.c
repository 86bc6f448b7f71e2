/* Links differ in speed, as when one cable has trained to a lower rate. */
#include "fault.h"

#include <unistd.h>

#define DELAY_MICROSECONDS 500

static ucs_status_t number_ep(const uct_ep_params_t *params, uct_ep_h *ep)
{
    ucs_status_t status = next.ep_create(params, ep);

    if (status == UCS_OK) {
        *FAULT_STATE(bool, *ep) = ++*FAULT_STATE(unsigned, (*ep)->iface) == 2;
    }
    return status;
}

static ssize_t post(fault_op_t *op)
{
    if (*FAULT_STATE(bool, op->ep)) {
        usleep(DELAY_MICROSECONDS);
    }
    return next.post(op);
}

FAULT_MODE(
        slow_link, .on = "posix", .cases = "collective/combined/*",
        .about = "Each operation on an iface's second endpoint takes 0.5 ms.",
        .hooks = {.ep_create = number_ep, .post = post});

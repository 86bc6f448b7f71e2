/* Resources may run out at any moment, as when endpoints share a queue. */
#include "fault.h"

#define ONE_IN 8

static ssize_t post(fault_op_t *op)
{
    return (fault_random() % ONE_IN == 0) ? UCS_ERR_NO_RESOURCE : next.post(op);
}

FAULT_MODE(refuse, .needs = "poll_pending", .depth = FAULT_DEPTH_QUEUE,
           .about      = "One operation in eight is refused with NO_RESOURCE.",
           .hooks.post = post);

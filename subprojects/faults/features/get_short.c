/* Adds get_short where get_bcopy is a plain copy from shared memory. */
#include "fault.h"

#define MAX_SHORT 200

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    /* With the CPU's own atomics, the peer's memory is mapped. */
    if ((attr->cap.flags & UCT_IFACE_FLAG_GET_BCOPY) &&
        (attr->cap.flags & UCT_IFACE_FLAG_ATOMIC_CPU)) {
        attr->cap.flags |= UCT_IFACE_FLAG_GET_SHORT;
        attr->cap.get.max_short = MAX_SHORT;
    }
    return status;
}

static void unpack(void *buffer, const void *data, size_t length)
{
    if (length > 0) {
        memcpy(buffer, data, length);
    }
}

static ssize_t post(fault_op_t *op)
{
    fault_op_t bcopy = *op;

    if ((op->kind != FAULT_GET_SHORT) ||
        (fault_iface(op->ep->iface)->attr.cap.flags &
         UCT_IFACE_FLAG_GET_SHORT)) {
        return next.post(op);
    }
    if (op->length > MAX_SHORT) {
        return UCS_ERR_INVALID_PARAM;
    }
    bcopy.kind   = FAULT_GET_BCOPY;
    bcopy.unpack = unpack;
    bcopy.arg    = op->buffer;
    return next.post(&bcopy);
}

FAULT_FEATURE(get_short, .on = "self,posix", .depth = FAULT_DEPTH_DEVICE,
              .about = "Shared memory gains GET_SHORT.",
              .hooks = {.iface_query = query, .post = post});

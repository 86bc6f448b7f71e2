/*
 * Adds the ERRHANDLE flags for bad arguments. The kernel checks the addresses
 * of cross-memory attach, and for self it is done here, as far as the first
 * page goes.
 */
#include "fault.h"

#include <unistd.h>

static bool is_self(uct_iface_h iface)
{
    const uct_iface_attr_t *attr = &fault_iface(iface)->attr;

    return (attr->cap.flags & UCT_IFACE_FLAG_ATOMIC_CPU) &&
           (attr->cap.event_flags == 0);
}

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    if (is_self(iface)) {
        attr->cap.flags |= UCT_IFACE_FLAG_ERRHANDLE_SHORT_BUF |
                           UCT_IFACE_FLAG_ERRHANDLE_BCOPY_LEN |
                           UCT_IFACE_FLAG_ERRHANDLE_AM_ID;
    } else if (!(attr->cap.flags & UCT_IFACE_FLAG_AM_BCOPY)) {
        attr->cap.flags |= UCT_IFACE_FLAG_ERRHANDLE_ZCOPY_BUF |
                           UCT_IFACE_FLAG_ERRHANDLE_REMOTE_MEM;
    }
    return status;
}

static size_t pack_copy(void *destination, void *arg)
{
    const uct_iov_t *packed = arg;

    memcpy(destination, packed->buffer, packed->length);
    return packed->length;
}

/* self never refuses, so packing early does no harm. */
static ssize_t post_measured(fault_op_t *op)
{
    size_t room      = fault_pack_room(op);
    uct_iov_t packed = {fault_alloc(room)};
    ssize_t result   = UCS_ERR_INVALID_PARAM;

    packed.length = fault_gather(op, packed.buffer);
    if (packed.length <= room) {
        op->pack = pack_copy;
        op->arg  = &packed;
        result   = next.post(op);
    }
    free(packed.buffer);
    return result;
}

static ssize_t post(fault_op_t *op)
{
    const fault_iface_t *record = fault_iface(op->ep->iface);

    if (!is_self(op->ep->iface)) {
        return next.post(op);
    }
    if ((op->kind & (FAULT_AM_SHORT | FAULT_PUT_SHORT)) && (op->length > 0) &&
        ((uintptr_t)op->buffer < (uintptr_t)getpagesize())) {
        return UCS_ERR_INVALID_ADDR;
    }
    if ((op->kind & FAULT_AM) && (op->id < UCT_AM_ID_MAX) &&
        (record->handlers[op->id].callback == NULL)) {
        return UCS_ERR_NO_ELEM;
    }
    return (op->kind == FAULT_AM_BCOPY) ? post_measured(op) : next.post(op);
}

FAULT_FEATURE(error_reports, .on = "self,cma", .cases = "error/*",
              .depth = FAULT_DEPTH_DEVICE,
              .about = "Bad buffers, addresses, ids and packed lengths are "
                       "reported, with the ERRHANDLE flags for them.",
              .hooks = {.iface_query = query, .post = post});

/*
 * The one switch that turns a cts_call_t into its UCT call. It is inline, so
 * that the loops which `perf` times can use it.
 */
#ifndef CTS_DISPATCH_H
#define CTS_DISPATCH_H

#include <string.h>
#include <uct-cts/call.h>

/* The callbacks of the bcopy forms. */
typedef struct cts_bcopy {
    uct_pack_callback_t pack;
    uct_unpack_callback_t unpack;
    void *arg;
    ssize_t packed; /* What uct_ep_am_bcopy() or uct_ep_put_bcopy() returned */
} cts_bcopy_t;

ucs_status_t cts_dispatch_atomic(const cts_call_t *c, uint64_t address,
                                 uct_rkey_t rkey);

static inline __attribute__((always_inline)) ucs_status_t
cts_dispatch(const cts_call_t *c, cts_bcopy_t *bcopy)
{
/* Macros, so that each form computes only the arguments that it takes. */
#define REMOTE (c->region->address + c->offset), c->region->rkey
#define IOV \
    ((c->iov != NULL) ? c->iov : &c->local), \
            ((c->iov != NULL) ? c->iov_count : 1)
    uint8_t *data = c->local.buffer;
    size_t length = c->local.length;
    uint64_t header;

    switch (c->op) {
    case CTS_AM_SHORT:
        if (c->header != NULL) {
            memcpy(&header, c->header, sizeof(header));
            return uct_ep_am_short(c->ep, c->id, header, data, length);
        }
        memcpy(&header, data, sizeof(header));
        return uct_ep_am_short(c->ep, c->id, header, data + sizeof(header),
                               length - sizeof(header));
    case CTS_AM_SHORT_IOV:
        return uct_ep_am_short_iov(c->ep, c->id, IOV);
    case CTS_AM_BCOPY:
        bcopy->packed = uct_ep_am_bcopy(c->ep, c->id, bcopy->pack, bcopy->arg,
                                        c->flags);
        return (bcopy->packed < 0) ? (ucs_status_t)bcopy->packed : UCS_OK;
    case CTS_AM_ZCOPY:
        return uct_ep_am_zcopy(c->ep, c->id, c->header, c->header_length, IOV,
                               c->flags, c->comp);
    case CTS_PUT_SHORT:
        return uct_ep_put_short(c->ep, data, length, REMOTE);
    case CTS_PUT_BCOPY:
        bcopy->packed =
                uct_ep_put_bcopy(c->ep, bcopy->pack, bcopy->arg, REMOTE);
        return (bcopy->packed < 0) ? (ucs_status_t)bcopy->packed : UCS_OK;
    case CTS_PUT_ZCOPY:
        return uct_ep_put_zcopy(c->ep, IOV, REMOTE, c->comp);
    case CTS_GET_SHORT:
        return uct_ep_get_short(c->ep, data, length, REMOTE);
    case CTS_GET_BCOPY:
        return uct_ep_get_bcopy(c->ep, bcopy->unpack, bcopy->arg, length,
                                REMOTE, c->comp);
    case CTS_GET_ZCOPY:
        return uct_ep_get_zcopy(c->ep, IOV, REMOTE, c->comp);
    case CTS_FETCH_ADD32: /* `perf` times these two, so they need no look-up */
        return uct_ep_atomic32_fetch(c->ep, UCT_ATOMIC_OP_ADD, c->value,
                                     (void *)data, REMOTE, c->comp);
    case CTS_FETCH_ADD64:
        return uct_ep_atomic64_fetch(c->ep, UCT_ATOMIC_OP_ADD, c->value,
                                     (void *)data, REMOTE, c->comp);
    default:
        return cts_dispatch_atomic(c, REMOTE);
    }
#undef REMOTE
#undef IOV
}

#endif

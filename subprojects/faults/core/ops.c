/*
 * Between the ops table and the layers: turns each data operation into a
 * fault_op_t on the way in, and back into a call on the way out.
 */
#include "core/core.h"

#define POST(_kind, ...) \
    fault_top.post(&(fault_op_t){.kind = (_kind), .ep = ep, __VA_ARGS__})
#define REMOTE .remote_addr = address, .rkey = rkey

static ucs_status_t am_short(uct_ep_h ep, uint8_t id, uint64_t header,
                             const void *payload, unsigned length)
{
    return POST(FAULT_AM_SHORT, .id = id, .short_header = header,
                .buffer = (void *)payload, .length = length);
}

static ucs_status_t am_short_iov(uct_ep_h ep, uint8_t id, const uct_iov_t *iov,
                                 size_t iovcnt)
{
    return POST(FAULT_AM_SHORT_IOV, .id = id, .iov = iov, .iovcnt = iovcnt);
}

static ssize_t am_bcopy(uct_ep_h ep, uint8_t id, uct_pack_callback_t pack,
                        void *arg, unsigned flags)
{
    return POST(FAULT_AM_BCOPY, .id = id, .pack = pack, .arg = arg,
                .flags = flags);
}

static ucs_status_t am_zcopy(uct_ep_h ep, uint8_t id, const void *header,
                             unsigned header_length, const uct_iov_t *iov,
                             size_t iovcnt, unsigned flags,
                             uct_completion_t *comp)
{
    return POST(FAULT_AM_ZCOPY, .id = id, .header = header,
                .header_length = header_length, .iov = iov, .iovcnt = iovcnt,
                .flags = flags, .comp = comp);
}

static ucs_status_t put_short(uct_ep_h ep, const void *buffer, unsigned length,
                              uint64_t address, uct_rkey_t rkey)
{
    return POST(FAULT_PUT_SHORT, .buffer = (void *)buffer, .length = length,
                REMOTE);
}

static ssize_t put_bcopy(uct_ep_h ep, uct_pack_callback_t pack, void *arg,
                         uint64_t address, uct_rkey_t rkey)
{
    return POST(FAULT_PUT_BCOPY, .pack = pack, .arg = arg, REMOTE);
}

static ucs_status_t put_zcopy(uct_ep_h ep, const uct_iov_t *iov, size_t iovcnt,
                              uint64_t address, uct_rkey_t rkey,
                              uct_completion_t *comp)
{
    return POST(FAULT_PUT_ZCOPY, .iov = iov, .iovcnt = iovcnt, .comp = comp,
                REMOTE);
}

static ucs_status_t get_short(uct_ep_h ep, void *buffer, unsigned length,
                              uint64_t address, uct_rkey_t rkey)
{
    return POST(FAULT_GET_SHORT, .buffer = buffer, .length = length, REMOTE);
}

static ucs_status_t get_bcopy(uct_ep_h ep, uct_unpack_callback_t unpack,
                              void *arg, size_t length, uint64_t address,
                              uct_rkey_t rkey, uct_completion_t *comp)
{
    return POST(FAULT_GET_BCOPY, .unpack = unpack, .arg = arg, .length = length,
                .comp = comp, REMOTE);
}

static ucs_status_t get_zcopy(uct_ep_h ep, const uct_iov_t *iov, size_t iovcnt,
                              uint64_t address, uct_rkey_t rkey,
                              uct_completion_t *comp)
{
    return POST(FAULT_GET_ZCOPY, .iov = iov, .iovcnt = iovcnt, .comp = comp,
                REMOTE);
}

#define ATOMICS(_bits) \
    static ucs_status_t post##_bits(uct_ep_h ep, unsigned opcode, \
                                    uint##_bits##_t value, uint64_t address, \
                                    uct_rkey_t rkey) \
    { \
        return POST(FAULT_ATOMIC_POST, .width = sizeof(value), \
                    .opcode = opcode, .value = value, REMOTE); \
    } \
\
    static ucs_status_t fetch##_bits( \
            uct_ep_h ep, unsigned opcode, uint##_bits##_t value, \
            uint##_bits##_t *result, uint64_t address, uct_rkey_t rkey, \
            uct_completion_t *comp) \
    { \
        return POST(FAULT_ATOMIC_FETCH, .width = sizeof(value), \
                    .opcode = opcode, .value = value, .result = result, \
                    .comp = comp, REMOTE); \
    } \
\
    static ucs_status_t cswap##_bits(uct_ep_h ep, uint##_bits##_t compare, \
                                     uint##_bits##_t value, uint64_t address, \
                                     uct_rkey_t rkey, uint##_bits##_t *result, \
                                     uct_completion_t *comp) \
    { \
        return POST(FAULT_ATOMIC_CSWAP, .width = sizeof(value), \
                    .opcode = UCT_ATOMIC_OP_CSWAP, .compare = compare, \
                    .value = value, .result = result, .comp = comp, REMOTE); \
    }

ATOMICS(32)
ATOMICS(64)

#define BY_WIDTH(_narrow, _wide, ...) \
    ((op->width == sizeof(uint32_t)) ? ops->_narrow(op->ep, __VA_ARGS__) : \
                                       ops->_wide(op->ep, __VA_ARGS__))

static ssize_t post(fault_op_t *op)
{
    const uct_iface_ops_t *ops = &fault_private(op->ep->iface)->ops;
    uint64_t address           = op->remote_addr;

    switch (op->kind) {
    case FAULT_AM_SHORT:
        return ops->ep_am_short(op->ep, op->id, op->short_header, op->buffer,
                                op->length);
    case FAULT_AM_SHORT_IOV:
        return ops->ep_am_short_iov(op->ep, op->id, op->iov, op->iovcnt);
    case FAULT_AM_BCOPY:
        return ops->ep_am_bcopy(op->ep, op->id, op->pack, op->arg, op->flags);
    case FAULT_AM_ZCOPY:
        return ops->ep_am_zcopy(op->ep, op->id, op->header, op->header_length,
                                op->iov, op->iovcnt, op->flags, op->comp);
    case FAULT_PUT_SHORT:
        return ops->ep_put_short(op->ep, op->buffer, op->length, address,
                                 op->rkey);
    case FAULT_PUT_BCOPY:
        return ops->ep_put_bcopy(op->ep, op->pack, op->arg, address, op->rkey);
    case FAULT_PUT_ZCOPY:
        return ops->ep_put_zcopy(op->ep, op->iov, op->iovcnt, address, op->rkey,
                                 op->comp);
    case FAULT_GET_SHORT:
        return ops->ep_get_short(op->ep, op->buffer, op->length, address,
                                 op->rkey);
    case FAULT_GET_BCOPY:
        return ops->ep_get_bcopy(op->ep, op->unpack, op->arg, op->length,
                                 address, op->rkey, op->comp);
    case FAULT_GET_ZCOPY:
        return ops->ep_get_zcopy(op->ep, op->iov, op->iovcnt, address, op->rkey,
                                 op->comp);
    case FAULT_ATOMIC_POST:
        return BY_WIDTH(ep_atomic32_post, ep_atomic64_post, op->opcode,
                        op->value, address, op->rkey);
    case FAULT_ATOMIC_FETCH:
        return BY_WIDTH(ep_atomic32_fetch, ep_atomic64_fetch, op->opcode,
                        op->value, op->result, address, op->rkey, op->comp);
    case FAULT_ATOMIC_CSWAP:
        return BY_WIDTH(ep_atomic_cswap32, ep_atomic_cswap64, op->compare,
                        op->value, address, op->rkey, op->result, op->comp);
    default:
        abort(); /* Threads have raced for the operation */
    }
}

#define CALL_TRANSPORT(_type, _name, _parameters, _arguments, _iface) \
    static _type _name _parameters \
    { \
        return fault_private(_iface)->ops._name _arguments; \
    }

FAULT_INLINES(CALL_TRANSPORT)

#define SET_BOTTOM(_type, _name, ...) fault_bottom._name = _name;

void fault_ops_init(void)
{
    FAULT_INLINES(SET_BOTTOM)
    fault_bottom.post = post;
}

#define PATCH(_type, _name, ...) \
    ops->_name = (fault_top._name != _name) ? fault_top._name : ops->_name;

void fault_ops_patch(uct_iface_ops_t *ops)
{
    FAULT_INLINES(PATCH)
    if (fault_top.post == post) {
        return;
    }
    ops->ep_am_short       = am_short;
    ops->ep_am_short_iov   = am_short_iov;
    ops->ep_am_bcopy       = am_bcopy;
    ops->ep_am_zcopy       = am_zcopy;
    ops->ep_put_short      = put_short;
    ops->ep_put_bcopy      = put_bcopy;
    ops->ep_put_zcopy      = put_zcopy;
    ops->ep_get_short      = get_short;
    ops->ep_get_bcopy      = get_bcopy;
    ops->ep_get_zcopy      = get_zcopy;
    ops->ep_atomic32_post  = post32;
    ops->ep_atomic64_post  = post64;
    ops->ep_atomic32_fetch = fetch32;
    ops->ep_atomic64_fetch = fetch64;
    ops->ep_atomic_cswap32 = cswap32;
    ops->ep_atomic_cswap64 = cswap64;
}

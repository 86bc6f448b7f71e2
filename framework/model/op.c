#include "model/resource.h"

#include <uct-cts/region.h>

#define DATA_OP(_name, _rule, _family, _form, _flag) \
    { \
        _name, _rule, CTS_##_family, CTS_FORM_##_form, UCT_IFACE_FLAG_##_flag, \
                0, 0 \
    }

#define ATOMIC_OPS(_op, _name, _rule, _form, _opcode) \
    [_op##32] = {_name "32", _rule, \
                 CTS_ATOMIC, CTS_FORM_##_form, \
                 0,          UCT_ATOMIC_OP_##_opcode, \
                 4}, \
    [_op##64] = {_name "64", _rule, \
                 CTS_ATOMIC, CTS_FORM_##_form, \
                 0,          UCT_ATOMIC_OP_##_opcode, \
                 8}

static const cts_op_info_t op_infos[CTS_OP_LAST] = {
        [CTS_OP_NONE]  = {.name = "none"},
        [CTS_AM_SHORT] = DATA_OP("am_short", "AM-01", AM, SHORT, AM_SHORT),
        [CTS_AM_SHORT_IOV] =
                DATA_OP("am_short_iov", "AM-02", AM, SHORT_IOV, AM_SHORT),
        [CTS_AM_BCOPY]  = DATA_OP("am_bcopy", "AM-04", AM, BCOPY, AM_BCOPY),
        [CTS_AM_ZCOPY]  = DATA_OP("am_zcopy", "AM-06", AM, ZCOPY, AM_ZCOPY),
        [CTS_PUT_SHORT] = DATA_OP("put_short", "RMA-01", PUT, SHORT, PUT_SHORT),
        [CTS_PUT_BCOPY] = DATA_OP("put_bcopy", "RMA-02", PUT, BCOPY, PUT_BCOPY),
        [CTS_PUT_ZCOPY] = DATA_OP("put_zcopy", "RMA-03", PUT, ZCOPY, PUT_ZCOPY),
        [CTS_GET_SHORT] = DATA_OP("get_short", "RMA-04", GET, SHORT, GET_SHORT),
        [CTS_GET_BCOPY] = DATA_OP("get_bcopy", "RMA-05", GET, BCOPY, GET_BCOPY),
        [CTS_GET_ZCOPY] = DATA_OP("get_zcopy", "RMA-06", GET, ZCOPY, GET_ZCOPY),
        ATOMIC_OPS(CTS_ADD, "add", "AMO-02", POST, ADD),
        ATOMIC_OPS(CTS_AND, "and", "AMO-02", POST, AND),
        ATOMIC_OPS(CTS_OR, "or", "AMO-02", POST, OR),
        ATOMIC_OPS(CTS_XOR, "xor", "AMO-02", POST, XOR),
        ATOMIC_OPS(CTS_FETCH_ADD, "fetch_add", "AMO-03", FETCH, ADD),
        ATOMIC_OPS(CTS_FETCH_AND, "fetch_and", "AMO-03", FETCH, AND),
        ATOMIC_OPS(CTS_FETCH_OR, "fetch_or", "AMO-03", FETCH, OR),
        ATOMIC_OPS(CTS_FETCH_XOR, "fetch_xor", "AMO-03", FETCH, XOR),
        ATOMIC_OPS(CTS_SWAP, "swap", "AMO-03", FETCH, SWAP),
        ATOMIC_OPS(CTS_CSWAP, "cswap", "AMO-04", FETCH, CSWAP)};

const cts_op_info_t *cts_op_info(cts_op_t op)
{
    return &op_infos[op];
}

bool cts_op_supported(const uct_iface_attr_t *attr, cts_op_t op)
{
    const cts_op_info_t *info = &op_infos[op];
    uint64_t opcodes;

    if (info->op_type != CTS_ATOMIC) {
        return (attr->cap.flags & info->iface_flag) != 0;
    }
    if (info->form == CTS_FORM_POST) {
        opcodes = (info->width == 4) ? attr->cap.atomic32.op_flags :
                                       attr->cap.atomic64.op_flags;
    } else {
        opcodes = (info->width == 4) ? attr->cap.atomic32.fop_flags :
                                       attr->cap.atomic64.fop_flags;
    }
    return (opcodes & CTS_BIT(info->opcode)) != 0;
}

cts_op_t cts_op_first(const uct_iface_attr_t *attr, uint64_t ops)
{
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if ((ops & CTS_BIT(op)) && cts_op_supported(attr, op)) {
            return op;
        }
    }
    return CTS_OP_NONE;
}

static cts_limits_t limits(size_t min, size_t max, size_t max_iov,
                           size_t max_header)
{
    return (cts_limits_t){min, max, CTS_MIN(max_iov, CTS_IOV_MAX), max_header};
}

cts_limits_t cts_op_limits(const uct_iface_attr_t *attr, cts_op_t op)
{
    const __typeof__(attr->cap) *cap = &attr->cap;

    switch (op) {
    case CTS_AM_SHORT:
        return limits(sizeof(uint64_t), cap->am.max_short, 1, 0);
    case CTS_AM_SHORT_IOV:
        return limits(0, cap->am.max_short, cap->am.max_iov, 0);
    case CTS_AM_BCOPY:
        return limits(0, cap->am.max_bcopy, 1, 0);
    case CTS_AM_ZCOPY:
        return limits(cap->am.min_zcopy, cap->am.max_zcopy, cap->am.max_iov,
                      cap->am.max_hdr);
    case CTS_PUT_SHORT:
        return limits(0, cap->put.max_short, 1, 0);
    case CTS_PUT_BCOPY:
        return limits(0, cap->put.max_bcopy, 1, 0);
    case CTS_PUT_ZCOPY:
        return limits(cap->put.min_zcopy, cap->put.max_zcopy, cap->put.max_iov,
                      0);
    case CTS_GET_SHORT:
        return limits(0, cap->get.max_short, 1, 0);
    case CTS_GET_BCOPY:
        return limits(0, cap->get.max_bcopy, 1, 0);
    case CTS_GET_ZCOPY:
        return limits(cap->get.min_zcopy, cap->get.max_zcopy, cap->get.max_iov,
                      0);
    default:
        return limits(op_infos[op].width, op_infos[op].width, 1, 0);
    }
}

uint64_t cts_atomic_apply(cts_op_t op, uint64_t word, uint64_t value,
                          uint64_t compare)
{
    uint64_t mask = (op_infos[op].width == 4) ? UINT32_MAX : UINT64_MAX;

    switch (op_infos[op].opcode) {
    case UCT_ATOMIC_OP_ADD:
        return (word + value) & mask;
    case UCT_ATOMIC_OP_AND:
        return word & value & mask;
    case UCT_ATOMIC_OP_OR:
        return (word | value) & mask;
    case UCT_ATOMIC_OP_XOR:
        return (word ^ value) & mask;
    case UCT_ATOMIC_OP_SWAP:
        return value & mask;
    default:
        return ((((word ^ compare) & mask) == 0) ? value : word) & mask;
    }
}

/* One fault for each kind of hook; docs/faults.md walks through them. */
#include "fault.h"

static ssize_t lose_last_byte(fault_op_t *op)
{
    if ((op->kind == FAULT_PUT_SHORT) && (op->length == 9)) {
        --op->length;
    }
    return next.post(op);
}

FAULT(put_short_loses_ninth_byte, .rule = "RMA-01", .on = "posix",
      .about      = "A short put of 9 bytes writes only 8.",
      .hooks.post = lose_last_byte);

static size_t flip_last_bit(const fault_op_t *op, void *data, size_t length)
{
    if (length == fault_pack_room(op)) {
        ((uint8_t *)data)[length - 1] ^= 1;
    }
    return length;
}

static ssize_t corrupt_longest(fault_op_t *op)
{
    return fault_post_edited(next.post, op, flip_last_bit);
}

FAULT(longest_bcopy_flips_a_bit, .rule = "AM-04", .on = "self",
      .about      = "The last bit of a bcopy of the greatest length is wrong.",
      .hooks.post = corrupt_longest);

static ucs_status_t drop_seventh(fault_message_t *message)
{
    return FAULT_NTH(7) ? UCS_OK : next.receive(message);
}

FAULT(seventh_message_is_lost, .rule = "AM-13", .on = "posix",
      .about         = "The seventh message never reaches its handler.",
      .hooks.receive = drop_seventh);

static void lose_third(fault_op_t *op, ucs_status_t status)
{
    if (!FAULT_NTH(3)) {
        fault_complete(op->comp, status);
    }
}

static ssize_t lose_completion(fault_op_t *op)
{
    return fault_post_watched(next.post, op, lose_third);
}

FAULT(third_get_never_completes, .rule = "RMA-06", .on = "cma",
      .about      = "The third zero-copy operation never completes.",
      .hooks.post = lose_completion);

static ucs_status_t overstate_max_short(uct_iface_h iface,
                                        uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.am.max_short += 64;
    return status;
}

FAULT(max_short_is_overstated, .rule = "AM-01", .on = "posix",
      .about             = "am.max_short is 64 bytes more than a slot holds.",
      .hooks.iface_query = overstate_max_short);

static ssize_t add_instead_of_xor(fault_op_t *op)
{
    if ((op->kind == FAULT_ATOMIC_POST) && (op->opcode == UCT_ATOMIC_OP_XOR)) {
        op->opcode = UCT_ATOMIC_OP_ADD;
    }
    return next.post(op);
}

FAULT(posted_xor_adds, .rule = "AMO-02", .on = "self",
      .about = "A posted xor adds.", .hooks.post = add_instead_of_xor);

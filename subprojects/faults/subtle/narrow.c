/*
 * Faults that spoil one byte of an operation, and only in narrow circumstances:
 * at one length, alignment, id or slot, or once in a long run.
 */
#include "fault.h"

/* What a condition can look at. */
typedef struct scene {
    const fault_op_t *op;
    size_t length;
    uintptr_t local;
    uint64_t remote;
    uint64_t count;     /* 1 for the first accepted operation of these kinds */
    fault_kind_t after; /* The kind of the last accepted operation */
    bool retried;       /* The last call was refused */
} scene_t;

static bool (*applies)(scene_t scene);
static __thread scene_t current;

static size_t spoil_packed(const fault_op_t *op, void *data, size_t length)
{
    current.length = length;
    if ((length > 0) && applies(current)) {
        ((uint8_t *)data)[length / 2] ^= 0x10;
    }
    return length;
}

static ssize_t post_spoiled(fault_op_t *op)
{
    uint8_t *copy = NULL;
    ssize_t result;

    if (op->kind & FAULT_ATOMIC) {
        op->value ^= 0x10;
    } else if (op->kind & (FAULT_GET_SHORT | FAULT_GET_BCOPY)) {
        --op->remote_addr;
    } else if (op->iovcnt > 0) {
        uct_iov_t *last = &FAULT_OWN_IOV(op)[op->iovcnt - 1];

        last->length -= last->length > 0;
    } else if (op->length > 0) {
        op->buffer = copy = fault_copy(op->buffer, op->length);
        copy[op->length / 2] ^= 0x10;
    } else {
        op->short_header ^= 0x10;
    }
    result = next.post(op);
    free(copy);
    return result;
}

static ssize_t post_if(fault_op_t *op, fault_kind_t kinds,
                       bool (*condition)(scene_t))
{
    bool watched = op->kind & kinds;
    ssize_t result;

    applies        = condition;
    current.op     = op;
    current.length = fault_length(op);
    current.remote = op->remote_addr;
    current.local =
            (uintptr_t)((op->iovcnt > 0) ? op->iov->buffer : op->buffer);
    current.count += watched;
    if (watched && (op->kind & FAULT_PACKED)) {
        result = fault_post_edited(next.post, op, spoil_packed);
    } else if (watched && condition(current)) {
        result = post_spoiled(op);
    } else {
        result = next.post(op);
    }
    current.count -= watched && (result < 0);
    current.after   = (result < 0) ? current.after : op->kind;
    current.retried = result == UCS_ERR_NO_RESOURCE;
    return result;
}

/* The condition is an expression in the scene `s`. */
#define SPOIL(_name, _kinds, _condition, ...) \
    static bool _name##_applies(scene_t s) \
    { \
        return (_condition); \
    } \
    static ssize_t _name(fault_op_t *op) \
    { \
        return post_if(op, _kinds, _name##_applies); \
    } \
    FAULT(_name, .hooks.post = _name, __VA_ARGS__)

SPOIL(am_short_wrong_at_57, FAULT_AM_SHORT, s.length == 57, .rule = "AM-01",
      .on = "self", .about = "A short message of 57 bytes is corrupt.");
SPOIL(am_short_wrong_at_1500, FAULT_AM_SHORT, s.length == 1500, .rule = "AM-01",
      .on = "tcp", .about = "A short message of 1500 bytes is corrupt.");
SPOIL(am_bcopy_wrong_at_5003, FAULT_AM_BCOPY, s.length == 5003, .rule = "AM-04",
      .on = "posix", .about = "A bcopy message of 5003 bytes is corrupt.");
SPOIL(am_zcopy_wrong_at_12289, FAULT_AM_ZCOPY, s.length == 12289,
      .rule = "AM-06", .on = "tcp",
      .about = "A zcopy message one byte over 12 KiB is cut short.");
SPOIL(am_zcopy_wrong_with_header_of_23, FAULT_AM_ZCOPY,
      s.op->header_length == 23, .rule = "AM-06", .on = "tcp",
      .about = "A zcopy message with a header of 23 bytes is cut short.");
SPOIL(am_zcopy_wrong_at_all_limits, FAULT_AM_ZCOPY,
      (s.op->header_length ==
       fault_iface(s.op->ep->iface)->attr.cap.am.max_hdr) &&
              (s.op->iovcnt ==
               fault_iface(s.op->ep->iface)->attr.cap.am.max_iov) &&
              (s.length == fault_iface(s.op->ep->iface)->attr.cap.am.max_zcopy),
      .rule = "AM-06", .on = "tcp",
      .about = "A zcopy message with the most header, entries and bytes is cut "
               "short.");
SPOIL(short_iov_wrong_with_13_entries, FAULT_AM_SHORT_IOV, s.op->iovcnt == 13,
      .rule = "AM-02", .on = "posix",
      .about = "A short message of 13 entries is cut short.");
SPOIL(am_zcopy_wrong_on_id_19, FAULT_AM_ZCOPY, s.op->id == 19, .rule = "AM-09",
      .on = "tcp", .about = "A zcopy message for id 19 is cut short.");
SPOIL(long_bcopy_wrong_on_id_31, FAULT_AM_BCOPY,
      (s.op->id == 31) && (s.length > 4096), .rule = "AM-09", .on = "posix",
      .about = "A bcopy message over 4 KiB for id 31 is corrupt.");
SPOIL(signaled_bcopy_is_corrupt, FAULT_AM_BCOPY,
      s.op->flags &UCT_SEND_FLAG_SIGNALED, .rule = "EVENT-05", .on = "posix",
      .about = "A signaled message is corrupt.");
SPOIL(short_header_of_zero_is_wrong, FAULT_AM_SHORT, s.op->short_header == 0,
      .rule = "AM-01", .on = "self",
      .about = "A short message whose header is 0 is corrupt.");
SPOIL(short_header_of_ones_is_wrong, FAULT_AM_SHORT,
      s.op->short_header == UINT64_MAX, .rule = "AM-01", .on = "self",
      .about = "A short message whose header is all ones is corrupt.");
SPOIL(am_short_wrong_at_alignment_37, FAULT_AM_SHORT,
      (s.local % 64 == 37) && (s.length > 64), .rule = "AM-01", .on = "posix",
      .about = "A payload 37 bytes past a cache line is corrupt.");
SPOIL(short_wrong_after_zcopy, FAULT_AM_SHORT, s.after == FAULT_AM_ZCOPY,
      .rule = "AM-14", .on = "tcp",
      .about = "A short message right after a zcopy one is corrupt.");
SPOIL(retried_zcopy_is_wrong, FAULT_AM_ZCOPY, s.retried, .rule = "AM-15",
      .on    = "tcp",
      .about = "A zcopy message that was refused before is cut short.");
SPOIL(retried_short_iov_is_wrong, FAULT_AM_SHORT_IOV, s.retried,
      .rule = "AM-15", .on = "posix",
      .about = "A short_iov message that was refused before is cut short.");

SPOIL(put_short_wrong_at_777, FAULT_PUT_SHORT, s.length == 777,
      .rule = "RMA-01", .on = "posix",
      .about = "A short put of 777 bytes is corrupt.");
SPOIL(put_bcopy_wrong_at_3000, FAULT_PUT_BCOPY, s.length == 3000,
      .rule = "RMA-02", .on = "self",
      .about = "A bcopy put of 3000 bytes is corrupt.");
SPOIL(put_zcopy_wrong_at_192k, FAULT_PUT_ZCOPY, s.length == (192 << 10),
      .rule = "RMA-03", .on = "tcp",
      .about = "A zcopy put of 192 KiB is cut short.");
SPOIL(put_zcopy_wrong_above_4m, FAULT_PUT_ZCOPY, s.length > (4 << 20),
      .rule = "RMA-03", .on = "cma",
      .about = "A zcopy put of more than 4 MiB is cut short.");
SPOIL(get_bcopy_wrong_at_100, FAULT_GET_BCOPY, s.length == 100,
      .rule = "RMA-05", .on = "posix",
      .about = "A bcopy get of 100 bytes reads one byte too low.");
SPOIL(get_zcopy_wrong_with_11_entries, FAULT_GET_ZCOPY, s.op->iovcnt == 11,
      .rule = "RMA-06", .on = "cma",
      .about = "A zcopy get of 11 entries is cut short.");
SPOIL(get_short_wrong_at_150, FAULT_GET_SHORT, s.length == 150,
      .rule = "RMA-04", .on = "self", .needs = "get_short",
      .about = "A short get of 150 bytes reads one byte too low.");
SPOIL(put_wrong_at_alignments_3_and_5, FAULT_PUT_ZCOPY,
      (s.local % 8 == 3) && (s.remote % 8 == 5), .rule = "RMA-08", .on = "cma",
      .about = "A put from 3 bytes past a word to 5 bytes past one is cut "
               "short.");
SPOIL(put_wrong_at_offset_63, FAULT_PUT_SHORT,
      (s.remote % 64 == 63) && (s.length > 1), .rule = "RMA-08", .on = "posix",
      .about = "A put to the last byte of a cache line is corrupt.");
SPOIL(small_put_wrong_across_pages, FAULT_PUT_BCOPY,
      (s.length <= 8) && (s.remote % 4096 + s.length > 4096), .rule = "RMA-08",
      .on    = "posix",
      .about = "A put of a few bytes across a 4 KiB boundary is corrupt.");
SPOIL(get_wrong_if_all_is_aligned, FAULT_GET_ZCOPY,
      (s.length > 0) && ((s.local | s.remote | s.length) % 4096 == 0),
      .rule = "RMA-08", .on = "cma",
      .about = "A get of whole, aligned pages is cut short.");
SPOIL(get_wrong_after_atomic, FAULT_GET_BCOPY, s.after &FAULT_ATOMIC,
      .rule = "RMA-14", .on = "posix",
      .about = "A get right after an atomic operation reads one byte too low.");

SPOIL(atomic_wrong_at_end_of_line, FAULT_ATOMIC_POST, s.remote % 64 == 60,
      .rule = "AMO-02", .on = "posix",
      .about = "A posted atomic on the last word of a cache line has a wrong "
               "operand.");
SPOIL(fetch_add_of_minus_one_is_wrong, FAULT_ATOMIC_FETCH,
      (s.op->opcode == UCT_ATOMIC_OP_ADD) && (s.op->value == UINT64_MAX),
      .rule = "AMO-03", .on = "self",
      .about = "A fetching add of -1 adds something else.");
SPOIL(cswap_to_same_value_is_wrong, FAULT_ATOMIC_CSWAP,
      s.op->value == s.op->compare, .rule = "AMO-04", .on = "self",
      .about = "A compare-and-swap to the value compared stores another.");

SPOIL(short_iov_50000_is_wrong, FAULT_AM_SHORT_IOV, s.count == 50000,
      .rule = "AM-02", .on = "posix",
      .about = "Short_iov message 50000 is cut short.");
SPOIL(am_zcopy_65537_is_wrong, FAULT_AM_ZCOPY, s.count == 65537,
      .rule = "AM-06", .on = "tcp",
      .about = "Zcopy message 65537 is cut short.");
SPOIL(put_bcopy_40001_is_wrong, FAULT_PUT_BCOPY, s.count == 40001,
      .rule = "RMA-02", .on = "posix", .about = "Bcopy put 40001 is corrupt.");
SPOIL(put_zcopy_30011_is_wrong, FAULT_PUT_ZCOPY, s.count == 30011,
      .rule = "RMA-03", .on = "tcp", .about = "Zcopy put 30011 is cut short.");
SPOIL(get_zcopy_65536_is_wrong, FAULT_GET_ZCOPY, s.count == 65536,
      .rule = "RMA-06", .on = "cma", .about = "Zcopy get 65536 is cut short.");
SPOIL(posted_xor_60000_is_wrong, FAULT_ATOMIC_POST,
      (s.op->opcode == UCT_ATOMIC_OP_XOR) && (s.op->width == 4) &&
              FAULT_NTH(60000),
      .rule = "AMO-02", .on = "posix",
      .about = "Posted 32-bit xor 60000 has a wrong operand.");
SPOIL(swap_33000_is_wrong, FAULT_ATOMIC_FETCH,
      (s.op->opcode == UCT_ATOMIC_OP_SWAP) && FAULT_NTH(33000),
      .rule = "AMO-03", .on = "posix",
      .about = "Swap 33000 stores a wrong value.");

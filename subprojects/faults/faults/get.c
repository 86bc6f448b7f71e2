/* Faults in gets. */
#include "faults/payload.h"

FAULT_WHEN(get_short_of_19_bytes_is_wrong, FAULT_GET_SHORT, op->length == 19,
           fault_spoil, .rule = "RMA-04", .on = "self", .needs = "get_short",
           .cases = "rma/every_length/get_short",
           .about = "A short get of 19 bytes has a wrong bit.");

FAULT_WHEN(
        get_short_fills_late, FAULT_GET_SHORT, op->length > 64, fault_postpone,
        .rule = "RMA-04", .on = "posix", .needs = "get_short",
        .cases = "rma/get_bounds/short",
        .about = "A short get of over 64 bytes is done after it has given OK.");

static ssize_t get_twice(fault_post_t post, fault_op_t *op)
{
    post(op);
    return post(op);
}

FAULT_WHEN(get_unpacks_twice, FAULT_GET_BCOPY, op->length == 4097, get_twice,
           .rule = "RMA-05", .on = "self", .cases = "rma/get_bounds/bcopy",
           .about = "A get of 4097 bytes calls its unpack callback twice.");

static ssize_t serve_from_cache(fault_post_t post, fault_op_t *op)
{
    static uint64_t address, word;

    if (op->remote_addr != address) {
        address = op->remote_addr;
        memcpy(&word, fault_mapped(op), sizeof(word));
    }
    op->unpack(op->arg, &word, sizeof(word));
    return UCS_OK;
}

FAULT_WHEN(
        get_of_a_word_is_stale, FAULT_GET_BCOPY, op->length == 8,
        serve_from_cache, .rule = "RMA-05", .on = "posix",
        .cases = "rma/contents/get_bcopy",
        .about = "A get of the same word as last time brings the same bytes.");

FAULT_WHEN(get_number_50000_is_wrong, FAULT_GET_BCOPY, serial == 50000,
           fault_spoil, .rule = "RMA-05", .on = "self",
           .cases = "rma/stream/get_bcopy",
           .about = "The 50,000th get has a wrong bit.");

FAULT_WHEN(get_of_over_16_entries_is_wrong, FAULT_GET_ZCOPY, op->iovcnt > 16,
           fault_spoil, .rule = "RMA-06", .on = "cma",
           .cases = "rma/entries/get_zcopy/large_segments",
           .about = "An entry past the 16th is wrong, which only a larger "
                    "MAX_IOV can show.");

static ssize_t complete_on_next_progress(fault_post_t post, fault_op_t *op)
{
    fault_complete_later(op->ep->iface, 1, op->comp, UCS_OK);
    op->comp = NULL;
    return post(op);
}

FAULT_WHEN(get_completes_after_first_segment, FAULT_GET_ZCOPY,
           fault_length(op) > (1 << 20), complete_on_next_progress,
           .rule = "RMA-06", .on = "cma", .cases = "rma/get_bounds/zcopy",
           .about = "A get of over 1 MiB completes with the next progress, "
                    "done or not.");

static ssize_t get_one_more(fault_post_t post, fault_op_t *op)
{
    ++FAULT_OWN_IOV(op)->length;
    return post(op);
}

FAULT_WHEN(get_of_63_bytes_writes_64, FAULT_GET_ZCOPY,
           (op->iovcnt == 1) && (op->iov[0].length == 63), get_one_more,
           .rule = "RMA-07", .on = "cma", .cases = "rma/every_length/get_zcopy",
           .about = "A get into one entry of 63 bytes writes 64.");

static ssize_t read_past_end(fault_post_t post, fault_op_t *op)
{
    fault_touch(fault_mapped(op) + op->length);
    return post(op);
}

FAULT_WHEN(get_reads_past_the_region, FAULT_GET_BCOPY, op->length == 7,
           read_past_end, .rule = "RMA-08", .on = "self", .cases = "rma/edges",
           .about = "A get of 7 bytes also reads the remote byte after them.");

static ssize_t wrap_offset(fault_post_t post, fault_op_t *op)
{
    static uint64_t base;

    base            = base ?: op->remote_addr - 64;
    op->remote_addr = base + ((op->remote_addr - base) % (1 << 23));
    return post(op);
}

FAULT_WHEN(
        get_offset_has_23_bits, FAULT_GET_BCOPY, op->length == 200, wrap_offset,
        .rule = "RMA-08", .on = "self", .cases = "rma/far_offsets",
        .about = "The distance of a get from the first one is cut to 23 bits.");

static ssize_t take_one_block(fault_post_t post, fault_op_t *op)
{
    FAULT_OWN_IOV(op)->count = 1;
    return post(op);
}

FAULT_WHEN(get_ignores_count, FAULT_GET_ZCOPY,
           (op->iovcnt > 0) && (op->iov[0].count > 1), take_one_block,
           .rule = "RMA-10", .on = "cma", .cases = "rma/strided/get_zcopy",
           .about = "Only the first block of an entry is filled.");

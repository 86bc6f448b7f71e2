/* Faults in puts. */
#include "faults/payload.h"

#include <unistd.h>

FAULT_WHEN(put_number_65537_is_wrong, FAULT_PUT_SHORT, serial == 65537,
           fault_spoil, .rule = "RMA-01", .on = "posix",
           .cases = "rma/stream/put_short",
           .about = "The 65,537th short put has a wrong bit.");

static bool is_page_of_zeros(const fault_op_t *op)
{
    static const uint8_t zeros[4096];

    return (op->length == sizeof(zeros)) &&
           (memcmp(op->buffer, zeros, sizeof(zeros)) == 0);
}

FAULT_WHEN(put_of_zeros_is_wrong, FAULT_PUT_SHORT, is_page_of_zeros(op),
           fault_spoil, .rule = "RMA-01", .on = "self",
           .cases = "rma/contents/put_short",
           .about = "A put of 4096 zeros has a wrong bit.");

static ssize_t understate_length(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    return (result > 0) ? (uint16_t)result : result;
}

FAULT_WHEN(put_bcopy_returns_16_bits, FAULT_PUT_BCOPY, true, understate_length,
           .rule = "RMA-02", .on = "self", .cases = "rma/put_bounds/bcopy",
           .about = "The length returned is cut to 16 bits.");

static size_t spoil_length_5003(const fault_op_t *op, void *data, size_t length)
{
    if ((op->kind == FAULT_PUT_BCOPY) && (length == 5003)) {
        *(uint8_t *)data ^= 1;
    }
    return length;
}

static ssize_t spoil_one_length(fault_op_t *op)
{
    return fault_post_edited(next.post, op, spoil_length_5003);
}

FAULT(put_bcopy_of_5003_bytes_is_wrong, .rule = "RMA-02", .on = "self",
      .cases      = "rma/every_length/put_bcopy",
      .about      = "A bcopy put of 5003 bytes has a wrong bit.",
      .hooks.post = spoil_one_length);

FAULT_WHEN(put_swaps_two_of_eleven, FAULT_PUT_ZCOPY, op->iovcnt == 11,
           fault_swap_entries, .rule = "RMA-03", .on = "cma",
           .cases = "rma/entries/put_zcopy",
           .about = "Of eleven entries, the first two change places.");

static bool descends(const fault_op_t *op)
{
    return (op->iovcnt > 1) &&
           ((uint8_t *)op->iov[1].buffer + op->iov[1].length ==
            op->iov[0].buffer);
}

FAULT_WHEN(put_joins_descending_entries, FAULT_PUT_ZCOPY, descends(op),
           fault_swap_entries, .rule = "RMA-03", .on = "cma",
           .cases = "rma/adjacent_entries",
           .about = "Two entries that touch are joined in the order of their "
                    "addresses.");

FAULT_WHEN(put_of_12_kib_is_wrong, FAULT_PUT_ZCOPY, fault_length(op) == 12288,
           fault_spoil, .rule = "RMA-03", .on = "cma",
           .cases = "rma/every_length/put_zcopy",
           .about = "A zero-copy put of exactly 12 KiB has a wrong bit.");

FAULT_WHEN(put_past_16_mib_is_wrong, FAULT_PUT_ZCOPY,
           fault_length(op) > (16 << 20), fault_spoil, .rule = "RMA-03",
           .on = "cma", .cases = "rma/large/put_zcopy",
           .about = "A put of over 16 MiB has a wrong bit.");

static ssize_t clear_byte_after(fault_post_t post, fault_op_t *op)
{
    fault_mapped(op)[op->length] = 0;
    return post(op);
}

FAULT_WHEN(put_of_31_bytes_writes_32, FAULT_PUT_SHORT, op->length == 31,
           clear_byte_after, .rule = "RMA-07", .on = "posix",
           .cases = "rma/put_bounds/short",
           .about = "The byte after a put of 31 bytes is cleared.");

static ssize_t mark_source(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    *(uint8_t *)op->buffer ^= 1;
    return result;
}

FAULT_WHEN(put_changes_its_source, FAULT_PUT_SHORT, op->length == 1500,
           mark_source, .rule = "RMA-07", .on = "self",
           .cases = "rma/every_length/put_short",
           .about = "A put of 1500 bytes changes a bit of its source.");

static ssize_t rewrite_byte_before(fault_post_t post, fault_op_t *op)
{
    volatile uint8_t *before = fault_mapped(op) - 1;
    uint8_t former           = *before;
    ssize_t result           = post(op);

    /* So that the owner gets its turn even on a busy host. */
    if (FAULT_EVERY(64)) {
        usleep(100);
    }
    *before = former;
    return result;
}

FAULT_WHEN(put_rewrites_its_neighbour, FAULT_PUT_SHORT,
           op->remote_addr % 8 != 0, rewrite_byte_before, .rule = "RMA-07",
           .on = "posix", .cases = "rma/neighbours",
           .about = "An unaligned put reads the byte before it, and writes "
                    "that back.");

FAULT_WHEN(put_is_wrong_at_one_alignment_pair, FAULT_PUT_SHORT,
           ((uintptr_t)op->buffer % 64 == 13) && (op->remote_addr % 64 == 50),
           fault_spoil, .rule = "RMA-08", .on = "self",
           .cases = "rma/alignments/put_short",
           .about = "A put from byte 13 of a cache line to byte 50 of one has "
                    "a wrong bit.");

FAULT_WHEN(small_put_across_pages_is_wrong, FAULT_PUT_SHORT,
           (op->length == 3) && (op->remote_addr % 4096 > 4093), fault_spoil,
           .rule = "RMA-08", .on = "self", .cases = "rma/edges",
           .about = "A put of 3 bytes across a page seam has a wrong bit.");

FAULT_WHEN(put_without_entries_fails, FAULT_PUT_ZCOPY, op->iovcnt == 0,
           fault_reject, .rule = "RMA-09", .on = "cma",
           .cases = "rma/empty/put_zcopy",
           .about = "A put without entries gives INVALID_PARAM.");

static ssize_t take_one_block(fault_post_t post, fault_op_t *op)
{
    FAULT_OWN_IOV(op)->count = 1;
    return post(op);
}

FAULT_WHEN(count_of_0_is_taken_as_1, FAULT_PUT_ZCOPY,
           (op->iovcnt > 0) && (op->iov[0].count == 0), take_one_block,
           .rule = "RMA-09", .on = "cma", .cases = "rma/empty/put_zcopy",
           .about = "A first entry with a count of 0 is read all the same.");

FAULT_WHEN(null_memh_is_refused, FAULT_PUT_ZCOPY,
           (op->iovcnt == 1) && (op->iov[0].memh == UCT_MEM_HANDLE_NULL) &&
                   (op->iov[0].length > 8192),
           fault_reject, .rule = "RMA-11", .on = "cma", .cases = "rma/no_keys",
           .about = "A put of over 8 KiB needs a memory handle, without "
                    "NEED_MEMH.");

FAULT_WHEN(needless_rkey_is_read, FAULT_PUT_ZCOPY,
           (op->rkey != UCT_INVALID_RKEY) && (op->rkey != 0), fault_reject,
           .rule = "RMA-11", .on = "cma", .cases = "rma/no_keys",
           .about = "An unknown key is refused, without NEED_RKEY.");

static ucs_status_t need_get_for_put(uct_md_h md, void *address, size_t length,
                                     unsigned flags, uct_mem_h *memh)
{
    if ((flags & UCT_MD_MEM_ACCESS_REMOTE_PUT) &&
        !(flags & UCT_MD_MEM_ACCESS_REMOTE_GET)) {
        return UCS_ERR_INVALID_PARAM;
    }
    return next.md_mem_reg(md, address, length, flags, memh);
}

FAULT(put_access_needs_get_access, .rule = "RMA-12", .on = "self",
      .cases            = "rma/access_rights",
      .about            = "Memory cannot be registered for puts alone.",
      .hooks.md_mem_reg = need_get_for_put);

#ifdef UCT_IFACE_FLAG_PUT_AM_ORDER
static ucs_status_t promise_order(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.flags |= UCT_IFACE_FLAG_PUT_AM_ORDER;
    return status;
}

FAULT(put_am_order_is_false, .rule = "RMA-13", .on = "posix",
      .needs = "reorder", .cases = "rma/put_am_order",
      .about = "An iface whose messages overtake puts reports PUT_AM_ORDER.",
      .hooks.iface_query = promise_order);
#else
FAULT_IMPOSSIBLE(RMA_13, .rule = "RMA-13",
                 .about = "PUT_AM_ORDER needs UCX 1.22, where it has a fault.");
#endif

static ssize_t spoil_put_after_cswap(fault_op_t *op)
{
    static fault_kind_t former;
    bool follows =
            (former == FAULT_ATOMIC_CSWAP) && (op->kind == FAULT_PUT_BCOPY);

    former = op->kind;
    return follows ? fault_spoil(next.post, op) : next.post(op);
}

FAULT(put_after_cswap_is_wrong, .rule = "RMA-14", .on = "self",
      .cases      = "rma/mix",
      .about      = "A bcopy put right after a compare-swap has a wrong bit.",
      .hooks.post = spoil_put_after_cswap);

static ssize_t put_and_refuse(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    return FAULT_NTH(1) ? UCS_ERR_NO_RESOURCE : result;
}

FAULT_WHEN(refused_put_writes, FAULT_PUT_SHORT, serial == 5, put_and_refuse,
           .rule = "RMA-15", .on = "posix", .cases = "rma/stalled",
           .about = "The fifth put is done, and its call gives NO_RESOURCE.");

static ssize_t use_former_endpoint(fault_op_t *op)
{
    static uct_ep_h former;
    uct_ep_h own = op->ep;

    if ((op->kind & FAULT_AM) && (former != NULL) && FAULT_EVERY(20)) {
        op->ep = former;
    }
    former = own;
    return next.post(op);
}

FAULT(message_goes_to_former_peer, .rule = "RMA-16", .on = "posix",
      .cases = "rma/all_to_all",
      .about = "One message in 20 takes the endpoint of the operation before "
               "it.",
      .hooks.post = use_former_endpoint);

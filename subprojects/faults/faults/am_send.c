/* Faults in sending active messages. */
#include "faults/payload.h"

FAULT_WHEN(short_of_77_bytes_is_wrong, FAULT_AM_SHORT, fault_length(op) == 77,
           fault_spoil, .rule = "AM-01", .on = "posix",
           .cases = "am/every_length/short",
           .about = "A short message of 77 bytes has a wrong bit.");

FAULT_WHEN(short_with_zero_header_is_wrong, FAULT_AM_SHORT,
           op->short_header == 0, fault_spoil, .rule = "AM-01", .on = "self",
           .cases = "am/contents/short",
           .about = "A short message whose header is 0 has a wrong bit.");

FAULT_WHEN(short_number_100000_is_wrong, FAULT_AM_SHORT, serial == 100000,
           fault_spoil, .rule = "AM-01", .on = "self",
           .cases = "am/stream/short",
           .about = "The 100,000th short message has a wrong bit.");

static ssize_t read_past_end(fault_post_t post, fault_op_t *op)
{
    fault_touch((uint8_t *)op->buffer + op->length);
    return post(op);
}

FAULT_WHEN(short_reads_past_its_payload, FAULT_AM_SHORT, op->length == 23,
           read_past_end, .rule = "AM-01", .on = "self",
           .cases = "am/every_length/short",
           .about = "The byte after a payload of 23 bytes is read.");

FAULT_WHEN(short_iov_swaps_two_of_seven, FAULT_AM_SHORT_IOV, op->iovcnt == 7,
           fault_swap_entries, .rule = "AM-02", .on = "self",
           .cases = "am/entries/short_iov",
           .about = "Of seven entries, the first two change places.");

FAULT_WHEN(
        short_iov_is_wrong_at_one_alignment, FAULT_AM_SHORT_IOV,
        (op->iovcnt > 0) && ((uintptr_t)op->iov[0].buffer % 64 == 37),
        fault_spoil, .rule = "AM-02", .on = "self",
        .cases = "am/alignments/short_iov",
        .about = "A message from 37 bytes into a cache line has a wrong bit.");

static ssize_t multiply_by_count(fault_post_t post, fault_op_t *op)
{
    FAULT_OWN_IOV(op)->length *= op->iov[0].count;
    return post(op);
}

FAULT_WHEN(short_iov_reads_count, FAULT_AM_SHORT_IOV, op->iovcnt == 1,
           multiply_by_count, .rule = "AM-24", .on = "self",
           .cases = "am/short_iov_fields",
           .about = "The length of an entry is multiplied by its count.");

FAULT_WHEN(long_short_is_in_progress, FAULT_AM_SHORT_IOV, fault_length(op) > 64,
           fault_claim_in_progress, .rule = "AM-03", .on = "self",
           .cases = "am/sizes/short_iov",
           .about = "A short message of over 64 bytes gives INPROGRESS.");

FAULT_WHEN(short_payload_is_read_late, FAULT_AM_SHORT, op->length > 64,
           fault_postpone, .rule = "AM-03", .on = "posix",
           .cases = "am/sizes/short",
           .about = "A payload of over 64 bytes is read after the call has "
                    "returned.");

static ssize_t round_result_up(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    return (result > 4096) ? (result + 7) / 8 * 8 : result;
}

FAULT_WHEN(bcopy_returns_padded_length, FAULT_AM_BCOPY, true, round_result_up,
           .rule = "AM-04", .on = "self", .cases = "am/sizes/bcopy",
           .about = "Above 4 KiB, the length returned is rounded up to whole "
                    "words.");

static size_t spoil_past_default(const fault_op_t *op, void *data,
                                 size_t length)
{
    if (length > 20000) {
        ((uint8_t *)data)[20000] ^= 1;
    }
    return length;
}

static ssize_t spoil_large_segment(fault_op_t *op)
{
    return fault_post_edited(next.post, op, spoil_past_default);
}

FAULT(bcopy_is_wrong_in_large_segments, .rule = "AM-04", .on = "posix",
      .cases      = "am/sizes/bcopy/large_segments",
      .hooks.post = spoil_large_segment,
      .about = "Byte 20,000 is wrong, which only a larger SEG_SIZE can show.");

static ucs_status_t report_default_limit(uct_iface_h iface,
                                         uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.am.max_bcopy = 8192;
    return status;
}

FAULT(max_bcopy_ignores_configuration, .rule = "AM-04", .on = "posix",
      .cases             = "am/sizes/bcopy/small_segments",
      .hooks.iface_query = report_default_limit,
      .about             = "am.max_bcopy is 8 KiB, however small SEG_SIZE is.");

static ssize_t pack_beforehand(fault_post_t post, fault_op_t *op)
{
    fault_pretend(op);
    return post(op);
}

FAULT_WHEN(bcopy_packs_twice, FAULT_AM_BCOPY, serial == 1000, pack_beforehand,
           .rule = "AM-05", .on = "self", .cases = "am/every_length/bcopy",
           .about = "The 1000th message is packed twice.");

FAULT_WHEN(put_bcopy_packs_twice, FAULT_PUT_BCOPY, serial == 1000,
           pack_beforehand, .rule = "AM-05", .on = "self",
           .cases = "rma/every_length/put_bcopy",
           .about = "The 1000th put is packed twice.");

FAULT_WHEN(zcopy_header_of_333_is_wrong, FAULT_AM_ZCOPY,
           op->header_length == 333, fault_spoil, .rule = "AM-06", .on = "tcp",
           .cases = "am/headers/zcopy",
           .about = "A message with a header of 333 bytes has a wrong bit.");

static bool has_most_entries(const fault_op_t *op)
{
    return op->iovcnt == fault_iface(op->ep->iface)->attr.cap.am.max_iov;
}

static ssize_t omit_last_entry(fault_post_t post, fault_op_t *op)
{
    --op->iovcnt;
    return post(op);
}

FAULT_WHEN(zcopy_header_displaces_last_entry, FAULT_AM_ZCOPY,
           has_most_entries(op) && (op->header_length > 0), omit_last_entry,
           .rule = "AM-06", .on = "tcp", .cases = "am/entries/zcopy",
           .about = "With a header, the last of max_iov entries is left out.");

static ssize_t postpone_header(fault_post_t post, fault_op_t *op)
{
    op->iovcnt = 0;
    return fault_postpone(post, op);
}

FAULT_WHEN(zcopy_header_is_read_late, FAULT_AM_ZCOPY,
           (op->header_length == 100) && (fault_length(op) == 100),
           postpone_header, .rule = "AM-07", .on = "tcp",
           .cases = "am/headers/zcopy",
           .about = "A header of 100 bytes without a payload is read after the "
                    "call has returned.");

FAULT_WHEN(zcopy_iov_is_read_late, FAULT_AM_ZCOPY,
           (op->header_length == 0) && (fault_length(op) > 1000),
           fault_postpone, .rule = "AM-07", .on = "tcp",
           .cases = "am/sizes/zcopy",
           .about = "The iov array of a long message is read after the call "
                    "has returned.");

FAULT_WHEN(message_without_entries_is_dropped, FAULT_AM_SHORT_IOV,
           op->iovcnt == 0, fault_drop, .rule = "AM-08", .on = "self",
           .cases = "am/empty/short_iov",
           .about = "A message without entries is accepted and not sent.");

static ssize_t touch_third_entry(fault_post_t post, fault_op_t *op)
{
    fault_touch(op->iov[2].buffer);
    return post(op);
}

FAULT_WHEN(empty_third_entry_is_read, FAULT_AM_ZCOPY,
           (op->iovcnt > 2) && (op->iov[2].length == 0), touch_third_entry,
           .rule = "AM-08", .on = "tcp", .cases = "am/empty/zcopy",
           .about = "The buffer of an empty third entry is read.");

static ssize_t keep_four_id_bits(fault_post_t post, fault_op_t *op)
{
    op->id &= 0xf;
    return post(op);
}

FAULT_WHEN(last_id_is_cut_in_zcopy, FAULT_AM_ZCOPY, op->id == UCT_AM_ID_MAX - 1,
           keep_four_id_bits, .rule = "AM-09", .on = "tcp", .cases = "am/ids",
           .about = "A zero-copy message for the last id goes to id 15.");

FAULT_WHEN(long_message_for_id_19_is_wrong, FAULT_AM_SHORT,
           (op->id == 19) && (op->length > 1000), fault_spoil, .rule = "AM-09",
           .on = "self", .cases = "am/id_payloads",
           .about = "A message of over 1000 bytes for id 19 has a wrong bit.");

static ssize_t accept_when_full(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    return ((result == UCS_ERR_NO_RESOURCE) && FAULT_NTH(1)) ?
                   fault_pretend(op) :
                   result;
}

FAULT_WHEN(full_queue_swallows_a_message, FAULT_AM_SHORT, serial > 32,
           accept_when_full, .rule = "AM-15", .on = "posix",
           .cases = "am/stalled/short",
           .about = "The first message that finds the queue full is accepted "
                    "and lost.");

static ssize_t fail_when_full(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    return (result == UCS_ERR_NO_RESOURCE) ? UCS_ERR_NO_MEMORY : result;
}

FAULT_WHEN(full_socket_gives_no_memory, FAULT_AM_ZCOPY, serial > 2,
           fail_when_full, .rule = "AM-15", .on = "tcp",
           .cases = "am/stalled/zcopy",
           .about = "A zero-copy message that finds no room gives NO_MEMORY.");

static ssize_t send_and_refuse(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    return ((result >= 0) && FAULT_NTH(1)) ? UCS_ERR_NO_RESOURCE : result;
}

FAULT_WHEN(
        refused_message_is_delivered, FAULT_AM_BCOPY, serial == 40,
        send_and_refuse, .rule = "AM-15", .on = "posix",
        .cases = "am/stalled/bcopy",
        .about = "The 40th message is sent, and its call gives NO_RESOURCE.");

FAULT_WHEN(signaled_message_is_wrong, FAULT_AM_BCOPY,
           op->flags &UCT_SEND_FLAG_SIGNALED, fault_spoil, .rule = "AM-23",
           .on = "self", .cases = "am/send_flags",
           .about = "A message sent with SIGNALED has a wrong bit.");

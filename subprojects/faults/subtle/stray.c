/*
 * Faults that deliver the right bytes and touch others: they read beyond a
 * buffer, write back what they found, or change a source for a moment.
 */
#include "fault.h"

#include <unistd.h>

#define STRAY(_name, _condition, _action, ...) \
    static ssize_t _name(fault_op_t *op) \
    { \
        if (_condition) { \
            _action; \
        } \
        return next.post(op); \
    } \
    FAULT(_name, .hooks.post = _name, __VA_ARGS__)

static void peek(const void *buffer, ssize_t offset)
{
    (void)((const volatile char *)buffer)[offset];
}

static void rewrite(void *buffer, ssize_t offset)
{
    volatile char *byte = (char *)buffer + offset;

    *byte = *byte;
}

static bool has_entries(const fault_op_t *op, fault_kind_t kind, size_t count)
{
    return (op->kind == kind) && (op->iovcnt >= count) &&
           (op->iov[count - 1].length * op->iov[count - 1].count > 0);
}

STRAY(am_short_reads_whole_words,
      (op->kind == FAULT_AM_SHORT) && (op->length % 8 == 7),
      peek(op->buffer, op->length), .rule = "AM-01", .on = "posix",
      .about = "A payload that is one byte short of a word is read to the "
               "word's end.");
STRAY(put_short_reads_before_source,
      (op->kind == FAULT_PUT_SHORT) && (op->length > 0), peek(op->buffer, -1),
      .rule = "RMA-07", .on = "self",
      .about = "A short put reads the byte before its source.");
STRAY(zcopy_reads_past_header,
      (op->kind == FAULT_AM_ZCOPY) && (op->header_length > 0),
      peek(op->header, op->header_length), .rule = "AM-06", .on = "tcp",
      .about = "A zcopy message reads the byte after its header.");
STRAY(put_reads_past_second_entry, has_entries(op, FAULT_PUT_ZCOPY, 2),
      peek(op->iov[1].buffer, op->iov[1].length), .rule = "RMA-07", .on = "cma",
      .about = "A zcopy put reads the byte after its second entry.");
STRAY(zcopy_reads_past_iov_array, has_entries(op, FAULT_PUT_ZCOPY, 1),
      peek(op->iov + op->iovcnt, 0), .rule = "RMA-07", .on = "cma",
      .about = "A zcopy put reads the entry after the last of its array.");
STRAY(get_rewrites_next_byte, has_entries(op, FAULT_GET_ZCOPY, 1),
      rewrite(op->iov->buffer, op->iov->length), .rule = "RMA-07", .on = "cma",
      .about = "A get writes the byte after its buffer back as it was.");
STRAY(am_zcopy_rewrites_source, has_entries(op, FAULT_AM_ZCOPY, 1),
      rewrite(op->iov->buffer, 0), .rule = "RMA-07", .on = "tcp",
      .about = "A zcopy message writes its first byte back as it was.");
STRAY(fetch32_touches_64_bits,
      (op->kind == FAULT_ATOMIC_FETCH) && (op->width == 4),
      rewrite(op->result, 7), .rule = "AMO-05", .on = "self",
      .about = "A 32-bit fetch writes the word after its result back as it "
               "was.");
STRAY(put_writes_far_beyond,
      (op->kind == FAULT_PUT_SHORT) && (op->length == 64),
      next.post(&(fault_op_t){
              FAULT_PUT_SHORT, op->ep, .buffer = op->buffer, .length = 1,
              .remote_addr = op->remote_addr ^ 2048, .rkey = op->rkey}),
      .rule = "RMA-07", .on = "posix",
      .about = "A put of 64 bytes also writes a byte 2 KiB away.");

static void copy_out(void *destination, const void *data, size_t length)
{
    memcpy(destination, data, length);
}

static void rewrite_remote(const fault_op_t *op, uint64_t address)
{
    char byte;

    next.post(&(fault_op_t){FAULT_GET_BCOPY, op->ep, .unpack = copy_out,
                            .arg = &byte, .length = 1, .remote_addr = address,
                            .rkey = op->rkey});
    /* So that the other writer gets its turn on a busy host too. */
    if (FAULT_EVERY(16)) {
        usleep(100);
    }
    next.post(&(fault_op_t){FAULT_PUT_SHORT, op->ep, .buffer = &byte,
                            .length = 1, .remote_addr = address,
                            .rkey = op->rkey});
}

STRAY(put_merges_last_word,
      (op->kind == FAULT_PUT_SHORT) && (op->length > 0) &&
              ((op->remote_addr + op->length) % 8 != 0),
      rewrite_remote(op, op->remote_addr + op->length), .rule = "RMA-07",
      .on    = "posix",
      .about = "A put writes the rest of its last word back, and so can undo "
               "another writer.");
STRAY(atomic32_merges_its_pair,
      (op->kind == FAULT_ATOMIC_POST) && (op->width == 4),
      rewrite_remote(op, op->remote_addr ^ 4), .rule = "AMO-05", .on = "posix",
      .about = "A 32-bit atomic writes the other half of its 64 bits back, and "
               "so can undo another writer.");

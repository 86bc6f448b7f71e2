/* Faults of caches and shortcuts, which only repetition or plain data shows. */
#include "fault.h"

#define CACHED_MAX 256

typedef struct cache {
    const void *local;
    uint64_t remote;
    size_t length;
    char bytes[CACHED_MAX];
} cache_t;

static bool is_hit(cache_t *cache, const void *local, const fault_op_t *op,
                   size_t length)
{
    bool hit = (cache->local == local) && (cache->remote == op->remote_addr) &&
               (cache->length == length);

    cache->local  = local;
    cache->remote = op->remote_addr;
    cache->length = length;
    return hit;
}

static void fill_cache(void *cache, const void *data, size_t length)
{
    memcpy(((cache_t *)cache)->bytes, data, length);
}

static ssize_t get_from_cache(fault_op_t *op)
{
    cache_t *cache  = FAULT_STATE(cache_t, op->ep);
    fault_op_t fill = *op;

    if ((op->kind != FAULT_GET_BCOPY) || (op->length > CACHED_MAX)) {
        return next.post(op);
    }
    if (!is_hit(cache, NULL, op, op->length)) {
        fill.unpack = fill_cache;
        fill.arg    = cache;
        next.post(&fill);
    }
    op->unpack(op->arg, cache->bytes, op->length);
    return UCS_OK;
}

FAULT(repeated_get_is_cached, .rule = "RMA-05", .on = "posix",
      .about = "A small get of the same range as the last gives the old bytes.",
      .hooks.post = get_from_cache);

static ssize_t skip_same_put(fault_op_t *op)
{
    cache_t *cache = FAULT_STATE(cache_t, op->ep);
    bool same;

    if ((op->kind != FAULT_PUT_SHORT) || (op->length == 0) ||
        (op->length > CACHED_MAX)) {
        return next.post(op);
    }
    same = is_hit(cache, NULL, op, op->length) &&
           (memcmp(cache->bytes, op->buffer, op->length) == 0);
    fill_cache(cache, op->buffer, op->length);
    return same ? UCS_OK : next.post(op);
}

FAULT(repeated_put_is_skipped, .rule = "RMA-01", .on = "posix",
      .about      = "A put of the same bytes to the same place as the last is "
                    "dropped, though the owner has written there since.",
      .hooks.post = skip_same_put);

static ssize_t send_old_source(fault_op_t *op)
{
    cache_t *cache = FAULT_STATE(cache_t, op->ep);
    size_t length  = fault_iov_length(op->iov, op->iovcnt);

    if ((op->kind != FAULT_PUT_ZCOPY) || (op->iovcnt != 1) || (length == 0) ||
        (length > CACHED_MAX)) {
        return next.post(op);
    }
    if (is_hit(cache, op->iov->buffer, op, length)) {
        FAULT_OWN_IOV(op)->buffer = cache->bytes;
    } else {
        fill_cache(cache, op->iov->buffer, length);
    }
    return next.post(op);
}

FAULT(reused_source_sends_old_bytes, .rule = "RMA-03", .on = "cma",
      .about = "A put with the same buffers as the last sends what they held "
               "then.",
      .hooks.post = send_old_source);

static ucs_status_t drop_equal_message(fault_message_t *message)
{
    cache_t *cache = FAULT_STATE(cache_t, message->iface);
    size_t length  = message->length;

    if ((length >= sizeof(uint64_t)) && (length <= CACHED_MAX)) {
        if ((cache->length == length) &&
            (memcmp(cache->bytes, message->data, length) == 0)) {
            return UCS_OK;
        }
        fill_cache(cache, message->data, length);
    }
    cache->length = length;
    return next.receive(message);
}

FAULT(equal_message_is_dropped, .rule = "AM-13", .on = "self",
      .about = "A message equal to the last is taken for a retransmission.",
      .hooks.receive = drop_equal_message);

static ssize_t skip_zeros(fault_op_t *op)
{
    static const char zeros[64];

    if ((op->kind == FAULT_PUT_SHORT) && (op->length >= sizeof(zeros)) &&
        (memcmp(op->buffer, zeros, sizeof(zeros)) == 0)) {
        op->buffer = (char *)op->buffer + sizeof(zeros);
        op->length -= sizeof(zeros);
        op->remote_addr += sizeof(zeros);
    }
    return next.post(op);
}

FAULT(put_skips_leading_zeros, .rule = "RMA-01", .on = "self",
      .about      = "A put leaves out 64 zeros at its start.",
      .hooks.post = skip_zeros);

static ssize_t merge_adjacent(fault_op_t *op)
{
    if ((op->kind == FAULT_PUT_ZCOPY) && (op->iovcnt == 2) &&
        ((char *)op->iov[1].buffer + op->iov[1].length == op->iov[0].buffer)) {
        uct_iov_t *iov = FAULT_OWN_IOV(op);

        iov[0].buffer = iov[1].buffer;
        iov[0].length += iov[1].length;
        op->iovcnt = 1;
    }
    return next.post(op);
}

FAULT(adjacent_entries_merge_backwards, .rule = "RMA-03", .on = "cma",
      .about      = "Two entries that touch are sent in the order of their "
                    "addresses.",
      .hooks.post = merge_adjacent);

static ssize_t keep_first_key(fault_op_t *op)
{
    uct_rkey_t *key = FAULT_STATE(uct_rkey_t, op->ep);

    if (op->kind & FAULT_PUT) {
        op->rkey = *key = *key ?: op->rkey;
    }
    return next.post(op);
}

FAULT(endpoint_keeps_first_key, .rule = "RMA-08", .on = "posix",
      .about      = "The puts of an endpoint all use the key of its first.",
      .hooks.post = keep_first_key);

#include "faults/payload.h"

static size_t flip_last_bit(const fault_op_t *op, void *data, size_t length)
{
    if (length > 0) {
        ((uint8_t *)data)[length - 1] ^= 1;
    }
    return length;
}

static void free_copy(fault_op_t *op, ucs_status_t status)
{
    free(op->arg);
    fault_complete(op->comp, status);
}

static ssize_t spoil_source(fault_post_t post, fault_op_t op)
{
    uint8_t *copy   = fault_alloc(fault_length(&op));
    size_t length   = flip_last_bit(&op, copy, fault_gather(&op, copy));
    uct_iov_t entry = {copy, length, .count = 1};
    size_t taken    = (op.kind == FAULT_AM_SHORT) ? sizeof(op.short_header) : 0;
    ssize_t result;

    memcpy(&op.short_header, copy, taken);
    op.buffer        = copy + taken;
    op.header_length = 0;
    op.arg           = copy;
    if (op.iov != NULL) {
        op.iov    = &entry;
        op.iovcnt = 1;
    }
    result = fault_post_watched(post, &op, free_copy);
    if (result != UCS_INPROGRESS) {
        free(copy);
    }
    return result;
}

static void unpack_spoiled(void *arg, const void *data, size_t length)
{
    const fault_op_t *op = arg;
    void *copy           = fault_copy(data, length);

    op->unpack(op->arg, copy, flip_last_bit(op, copy, length));
    free(copy);
}

static void spoil_and_complete(fault_op_t *op, ucs_status_t status)
{
    flip_last_bit(op, op->buffer, op->length);
    fault_complete(op->comp, status);
}

static ssize_t spoil_destination(fault_post_t post, fault_op_t *op)
{
    fault_op_t get = *op;
    ssize_t result;

    if (op->kind == FAULT_GET_BCOPY) {
        get.unpack = unpack_spoiled;
        get.arg    = op;
        return post(&get);
    }
    if (op->iovcnt > 0) {
        get.buffer = op->iov[op->iovcnt - 1].buffer;
        get.length = fault_iov_length(&op->iov[op->iovcnt - 1], 1);
    }
    result = fault_post_watched(post, &get, spoil_and_complete);
    if (result == UCS_OK) {
        flip_last_bit(op, get.buffer, get.length);
    }
    return result;
}

ssize_t fault_spoil(fault_post_t post, fault_op_t *op)
{
    if (op->kind & FAULT_PACKED) {
        return fault_post_edited(post, op, flip_last_bit);
    }
    return (op->kind & FAULT_GET) ? spoil_destination(post, op) :
                                    spoil_source(post, *op);
}

ssize_t fault_drop(fault_post_t post, fault_op_t *op)
{
    return fault_pretend(op);
}

ssize_t fault_reject(fault_post_t post, fault_op_t *op)
{
    return UCS_ERR_INVALID_PARAM;
}

ssize_t fault_claim_in_progress(fault_post_t post, fault_op_t *op)
{
    ssize_t result = post(op);

    return (result == UCS_OK) ? UCS_INPROGRESS : result;
}

ssize_t fault_swap_entries(fault_post_t post, fault_op_t *op)
{
    uct_iov_t *iov = FAULT_OWN_IOV(op), first = iov[0];

    iov[0] = iov[1];
    iov[1] = first;
    return post(op);
}

typedef struct postponed {
    fault_post_t post;
    fault_op_t op;
} postponed_t;

static void post_postponed(void *arg)
{
    postponed_t *late = arg;
    ssize_t result    = late->post(&late->op);

    if (result == UCS_ERR_NO_RESOURCE) {
        fault_later(late->op.ep->iface, 1, post_postponed, late);
        return;
    }
    if (result != UCS_INPROGRESS) {
        fault_complete(late->op.comp, (ucs_status_t)result);
    }
    free(late);
}

ssize_t fault_postpone(fault_post_t post, fault_op_t *op)
{
    postponed_t late = {post, *op};

    fault_later(op->ep->iface, 1, post_postponed,
                fault_copy(&late, sizeof(late)));
    return (op->kind & FAULT_TAKES_COMPLETION) ? UCS_INPROGRESS : UCS_OK;
}

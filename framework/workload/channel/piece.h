/*
 * A piece is one bare UCT call, in whichever form suits its length. It has none
 * of the checks of a cts_transfer_t, so that it can also be timed.
 */
#ifndef CTS_PIECE_H
#define CTS_PIECE_H

#include "util/util.h"
#include "workload/channel/forms.h"

#include <string.h>
#include <uct-cts/memory.h>

typedef struct cts_piece {
    cts_op_t op;
    uct_ep_h ep;
    const cts_memory_t *memory;
    uct_iov_t iov;
    uct_completion_t *completion;

    uint64_t address;
    uct_rkey_t rkey;

    /* With a header, a short message has at most CTS_SHORT_MAX bytes. */
    uint8_t id;
    const void *header;
    size_t header_length;
} cts_piece_t;

/* A completion whose count is 1 more than the operations in flight. */
uct_completion_t cts_piece_completion(void);

size_t cts_piece_pack(void *destination, void *piece);
void cts_piece_unpack(void *piece, const void *data, size_t length);

static inline ucs_status_t cts_piece_am_short(cts_piece_t *p)
{
    uint8_t joined[CTS_SHORT_MAX];
    const uint8_t *bytes = p->iov.buffer;
    size_t length        = p->iov.length;
    uint64_t word;

    if (p->header_length > 0) {
        length = cts_piece_pack(joined, p);
        bytes  = joined;
    }
    memcpy(&word, bytes, sizeof(word));
    return uct_ep_am_short(p->ep, p->id, word, bytes + sizeof(word),
                           length - sizeof(word));
}

static inline ucs_status_t cts_piece_call(cts_piece_t *p)
{
    ssize_t packed;

    switch (p->op) {
    case CTS_AM_SHORT:
        return cts_piece_am_short(p);
    case CTS_AM_BCOPY:
        packed = uct_ep_am_bcopy(p->ep, p->id, cts_piece_pack, p, 0);
        return (packed < 0) ? (ucs_status_t)packed : UCS_OK;
    case CTS_AM_ZCOPY:
        return uct_ep_am_zcopy(p->ep, p->id, p->header, p->header_length,
                               &p->iov, 1, 0, p->completion);
    case CTS_PUT_SHORT:
        return uct_ep_put_short(p->ep, p->iov.buffer, p->iov.length, p->address,
                                p->rkey);
    case CTS_PUT_BCOPY:
        packed =
                uct_ep_put_bcopy(p->ep, cts_piece_pack, p, p->address, p->rkey);
        return (packed < 0) ? (ucs_status_t)packed : UCS_OK;
    case CTS_PUT_ZCOPY:
        return uct_ep_put_zcopy(p->ep, &p->iov, 1, p->address, p->rkey,
                                p->completion);
    case CTS_GET_SHORT:
        return uct_ep_get_short(p->ep, p->iov.buffer, p->iov.length, p->address,
                                p->rkey);
    case CTS_GET_BCOPY:
        return uct_ep_get_bcopy(p->ep, cts_piece_unpack, p, p->iov.length,
                                p->address, p->rkey, p->completion);
    case CTS_GET_ZCOPY:
        return uct_ep_get_zcopy(p->ep, &p->iov, 1, p->address, p->rkey,
                                p->completion);
    case CTS_FETCH_ADD32:
        return uct_ep_atomic32_fetch(p->ep, UCT_ATOMIC_OP_ADD, 1, p->iov.buffer,
                                     p->address, p->rkey, p->completion);
    case CTS_FETCH_ADD64:
        return uct_ep_atomic64_fetch(p->ep, UCT_ATOMIC_OP_ADD, 1, p->iov.buffer,
                                     p->address, p->rkey, p->completion);
    default:
        return UCS_ERR_UNSUPPORTED;
    }
}

/* One call; OK means accepted. A get must outlive its completion. */
static inline ucs_status_t cts_piece_post(cts_piece_t *piece)
{
    ucs_status_t status = cts_piece_call(piece);

    if (status == UCS_INPROGRESS) {
        ++piece->completion->count;
        return UCS_OK;
    }
    return status;
}

#endif

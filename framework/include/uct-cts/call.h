/*
 * The bare call: one UCT operation of any form, on the caller's own memory and
 * completion. It checks no data. Use it where the case must own the buffers or
 * the completion.
 */
#ifndef UCT_CTS_CALL_H
#define UCT_CTS_CALL_H

#include <uct-cts/rank.h>

CTS_EXPORT_BEGIN

typedef struct cts_call {
    cts_op_t op;
    uct_ep_h ep;

    /* The source, the destination, or the result of a fetch. It must be host
     * memory for bcopy, and for a short message that has no `header`. */
    uct_iov_t local;
    const uct_iov_t *iov; /* Replaces `local` in the forms that take entries */
    size_t iov_count;

    uint8_t id;
    unsigned flags;
    const void *header;
    size_t header_length;

    const cts_region_t *region;
    size_t offset;
    uint64_t value;
    uint64_t compare;
    uct_completion_t *comp;
} cts_call_t;

/* Makes the call once. The length that a bcopy send returns becomes UCS_OK. */
ucs_status_t cts_call(const cts_call_t *call);

/* Calls and progresses until it gives UCS_OK or UCS_INPROGRESS, and returns
 * which. */
ucs_status_t cts_call_post(const cts_call_t *call);

/* An aligned buffer, of the instance's local kind of memory if the operation
 * takes that. */
cts_buffer_t *cts_local_buffer(cts_t *t, cts_op_t op, size_t length);

/* An iov entry for a part of a buffer. */
uct_iov_t cts_iov(const cts_buffer_t *buffer, size_t offset, size_t length);

/* A completion whose callback does nothing, for a case that watches its
 * `count`. */
uct_completion_t cts_counter(int count);

/* A cts_counter() for any number of operations. Its count is 1 more than those
 * in flight, and the case fails if it reaches 0. */
uct_completion_t cts_inflight_counter(void);

#ifndef CTS_FRAMEWORK
#define cts_call_post(...) CTS_AT(cts_call_post(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif

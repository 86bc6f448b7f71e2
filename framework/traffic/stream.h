/*
 * The inside of a stream. stream.c opens it, stream_data.c moves its data,
 * stream_flush.c flushes it, stream_queue.c keeps its pending requests, and
 * stream_failure.c makes it run into a dead peer.
 */
#ifndef CTS_STREAM_H
#define CTS_STREAM_H

#include "entity/memory/memory.h"

#include <pthread.h>
#include <uct-cts/flow.h>

typedef struct cts_stream_private {
    cts_stream_t stream;
    cts_t *t;
    cts_stream_params_t params; /* With the defaults filled in */
    unsigned from, to;
    pthread_t thread;
    uint64_t seed;
    cts_op_t ops[CTS_OP_LAST];
    size_t op_count;

    cts_inbox_t *inbox;
    cts_region_t *region; /* A ring of slots; NULL if there are only messages */
    size_t slot_size;
    size_t slot_count;

    cts_transfer_t *next;        /* Made, and not yet accepted */
    cts_transfer_t **unfinished; /* Accepted since the last finish */
    size_t unfinished_count;

    /* All that were ever made stay, so that a late use of one shows. */
    struct cts_stream_flush **flushes;
    size_t flush_count;
    struct cts_stream_request **requests;
    size_t request_count;

    size_t oldest_request; /* None before this one is queued */
    bool in_request;
    bool may_fail; /* The endpoint has been cancelled or destroyed */
} cts_stream_private_t;

static inline cts_stream_private_t *cts_stream_private(cts_stream_t *stream)
{
    return (cts_stream_private_t *)stream;
}

static inline bool cts_stream_has_room(const cts_stream_private_t *own)
{
    return (own->region == NULL) || (own->unfinished_count < own->slot_count);
}

/* Both ranks derive each operation from its number. */
cts_transfer_params_t cts_stream_params_at(const cts_stream_private_t *own,
                                           size_t index);

/* Places at the receiver what an operation will find. */
void cts_stream_prepare(cts_stream_private_t *own, size_t index);

/* How many of the first `count` operations have not completed. */
size_t cts_stream_in_flight_of(const cts_stream_private_t *own, size_t count);

/* Each checks its objects for the last time, and frees them. */
void cts_stream_close_flushes(cts_stream_private_t *own);
void cts_stream_close_requests(cts_stream_private_t *own);

#endif

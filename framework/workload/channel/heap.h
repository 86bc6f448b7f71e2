/*
 * A rank's memory for a workload: one block that its peers can reach and one
 * that they cannot, cut into guarded spans. So each pair of ranks needs one
 * key, however many buffers there are.
 */
#ifndef CTS_HEAP_H
#define CTS_HEAP_H

#include "util/util.h"

#include <uct-cts/case.h>

/* The most that a span needs beyond its length. */
#define CTS_SPAN_SLACK (2 * CTS_GUARD_SIZE)

typedef enum cts_side {
    CTS_PRIVATE, /* Of the instance's local kind */
    CTS_EXPOSED, /* Of its remote kind */
    CTS_SIDE_LAST
} cts_side_t;

typedef struct cts_heap {
    cts_buffer_t *blocks[CTS_SIDE_LAST];
    size_t used[CTS_SIDE_LAST];
} cts_heap_t;

typedef struct cts_span {
    uint8_t *data;
    size_t length;
    const cts_memory_t *memory;
    cts_side_t side;
} cts_span_t;

cts_heap_t cts_heap_open(const cts_t *t, cts_entity_t *entity, size_t room);
void cts_heap_close(cts_heap_t *heap);

/* A span that starts `skew` bytes past a cache line; the slack has room for 63.
 */
cts_span_t cts_heap_take(cts_heap_t *heap, cts_side_t side, size_t length,
                         size_t skew);

/* Takes back the spans cut since `mark` was copied from the heap. */
void cts_heap_rewind(cts_heap_t *heap, const cts_heap_t *mark);

/* Checks that the bytes around a span from cts_heap_take() are untouched. */
void cts_heap_check(const cts_heap_t *heap, cts_span_t span);

/* Fills it with the guard byte, so that bytes which never arrive show. */
void cts_span_wipe(cts_span_t span);

cts_span_t cts_span_part(cts_span_t span, size_t offset, size_t length);
cts_buffer_t cts_span_buffer(cts_span_t span);
void cts_span_copy(cts_span_t destination, cts_span_t source);

#endif

#include "workload/channel/heap.h"

#include "entity/memory/memory.h"

#define CACHE_LINE ((size_t)64)

cts_heap_t cts_heap_open(const cts_t *t, cts_entity_t *entity, size_t room)
{
    const cts_instance_t *instance = cts_instance(t);
    cts_heap_t heap                = {0};

    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        bool exposed               = side == CTS_EXPOSED;
        cts_buffer_params_t params = {.length    = room,
                                      .memory    = exposed ? instance->remote :
                                                             instance->local,
                                      .remote    = exposed,
                                      .alignment = CTS_EXACTLY(0)};

        heap.blocks[side] = cts_buffer_create(entity, &params);
    }
    return heap;
}

void cts_heap_close(cts_heap_t *heap)
{
    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        cts_buffer_t *block = heap->blocks[side];
        size_t used = heap->used[side], spare = block->length - used;

        cts_check(NULL, "stray-write",
                  cts_memory_scan_byte(block->memory,
                                       (uint8_t *)block->data + used, spare,
                                       block->guard) == spare,
                  "memory that is no part of any buffer was written");
        cts_buffer_free(block);
    }
}

cts_span_t cts_heap_take(cts_heap_t *heap, cts_side_t side, size_t length,
                         size_t skew)
{
    const cts_buffer_t *block = heap->blocks[side];
    size_t start              = heap->used[side] + skew;
    size_t end                = start + length + CTS_GUARD_SIZE;

    end = (end + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    if (end > block->length) {
        cts_broken("the workload needs more than the %zu bytes it asked for",
                   block->length);
    }
    heap->used[side] = end;
    return (cts_span_t){(uint8_t *)block->data + start, length, block->memory,
                        side};
}

void cts_heap_rewind(cts_heap_t *heap, const cts_heap_t *mark)
{
    for (cts_side_t side = CTS_PRIVATE; side < CTS_SIDE_LAST; ++side) {
        const cts_buffer_t *block = heap->blocks[side];

        cts_memory_set(block->memory, (uint8_t *)block->data + mark->used[side],
                       heap->used[side] - mark->used[side], block->guard);
        heap->used[side] = mark->used[side];
    }
}

void cts_heap_check(const cts_heap_t *heap, cts_span_t span)
{
    const cts_buffer_t *block = heap->blocks[span.side];

    cts_range_check(block, span.data - (uint8_t *)block->data, span.length,
                    NULL);
}

void cts_span_wipe(cts_span_t span)
{
    cts_memory_set(span.memory, span.data, span.length,
                   (span.side == CTS_EXPOSED) ? cts_remote_guard() :
                                                cts_local_guard());
}

cts_span_t cts_span_part(cts_span_t span, size_t offset, size_t length)
{
    return (cts_span_t){span.data + offset, length, span.memory, span.side};
}

cts_buffer_t cts_span_buffer(cts_span_t span)
{
    return (cts_buffer_t){
            .data = span.data, .length = span.length, .memory = span.memory};
}

void cts_span_copy(cts_span_t destination, cts_span_t source)
{
    const cts_memory_t *memory = (source.memory == &cts_host_memory) ?
                                         destination.memory :
                                         source.memory;

    if ((destination.data != source.data) && (source.length > 0)) {
        memory->copy(destination.data, source.data, source.length);
    }
}

#include "entity/memory/memory.h"

#include <sys/mman.h>
#include <uct-cts/gpu.h>

#define CACHE_LINE 64

typedef enum placement {
    AT_END,
    AT_START,
    ALIGNED,
    UNALIGNED,
    PLACEMENT_COUNT
} placement_t;

static cts_block_t *block_of(const cts_buffer_t *buffer)
{
    return (cts_block_t *)buffer;
}

static cts_buffer_t *place(cts_block_t *block, size_t offset, size_t length)
{
    block->buffer.data   = block->base + offset;
    block->buffer.length = length;
    return &block->buffer;
}

static size_t choose_offset(const cts_block_t *block,
                            const cts_buffer_params_t *params)
{
    uint64_t dice         = cts_mix(params->seed, params->length);
    placement_t placement = dice % PLACEMENT_COUNT;
    size_t chosen         = params->alignment.plus_one;

    if (chosen >= CTS_AT_START.plus_one) {
        return (chosen == CTS_AT_END.plus_one) ? block->size - params->length :
                                                 0;
    }
    if (chosen != 0) {
        return CTS_GUARD_SIZE + ((chosen - 1) % CACHE_LINE);
    }
    if (block->fenced && (placement == AT_END)) {
        return block->size - params->length;
    }
    if (block->fenced && (placement == AT_START)) {
        return 0;
    }
    return CTS_GUARD_SIZE +
           ((placement == ALIGNED) ? 0 : (dice >> 8) % CACHE_LINE);
}

cts_buffer_t *cts_buffer_create(cts_entity_t *entity,
                                const cts_buffer_params_t *params)
{
    cts_buffer_params_t full = *params;
    cts_block_t *block;

    full.memory = (full.memory != NULL) ? full.memory : &cts_host_memory;
    full.access = (full.access != 0) ? full.access : UCT_MD_MEM_ACCESS_ALL;
    block       = cts_block_take(entity, &full);
    return place(block, choose_offset(block, &full), full.length);
}

cts_buffer_t *cts_guarded_alloc(cts_entity_t *entity, size_t length)
{
    return cts_buffer_create(
            entity, &(cts_buffer_params_t){.length    = length,
                                           .alignment = CTS_EXACTLY(0)});
}

void cts_buffer_seal(cts_buffer_t *buffer, bool sealed)
{
    cts_block_t *block = block_of(buffer);

    /* A GPU's driver pins registered pages anew after mprotect(), as writable.
     */
    if (block->fenced && (block->sealed != sealed) &&
        !cts_resource_is_gpu(block->entity->resource)) {
        if (mprotect(block->base, block->size,
                     sealed ? PROT_READ : (PROT_READ | PROT_WRITE)) != 0) {
            cts_broken("mprotect: %m; raise vm.max_map_count");
        }
        block->sealed = sealed;
    }
}

static cts_buffer_t part_of(const cts_buffer_t *buffer, size_t offset,
                            size_t length)
{
    cts_buffer_t part = *buffer;

    part.data   = (uint8_t *)buffer->data + offset;
    part.length = length;
    return part;
}

typedef struct side {
    const uint8_t *start;
    size_t size;
    const char *name;
} side_t;

/* The side of the range whose guard is damaged; its name is NULL if none is. */
static side_t damaged_side(const cts_buffer_t *range, const cts_block_t *block)
{
    const uint8_t *start = range->data, *end = start + range->length;
    size_t before = CTS_MIN((size_t)(start - block->base), CTS_GUARD_SIZE);
    size_t after =
            CTS_MIN((size_t)(block->base + block->size - end), CTS_GUARD_SIZE);
    const side_t sides[] = {{end, after, "past the end"},
                            {start - before, before, "before the start"}};

    for (size_t i = 0; i < CTS_COUNT(sides); ++i) {
        if (cts_memory_scan_byte(range->memory, sides[i].start, sides[i].size,
                                 range->guard) != sides[i].size) {
            return sides[i];
        }
    }
    return (side_t){0};
}

bool cts_range_is_intact(const cts_buffer_t *buffer, size_t offset,
                         size_t length)
{
    cts_buffer_t range = part_of(buffer, offset, length);

    return damaged_side(&range, block_of(buffer)).name == NULL;
}

void cts_range_check(const cts_buffer_t *buffer, size_t offset, size_t length,
                     const char *rule)
{
    cts_buffer_t range = part_of(buffer, offset, length);
    side_t side        = damaged_side(&range, block_of(buffer));
    uint8_t bytes[CTS_GUARD_SIZE], found = 0;
    size_t count = 0;

    if (side.name == NULL) {
        return;
    }
    range.memory->copy(bytes, side.start, side.size);
    for (size_t i = side.size; i-- > 0;) {
        if (bytes[i] != range.guard) {
            found = bytes[i];
            ++count;
        }
    }
    cts_fail(rule, "guard-written",
             "%zu byte%s written %s (expected 0x%02x, found 0x%02x)", count,
             (count == 1) ? "" : "s", side.name, range.guard, found);
}

void cts_buffer_check(const cts_buffer_t *buffer, const char *rule)
{
    cts_range_check(buffer, 0, buffer->length, rule);
}

void cts_buffer_release(cts_buffer_t *buffer)
{
    cts_buffer_seal(buffer, false);
    cts_memory_set(buffer->memory, buffer->data, buffer->length, buffer->guard);
    cts_block_give_back(block_of(buffer));
}

void cts_buffer_free(cts_buffer_t *buffer)
{
    cts_buffer_check(buffer, "RMA-07");
    cts_buffer_release(buffer);
}

/*
 * The framework's side of memory: the pool of
 * registered blocks that an entity's buffers are cut from.
 */
#ifndef CTS_MEMORY_H
#define CTS_MEMORY_H

#include "entity/entity.h"
#include "entity/memory/kinds.h"

/* Remembers a pattern, so that a diagnosis can recognise its bytes as stale. */
void cts_pattern_remember(uint64_t seed);

/* While it is not in use, all of a block holds its guard byte. */
typedef struct cts_block {
    cts_buffer_t buffer; /* The one buffer that it holds at a time */
    cts_entity_t *entity;
    uint8_t *base;
    size_t size;
    bool remote;
    unsigned access;
    bool fenced; /* It lies between inaccessible pages, and can be sealed */
    bool sealed;
    bool in_use;
    uct_allocated_memory_t allocation; /* If the memory domain allocated it */
    struct cts_block *next_free;
} cts_block_t;

/* A block with room for the buffer and for guards on both sides. */
cts_block_t *cts_block_take(cts_entity_t *entity,
                            const cts_buffer_params_t *params);
void cts_block_give_back(cts_block_t *block);

/* Whether the bytes near a part of a buffer hold its guard byte. */
bool cts_range_is_intact(const cts_buffer_t *buffer, size_t offset,
                         size_t length);
void cts_range_check(const cts_buffer_t *buffer, size_t offset, size_t length,
                     const char *rule);

/* cts_buffer_free() for a buffer that has just been checked. */
void cts_buffer_release(cts_buffer_t *buffer);

/* Whether the seed is one of cts_seed_of_runs(). */
bool cts_seed_has_runs(uint64_t seed);

/* Makes cts_key_pack() use this function, for the rest of the process. */
void cts_key_pack_with(cts_key_packer_t packer);

/* Releases the keys of all the entity's regions. */
void cts_regions_close(cts_entity_t *entity);

/* Makes the process's two guard bytes follow from the seed. Call it before the
 * first buffer is made. */
void cts_guards_choose(uint64_t seed);

/* Sets the handle of a range of GPU memory. False if no dmabuf can be had. */
bool cts_dmabuf_register(uct_md_h md, unsigned access, cts_buffer_t *range);

/* Finds the resource's `dmabuf_types` and `untested_types`, and corrects the
 * types that it registers. */
void cts_dmabuf_survey(uct_md_h md, cts_resource_t *resource);

#endif

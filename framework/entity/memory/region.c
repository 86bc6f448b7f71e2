#include "entity/memory/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

typedef struct region {
    cts_region_t region;
    cts_entity_t *entity;
    bool has_rkey;
    uct_rkey_bundle_t bundle;
    LIST_ENTRY(region) link;
} region_t;

LIST_HEAD(cts_region_list, region);

static CTS_PER_JOB cts_key_packer_t pack_key = cts_try_mkey_pack;

void cts_key_pack_with(cts_key_packer_t packer)
{
    pack_key = packer;
}

void cts_key_pack(cts_entity_t *entity, const cts_buffer_t *buffer,
                  cts_key_t *key)
{
    size_t size = entity->md_attr.rkey_packed_size;
    cts_buffer_t *packed;

    *key = (cts_key_t){.address = (uintptr_t)buffer->data,
                       .length  = buffer->length};
    if (!(entity->md_attr.cap.flags & UCT_MD_FLAG_NEED_RKEY) ||
        (buffer->memh == UCT_MEM_HANDLE_NULL)) {
        return;
    }
    if (size > CTS_KEY_MAX) {
        cts_broken("a packed key has %zu bytes; the suite's limit is %d", size,
                   CTS_KEY_MAX);
    }

    packed = cts_guarded_alloc(entity, size);
    cts_compare_status("MD-15", "uct_md_mkey_pack",
                       CTS_RETRIED(pack_key(entity->md, buffer, packed->data)),
                       UCS_OK);
    cts_buffer_check(packed, "MD-15");
    memcpy(key->packed, packed->data, size);
    key->has_rkey = true;
    cts_buffer_free(packed);
}

static void release_key(region_t *region)
{
    if (region->has_rkey) {
        cts_check_ok("MD-17", uct_rkey_release(region->entity->component,
                                               &region->bundle));
    }
    free(region);
}

void cts_regions_close(cts_entity_t *entity)
{
    struct cts_region_list *list = cts_entity_private(entity)->regions;

    if (list != NULL) {
        for (region_t *region = LIST_FIRST(list), *next; region != NULL;
             region           = next) {
            next = LIST_NEXT(region, link);
            release_key(region);
        }
        LIST_INIT(list);
    }
}

static void destroy_list(void *entity)
{
    cts_regions_close(entity);
    free(cts_entity_private(entity)->regions);
}

cts_region_t *cts_region_open(cts_entity_t *entity, cts_buffer_t *buffer,
                              const cts_key_t *key)
{
    cts_entity_private_t *own = cts_entity_private(entity);
    region_t *region          = cts_alloc(sizeof(*region));

    region->entity        = entity;
    region->region.buffer = buffer;
    region->region.rkey   = UCT_INVALID_RKEY;
    if (key == NULL) {
        region->region.address = (uintptr_t)buffer->data;
        region->region.length  = buffer->length;
    } else {
        region->region.address = key->address;
        region->region.length  = key->length;
        region->has_rkey       = key->has_rkey;
        if (key->has_rkey) {
            cts_rkey_unpack(entity->component, key->packed, &region->bundle);
            region->region.rkey = region->bundle.rkey;
        }
    }

    if (own->regions == NULL) {
        own->regions = cts_alloc(sizeof(*own->regions));
        cts_entity_defer(entity, destroy_list, entity);
    }
    LIST_INSERT_HEAD(own->regions, region, link);
    return &region->region;
}

void cts_region_close(cts_region_t *region)
{
    LIST_REMOVE((region_t *)region, link);
    release_key((region_t *)region);
}

void *cts_region_at(const cts_region_t *region, size_t offset)
{
    if (region->buffer == NULL) {
        cts_broken("only its owner can touch a region");
    }
    return (uint8_t *)region->buffer->data + offset;
}

size_t cts_region_offset(const cts_region_t *region, size_t length,
                         uint64_t seed)
{
    uint64_t random = cts_mix(seed, ~length);
    size_t last     = region->length - length;

    if (length > region->length) {
        cts_broken("%zu bytes do not fit into a region of %zu", length,
                   region->length);
    }
    switch (random % 8) {
    case 0:
        return 0;
    case 1:
        return last;
    case 2:
        return ((random >> 8) % (last + 1)) & ~(size_t)63;
    default:
        return (random >> 8) % (last + 1);
    }
}

void cts_region_reset(cts_region_t *region, size_t offset, size_t length)
{
    void *data = cts_region_at(region, offset);

    cts_range_check(region->buffer, offset, length, "RMA-07");
    cts_memory_set(region->buffer->memory, data, length, region->buffer->guard);
}

uint64_t cts_region_load(const cts_region_t *region, size_t offset,
                         size_t width)
{
    void *data = cts_region_at(region, offset);
    uint32_t narrow;
    uint64_t wide;

    if (width == sizeof(narrow)) {
        region->buffer->memory->copy(&narrow, data, width);
        return narrow;
    }
    region->buffer->memory->copy(&wide, data, width);
    return wide;
}

void cts_region_store(cts_region_t *region, size_t offset, size_t width,
                      uint64_t value)
{
    void *data      = cts_region_at(region, offset);
    uint32_t narrow = (uint32_t)value;

    region->buffer->memory->copy(
            data, (width == sizeof(narrow)) ? (void *)&narrow : &value, width);
}

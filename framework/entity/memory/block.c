#include "entity/memory/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/gpu.h>
#include <uct-cts/internal.h>

/* Class c has room for a buffer of 2^c bytes, and a little more. */
#define MIN_CLASS   11
#define CLASS_COUNT 64
#define SLACK       ((size_t)1024)

/* Larger blocks are not rounded up, and are not kept when they are free. */
#define MAX_POOLED (64 * CTS_MIB + SLACK)

typedef struct cts_block_pool {
    pthread_mutex_t lock; /* Completions may free buffers on another thread */
    cts_block_t **all;
    size_t count;
    cts_block_t *free[CLASS_COUNT];
} pool_t;

static unsigned class_of(size_t length)
{
    unsigned size_class = MIN_CLASS;

    while (CTS_BIT(size_class) + SLACK < length) {
        ++size_class;
    }
    return size_class;
}

static void check_unused(const cts_block_t *block)
{
    size_t at = cts_memory_scan_byte(block->buffer.memory, block->base,
                                     block->size, block->buffer.guard);

    cts_check("RMA-07", "stray-write", at == block->size,
              "a byte far outside a buffer was written, or one inside it after "
              "its operation had completed (%td bytes from its start)",
              block->base + at - (uint8_t *)block->buffer.data);
}

static void release_memory(cts_block_t *block)
{
    if (!block->in_use) {
        check_unused(block);
    }
    cts_buffer_seal(&block->buffer, false);
    if (block->allocation.address != NULL) {
        cts_check_ok("MD-05", uct_mem_free(&block->allocation));
    } else {
        if (block->buffer.memh != UCT_MEM_HANDLE_NULL) {
            cts_mem_dereg(block->entity->md, block->buffer.memh);
        }
        block->buffer.memory->free(block->base, block->size);
    }
    block->base = NULL;
}

static void destroy_pool(void *arg)
{
    pool_t *pool = arg;

    for (size_t i = 0; i < pool->count; ++i) {
        if (pool->all[i]->base != NULL) {
            release_memory(pool->all[i]);
        }
        free(pool->all[i]);
    }
    free(pool->all);
    free(pool);
}

static pool_t *pool_of(cts_entity_t *entity)
{
    cts_entity_private_t *own = cts_entity_private(entity);

    if (own->blocks == NULL) {
        own->blocks = cts_alloc(sizeof(pool_t));
        pthread_mutex_init(&own->blocks->lock, NULL);
        cts_entity_defer(entity, destroy_pool, own->blocks);
    }
    return own->blocks;
}

static void allocate_in_domain(cts_block_t *block)
{
    uct_alloc_method_t method     = UCT_ALLOC_METHOD_MD;
    uct_mem_alloc_params_t params = {
            .field_mask = UCT_MEM_ALLOC_PARAM_FIELD_FLAGS |
                          UCT_MEM_ALLOC_PARAM_FIELD_MEM_TYPE |
                          UCT_MEM_ALLOC_PARAM_FIELD_MDS |
                          UCT_MEM_ALLOC_PARAM_FIELD_NAME,
            .flags    = block->access,
            .mem_type = block->buffer.memory->type,
            .mds      = {&block->entity->md, 1},
            .name     = "uct-cts"};
    ucs_status_t status = CTS_RETRIED(uct_mem_alloc(
            block->size, &method, 1, &params, &block->allocation));

    if (status == UCS_ERR_NO_MEMORY) {
        cts_broken(
                "%s cannot allocate %zu bytes; free some memory or raise its "
                "limit",
                block->entity->resource->md, block->size);
    }
    cts_compare_status("MD-05", "uct_mem_alloc", status, UCS_OK);
    block->base        = block->allocation.address;
    block->buffer.memh = block->allocation.memh;
}

void cts_range_register(cts_entity_t *entity, unsigned access,
                        cts_buffer_t *range)
{
    if (!(entity->resource->dmabuf_types & CTS_BIT(range->memory->type)) ||
        !cts_dmabuf_register(entity->md, access, range)) {
        range->memh = cts_mem_reg(entity->md, range->data, range->length,
                                  access, range->memory->type);
    }
}

static void allocate(cts_block_t *block)
{
    const cts_memory_t *memory = block->buffer.memory;
    const uct_md_attr_t *attr  = &block->entity->md_attr;
    uint64_t need =
            block->remote ? UCT_MD_FLAG_NEED_RKEY : UCT_MD_FLAG_NEED_MEMH;
    bool can_register =
            (attr->cap.flags & UCT_MD_FLAG_REG) &&
            ((attr->cap.reg_mem_types | block->entity->resource->dmabuf_types) &
             CTS_BIT(memory->type));
    bool can_allocate = (attr->cap.flags & UCT_MD_FLAG_ALLOC) &&
                        (attr->cap.alloc_mem_types & CTS_BIT(memory->type));

    if (!can_register && can_allocate && (attr->cap.flags & need)) {
        allocate_in_domain(block);
        return;
    }

    block->base = memory->alloc(block->size);
    if ((block->base == NULL) && cts_relieve()) {
        block->base = memory->alloc(block->size);
    }
    block->fenced = memory == &cts_host_memory;
    if (block->base == NULL) {
        cts_broken("cannot allocate %zu bytes of %s memory; free some",
                   block->size, memory->name);
    }
    if (can_register) {
        cts_buffer_t whole = {
                .memory = memory, .data = block->base, .length = block->size};

        cts_range_register(block->entity, block->access, &whole);
        block->buffer.memh = whole.memh;
    }
}

static cts_block_t *create(cts_entity_t *entity,
                           const cts_buffer_params_t *params)
{
    size_t room        = (params->length > MAX_POOLED) ?
                                 params->length :
                                 CTS_BIT(class_of(params->length)) + SLACK;
    size_t page        = cts_page_size();
    cts_block_t *block = cts_alloc(sizeof(*block));

    block->entity        = entity;
    block->size          = (room + SLACK + page - 1) / page * page;
    block->remote        = params->remote;
    block->access        = params->access;
    block->buffer.memory = params->memory;
    block->buffer.guard =
            params->remote ? cts_remote_guard() : cts_local_guard();
    allocate(block);
    cts_memory_set(params->memory, block->base, block->size,
                   block->buffer.guard);
    return block;
}

static cts_block_t *take_free(pool_t *pool, const cts_buffer_params_t *params)
{
    for (cts_block_t **at = &pool->free[class_of(params->length)]; *at != NULL;
         at               = &(*at)->next_free) {
        cts_block_t *block = *at;

        if ((block->buffer.memory == params->memory) &&
            (block->remote == params->remote) &&
            (block->access == params->access) &&
            (block->size >= params->length + SLACK)) {
            *at = block->next_free;
            return block;
        }
    }
    return NULL;
}

cts_block_t *cts_block_take(cts_entity_t *entity,
                            const cts_buffer_params_t *params)
{
    pool_t *pool = pool_of(entity);
    cts_block_t *block;

    pthread_mutex_lock(&pool->lock);
    block = take_free(pool, params);
    pthread_mutex_unlock(&pool->lock);
    if (block == NULL) {
        block = create(entity, params);
        pthread_mutex_lock(&pool->lock);
        *CTS_APPEND(pool->all, pool->count) = block;
        pthread_mutex_unlock(&pool->lock);
    }
    block->in_use = true;
    return block;
}

void cts_block_give_back(cts_block_t *block)
{
    pool_t *pool       = pool_of(block->entity);
    cts_block_t **list = &pool->free[class_of(block->buffer.length)];

    block->in_use = false;
    if (block->buffer.length > MAX_POOLED) {
        release_memory(block);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    block->next_free = *list;
    *list            = block;
    pthread_mutex_unlock(&pool->lock);
}

void cts_release_idle_memory(cts_entity_t *entity)
{
    pool_t *pool = pool_of(entity);
    size_t kept  = 0;

    pthread_mutex_lock(&pool->lock);
    for (size_t i = 0; i < pool->count; ++i) {
        cts_block_t *block = pool->all[i];

        if (block->in_use) {
            pool->all[kept++] = block;
            continue;
        }
        if (block->base != NULL) {
            release_memory(block);
        }
        free(block);
    }
    pool->count = kept;
    memset(pool->free, 0, sizeof(pool->free));
    pthread_mutex_unlock(&pool->lock);
}

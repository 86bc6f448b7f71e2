#include "common.h"

#include <uct-cts/region.h>

cts_buffer_t gpu_allocate(const cts_memory_t *memory, size_t length)
{
    cts_buffer_t allocation = {memory->alloc(length), length,
                               UCT_MEM_HANDLE_NULL, memory, cts_remote_guard()};

    if (allocation.data == NULL) {
        cts_broken("cannot allocate %zu bytes of %s memory; free some", length,
                   memory->name);
    }
    cts_memory_set(memory, allocation.data, length, allocation.guard);
    return allocation;
}

void gpu_free(const cts_buffer_t *allocation)
{
    allocation->memory->free(allocation->data, allocation->length);
}

cts_buffer_t gpu_register(cts_t *t, const cts_buffer_t *allocation,
                          size_t offset, size_t length)
{
    cts_buffer_t part = *allocation;

    part.data   = (uint8_t *)allocation->data + offset;
    part.length = length;
    cts_range_register(cts_entity(t), UCT_MD_MEM_ACCESS_ALL, &part);
    return part;
}

void gpu_deregister(cts_t *t, const cts_buffer_t *part)
{
    cts_check_ok("MD-09", uct_md_mem_dereg(cts_entity(t)->md, part->memh));
}

void gpu_check(const char *rule, const cts_buffer_t *buffer, uint64_t seed)
{
    const char *wrong = cts_memory_diagnose(buffer->memory, buffer->data,
                                            buffer->length, seed, 0);

    cts_check(rule, "wrong-data", wrong == NULL, "in %s memory, %s",
              buffer->memory->name, wrong);
}

void gpu_await(const char *rule, const cts_buffer_t *buffer, uint64_t seed)
{
    cts_await(rule, "await-data", "the bytes to show",
              cts_memory_scan(buffer->memory, buffer->data, buffer->length,
                              seed, 0) == buffer->length);
}

gpu_link_t gpu_link(cts_t *t, size_t length)
{
    cts_buffer_params_t params = {.length = length,
                                  .memory = cts_instance(t)->local};
    cts_region_t *region       = cts_region_sized(t, CTS_TARGET, length);
    cts_call_t call     = {.op = cts_op(t), .ep = cts_ep(t), .region = region};
    cts_buffer_t *local = NULL;

    if (cts_is(t, CTS_INITIATOR)) {
        local      = cts_buffer_create(cts_entity(t), &params);
        call.local = cts_iov(local, 0, length);
    }
    return (cts_op_info(call.op)->op_type == CTS_PUT) ?
                   (gpu_link_t){call, local, region->buffer} :
                   (gpu_link_t){call, region->buffer, local};
}

void gpu_link_fill(const gpu_link_t *link, uint64_t seed)
{
    if (link->source != NULL) {
        cts_memory_fill(link->source->memory, link->source->data,
                        link->source->length, seed, 0);
    }
}

bool gpu_lands_at_once(const cts_t *t)
{
    return (cts_op_info(cts_op(t))->op_type == CTS_GET) ||
           cts_resource_is_gpu(cts_resource(t));
}

void gpu_check_landed(const cts_t *t, const char *rule,
                      const cts_buffer_t *buffer, uint64_t seed)
{
    if (gpu_lands_at_once(t)) {
        gpu_check(rule, buffer, seed);
    } else {
        gpu_await(rule, buffer, seed);
    }
}

size_t gpu_length(const cts_t *t, size_t length)
{
    cts_limits_t limits = cts_op_limits(&cts_resource(t)->attr, cts_op(t));

    return CTS_MAX(limits.min, CTS_MIN(length, limits.max));
}

CTS_NEED("registration", "the memory domain does not register this memory",
         (resource->md_attr.cap.flags & UCT_MD_FLAG_REG) &&
                 (resource->md_attr.cap.reg_mem_types &
                  CTS_BIT(instance->remote->type)));

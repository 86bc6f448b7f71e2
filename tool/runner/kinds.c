/* The memory axis of the plan: which kinds a case runs on, and why on none. */
#include "runner/plan.h"

#include "entity/memory/kinds.h"

#include <stdlib.h>
#include <uct-cts/gpu.h>

static bool is_device_memory(const cts_memory_t *memory)
{
    return (memory->gpu != NULL) &&
           (memory == cts_gpu_device_memory(memory->gpu));
}

const cts_memory_t *cts_kinds_usual(const cts_inventory_t *inventory,
                                    const cts_case_t *test_case,
                                    const cts_resource_t *resource)
{
    bool any = test_case->each & CTS_EACH_GPU_MEMORY;

    /* Between host buffers, a GPU's transport does nothing of its own. */
    if (!any && !(test_case->flags & CTS_NEEDS_GPU) &&
        !cts_resource_is_gpu(resource)) {
        return &cts_host_memory;
    }
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        const cts_memory_t *memory = cts_memory_kinds[i];

        if (is_device_memory(memory) && (inventory->memory_absent[i] == NULL) &&
            (any || cts_memory_applies(resource, memory))) {
            return memory;
        }
    }
    return &cts_host_memory;
}

static bool is_plain(const cts_memory_t *memory)
{
    return (memory->gpu == NULL) || is_device_memory(memory);
}

bool cts_kinds_are_plain(const cts_instance_t *instance)
{
    return is_plain(instance->local) && is_plain(instance->remote);
}

bool cts_kinds_apply(const cts_case_t *test_case,
                     const cts_instance_t *instance)
{
    const cts_memory_t *local = instance->local, *remote = instance->remote;
    const cts_resource_t *resource = instance->resource;

    if (resource->resource_type == CTS_RESOURCE_UCP) {
        return (local == remote) && is_plain(local);
    }
    if (test_case->each & CTS_EACH_GPU_MEMORY) {
        return (local == remote) && (local->gpu != NULL);
    }
    if ((local->gpu != NULL) && (remote->gpu != NULL) &&
        (local->gpu != remote->gpu)) {
        return false;
    }
    /* Only the full tier combines a variant with managed, pinned and similar
     * memory. */
    if ((instance->variant[0] != '\0') && !instance->full_tier &&
        !cts_kinds_are_plain(instance)) {
        return false;
    }
    return cts_memory_can_be_local(resource, instance->op, local) &&
           cts_memory_can_be_remote(resource, instance->op, remote);
}

/* Why no GPU's memory is both on this host and taken by the resource. */
static char *why_no_gpu(const cts_inventory_t *inventory)
{
    char *reasons = cts_format("needs GPU memory");

    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        const char *absent = inventory->memory_absent[i];
        char *shorter      = reasons;

        if (is_device_memory(cts_memory_kinds[i])) {
            reasons = cts_format(
                    "%s; %s: %s", shorter, cts_memory_kinds[i]->name,
                    (absent != NULL) ? absent :
                                       "the memory domain does not take it");
            free(shorter);
        }
    }
    return reasons;
}

char *cts_kinds_unmet(const cts_inventory_t *inventory,
                      const cts_case_t *test_case,
                      const cts_resource_t *resource)
{
    bool needs_gpu = (test_case->flags & CTS_NEEDS_GPU) ||
                     (test_case->each & CTS_EACH_GPU_MEMORY) ||
                     ((test_case->setup <= CTS_SETUP_MESH) &&
                      !cts_memory_applies(resource, &cts_host_memory));

    return (needs_gpu &&
            (cts_kinds_usual(inventory, test_case, resource)->gpu == NULL)) ?
                   why_no_gpu(inventory) :
                   NULL;
}

static uint64_t types_without_kind(const cts_resource_t *resource)
{
    uint64_t types = resource->md_attr.cap.access_mem_types |
                     resource->md_attr.cap.alloc_mem_types |
                     (cts_resource_is_gpu(resource) ?
                              resource->md_attr.cap.reg_mem_types :
                              0);

    /* The managed memory of ROCm is a kind, though UCX takes it for the host's.
     */
    types &= ~CTS_BIT(UCS_MEMORY_TYPE_ROCM_MANAGED);
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        types &= ~CTS_BIT(cts_memory_kinds[i]->type);
    }
    return types;
}

void cts_kinds_notice_untested(const cts_inventory_t *inventory)
{
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_resource_t *resource = &inventory->duts[i].resource;

        for (int type = 0; type < UCS_MEMORY_TYPE_LAST; ++type) {
            const char *why = (resource->untested_types & CTS_BIT(type)) ?
                                      "it registers only as a dmabuf; name "
                                      "UCX's source tree with -Ducx_source" :
                              (types_without_kind(resource) & CTS_BIT(type)) ?
                                      "the suite cannot allocate it" :
                                      NULL;

            if (why != NULL) {
                cts_notice(inventory->notices,
                           "%s memory is not tested on %s/%s: %s",
                           ucs_memory_type_names[type], resource->tl,
                           resource->device, why);
            }
        }
    }
}

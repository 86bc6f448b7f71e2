/* What ties a rank to the GPU runtimes. */
#include "entity/gpu/gpu.h"
#include "entity/memory/memory.h"

#include <stdlib.h>
#include <uct-cts/gpu.h>

cts_gpu_t *cts_gpu(const cts_t *t)
{
    return (t->instance.local->gpu != NULL) ? t->instance.local->gpu :
                                              t->instance.remote->gpu;
}

bool cts_gpu_samples(const cts_t *t)
{
    return !t->instance.full_tier &&
           !(t->instance.local->host_access && t->instance.remote->host_access);
}

/* A GPU's transport needs its runtime even between host buffers. */
static cts_gpu_t *runtime_for(const cts_t *t)
{
    const cts_resource_t *resource = cts_resource(t);
    cts_gpu_t *gpu                 = cts_gpu(t);

    for (const cts_memory_t *const *kind = cts_memory_kinds;
         (gpu == NULL) && (*kind != NULL); ++kind) {
        if (cts_resource_is_gpu(resource) &&
            ((*kind)->type != UCS_MEMORY_TYPE_HOST) &&
            cts_memory_applies(resource, *kind) &&
            ((*kind)->absent() == NULL)) {
            gpu = (*kind)->gpu;
        }
    }
    return gpu;
}

void cts_gpu_attach(const cts_t *t)
{
    const cts_layout_t *layout = &t->instance.layout;
    cts_gpu_t *gpu             = runtime_for(t);

    if ((gpu != NULL) && (t->test_case->layout != NULL)) {
        /* A workload's processes are spread over the GPUs, as a job's are. */
        cts_gpu_select(gpu,
                       (t->rank / layout->per_process) % cts_gpu_count(gpu));
    } else if (gpu != NULL) {
        cts_gpu_start(gpu);
    }
}

static uct_ep_h try_copier(const cts_resource_t *found, cts_entity_t **entity)
{
    /* The entity refers to its resource for as long as it is open. */
    static __thread cts_resource_t resource;
    cts_address_t address;

    resource = *found;
    *entity  = cts_entity_open(&resource, NULL);
    cts_address_get(*entity, NULL, &address);
    if (cts_has(*entity, UCT_IFACE_FLAG_PUT_SHORT | UCT_IFACE_FLAG_GET_SHORT |
                                 UCT_IFACE_FLAG_CONNECT_TO_IFACE) &&
        cts_is_reachable(*entity, &address)) {
        return cts_ep_open(*entity, &address);
    }
    cts_entity_close(*entity);
    return NULL;
}

uct_ep_h cts_copier_open(const cts_memory_t *memory, cts_entity_t **entity)
{
    cts_resource_t *resources;
    uct_ep_h ep = NULL;
    size_t count;

    /* Each resource answers for its own warnings. */
    cts_log_allow();
    resources = cts_resources_enumerate(&count);
    cts_log_forbid();
    for (size_t i = 0; (i < count) && (ep == NULL); ++i) {
        if ((resources[i].device_type == UCT_DEVICE_TYPE_ACC) &&
            (resources[i].md_attr.cap.detect_mem_types &
             CTS_BIT(memory->type))) {
            ep = try_copier(&resources[i], entity);
        }
    }
    free(resources);
    return ep;
}

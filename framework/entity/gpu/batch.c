#include "entity/gpu/gpu.h"
#include "entity/gpu/issue.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <uct-cts/kernel.h>
#include <uct-cts/v2.h>

struct cts_batch {
    cts_gpu_t *gpu;
    cts_entity_t *entity;
    cts_issue_t *issue;
    cts_issued_t *ops;
    size_t count;
    cts_issued_t *on_gpu; /* From the first launch on */
    cts_call_t last;      /* The elements of like calls are packed once */
    void **handles;       /* Of the elements, to release */
    size_t handle_count;
};

const char *cts_batch_unmet(const cts_instance_t *instance)
{
    if (!cts_resource_has_device_ep(instance->resource)) {
        return "lacks DEVICE_EP";
    }
    if ((instance->local->gpu == NULL) || instance->local->host_access ||
        (instance->local != instance->remote)) {
        return "needs GPU memory on both sides";
    }
    return CTS_V2_SINCE(1, 22) ? NULL :
                                 "needs UCX 1.22 or later, and its source tree "
                                 "in -Ducx_source";
}

cts_batch_t *cts_batch_create(cts_gpu_t *gpu, cts_entity_t *entity)
{
    char *path   = cts_format("$ORIGIN/libuct-cts-%s-issue.so", gpu->name);
    void *module = dlopen(path, RTLD_LAZY);
    cts_batch_t *batch = cts_alloc(sizeof(*batch));

    free(path);
    if (module == NULL) {
        cts_skip("no-kernels",
                 "needs kernels; configure uct-cts with -Dkernels=%s (%s)",
                 gpu->name, dlerror());
    }
    *batch = (cts_batch_t){gpu, entity, dlsym(module, CTS_ISSUE_SYMBOL)};
    return batch;
}

#if CTS_V2_SINCE(1, 22)
static void pack_element(cts_batch_t *batch, uct_mem_h memh, uct_rkey_t rkey,
                         void *element)
{
#if CTS_V2_SINCE(1, 23)
    cts_check_ok("KERN-01",
                 uct_md_mem_elem_pack(
                         batch->entity->md, memh, rkey, element,
                         CTS_APPEND(batch->handles, batch->handle_count)));
#else
    cts_check_ok("KERN-01",
                 uct_md_mem_elem_pack(batch->entity->md, memh, rkey, element));
#endif
}

/* With the handles and keys that UCP passes. */
static void prepare(cts_batch_t *batch, const cts_call_t *call,
                    cts_issued_t *op)
{
    uct_device_ep_h ep = NULL;

    cts_check_ok("KERN-01", uct_ep_get_device_ep(call->ep, &ep));
    cts_check("KERN-01", "no-device-ep", ep != NULL,
              "the device endpoint is NULL");
    op->ep = ep;
    pack_element(batch, UCT_MEM_HANDLE_NULL, call->region->rkey,
                 op->remote_element);
    if (batch->entity->md_attr.cap.flags & UCT_MD_FLAG_NEED_MEMH) {
        pack_element(batch, call->local.memh, UCT_INVALID_RKEY,
                     op->local_element);
    }
}
#else
static void prepare(cts_batch_t *batch, const cts_call_t *call,
                    cts_issued_t *op)
{
    cts_broken("a case with a batch must cite the need kernel-ops");
}
#endif

void cts_batch_add(cts_batch_t *batch, const cts_call_t *call)
{
    cts_issued_t *op = CTS_APPEND(batch->ops, batch->count);

    if ((call->ep == batch->last.ep) && (call->region == batch->last.region) &&
        (call->local.memh == batch->last.local.memh)) {
        *op = op[-1];
    } else {
        prepare(batch, call, op);
    }
    batch->last = *call;
    op->local   = call->local.buffer;
    op->length  = call->local.length;
    op->remote  = call->region->address + call->offset;
    op->value   = call->value;
}

void cts_batch_launch(cts_batch_t *batch, cts_gpu_stream_t *stream,
                      const cts_kernel_params_t *params)
{
    size_t size = batch->count * sizeof(*batch->ops);
    const char *error;

    if (batch->on_gpu == NULL) {
        batch->on_gpu = cts_gpu_start(batch->gpu)->alloc(CTS_POOL_DEVICE, size);
        if (batch->on_gpu == NULL) {
            cts_broken("GPU %d has no free memory", batch->gpu->device);
        }
        cts_gpu_copy(batch->gpu, batch->on_gpu, batch->ops, size);
    }
    error = batch->issue(cts_gpu_stream_handle(stream), batch->on_gpu,
                         batch->count, params);
    if (error != NULL) {
        cts_broken("cannot launch a kernel: %s; build the kernels for this GPU "
                   "with -Dkernel_args",
                   error);
    }
}

ucs_status_t cts_batch_status(cts_batch_t *batch)
{
    cts_gpu_copy(batch->gpu, batch->ops, batch->on_gpu,
                 batch->count * sizeof(*batch->ops));
    for (size_t i = 0; i < batch->count; ++i) {
        if (batch->ops[i].status != UCS_OK) {
            return batch->ops[i].status;
        }
    }
    return UCS_OK;
}

void cts_batch_destroy(cts_batch_t *batch)
{
#if CTS_V2_SINCE(1, 23)
    for (size_t i = 0; i < batch->handle_count; ++i) {
        uct_md_mem_elem_release(batch->entity->md, batch->handles[i]);
    }
#endif
    if (batch->on_gpu != NULL) {
        cts_gpu_start(batch->gpu)->free(CTS_POOL_DEVICE, batch->on_gpu);
    }
    free(batch->handles);
    free(batch->ops);
    free(batch);
}

/* Which kinds of memory a resource takes, on each side of an operation. */
#include "entity/memory/memory.h"

#include <uct-cts/gpu.h>

/* A NIC lists GPU memory only as registrable, and a GPU's copy domain may list
 * host memory only so; so each of the three lists counts. */
static uint64_t types_of(const cts_resource_t *resource)
{
    const uct_md_attr_t *attr = &resource->md_attr;

    return attr->cap.reg_mem_types | attr->cap.alloc_mem_types |
           attr->cap.access_mem_types;
}

/* Some GPU transports between processes have the device type SHM. */
bool cts_resource_is_gpu(const cts_resource_t *resource)
{
    uint64_t types = types_of(resource);

    return (resource->device_type == UCT_DEVICE_TYPE_ACC) ||
           ((types != 0) && !(types & CTS_BIT(UCS_MEMORY_TYPE_HOST)));
}

bool cts_resource_has_device_ep(const cts_resource_t *resource)
{
#ifdef UCT_IFACE_FLAG_DEVICE_EP
    return resource->attr.cap.flags & UCT_IFACE_FLAG_DEVICE_EP;
#else
    return false;
#endif
}

bool cts_memory_applies(const cts_resource_t *resource,
                        const cts_memory_t *memory)
{
    return ((memory == &cts_host_memory) && !cts_resource_is_gpu(resource)) ||
           (types_of(resource) & CTS_BIT(memory->type));
}

bool cts_memory_can_be_local(const cts_resource_t *resource, cts_op_t op,
                             const cts_memory_t *memory)
{
    const cts_op_info_t *info = cts_op_info(op);
    bool has_copy_engine      = cts_resource_is_gpu(resource) &&
                           cts_op_supported(&resource->attr, CTS_PUT_ZCOPY);

    if ((op == CTS_OP_NONE) || (info->form == CTS_FORM_ZCOPY) ||
        (has_copy_engine && (info->form == CTS_FORM_SHORT))) {
        return cts_memory_applies(resource, memory);
    }
    /* In the other forms the CPU reads or writes the local bytes. */
    return memory == &cts_host_memory;
}

bool cts_memory_can_be_remote(const cts_resource_t *resource, cts_op_t op,
                              const cts_memory_t *memory)
{
    uint64_t flags = resource->md_attr.cap.flags;

    if (cts_op_info(op)->op_type == CTS_AM) {
        return memory == &cts_host_memory;
    }
    /* A domain that must allocate what peers access gives plain host memory. */
    if ((memory->gpu != NULL) && (memory->type == UCS_MEMORY_TYPE_HOST) &&
        (flags & UCT_MD_FLAG_NEED_RKEY) && !(flags & UCT_MD_FLAG_REG)) {
        return false;
    }
    return cts_memory_applies(resource, memory);
}

#include "host.h"

#include <string.h>
#include <uct-cts/process.h>

#define HOST CTS_BIT(UCS_MEMORY_TYPE_HOST)

bool allocates_host(const uct_md_attr_t *attr)
{
    return (attr->cap.flags & UCT_MD_FLAG_ALLOC) &&
           (attr->cap.alloc_mem_types & HOST);
}

bool registers_host(const uct_md_attr_t *attr)
{
    return (attr->cap.flags & UCT_MD_FLAG_REG) &&
           (attr->cap.reg_mem_types & HOST);
}

uct_mem_alloc_params_t domain_params(cts_t *t, unsigned flags)
{
    uct_mem_alloc_params_t params;

    memset(&params, CTS_POISON, sizeof(params));
    params.field_mask =
            UCT_MEM_ALLOC_PARAM_FIELD_MDS | UCT_MEM_ALLOC_PARAM_FIELD_FLAGS;
    params.flags     = UCT_MD_MEM_ACCESS_ALL | flags;
    params.mds.mds   = &cts_entity(t)->md;
    params.mds.count = 1;
    return params;
}

cts_buffer_t register_range(cts_t *t, void *data, size_t length, unsigned flags)
{
    cts_buffer_t buffer = {data, length, UCT_MEM_HANDLE_NULL};

    cts_check_ok(NULL,
                 uct_md_mem_reg(cts_entity(t)->md, data, length,
                                UCT_MD_MEM_ACCESS_ALL | flags, &buffer.memh));
    cts_check("MD-09", "null-handle", buffer.memh != UCT_MEM_HANDLE_NULL,
              "the handle is NULL");
    return buffer;
}

void deregister(cts_t *t, const cts_buffer_t *buffer)
{
    cts_check_ok(NULL, uct_md_mem_dereg(cts_entity(t)->md, buffer->memh));
}

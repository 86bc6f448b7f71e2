/*
 * A network card whose driver cannot pin GPU memory by its address registers it
 * through a dmabuf, which the GPU's own memory domain exports. UCP prefers
 * that.
 */
#include "entity/entity.h"
#include "entity/gpu/gpu.h"
#include "entity/memory/kinds.h"
#include "entity/memory/memory.h"

#include <stdlib.h>
#include <uct-cts/config.h>
#include <uct-cts/gpu.h>
#include <uct-cts/v2.h>
#include <unistd.h>

#if CTS_V2_SINCE(1, 14)
static bool export_on(uct_component_h component, const char *name,
                      const cts_buffer_t *range, uct_md_mem_attr_t *dmabuf)
{
    uct_md_attr_v2_t attr = {.field_mask = UCT_MD_ATTR_FIELD_DMABUF_MEM_TYPES};
    uct_md_config_t *config;
    bool exported;
    uct_md_h md;

    cts_check_ok("CFG-01", uct_md_config_read(component, NULL, NULL, &config));
    cts_check_ok("ENUM-05", uct_md_open(component, name, config, &md));
    uct_config_release(config);
    exported = (uct_md_query_v2(md, &attr) == UCS_OK) &&
               (attr.dmabuf_mem_types & CTS_BIT(range->memory->type)) &&
               (uct_md_mem_query(md, range->data, range->length, dmabuf) ==
                UCS_OK) &&
               (dmabuf->dmabuf_fd != UCT_DMABUF_FD_INVALID);
    uct_md_close(md);
    return exported;
}

bool cts_dmabuf_register(uct_md_h md, unsigned access, cts_buffer_t *range)
{
    const char *name               = range->memory->gpu->exporter;
    uct_component_h component      = cts_component(name);
    uct_md_mem_attr_t dmabuf       = {.field_mask =
                                              UCT_MD_MEM_ATTR_FIELD_DMABUF_FD |
                                              UCT_MD_MEM_ATTR_FIELD_DMABUF_OFFSET};
    uct_md_mem_reg_params_t params = {
            .field_mask = UCT_MD_MEM_REG_FIELD_FLAGS |
                          UCT_MD_MEM_REG_FIELD_DMABUF_FD |
                          UCT_MD_MEM_REG_FIELD_DMABUF_OFFSET,
            .flags = access};

    if ((component == NULL) || !export_on(component, name, range, &dmabuf)) {
        return false;
    }
    params.dmabuf_fd     = dmabuf.dmabuf_fd;
    params.dmabuf_offset = dmabuf.dmabuf_offset;
    cts_check_ok("MD-09", uct_md_mem_reg_v2(md, range->data, range->length,
                                            &params, &range->memh));
    close(dmabuf.dmabuf_fd);
    return true;
}
#else
bool cts_dmabuf_register(uct_md_h md, unsigned access, cts_buffer_t *range)
{
    return false;
}
#endif

static void survey_kind(uct_md_h md, const cts_memory_t *kind,
                        cts_resource_t *resource)
{
    cts_buffer_t range = {
            .memory = kind, .data = kind->alloc(CTS_MIB), .length = CTS_MIB};
    uint64_t *types = &resource->md_attr.cap.reg_mem_types,
             type   = CTS_BIT(kind->type);

    if (range.data == NULL) {
        return;
    }
    if (cts_dmabuf_register(md, UCT_MD_MEM_ACCESS_ALL, &range)) {
        resource->dmabuf_types |= type;
        *types |= type;
        uct_md_mem_dereg(md, range.memh);
    } else if ((*types & type) &&
               (uct_md_mem_reg(md, range.data, range.length,
                               UCT_MD_MEM_ACCESS_ALL, &range.memh) == UCS_OK)) {
        uct_md_mem_dereg(md, range.memh);
    } else if (!CTS_V2_SINCE(1, 14)) {
        resource->untested_types |= type;
        *types &= ~type;
    }
    kind->free(range.data, range.length);
}

void cts_dmabuf_survey(uct_md_h md, cts_resource_t *resource)
{
#if UCT_API >= UCT_VERSION(1, 14)
    bool takes_dmabuf = resource->md_attr.cap.flags & UCT_MD_FLAG_REG_DMABUF;
#else
    bool takes_dmabuf = false;
#endif

    for (const cts_memory_t *const *kind = cts_memory_kinds;
         takes_dmabuf && (*kind != NULL); ++kind) {
        if (((*kind)->gpu != NULL) &&
            (*kind == cts_gpu_device_memory((*kind)->gpu)) &&
            ((*kind)->absent() == NULL)) {
            survey_kind(md, *kind, resource);
        }
    }
}

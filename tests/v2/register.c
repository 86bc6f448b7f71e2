/* Registering and deregistering through the v2 calls, also by dmabuf. */
#include "common.h"

#include <stdlib.h>
#include <unistd.h>

#define LENGTH (256 * CTS_KIB)

#if CTS_V2_SINCE(1, 12)

static void deregister(cts_t *t)
{
    static const uint64_t masks[] = {
            UCT_MD_MEM_DEREG_FIELD_MEMH,
            UCT_MD_MEM_DEREG_FIELD_MEMH | UCT_MD_MEM_DEREG_FIELD_FLAGS,
            UCT_MD_MEM_DEREG_FIELD_MEMH | UCT_MD_MEM_DEREG_FIELD_FLAGS |
                    UCT_MD_MEM_DEREG_FIELD_COMPLETION};
    void *data            = cts_host_memory.alloc(LENGTH);
    uct_md_h md           = cts_entity(t)->md;
    uct_completion_t comp = cts_counter(1);

    for (size_t i = 0; i < CTS_COUNT(masks); ++i) {
        uct_md_mem_dereg_params_t params =
                V2_POISONED(uct_md_mem_dereg_params_t, masks[i]);

        cts_context("mask %#jx", (uintmax_t)masks[i]);
        if (masks[i] & UCT_MD_MEM_DEREG_FIELD_FLAGS) {
            params.flags = 0;
        }
        if (masks[i] & UCT_MD_MEM_DEREG_FIELD_COMPLETION) {
            params.comp = &comp;
        }
        cts_check_ok("MD-09",
                     uct_md_mem_reg(md, data, LENGTH, UCT_MD_MEM_ACCESS_ALL,
                                    &params.memh));
        cts_check_ok("V2-16", uct_md_mem_dereg_v2(md, &params));
        cts_check("V2-16", "completion-touched", comp.count == 1,
                  "the completion was counted down without an invalidation");
    }
    cts_host_memory.free(data, LENGTH);
}

#else
V2_LEFT_OUT(deregister);
#endif

CTS_CASE(deregister,
         .about = "A plain v2 deregistration reads only the fields of its "
                  "mask, and completes nothing.",
         .rules = "V2-16", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.also = "v2-header host-registration");

#if CTS_V2_SINCE(1, 14)

static uct_md_mem_reg_params_t all_access(void)
{
    uct_md_mem_reg_params_t params =
            V2_POISONED(uct_md_mem_reg_params_t, UCT_MD_MEM_REG_FIELD_FLAGS);

    params.flags = UCT_MD_MEM_ACCESS_ALL;
    return params;
}

/* Registers a part of a buffer a second time, and has rank 0 access the
 * target's through that handle alone. */
static void check_registration(cts_t *t, const cts_buffer_t *buffer,
                               size_t offset,
                               const uct_md_mem_reg_params_t *params)
{
    cts_entity_t *entity = cts_entity(t);
    bool is_target       = cts_is(t, CTS_TARGET);
    cts_buffer_t part    = *buffer;
    cts_region_t *region = NULL;
    cts_key_t key;

    part.data = (uint8_t *)part.data + offset;
    part.length -= offset;
    cts_check_ok(NULL, uct_md_mem_reg_v2(entity->md, part.data, part.length,
                                         params, &part.memh));
    cts_check(NULL, "null-handle", part.memh != UCT_MEM_HANDLE_NULL,
              "the handle is NULL");
    cts_key_pack(entity, &part, &key);
    key.address = (uintptr_t)buffer->data;
    key.length  = buffer->length;
    cts_bcast(t, CTS_TARGET, &key, sizeof(key));
    region = cts_region_open(entity, is_target ? (cts_buffer_t *)buffer : NULL,
                             cts_is(t, CTS_INITIATOR) ? &key : NULL);
    v2_check_access(t, region, offset, part.length);
    cts_region_close(region);
    cts_barrier(t);
    cts_check_ok("MD-09", uct_md_mem_dereg(entity->md, part.memh));
}

static cts_buffer_t *create_buffer(cts_t *t, const cts_memory_t *memory)
{
    return cts_buffer_create(cts_entity(t),
                             &(cts_buffer_params_t){.length    = LENGTH,
                                                    .memory    = memory,
                                                    .remote    = true,
                                                    .alignment = CTS_AT_START});
}

static void registration(cts_t *t)
{
    cts_buffer_t *buffer           = create_buffer(t, &cts_host_memory);
    uct_md_mem_reg_params_t params = all_access();

    cts_context("only the flags");
    check_registration(t, buffer, 0, &params);

    cts_context("each field, with its default");
    params.field_mask |=
            UCT_MD_MEM_REG_FIELD_DMABUF_FD | UCT_MD_MEM_REG_FIELD_DMABUF_OFFSET;
    params.dmabuf_fd     = UCT_DMABUF_FD_INVALID;
    params.dmabuf_offset = 0;
#if CTS_V2_SINCE(1, 22)
    params.field_mask |= UCT_MD_MEM_REG_FIELD_MEM_TYPE;
    params.mem_type = UCS_MEMORY_TYPE_HOST;
#endif
    check_registration(t, buffer, LENGTH / 2, &params);
}

/* Has the component's first memory domain export the buffer, if it can. */
static bool export_on(uct_component_h component, const cts_buffer_t *buffer,
                      uct_md_mem_attr_t *dmabuf)
{
    uct_component_attr_t attr = {
            .field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};
    uct_md_attr_v2_t md_attr = {.field_mask =
                                        UCT_MD_ATTR_FIELD_DMABUF_MEM_TYPES};
    bool found               = false;
    uct_md_config_t *config;
    uct_md_h md;

    cts_check_ok("ENUM-02", uct_component_query(component, &attr));
    if (attr.md_resource_count == 0) {
        return false;
    }
    attr.field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES;
    attr.md_resources =
            cts_alloc(attr.md_resource_count * sizeof(*attr.md_resources));
    cts_check_ok("ENUM-02", uct_component_query(component, &attr));
    cts_check_ok("CFG-01", uct_md_config_read(component, NULL, NULL, &config));
    if (uct_md_open(component, attr.md_resources->md_name, config, &md) ==
        UCS_OK) {
        found = (uct_md_query_v2(md, &md_attr) == UCS_OK) &&
                (md_attr.dmabuf_mem_types & CTS_BIT(buffer->memory->type)) &&
                (uct_md_mem_query(md, buffer->data, buffer->length, dmabuf) ==
                 UCS_OK) &&
                (dmabuf->dmabuf_fd != UCT_DMABUF_FD_INVALID);
        uct_md_close(md);
    }
    uct_config_release(config);
    free(attr.md_resources);
    return found;
}

/* As in UCP, any memory domain may export a GPU's memory. Host memory starts no
 * GPU runtime, so there only the transport's own is asked. */
static uct_md_mem_attr_t export_dmabuf(cts_t *t, const cts_buffer_t *buffer)
{
    uct_md_mem_attr_t dmabuf = {.field_mask =
                                        UCT_MD_MEM_ATTR_FIELD_DMABUF_FD |
                                        UCT_MD_MEM_ATTR_FIELD_DMABUF_OFFSET};
    bool found = export_on(cts_entity(t)->component, buffer, &dmabuf);
    uct_component_h *components;
    unsigned count;

    cts_check_ok("ENUM-01", uct_query_components(&components, &count));
    for (unsigned i = 0; (i < count) && !found && buffer->memory->gpu; ++i) {
        found = !cts_component_is_avoided(components[i]) &&
                export_on(components[i], buffer, &dmabuf);
    }
    uct_release_component_list(components);
    if (!found) {
        cts_skip("no-dmabuf", "no memory domain exports %s memory as a dmabuf",
                 buffer->memory->name);
    }
    return dmabuf;
}

static void dmabuf(cts_t *t)
{
    cts_buffer_t *buffer           = create_buffer(t, cts_instance(t)->remote);
    uct_md_mem_attr_t exported     = export_dmabuf(t, buffer);
    uct_md_mem_reg_params_t params = all_access();

    params.field_mask |=
            UCT_MD_MEM_REG_FIELD_DMABUF_FD | UCT_MD_MEM_REG_FIELD_DMABUF_OFFSET;
    params.dmabuf_fd = exported.dmabuf_fd;
#if CTS_V2_SINCE(1, 22)
    params.field_mask |= UCT_MD_MEM_REG_FIELD_MEM_TYPE;
    params.mem_type = buffer->memory->type;
#endif
    for (size_t offset = 0; offset < LENGTH; offset += LENGTH / 2) {
        cts_context("offset %zu", offset);
        params.dmabuf_offset = exported.dmabuf_offset + offset;
        check_registration(t, buffer, offset, &params);
    }
    close(exported.dmabuf_fd);
}

#else
V2_LEFT_OUT(registration);
V2_LEFT_OUT(dmabuf);
#endif

CTS_CASE(registration,
         .about = "Memory that the v2 call registers, with few fields or with "
                  "all, carries puts and gets.",
         .rules = "V2-15", .flags = CTS_ANY_MODE,
         .needs.also = "v2-header v2-mem-reg host-registration");

#if UCT_API >= UCT_VERSION(1, 14)
#define REG_DMABUF UCT_MD_FLAG_REG_DMABUF
#else
#define REG_DMABUF 0
#endif

CTS_CASE(dmabuf,
         .about = "Memory that is registered by a dmabuf, from its start or "
                  "from an offset, carries puts and gets.",
         .rules = "V2-17", .flags = CTS_ANY_MODE, .each = CTS_EACH_MEMORY,
         .needs = {.md     = REG_DMABUF,
                   .any_op = RMA_OPS,
                   .also   = "v2-header v2-mem-reg"});

/* Faults in the v2 calls that register, deregister and invalidate memory. */
#include "fault.h"

#if FAULT_V2_SINCE(1, 12)

static ucs_status_t complete_always(uct_md_h md,
                                    const uct_md_mem_dereg_params_t *params)
{
    if (params->field_mask & UCT_MD_MEM_DEREG_FIELD_COMPLETION) {
        fault_complete(params->comp, UCS_OK);
    }
    return next.md_mem_dereg_v2(
            md, &(uct_md_mem_dereg_params_t){UCT_MD_MEM_DEREG_FIELD_MEMH,
                                             .memh = params->memh});
}

FAULT(plain_deregistration_completes, .rule = "V2-16", .on = "self",
      .about = "The completion is called without the flag INVALIDATE too.",
      .hooks.md_mem_dereg_v2 = complete_always);

static ucs_status_t claim_invalidation(uct_md_h md, uct_md_attr_t *attr)
{
    ucs_status_t status = next.md_query(md, attr);

    attr->cap.flags |= UCT_MD_FLAG_INVALIDATE;
    return status;
}

FAULT(invalidation_is_only_claimed, .rule = "V2-18", .on = "self",
      .about = "An invalidation completes, and the key goes on working.",
      .hooks = {.md_query        = claim_invalidation,
                .md_mem_dereg_v2 = complete_always});

#endif

#if FAULT_V2_SINCE(1, 14)

static ucs_status_t refuse_dmabuf_field(uct_md_h md, void *address,
                                        size_t length,
                                        const uct_md_mem_reg_params_t *params,
                                        uct_mem_h *memh)
{
    return (params->field_mask & UCT_MD_MEM_REG_FIELD_DMABUF_FD) ?
                   UCS_ERR_UNSUPPORTED :
                   next.md_mem_reg_v2(md, address, length, params, memh);
}

FAULT(registration_refuses_defaults, .rule = "V2-15", .on = "self",
      .about = "A dmabuf_fd is refused even if it is UCT_DMABUF_FD_INVALID.",
      .hooks.md_mem_reg_v2 = refuse_dmabuf_field);

#endif

#if FAULT_V2_SINCE(1, 16)

static ucs_status_t drop_offset(uct_md_h md, void *address, size_t length,
                                const uct_md_mem_reg_params_t *params,
                                uct_mem_h *memh)
{
    uct_md_mem_reg_params_t own = *params;

    own.field_mask &= ~UCT_MD_MEM_REG_FIELD_DMABUF_OFFSET;
    return next.md_mem_reg_v2(md, address, length, &own, memh);
}

FAULT(dmabuf_offset_is_ignored, .rule = "V2-17", .on = "cma",
      .needs               = "registration",
      .about               = "A dmabuf is always registered from its start.",
      .hooks.md_mem_reg_v2 = drop_offset);

static ucs_status_t never_complete(uct_md_h md,
                                   const uct_md_mem_dereg_params_t *params)
{
    uct_md_mem_dereg_params_t own = *params;

    own.comp = NULL;
    return next.md_mem_dereg_v2(md, &own);
}

FAULT(invalidation_never_completes, .rule = "V2-18", .on = "cma",
      .needs                 = "registration",
      .about                 = "An invalidation does not call its completion.",
      .hooks.md_mem_dereg_v2 = never_complete);

#endif

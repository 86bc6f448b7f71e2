/* Faults in the v2 queries of a memory domain. */
#include "fault.h"

#if FAULT_V2_SINCE(1, 14)

#define ASKS(_field) (attr->field_mask & UCT_MD_ATTR_FIELD_##_field)

/* A fault that runs a statement on `attr` after each query. `before` is what
 * the caller passed. */
#define FAULT_DOMAIN(_name, _condition, _statement, ...) \
    static ucs_status_t _name##_hook(uct_md_h md, uct_md_attr_v2_t *attr) \
    { \
        __attribute__((unused)) uct_md_attr_v2_t before = *attr; \
        ucs_status_t status = next.md_query_v2(md, attr); \
\
        if (_condition) { \
            _statement; \
        } \
        return status; \
    } \
    FAULT(_name, .hooks.md_query_v2 = _name##_hook, __VA_ARGS__)

FAULT_DOMAIN(domain_writes_unasked, !ASKS(MAX_REG), attr->max_reg = SIZE_MAX,
             .rule = "V2-13", .on = "self",
             .about = "max_reg is written whatever the mask says.");

FAULT_DOMAIN(domain_forgets_field, ASKS(CACHE_MEM_TYPES),
             attr->cache_mem_types = before.cache_mem_types, .rule = "V2-13",
             .on = "self", .about = "cache_mem_types is never written.");

FAULT_DOMAIN(domain_queries_differ, ASKS(FLAGS), attr->flags ^= UCT_MD_FLAG_REG,
             .rule = "V2-14", .on = "self",
             .about = "The two queries disagree about the flag REG.");

#endif

#if FAULT_V2_SINCE(1, 17)
FAULT_DOMAIN(registration_alignment_is_zero, ASKS(REG_ALIGNMENT),
             attr->reg_alignment = 0, .rule = "V2-14", .on = "self",
             .about = "reg_alignment is 0.");
#endif

#if FAULT_V2_SINCE(1, 22)

static ucs_status_t write_memory_type(uct_md_h md, const void *address,
                                      size_t length, uct_md_mem_attr_v2_t *attr)
{
    attr->mem_type = UCS_MEMORY_TYPE_HOST;
    return next.md_mem_query_v2(md, address, length, attr);
}

FAULT(memory_query_writes_unasked, .rule = "V2-23", .on = "self",
      .about                 = "mem_type is written whatever the mask says.",
      .hooks.md_mem_query_v2 = write_memory_type);

#endif

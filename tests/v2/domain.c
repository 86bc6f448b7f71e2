/* What a memory domain says of itself, and of an address. */
#include "common.h"

#if CTS_V2_SINCE(1, 14)

#define FIELD(_bit, ...) \
    V2_FIELD(uct_md_attr_v2_t, UCT_MD_ATTR_FIELD_##_bit, __VA_ARGS__)

static const v2_field_t md_outputs[] = {
        FIELD(MAX_ALLOC, max_alloc),
        FIELD(MAX_REG, max_reg),
        FIELD(FLAGS, flags),
        FIELD(REG_MEM_TYPES, reg_mem_types),
        FIELD(CACHE_MEM_TYPES, cache_mem_types),
        FIELD(DETECT_MEM_TYPES, detect_mem_types),
        FIELD(ALLOC_MEM_TYPES, alloc_mem_types),
        FIELD(ACCESS_MEM_TYPES, access_mem_types),
        FIELD(DMABUF_MEM_TYPES, dmabuf_mem_types),
        FIELD(REG_COST, reg_cost),
        FIELD(COMPONENT_NAME, component_name, .least = 1),
        FIELD(RKEY_PACKED_SIZE, rkey_packed_size),
        FIELD(LOCAL_CPUS, local_cpus),
        FIELD(EXPORTED_MKEY_PACKED_SIZE, exported_mkey_packed_size),
        FIELD(GLOBAL_ID, global_id),
#if CTS_V2_SINCE(1, 15)
        FIELD(REG_NONBLOCK_MEM_TYPES, reg_nonblock_mem_types),
#endif
#if CTS_V2_SINCE(1, 16)
        FIELD(REG_ALIGNMENT, reg_alignment),
#endif
#if CTS_V2_SINCE(1, 18)
        FIELD(GVA_MEM_TYPES, gva_mem_types),
#endif
#if CTS_V2_SINCE(1, 22)
        FIELD(REQUIRED_MEM_FLAGS, required_mem_flags),
#endif
        {0}};

static ucs_status_t query_md(void *md, void *attr)
{
    return uct_md_query_v2(md, attr);
}

static void md_fields(cts_t *t)
{
    v2_check_fields(t, &(v2_query_t){"V2-13", "uct_md_query_v2",
                                     sizeof(uct_md_attr_v2_t), md_outputs,
                                     query_md, NULL, cts_entity(t)->md});
}

static uct_md_attr_v2_t attributes_of(const cts_entity_t *entity)
{
    uct_md_attr_v2_t attr = {.field_mask = v2_all_fields(md_outputs)};

    cts_check_ok("V2-14", uct_md_query_v2(entity->md, &attr));
    return attr;
}

#define CHECK_SAME(_field, _in_v1) \
    cts_expect("V2-14", "md-attribute-differs", \
               memcmp(&attr._field, &(_in_v1), sizeof(attr._field)) == 0, \
               "uct_md_query_v2 and uct_md_query differ in %s", \
               cts_fact("field", #_field))

static void md_attributes(cts_t *t)
{
    const uct_md_attr_t *v1 = &cts_entity(t)->md_attr;
    uct_md_attr_v2_t attr   = attributes_of(cts_entity(t));
    uct_md_attr_v2_t again  = attributes_of(cts_entity_open(
             cts_resource(t), &(cts_entity_params_t){.no_iface = true}));

    /* max_alloc may follow the free memory from one call to the next. */
    CHECK_SAME(max_reg, v1->cap.max_reg);
    CHECK_SAME(flags, v1->cap.flags);
    CHECK_SAME(reg_mem_types, v1->cap.reg_mem_types);
    CHECK_SAME(detect_mem_types, v1->cap.detect_mem_types);
    CHECK_SAME(alloc_mem_types, v1->cap.alloc_mem_types);
    CHECK_SAME(access_mem_types, v1->cap.access_mem_types);
    CHECK_SAME(rkey_packed_size, v1->rkey_packed_size);
    CHECK_SAME(local_cpus, v1->local_cpus);

    cts_expect("V2-14", "key-too-long", attr.rkey_packed_size <= UINT8_MAX,
               "a packed key has %zu bytes", attr.rkey_packed_size);
    cts_expect("V2-14", "global-id-differs",
               memcmp(attr.global_id, again.global_id,
                      sizeof(attr.global_id)) == 0,
               "the memory domain has another global_id when opened again");
#if CTS_V2_SINCE(1, 17)
    /* UCX 1.16 has the field too, but takes 0 for no alignment. */
    cts_expect("V2-14", "reg-alignment",
               !(attr.flags & UCT_MD_FLAG_REG) ||
                       (__builtin_popcountl(attr.reg_alignment) == 1),
               "reg_alignment is %zu", attr.reg_alignment);
#endif
}

#else
V2_LEFT_OUT(md_fields);
V2_LEFT_OUT(md_attributes);
#endif

CTS_CASE(md_fields,
         .about = "uct_md_query_v2 writes the fields of its mask and no "
                  "others.",
         .rules = "V2-13", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.also = "v2-header v2-md-query");

CTS_CASE(md_attributes,
         .about = "The v2 attributes are those of uct_md_query, and what they "
                  "add is fit for UCP.",
         .rules = "V2-14", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.also = "v2-header v2-md-query");

#if CTS_V2_SINCE(1, 22)

#define MEMORY_FIELD(_bit, _field) \
    V2_FIELD(uct_md_mem_attr_v2_t, UCT_MD_MEM_ATTR_V2_FIELD_##_bit, _field)

typedef struct range {
    uct_md_h md;
    cts_buffer_t *buffer;
} range_t;

static ucs_status_t query_range(void *arg, void *attr)
{
    const range_t *range = arg;

    return uct_md_mem_query_v2(range->md, range->buffer->data,
                               range->buffer->length, attr);
}

static void memory_query(cts_t *t)
{
    v2_field_t outputs[]       = {MEMORY_FIELD(MEM_FLAGS, mem_flags),
                                  MEMORY_FIELD(MEM_TYPE, mem_type),
                                  MEMORY_FIELD(SYS_DEV, sys_dev),
                                  MEMORY_FIELD(BASE_ADDRESS, base_address),
                                  MEMORY_FIELD(ALLOC_LENGTH, alloc_length),
                                  {0}};
    cts_buffer_params_t params = {.length = 5000,
                                  .memory = cts_instance(t)->remote};
    range_t range              = {cts_entity(t)->md,
                                  cts_buffer_create(cts_entity(t), &params)};
    uct_md_mem_attr_v2_t attr  = {.field_mask = v2_all_fields(outputs)};
    uct_md_mem_attr_t v1       = {.field_mask = UCT_MD_MEM_ATTR_FIELD_MEM_TYPE |
                                                UCT_MD_MEM_ATTR_FIELD_SYS_DEV |
                                                UCT_MD_MEM_ATTR_FIELD_BASE_ADDRESS |
                                                UCT_MD_MEM_ATTR_FIELD_ALLOC_LENGTH};
    ucs_status_t status =
            uct_md_mem_query(range.md, range.buffer->data, params.length, &v1);

    cts_check_status("V2-23", query_range(&range, &attr), status);
    if (status == UCS_OK) {
        cts_check("V2-23", "memory-attribute-differs",
                  (attr.mem_type == v1.mem_type) &&
                          (attr.sys_dev == v1.sys_dev) &&
                          (attr.base_address == v1.base_address) &&
                          (attr.alloc_length == v1.alloc_length),
                  "uct_md_mem_query_v2 and uct_md_mem_query differ");
    } else if (status == UCS_ERR_UNSUPPORTED) {
        outputs[1].name = NULL; /* Only the flags are left to ask for */
    } else {
        return;
    }
    v2_check_fields(t,
                    &(v2_query_t){"V2-23", "uct_md_mem_query_v2", sizeof(attr),
                                  outputs, query_range, NULL, &range});
}

#else
V2_LEFT_OUT(memory_query);
#endif

CTS_CASE(memory_query,
         .about = "The v2 query of an address agrees with uct_md_mem_query, "
                  "and keeps to its mask.",
         .rules = "V2-23", .setup = CTS_SETUP_MD, .ranks = 1,
         .each = CTS_EACH_MEMORY, .needs.also = "v2-header v2-mem-query");

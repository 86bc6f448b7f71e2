/* What a memory domain says of itself, and of memory. */
#include <uct-cts/process.h>
#include <uct-cts/region.h>

#include <math.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

#if UCT_API >= UCT_VERSION(1, 15)
/* The flags of the private API go on from there, and show here too. */
#define KNOWN_FLAGS (((uint64_t)UCT_MD_FLAG_LAST << 16) - 1)
#elif UCT_API >= UCT_VERSION(1, 14)
#define KNOWN_FLAGS ((UCT_MD_FLAG_REG_DMABUF << 1) - 1)
#else
#define KNOWN_FLAGS ((UCT_MD_FLAG_INVALIDATE << 1) - 1)
#endif

#define CHECK_SAME(_field) \
    cts_expect("MD-01", "query-differs", \
               memcmp(&attr->_field, &first->_field, sizeof(attr->_field)) == \
                       0, \
               "%s differs between two queries", cts_fact("field", #_field))

static void check_repeatable(const uct_md_attr_t *attr,
                             const uct_md_attr_t *first)
{
    CHECK_SAME(cap.flags);
    CHECK_SAME(cap.reg_mem_types);
    CHECK_SAME(cap.detect_mem_types);
    CHECK_SAME(cap.alloc_mem_types);
    CHECK_SAME(cap.access_mem_types);
    CHECK_SAME(rkey_packed_size);
    CHECK_SAME(local_cpus);
    if (attr->cap.flags & UCT_MD_FLAG_REG) {
        CHECK_SAME(cap.max_reg);
        cts_check("MD-01", "query-differs",
                  (attr->reg_cost.c == first->reg_cost.c) &&
                          (attr->reg_cost.m == first->reg_cost.m),
                  "reg_cost differs between two queries");
    }
}

#define EXPECT_TYPES(_field) \
    cts_expect("MD-02", "undefined-types", \
               attr->cap._field < CTS_BIT(UCS_MEMORY_TYPE_LAST), \
               "%s 0x%jx has undefined bits", cts_fact("field", #_field), \
               (uintmax_t)attr->cap._field)

static void attributes(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_buffer_t *output = cts_guarded_alloc(entity, sizeof(uct_md_attr_t));
    const uct_md_attr_t *attr = output->data;
    uint64_t flags;

    cts_check_ok("MD-01", uct_md_query(entity->md, output->data));
    cts_buffer_check(output, "MD-01");
    cts_check_name("MD-01", attr->component_name);
    cts_check("MD-01", "component-name",
              strcmp(attr->component_name, cts_resource(t)->component) == 0,
              "the component is called %s", attr->component_name);

    flags = attr->cap.flags;
    cts_expect("MD-02", "undefined-flags",
               (flags & ~(uint64_t)KNOWN_FLAGS) == 0,
               "cap.flags 0x%jx has undefined bits", (uintmax_t)flags);
    EXPECT_TYPES(reg_mem_types);
    EXPECT_TYPES(detect_mem_types);
    EXPECT_TYPES(alloc_mem_types);
    EXPECT_TYPES(access_mem_types);
    cts_expect("MD-03", "alloc-limits",
               !(flags & UCT_MD_FLAG_ALLOC) ||
                       ((attr->cap.max_alloc > 0) &&
                        (attr->cap.alloc_mem_types != 0)),
               "ALLOC comes without max_alloc or alloc_mem_types");
    cts_expect("MD-03", "reg-limits",
               !(flags & UCT_MD_FLAG_REG) || ((attr->cap.max_reg > 0) &&
                                              (attr->cap.reg_mem_types != 0)),
               "REG comes without max_reg or reg_mem_types");
    cts_expect("MD-04", "bad-reg-cost",
               isfinite(attr->reg_cost.c) && isfinite(attr->reg_cost.m) &&
                       (attr->reg_cost.c >= 0) && (attr->reg_cost.m >= 0),
               "reg_cost is %g + %g a byte", attr->reg_cost.c,
               attr->reg_cost.m);
    cts_expect("MD-04", "no-local-cpus",
               cts_memory_scan_byte(&cts_host_memory, &attr->local_cpus,
                                    sizeof(attr->local_cpus),
                                    0) < sizeof(attr->local_cpus),
               "local_cpus is empty");

    /* The first went into zeros, so a field left unwritten differs too. */
    check_repeatable(attr, &entity->md_attr);
}

CTS_CASE(attributes,
         .about = "A memory domain's attributes are complete, consistent and "
                  "the same each time.",
         .rules = "MD-01 MD-02 MD-03 MD-04", .setup = CTS_SETUP_MD, .ranks = 1);

static void check_query(uct_md_h md, const cts_buffer_t *buffer, size_t offset,
                        size_t length)
{
    uint8_t *start = (uint8_t *)buffer->data + offset;
    uct_md_mem_attr_t attr;
    ucs_memory_type_t type;

    cts_context("offset %zu, length %zu", offset, length);
    cts_check_ok("MD-20", uct_md_detect_memory_type(md, start, length, &type));
    cts_check_equal("MD-20", "detected-type", type, buffer->memory->type);

    memset(&attr, CTS_POISON, sizeof(attr));
    attr.field_mask = UCT_MD_MEM_ATTR_FIELD_MEM_TYPE;
    cts_check_ok("MD-20", uct_md_mem_query(md, start, length, &attr));
    cts_check_equal("MD-20", "queried-type", attr.mem_type,
                    buffer->memory->type);
    cts_check("MD-20", "field-mask",
              cts_is_poison(&attr.base_address, sizeof(void *)) &&
                      cts_is_poison(&attr.alloc_length, sizeof(size_t)),
              "a field was written that was not asked for");

    attr.field_mask = UCT_MD_MEM_ATTR_FIELD_BASE_ADDRESS |
                      UCT_MD_MEM_ATTR_FIELD_ALLOC_LENGTH;
    cts_check_ok("MD-20", uct_md_mem_query(md, start, length, &attr));
    cts_check("MD-20", "range-outside",
              ((uint8_t *)attr.base_address <= start) &&
                      (start + length <=
                       (uint8_t *)attr.base_address + attr.alloc_length),
              "%zu bytes at %p do not enclose the range at %p",
              attr.alloc_length, attr.base_address, start);
#if UCT_API >= UCT_VERSION(1, 14)
    attr.field_mask = UCT_MD_MEM_ATTR_FIELD_DMABUF_FD;
    if (uct_md_mem_query(md, start, length, &attr) == UCS_OK) {
        cts_check("MD-20", "dmabuf-closed",
                  (attr.dmabuf_fd == UCT_DMABUF_FD_INVALID) ||
                          (close(attr.dmabuf_fd) == 0),
                  "dmabuf_fd %d is not open", attr.dmabuf_fd);
    }
#endif
}

static void detect(cts_t *t)
{
    cts_buffer_t *buffer = cts_buffer_create(
            cts_entity(t),
            &(cts_buffer_params_t){.length = 3 * cts_page_size(),
                                   .memory = cts_instance(t)->local});

    check_query(cts_entity(t)->md, buffer, 0, buffer->length);
    check_query(cts_entity(t)->md, buffer, 1, 1);
    check_query(cts_entity(t)->md, buffer, buffer->length - 1, 1);
}

CTS_NEED("same-kinds", "needs only one kind of memory",
         instance->local == instance->remote);
CTS_NEED(
        "detection", "does not detect this kind of memory",
        resource->md_attr.cap.detect_mem_types &CTS_BIT(instance->local->type));

CTS_CASE(detect, .about = "Memory of a detectable type is identified.",
         .rules = "MD-20", .setup = CTS_SETUP_MD, .ranks = 1,
         .each = CTS_EACH_MEMORY, .needs.also = "same-kinds detection");

static void expect_refusal(cts_t *t, const void *address, size_t length,
                           const char *what)
{
    uct_md_mem_attr_t attr = {.field_mask = UCT_MD_MEM_ATTR_FIELD_MEM_TYPE,
                              .mem_type   = UCS_MEMORY_TYPE_LAST};
    uct_md_h md            = cts_entity(t)->md;
    ucs_status_t status    = cts_param_is(t, "query") ?
                                     uct_md_mem_query(md, address, length, &attr) :
                                     uct_md_detect_memory_type(md, address, length,
                                                               &attr.mem_type);
    bool is_valid          = (address != NULL) && (length > 0);

    cts_expect(is_valid ? "MD-21" : "MD-25", "foreign-type",
               (status < 0) ||
                       (is_valid && (attr.mem_type == UCS_MEMORY_TYPE_HOST)),
               "%s gave %s, and the type %s", what, cts_status_fact(status),
               cts_fact("type", "%u", attr.mem_type));
}

static void unknown_memory(cts_t *t)
{
    uint64_t word = 0;

    cts_log_allow();
    if (!(cts_entity(t)->md_attr.cap.detect_mem_types &
          CTS_BIT(UCS_MEMORY_TYPE_HOST))) {
        expect_refusal(t, &word, sizeof(word), "host memory");
    }
    if (cts_param_is(t, "query")) {
        expect_refusal(t, NULL, sizeof(word), "a NULL address");
        expect_refusal(t, &word, 0, "length 0");
    }
    cts_log_forbid();
}

CTS_CASE(unknown_memory,
         .about = "Asking about memory that the domain does not know gives an "
                  "error, never a wrong type.",
         .rules = "MD-21 MD-25", .params = "detect query",
         .setup = CTS_SETUP_MD, .ranks = 1);

static void sockaddr_access(cts_t *t)
{
    struct sockaddr_in local = {.sin_family      = AF_INET,
                                .sin_addr.s_addr = htonl(INADDR_ANY)};
    ucs_sock_addr_t address  = {(struct sockaddr *)&local, sizeof(local)};
    bool has_flag = cts_entity(t)->md_attr.cap.flags & UCT_MD_FLAG_SOCKADDR;
    bool answer;

    if (!has_flag && (UCT_API < UCT_VERSION(1, 16))) {
        cts_skip("no-md-sockaddr",
                 "lacks md_sockaddr, which the call needs before UCX 1.16");
    }
    answer = uct_md_is_sockaddr_accessible(cts_entity(t)->md, &address,
                                           UCT_SOCKADDR_ACC_LOCAL);
    cts_check("MD-22", "wildcard-address", answer == has_flag,
              "the wildcard address is called %s",
              answer ? "accessible" : "inaccessible");
}

CTS_CASE(sockaddr_access,
         .about = "Only a domain with SOCKADDR calls an address accessible.",
         .rules = "MD-22", .setup = CTS_SETUP_MD, .ranks = 1);

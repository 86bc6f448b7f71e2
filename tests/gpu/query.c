/* What a memory domain says of an address: type, bounds and dmabuf. */
#include "common.h"

#include <uct-cts/process.h>
#include <unistd.h>

#define LENGTH (2 * CTS_MIB)

static const size_t offsets[] = {0, 1, 255, 4096, LENGTH / 2, LENGTH - 1};

CTS_NEED("gpu-detection", "the memory domain does not detect this GPU's memory",
         resource->md_attr.cap.detect_mem_types &CTS_BIT(
                 cts_gpu_device_memory(instance->local->gpu)->type));

/* A domain may leave host memory to others, and may know ROCm's managed memory
 * by its own type. */
static void check_type(const char *call, ucs_status_t status,
                       ucs_memory_type_t found, const cts_memory_t *memory)
{
    bool is_host    = memory->type == UCS_MEMORY_TYPE_HOST;
    bool is_managed = is_host && !memory->host_access &&
                      (found == UCS_MEMORY_TYPE_ROCM_MANAGED);

    cts_check("GPU-01", "wrong-status", (status == UCS_OK) || is_host,
              "%s gave %s", call, cts_status_fact(status));
    cts_check("GPU-01", "wrong-type",
              (status != UCS_OK) || (found == memory->type) || is_managed,
              "%s takes %s memory for %s", call, memory->name,
              ucs_memory_type_names[CTS_MIN(found, UCS_MEMORY_TYPE_LAST)]);
}

static void detect_in(uct_md_h md, const cts_buffer_t *allocation)
{
    for (size_t i = 0; i < CTS_COUNT(offsets); ++i) {
        void *address          = (uint8_t *)allocation->data + offsets[i];
        uct_md_mem_attr_t attr = {.field_mask = UCT_MD_MEM_ATTR_FIELD_MEM_TYPE,
                                  .mem_type   = UCS_MEMORY_TYPE_LAST};
        ucs_memory_type_t type = UCS_MEMORY_TYPE_LAST;
        ucs_status_t status;

        cts_context("offset %zu", offsets[i]);
        status = uct_md_detect_memory_type(md, address, LENGTH - offsets[i],
                                           &type);
        check_type("uct_md_detect_memory_type", status, type,
                   allocation->memory);
        status = uct_md_mem_query(md, address, 1, &attr);
        check_type("uct_md_mem_query", status, attr.mem_type,
                   allocation->memory);
    }
}

static void detect(cts_t *t)
{
    cts_buffer_t gpu  = gpu_allocate(cts_instance(t)->local, LENGTH);
    cts_buffer_t host = gpu_allocate(&cts_host_memory, LENGTH);

    detect_in(cts_entity(t)->md, &gpu);
    detect_in(cts_entity(t)->md, &host);
    gpu_free(&host);
    gpu_free(&gpu);
}

CTS_CASE(detect, .area = GPU_AREA,
         .about = "Each address of an allocation has the allocation's type.",
         .rules = "GPU-01 MD-20", .each = CTS_EACH_GPU_MEMORY,
         .setup = CTS_SETUP_MD, .ranks = 1, .needs.also = "gpu-detection");

static void query_bounds(cts_t *t)
{
    cts_buffer_t whole = gpu_allocate(cts_instance(t)->local, LENGTH);
    uint8_t *start     = whole.data;
    bool is_whole      = true;

    for (size_t i = 0; i < CTS_COUNT(offsets); ++i) {
        uct_md_mem_attr_t attr = {.field_mask =
                                          UCT_MD_MEM_ATTR_FIELD_BASE_ADDRESS |
                                          UCT_MD_MEM_ATTR_FIELD_ALLOC_LENGTH};
        uint8_t *address       = start + offsets[i], *base;

        cts_context("offset %zu", offsets[i]);
        cts_check_ok("MD-20",
                     uct_md_mem_query(cts_entity(t)->md, address, 1, &attr));
        base = attr.base_address;
        cts_check("MD-20", "range-outside",
                  (base <= address) && (address < base + attr.alloc_length),
                  "the %zu bytes at offset %td leave out the queried byte",
                  attr.alloc_length, base - start);
        is_whole = is_whole &&
                   cts_expect("GPU-02", "range-over-allocation",
                              (base == start) && (attr.alloc_length == LENGTH),
                              "got %zu bytes at offset %td of an allocation "
                              "of %zu",
                              attr.alloc_length, base - start, LENGTH);
    }
    gpu_free(&whole);
}

CTS_CASE(query_bounds, .area = GPU_AREA,
         .about = "A query inside an allocation gives its base and length.",
         .rules = "GPU-02 MD-20", .flags = CTS_NEEDS_GPU, .setup = CTS_SETUP_MD,
         .ranks = 1, .needs.also = "gpu-detection");

#if UCT_API >= UCT_VERSION(1, 14)
static uct_md_mem_attr_t query_dmabuf(cts_t *t, const cts_buffer_t *whole,
                                      size_t offset, uint64_t fields)
{
    uct_md_mem_attr_t attr = {.field_mask = fields};

    cts_context("offset %zu", offset);
    cts_check_ok("GPU-03", uct_md_mem_query(cts_entity(t)->md,
                                            (uint8_t *)whole->data + offset,
                                            LENGTH - offset, &attr));
    return attr;
}

static void dmabuf(cts_t *t)
{
    cts_buffer_t whole = gpu_allocate(cts_instance(t)->local, LENGTH);
    size_t descriptors;

    for (size_t offset = 0; offset < LENGTH; offset += LENGTH / 4) {
        uct_md_mem_attr_t attr;
        off_t size;

        /* UCX warns where the kernel or the driver cannot export. */
        cts_log_allow();
        attr = query_dmabuf(t, &whole, offset,
                            UCT_MD_MEM_ATTR_FIELD_DMABUF_FD |
                                    UCT_MD_MEM_ATTR_FIELD_DMABUF_OFFSET);
        cts_log_forbid();
        if ((attr.dmabuf_fd == UCT_DMABUF_FD_INVALID) && (offset == 0)) {
            cts_skip("no-dmabuf", "the memory domain offers no dmabuf");
        }
        size = lseek(attr.dmabuf_fd, 0, SEEK_END);
        cts_check("GPU-03", "dmabuf-closed", size >= 0, "descriptor %d: %m",
                  attr.dmabuf_fd);
        cts_check("GPU-03", "dmabuf-range",
                  attr.dmabuf_offset + (LENGTH - offset) <= (size_t)size,
                  "the range does not fit at offset %zu of a dmabuf of %jd",
                  attr.dmabuf_offset, (intmax_t)size);
        close(attr.dmabuf_fd);
    }

    descriptors = cts_usage().descriptors;
    query_dmabuf(t, &whole, 0, UCT_MD_MEM_ATTR_FIELD_DMABUF_OFFSET);
    cts_expect("GPU-03", "dmabuf-leak", cts_usage().descriptors == descriptors,
               "a query for the dmabuf offset alone left a descriptor open");
    gpu_free(&whole);
}
#else
static void dmabuf(cts_t *t)
{
    cts_skip("no-dmabuf-query", "needs UCX 1.14");
}
#endif

CTS_CASE(dmabuf, .area = GPU_AREA,
         .about = "A dmabuf covers the queried range, and none leaks.",
         .rules = "GPU-03", .flags = CTS_NEEDS_GPU, .setup = CTS_SETUP_MD,
         .ranks = 1, .needs.also = "gpu-detection");

/* Allocating and registering GPU memory through the memory domain. */
#include "common.h"

#include <string.h>
#include <uct-cts/region.h>

#define LENGTH ((256 * CTS_KIB) + 3)

/* UCX has no memory type for pinned or fine-grained memory. */
static bool has_own_type(const cts_memory_t *memory)
{
    return (memory == cts_gpu_device_memory(memory->gpu)) ||
           (memory->type == UCS_MEMORY_TYPE_CUDA_MANAGED);
}

CTS_NEED("allocation", "the memory domain does not allocate this memory",
         has_own_type(instance->remote) &&
                 (resource->md_attr.cap.alloc_mem_types &
                  CTS_BIT(instance->remote->type)));

static cts_buffer_t allocate_in_domain(cts_t *t, size_t length,
                                       uct_allocated_memory_t *allocation)
{
    const cts_memory_t *memory    = cts_instance(t)->remote;
    uct_alloc_method_t method     = UCT_ALLOC_METHOD_MD;
    uct_mem_alloc_params_t params = {
            .field_mask = UCT_MEM_ALLOC_PARAM_FIELD_FLAGS |
                          UCT_MEM_ALLOC_PARAM_FIELD_MEM_TYPE |
                          UCT_MEM_ALLOC_PARAM_FIELD_MDS,
            .flags    = UCT_MD_MEM_ACCESS_ALL,
            .mem_type = memory->type,
            .mds      = {&cts_entity(t)->md, 1}};

    cts_check_ok("MD-05",
                 uct_mem_alloc(length, &method, 1, &params, allocation));
    cts_check("MD-05", "too-short", allocation->length >= length,
              "got only %zu bytes", allocation->length);
    cts_check_equal("GPU-04", "memory-type", allocation->mem_type,
                    memory->type);
    return (cts_buffer_t){allocation->address, length, allocation->memh, memory,
                          cts_remote_guard()};
}

static void allocate(cts_t *t)
{
    static const size_t lengths[] = {1, 4095, LENGTH, (2 * CTS_MIB) + 1};
    uct_allocated_memory_t allocations[CTS_COUNT(lengths)];
    cts_buffer_t buffers[CTS_COUNT(lengths)];
    cts_entity_t *entity = cts_entity(t);

    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        cts_buffer_t *buffer = &buffers[i];
        ucs_memory_type_t type;

        cts_context("length %zu", lengths[i]);
        *buffer = allocate_in_domain(t, lengths[i], &allocations[i]);
        cts_memory_fill(buffer->memory, buffer->data, buffer->length,
                        cts_seed(t) + i, 0);
        if (entity->md_attr.cap.detect_mem_types &
            CTS_BIT(buffer->memory->type)) {
            cts_check_ok("GPU-01",
                         uct_md_detect_memory_type(entity->md, buffer->data,
                                                   buffer->length, &type));
            cts_check_equal("GPU-04", "detected-type", type,
                            buffer->memory->type);
        }
    }
    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        cts_context("length %zu", lengths[i]);
        gpu_check("GPU-04", &buffers[i], cts_seed(t) + i);
        cts_check_ok("MD-05", uct_mem_free(&allocations[i]));
    }
}

CTS_CASE(allocate, .area = GPU_AREA,
         .about = "What the domain allocates is separate memory of that type.",
         .rules = "GPU-04 MD-05", .each = CTS_EACH_GPU_MEMORY,
         .setup = CTS_SETUP_MD, .ranks = 1, .needs.md = UCT_MD_FLAG_ALLOC,
         .needs.also = "allocation");

static void allocated_key(cts_t *t)
{
    uct_allocated_memory_t allocation;
    cts_buffer_t buffer = allocate_in_domain(t, LENGTH, &allocation);
    cts_key_t keys[2];

    cts_context("packing the key of an allocation");
    cts_context_fact("step", "pack-key");
    for (size_t i = 0; i < CTS_COUNT(keys); ++i) {
        cts_memory_fill(buffer.memory, buffer.data, LENGTH, cts_seed(t) + i, 0);
        cts_key_pack(cts_entity(t), &buffer, &keys[i]);
    }
    cts_expect("GPU-04", "key-changed",
               memcmp(keys[0].packed, keys[1].packed, CTS_KEY_MAX) == 0,
               "the key changed with what the memory holds");
    cts_check_ok("MD-05", uct_mem_free(&allocation));
}

CTS_CASE(allocated_key, .area = GPU_AREA,
         .about = "The key of allocated memory is not made of its contents.",
         .rules = "GPU-04", .each = CTS_EACH_GPU_MEMORY, .setup = CTS_SETUP_MD,
         .ranks = 1, .needs.md = UCT_MD_FLAG_ALLOC | UCT_MD_FLAG_NEED_RKEY,
         .needs.also = "allocation");

static void from_allocated(cts_t *t)
{
    size_t length        = gpu_length(t, LENGTH);
    cts_region_t *region = cts_region_sized(t, CTS_TARGET, length);
    uct_allocated_memory_t allocation;

    if (cts_is(t, CTS_INITIATOR)) {
        cts_buffer_t source = allocate_in_domain(t, length, &allocation);

        cts_memory_fill(source.memory, source.data, length, cts_seed(t), 0);
        cts_call_post(&(cts_call_t){.op     = cts_op(t),
                                    .ep     = cts_ep(t),
                                    .local  = cts_iov(&source, 0, length),
                                    .region = region});
        cts_transfer_flush(t);
        cts_check_ok("MD-05", uct_mem_free(&allocation));
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_target_await(t, &(cts_transfer_params_t){.region = region,
                                                     .length = length,
                                                     .seed   = cts_seed(t)});
    }
}

CTS_CASE(from_allocated, .area = GPU_AREA,
         .about    = "Memory that the domain allocated is the source of a put.",
         .rules    = "GPU-04",
         .each     = CTS_BIT(CTS_PUT_ZCOPY) | CTS_EACH_GPU_MEMORY,
         .needs.md = UCT_MD_FLAG_ALLOC, .needs.also = "allocation");

static void register_parts(cts_t *t)
{
    static const size_t ranges[][2] = {{0, LENGTH},     {0, 1},
                                       {LENGTH - 1, 1}, {4095, 2},
                                       {3, LENGTH - 5}, {65536, 65536}};
    cts_buffer_t whole = gpu_allocate(cts_instance(t)->remote, LENGTH);
    cts_buffer_t parts[CTS_COUNT(ranges)];
    cts_key_t key;

    cts_memory_fill(whole.memory, whole.data, LENGTH, cts_seed(t), 0);
    for (size_t i = 0; i < CTS_COUNT(ranges); ++i) {
        cts_context("offset %zu, length %zu", ranges[i][0], ranges[i][1]);
        parts[i] = gpu_register(t, &whole, ranges[i][0], ranges[i][1]);
        cts_check("MD-09", "null-handle", parts[i].memh != UCT_MEM_HANDLE_NULL,
                  "the handle is NULL");
    }
    /* Each handle must stay usable when overlapping ones are deregistered. */
    for (size_t i = 0; i < CTS_COUNT(ranges); ++i) {
        cts_context("offset %zu, length %zu", ranges[i][0], ranges[i][1]);
        cts_key_pack(cts_entity(t), &parts[i], &key);
        gpu_deregister(t, &parts[i]);
    }
    cts_context_clear();
    gpu_check("MD-09", &whole, cts_seed(t));
    gpu_free(&whole);
}

CTS_CASE(register_parts, .area = GPU_AREA,
         .about = "Overlapping parts of an allocation register, at any "
                  "alignment, and keep their bytes.",
         .rules = "MD-09 MD-10", .each = CTS_EACH_GPU_MEMORY,
         .setup = CTS_SETUP_MD, .ranks = 1, .needs.also = "registration");

CTS_NEED("no-host-registration", "the memory domain registers host memory",
         !(resource->md_attr.cap.reg_mem_types &
           CTS_BIT(UCS_MEMORY_TYPE_HOST)));

static void register_host(cts_t *t)
{
    cts_buffer_t host = gpu_allocate(&cts_host_memory, CTS_MIB);
    ucs_status_t status;
    unsigned messages;

    cts_log_allow();
    status   = uct_md_mem_reg(cts_entity(t)->md, host.data, host.length,
                              UCT_MD_MEM_ACCESS_ALL, &host.memh);
    messages = cts_log_forbid();
    if (status == UCS_OK) {
        cts_expect("GPU-05", "error-logged", messages == 0,
                   "uct_md_mem_reg logged an error and gave OK");
        gpu_deregister(t, &host);
    }
    gpu_free(&host);
}

CTS_CASE(register_host, .area = GPU_AREA,
         .about = "A domain for GPU memory alone does not pretend to have "
                  "registered host memory.",
         .rules = "GPU-05", .flags = CTS_NEEDS_GPU, .setup = CTS_SETUP_MD,
         .ranks = 1, .needs.md = UCT_MD_FLAG_REG,
         .needs.also = "no-host-registration");

static void pack_key(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_buffer_t whole   = gpu_allocate(cts_instance(t)->remote, LENGTH);
    cts_buffer_t part    = gpu_register(t, &whole, 0, LENGTH);
    cts_buffer_t *packed = cts_buffer_create(
            entity,
            &(cts_buffer_params_t){.length = entity->md_attr.rkey_packed_size});

    cts_check_ok("MD-15",
                 uct_md_mkey_pack(entity->md, part.memh, packed->data));
    gpu_deregister(t, &part);
    gpu_free(&whole);
}

CTS_CASE(pack_key, .area = GPU_AREA,
         .about = "uct_md_mkey_pack gives a key for registered GPU memory.",
         .rules = "MD-15", .flags = CTS_NEEDS_GPU, .setup = CTS_SETUP_MD,
         .ranks = 1, .needs.md = UCT_MD_FLAG_NEED_RKEY,
         .needs.also = "registration");

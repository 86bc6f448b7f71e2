/* Memory from each source, with each flag, carries transfers. */
#include "host.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>

#define LENGTH ((size_t)12345)

static const unsigned memory_flags[] = {
        0, UCT_MD_MEM_FLAG_NONBLOCK, UCT_MD_MEM_FLAG_LOCK,
#if UCT_API >= UCT_VERSION(1, 16)
        UCT_MD_MEM_SYMMETRIC_RKEY,
#endif
        UCT_MD_MEM_FLAG_NONBLOCK | UCT_MD_MEM_FLAG_LOCK};

static uct_allocated_memory_t get_memory(cts_t *t, unsigned flags)
{
    uct_mem_alloc_params_t params = domain_params(t, flags);
    uct_alloc_method_t method     = UCT_ALLOC_METHOD_MD;
    uct_allocated_memory_t memory = {.length = LENGTH};

    if (cts_param_is(t, "allocated")) {
        cts_check_ok(NULL, uct_mem_alloc(LENGTH, &method, 1, &params, &memory));
    } else {
        memory.address = cts_alloc(LENGTH);
        memory.memh    = register_range(t, memory.address, LENGTH, flags).memh;
    }
    return memory;
}

static void put_memory(cts_t *t, const uct_allocated_memory_t *memory)
{
    if (cts_param_is(t, "allocated")) {
        cts_check_ok(NULL, uct_mem_free(memory));
    } else {
        cts_check_ok(NULL, uct_md_mem_dereg(cts_entity(t)->md, memory->memh));
        free(memory->address);
    }
}

static bool is_allocated(const cts_instance_t *instance)
{
    return strcmp(instance->param, "allocated") == 0;
}

CTS_NEED("memory-source",
         (is_allocated(instance) ? "does not allocate host memory" :
                                   "does not register host memory"),
         is_allocated(instance) ? allocates_host(&resource->md_attr) :
                                  registers_host(&resource->md_attr));

static void check_memory(const cts_pair_t *pair,
                         const uct_allocated_memory_t *memory, size_t length)
{
    cts_pair_check_memory(
            pair, &(cts_buffer_t){memory[0].address, length, memory[0].memh},
            &(cts_buffer_t){memory[1].address, length, memory[1].memh});
}

static void with_flags(cts_t *t)
{
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));

    for (size_t i = 0; i < CTS_COUNT(memory_flags); ++i) {
        uct_allocated_memory_t memory[2];

        cts_context("flags 0x%x", memory_flags[i]);
        memory[0] = get_memory(t, memory_flags[i]);
        memory[1] = get_memory(t, memory_flags[i]);
        check_memory(&pair, memory, LENGTH);
        put_memory(t, &memory[0]);
        put_memory(t, &memory[1]);
    }
}

CTS_CASE(with_flags, .about = "Puts and gets work on memory of each flag.",
         .rules = "MD-12", .params = "allocated registered",
         .setup = CTS_SETUP_IFACE, .needs.any_op = RMA_OPS,
         .needs.also = "memory-source");

static void advise(cts_t *t)
{
    static const size_t ranges[][2] = {
            {0, LENGTH}, {1, 1}, {LENGTH - 5000, 5000}};
    uct_allocated_memory_t memory = get_memory(t, UCT_MD_MEM_FLAG_NONBLOCK);

    cts_pattern_fill(memory.address, LENGTH, cts_seed(t), 0);
    for (size_t i = 0; i < 2 * CTS_COUNT(ranges); ++i) {
        const size_t *range = ranges[i / 2];

        cts_context("offset %zu, length %zu", range[0], range[1]);
        cts_check_ok("MD-14",
                     uct_md_mem_advise(
                             cts_entity(t)->md, memory.memh,
                             (uint8_t *)memory.address + range[0], range[1],
                             (i % 2) ? UCT_MADV_WILLNEED : UCT_MADV_NORMAL));
        cts_check("MD-14", "bytes-changed",
                  cts_pattern_scan(memory.address, LENGTH, cts_seed(t), 0) ==
                          LENGTH,
                  "the advice changed the bytes");
    }
    put_memory(t, &memory);
}

CTS_CASE(advise, .about = "Advice is taken, and changes no byte.",
         .rules = "MD-14", .params = "allocated registered",
         .setup = CTS_SETUP_MD, .ranks = 1, .needs.md = UCT_MD_FLAG_ADVISE,
         .needs.also = "memory-source");

static uct_allocated_memory_t iface_allocate(cts_t *t, size_t length)
{
    uct_allocated_memory_t memory[2];

    memset(memory, CTS_POISON, sizeof(memory));
    cts_check_ok("IFACE-15",
                 uct_iface_mem_alloc(cts_entity(t)->iface, length,
                                     UCT_MD_MEM_ACCESS_ALL, "uct-cts", memory));
    cts_check("IFACE-15", "overrun", cts_is_poison(&memory[1], sizeof(*memory)),
              "bytes behind the description were written");
    cts_check("IFACE-15", "too-short", memory->length >= length,
              "%zu bytes were given", memory->length);
    memset(memory->address, 0, memory->length);
    return *memory;
}

static void iface_alloc_round(cts_t *t, void *arg)
{
    uct_allocated_memory_t memory = iface_allocate(t, 100);

    uct_iface_mem_free(&memory);
}

static void iface_alloc(cts_t *t)
{
    size_t lengths[] = {1, cts_page_size(), cts_page_size() + 1, 100001};
    cts_pair_t pair  = cts_pair_open(t, cts_entity(t));

    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        uct_allocated_memory_t memory[2];

        cts_context("length %zu", lengths[i]);
        memory[0] = iface_allocate(t, lengths[i]);
        memory[1] = iface_allocate(t, lengths[i]);
        check_memory(&pair, memory, lengths[i]);
        uct_iface_mem_free(&memory[0]);
        uct_iface_mem_free(&memory[1]);
    }
    cts_check_steady(t, "IFACE-15", 2, iface_alloc_round, NULL);
}

CTS_CASE(iface_alloc,
         .about = "An iface's memory serves puts and gets on both sides, and "
                  "is taken back.",
         .rules = "IFACE-15", .setup = CTS_SETUP_IFACE,
         .needs.also = "host-access");

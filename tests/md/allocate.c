/* uct_mem_alloc() and its methods. */
#include "host.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <uct-cts/process.h>

#define METHODS(...) \
    (const uct_alloc_method_t[]){__VA_ARGS__}, \
            CTS_COUNT(((const uct_alloc_method_t[]){__VA_ARGS__}))

/* Allocates, checks the description, and fills all that it claims. */
static uct_allocated_memory_t allocate(size_t length,
                                       const uct_alloc_method_t *methods,
                                       unsigned count,
                                       const uct_mem_alloc_params_t *params)
{
    uct_allocated_memory_t memory[2];
    bool by_domain;

    memset(memory, CTS_POISON, sizeof(memory));
    cts_check_ok(NULL, uct_mem_alloc(length, methods, count, params, memory));
    cts_check(NULL, "overrun", cts_is_poison(&memory[1], sizeof(*memory)),
              "bytes behind the description were written");
    cts_check(NULL, "too-short", memory->length >= length,
              "%zu bytes were given for %zu", memory->length, length);
    cts_check(NULL, "length-overstated",
              (memory->method != UCT_ALLOC_METHOD_HEAP) ||
                      (memory->length <= malloc_usable_size(memory->address)),
              "a block of %zu bytes from the heap is said to have %zu", length,
              memory->length);
    cts_check_equal(NULL, "memory-type", memory->mem_type,
                    UCS_MEMORY_TYPE_HOST);
    by_domain = memory->method == UCT_ALLOC_METHOD_MD;
    cts_check(NULL, "bad-handle",
              by_domain ? ((memory->md == params->mds.mds[0]) &&
                           (memory->memh != UCT_MEM_HANDLE_NULL)) :
                          ((memory->md == NULL) &&
                           (memory->memh == UCT_MEM_HANDLE_NULL)),
              "md or memh does not fit the method %d", memory->method);
    cts_pattern_fill(memory->address, memory->length,
                     (uintptr_t)memory->address, 0);
    return *memory;
}

/* The pattern shows if another block overlaps this one. */
static void release(const uct_allocated_memory_t *memory)
{
    cts_check(NULL, "blocks-overlap",
              cts_pattern_scan(memory->address, memory->length,
                               (uintptr_t)memory->address, 0) == memory->length,
              "a block of %zu bytes was changed by another", memory->length);
    cts_check_ok(NULL, uct_mem_free(memory));
}

static void allocate_round(cts_t *t, void *method)
{
    uct_mem_alloc_params_t params = domain_params(t, 0);
    uct_allocated_memory_t memory = allocate(100, method, 1, &params);

    release(&memory);
}

static void domain_alloc(cts_t *t)
{
    size_t page                   = cts_page_size();
    uint64_t random               = cts_seed(t);
    size_t lengths[]              = {1,          63,    page - 8,
                                     page - 1,   page,  page + 1,
                                     2 * page,   65537, cts_random_in(&random, 1, 16 * page),
                                     CTS_MIB + 1};
    uct_alloc_method_t method     = UCT_ALLOC_METHOD_MD;
    uct_mem_alloc_params_t params = domain_params(t, 0);
    uct_allocated_memory_t blocks[CTS_COUNT(lengths)];

    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        cts_context("length %zu", lengths[i]);
        blocks[i] = allocate(
                CTS_MIN(lengths[i], cts_entity(t)->md_attr.cap.max_alloc),
                &method, 1, &params);
        cts_check_equal("MD-05", "wrong-method", blocks[i].method, method);
    }
    cts_context_clear();
    for (size_t i = 0; i < CTS_COUNT(lengths); ++i) {
        release(&blocks[(i * 3) % CTS_COUNT(lengths)]);
    }
    cts_check_steady(t, "MD-05", 2, allocate_round, &method);
}

CTS_CASE(domain_alloc,
         .about = "A domain allocates separate blocks of any size, and takes "
                  "them back.",
         .rules = "MD-05", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.also = "host-allocation");

static void expect_method(const uct_alloc_method_t *methods, unsigned count,
                          const uct_mem_alloc_params_t *params,
                          uct_alloc_method_t expected)
{
    uct_allocated_memory_t memory = allocate(1000, methods, count, params);

    cts_check_equal("MD-06", "wrong-method", memory.method, expected);
    release(&memory);
}

static void method_order(cts_t *t)
{
    const uct_alloc_method_t md   = UCT_ALLOC_METHOD_MD,
                             heap = UCT_ALLOC_METHOD_HEAP,
                             map  = UCT_ALLOC_METHOD_MMAP;
    bool can                      = allocates_host(&cts_entity(t)->md_attr);
    uct_mem_alloc_params_t params = domain_params(t, 0);
    uct_allocated_memory_t memory;

    expect_method(METHODS(heap, map, md), &params, heap);
    expect_method(METHODS(map, heap, md), &params, map);
    expect_method(METHODS(md, map, heap), &params, can ? md : map);

    cts_context("with no domain that can allocate");
    params.mds.count = can ? 0 : 1;
    expect_method(METHODS(md, heap, map), &params, heap);
    cts_log_allow();
    cts_check("MD-06", "md-method-succeeded",
              uct_mem_alloc(1000, METHODS(md), &params, &memory) < 0,
              "the MD method succeeded");
    cts_check("MD-06", "no-method-succeeded",
              uct_mem_alloc(1000, &heap, 0, &params, &memory) < 0,
              "an empty array of methods succeeded");
    cts_log_forbid();
}

CTS_CASE(method_order, .about = "The first method that can allocate does.",
         .rules = "MD-06", .setup = CTS_SETUP_MD, .ranks = 1);

static void plain_methods(cts_t *t)
{
    static CTS_PER_JOB uct_alloc_method_t methods[] = {
            UCT_ALLOC_METHOD_HEAP, UCT_ALLOC_METHOD_MMAP, UCT_ALLOC_METHOD_THP,
            UCT_ALLOC_METHOD_HUGE};
    size_t lengths[] = {1, cts_page_size() + 1, (2 * CTS_MIB) - 1};
    uct_mem_alloc_params_t params;

    memset(&params, CTS_POISON, sizeof(params));
    params.field_mask = 0;
    for (size_t m = 0; m < CTS_COUNT(methods); ++m) {
        /* A host may have no huge pages; it always has the other two. */
        bool may_fall_back = m >= 2;

        for (size_t i = 0; i < CTS_COUNT(lengths) - !may_fall_back; ++i) {
            uct_allocated_memory_t memory;

            cts_context("method %d, length %zu", methods[m], lengths[i]);
            memory = allocate(lengths[i],
                              METHODS(methods[m], UCT_ALLOC_METHOD_MMAP),
                              &params);
            cts_check("MD-07", "wrong-method",
                      (memory.method == methods[m]) ||
                              (may_fall_back &&
                               (memory.method == UCT_ALLOC_METHOD_MMAP)),
                      "the method %d was used", memory.method);
            release(&memory);
        }
    }
    cts_check_steady(t, "MD-07", 2, allocate_round, &methods[0]);
}

CTS_CASE(plain_methods,
         .about = "The methods that need no domain work with no parameter "
                  "given.",
         .rules = "MD-07", .setup = CTS_SETUP_MD, .ranks = 1);

static void heap_after_huge(cts_t *t)
{
    uct_mem_alloc_params_t params = domain_params(t, 0);
    uct_allocated_memory_t memory =
            allocate(100,
                     METHODS(UCT_ALLOC_METHOD_HUGE, UCT_ALLOC_METHOD_THP,
                             UCT_ALLOC_METHOD_HEAP),
                     &params);

    release(&memory);
}

CTS_CASE(heap_after_huge,
         .about = "A small block that the methods for huge pages pass over has "
                  "the length that is reported.",
         .rules = "MD-07", .setup = CTS_SETUP_MD, .ranks = 1);

static uint8_t *map_area(size_t length)
{
    return mmap(NULL, length, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void check_fixed(cts_t *t, uct_alloc_method_t method, size_t length,
                        bool is_free)
{
    size_t page = cts_page_size(), room = length + (3 * page);
    uint8_t *area                 = map_area(room);
    uct_mem_alloc_params_t params = domain_params(t, UCT_MD_MEM_FLAG_FIXED);
    const uct_md_attr_t *attr     = &cts_entity(t)->md_attr;
    bool must                     = (method == UCT_ALLOC_METHOD_MMAP) ||
                ((method == UCT_ALLOC_METHOD_MD) && allocates_host(attr) &&
                 (attr->cap.flags & UCT_MD_FLAG_FIXED));
    uct_allocated_memory_t memory;

    cts_context("method %d, length %zu, at %s address", method, length,
                is_free ? "a free" : "a mapped");
    params.field_mask |= UCT_MEM_ALLOC_PARAM_FIELD_ADDRESS;
    params.address = area + page;
    if (is_free) {
        munmap(params.address, length + page);
    }
    if (uct_mem_alloc(length, &method, 1, &params, &memory) == UCS_OK) {
        cts_check("MD-08", "wrong-address", memory.address == params.address,
                  "the block is at %p, not at %p", memory.address,
                  params.address);
        memset(memory.address, 1, length);
        cts_check_ok("MD-08", uct_mem_free(&memory));
    } else {
        cts_check("MD-08", "free-address-refused", !must || !is_free,
                  "a free address was refused");
    }
    munmap(area, room);
}

static void fixed_address(cts_t *t)
{
    for (uct_alloc_method_t method = 0; method < UCT_ALLOC_METHOD_LAST;
         ++method) {
        check_fixed(t, method, cts_page_size() + 1, true);
        /* A mere hint would be followed only where nothing is mapped. */
        cts_log_allow();
        check_fixed(t, method, cts_page_size() + 1, false);
        /* The methods for huge pages pass over small blocks. */
        if (method != UCT_ALLOC_METHOD_MD) {
            check_fixed(t, method, 2 * CTS_MIB, false);
        }
        cts_log_forbid();
    }
}

CTS_CASE(fixed_address,
         .about = "Each method puts a fixed block where it is asked to, or "
                  "fails.",
         .rules = "MD-08", .setup = CTS_SETUP_MD, .ranks = 1);

static void address_hint(cts_t *t)
{
    size_t page                   = cts_page_size();
    uint8_t *used                 = map_area(page);
    uct_mem_alloc_params_t params = domain_params(t, UCT_MD_MEM_FLAG_NONBLOCK);

    params.field_mask |= UCT_MEM_ALLOC_PARAM_FIELD_ADDRESS;
    params.address = used;
    cts_pattern_fill(used, page, cts_seed(t), 0);
    for (uct_alloc_method_t method = 0; method < UCT_ALLOC_METHOD_LAST;
         ++method) {
        uct_allocated_memory_t memory =
                allocate(page, METHODS(method, UCT_ALLOC_METHOD_MMAP), &params);

        cts_check(NULL, "mapped-over",
                  cts_pattern_scan(used, page, cts_seed(t), 0) == page,
                  "the method %s put its block over a page that was in use",
                  cts_fact("method", "%s", uct_alloc_method_names[method]));
        release(&memory);
    }
    munmap(used, page);
}

CTS_CASE(address_hint,
         .about = "No method takes a page that is in use because a hint points "
                  "there.",
         .rules = "MD-26", .setup = CTS_SETUP_MD, .ranks = 1);

/* Leaves room for the stack and small things only. Gives the old limit. */
static struct rlimit limit_address_space(void)
{
    struct rlimit old, tight;

    getrlimit(RLIMIT_AS, &old);
    tight          = old;
    tight.rlim_cur = cts_status_bytes("VmSize") + (CTS_MIB / 2);
    setrlimit(RLIMIT_AS, &tight);
    return old;
}

static void out_of_memory(cts_t *t)
{
    uct_mem_alloc_params_t params = domain_params(t, 0);
    uct_allocated_memory_t memory;
    ucs_status_t alone, with_heap;
    struct rlimit old;

    /* The heap keeps this room, so its method can still succeed. */
    mallopt(M_MMAP_THRESHOLD, 8 * CTS_MIB);
    mallopt(M_TRIM_THRESHOLD, 8 * CTS_MIB);
    free(cts_alloc(2 * CTS_MIB));

    cts_log_allow();
    old       = limit_address_space();
    alone     = uct_mem_alloc(CTS_MIB, METHODS(UCT_ALLOC_METHOD_MD), &params,
                              &memory);
    with_heap = uct_mem_alloc(
            CTS_MIB, METHODS(UCT_ALLOC_METHOD_MD, UCT_ALLOC_METHOD_HEAP),
            &params, &memory);
    setrlimit(RLIMIT_AS, &old);
    cts_log_forbid();
    if (alone == UCS_OK) {
        cts_skip("ignores-rlimit",
                 "allocates beyond the limit of the address space");
    }

    if (cts_expect("MD-24", "no-fallback", with_heap == UCS_OK,
                   "the domain failed, and the next method was not tried")) {
        cts_check_equal("MD-06", "wrong-method", memory.method,
                        UCT_ALLOC_METHOD_HEAP);
        cts_check_ok("MD-06", uct_mem_free(&memory));
    }
}

CTS_CASE(out_of_memory,
         .about = "A domain that runs out of memory leaks nothing, and yields "
                  "to the next method.",
         .rules = "MD-06 MD-24", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.also = "host-allocation");

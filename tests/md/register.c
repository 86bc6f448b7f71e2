/* Registering memory. */
#include "host.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>
#include <uct-cts/region.h>
#include <unistd.h>

#define AREA_PAGES 8

static uint8_t *map_area(void)
{
    void *area = cts_host_memory.alloc(AREA_PAGES * cts_page_size());

    if (area == NULL) {
        cts_broken("cannot allocate a few pages");
    }
    return area;
}

static void unmap_area(uint8_t *area)
{
    cts_host_memory.free(area, AREA_PAGES * cts_page_size());
}

static void check_area(const uint8_t *area, uint64_t seed, const char *after)
{
    size_t size = AREA_PAGES * cts_page_size();

    cts_check(NULL, "bytes-changed",
              cts_pattern_scan(area, size, seed, 0) == size,
              "the bytes changed with %s", after);
}

static void register_round(cts_t *t, void *area)
{
    cts_buffer_t buffer = register_range(t, area, 100, 0);

    deregister(t, &buffer);
}

static void register_ranges(cts_t *t)
{
    size_t page      = cts_page_size();
    size_t offsets[] = {0, 1, 7, 64, page - 1, page, page + 1};
    size_t lengths[] = {
            1, 2, 8, page - 1, page, page + 1, (AREA_PAGES - 2) * page};
    uint8_t *area = map_area();

    cts_pattern_fill(area, AREA_PAGES * page, cts_seed(t), 0);
    for (size_t o = 0; o < CTS_COUNT(offsets); ++o) {
        for (size_t l = 0; l < CTS_COUNT(lengths); ++l) {
            size_t length =
                    CTS_MIN(lengths[l], cts_entity(t)->md_attr.cap.max_reg);

            /* From the start, and up to the inaccessible page at the end. */
            size_t offset = ((o + l) % 2) ?
                                    offsets[o] :
                                    (AREA_PAGES * page) - length - offsets[o];
            cts_buffer_t buffer;

            cts_context("offset %zu, length %zu", offset, length);
            buffer = register_range(t, area + offset, length, 0);
            check_area(area, cts_seed(t), "uct_md_mem_reg");
            deregister(t, &buffer);
            check_area(area, cts_seed(t), "uct_md_mem_dereg");
        }
    }
    cts_check_steady(t, "MD-09", 4, register_round, area);
    unmap_area(area);
}

CTS_CASE(register_ranges,
         .about = "Any range can be registered, and keeps its bytes.",
         .rules = "MD-09", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.also = "host-registration");

static void register_refused(cts_t *t)
{
    unsigned quiet = UCT_MD_MEM_ACCESS_ALL | UCT_MD_MEM_FLAG_HIDE_ERRORS;
    uct_md_h md    = cts_entity(t)->md;
    uint8_t *area  = map_area();
    uct_mem_h memh;

    cts_log_allow();
    cts_check_status("MD-11",
                     uct_md_mem_reg(md, area, 0, UCT_MD_MEM_ACCESS_ALL, &memh),
                     UCS_ERR_INVALID_PARAM);
    cts_log_forbid();

    cts_log_allow();
    cts_check_status("MD-11", uct_md_mem_reg(md, area, 0, quiet, &memh),
                     UCS_ERR_INVALID_PARAM);

    /* A domain that pins pages fails here; one that does not may succeed. */
    mprotect(area, cts_page_size(), PROT_NONE);
    if (uct_md_mem_reg(md, area, cts_page_size(), quiet, &memh) == UCS_OK) {
        cts_check_ok("MD-09", uct_md_mem_dereg(md, memh));
    }
    cts_check("MD-13", "error-logged", cts_log_forbid() == 0,
              "a failing registration logged an error");
    unmap_area(area);
}

CTS_CASE(register_refused,
         .about = "An empty range is refused, quietly if that is asked for.",
         .rules = "MD-11 MD-13", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.also = "host-registration");

static void overlapping(cts_t *t)
{
    size_t page      = cts_page_size();
    cts_pair_t pair  = cts_pair_open(t, cts_entity(t));
    uint8_t *areas[] = {map_area(), map_area()};

    /* Offsets and lengths. The others are equal to the range that stays, inside
     * it, around it, and across its end. */
    const size_t stays[]     = {page + 3, 2 * page};
    const size_t others[][2] = {{stays[0], stays[1]},
                                {page + 64, 64},
                                {0, AREA_PAGES * page},
                                {2 * page, 4 * page}};

    for (size_t i = 0; i < 2 * CTS_COUNT(others); ++i) {
        const size_t *other = others[i / 2];
        bool drop_older     = i % 2;
        cts_buffer_t kept[2], dropped[2];

        cts_context("after dropping the %s range, at offset %zu, length %zu",
                    drop_older ? "older" : "newer", other[0], other[1]);
        for (size_t side = 0; side < 2; ++side) {
            if (drop_older) {
                dropped[side] =
                        register_range(t, areas[side] + other[0], other[1], 0);
            }
            kept[side] = register_range(t, areas[side] + stays[0], stays[1], 0);
            if (!drop_older) {
                dropped[side] =
                        register_range(t, areas[side] + other[0], other[1], 0);
            }
        }
        deregister(t, &dropped[0]);
        deregister(t, &dropped[1]);
        cts_pair_check_memory(&pair, &kept[0], &kept[1]);
        deregister(t, &kept[0]);
        deregister(t, &kept[1]);
    }
    unmap_area(areas[0]);
    unmap_area(areas[1]);
}

CTS_CASE(overlapping,
         .about = "Dropping a registration leaves one that overlaps it usable.",
         .rules = "MD-10", .setup = CTS_SETUP_IFACE, .needs.any_op = RMA_OPS,
         .needs.also = "host-registration");

static void after_fork(cts_t *t)
{
    size_t size      = AREA_PAGES * cts_page_size();
    cts_pair_t pair  = cts_pair_open(t, cts_entity(t));
    uint8_t *areas[] = {map_area(), map_area()};
    cts_buffer_t buffers[2];
    int hold[2];
    pid_t child;

    for (size_t i = 0; i < 2; ++i) {
        cts_pattern_fill(areas[i], size, cts_seed(t), 0);
        buffers[i] = register_range(t, areas[i], size, 0);
    }
    if ((pipe(hold) != 0) || ((child = fork()) < 0)) {
        cts_broken("cannot fork: %m");
    }
    if (child == 0) {
        /* While the child lives, each store of the parent causes a copy on
         * write. */
        close(hold[1]);
        _exit(read(hold[0], hold, 1) != 0);
    }
    for (size_t i = 0; i < 2; ++i) {
        check_area(areas[i], cts_seed(t), "the fork");
        cts_memory_set(&cts_host_memory, areas[i], size, 0);
    }
    cts_pair_check_memory(&pair, &buffers[0], &buffers[1]);

    for (size_t i = 0; i < 2; ++i) {
        close(hold[i]);
        deregister(t, &buffers[i]);
        unmap_area(areas[i]);
    }
    waitpid(child, NULL, 0);
}

CTS_CASE(after_fork,
         .about = "Registered memory stays the parent's after a fork.",
         .rules = "MD-23", .setup = CTS_SETUP_IFACE, .needs.any_op = RMA_OPS,
         .needs.also = "host-registration");

static void remapped(cts_t *t)
{
    size_t size      = AREA_PAGES * cts_page_size();
    cts_pair_t pair  = cts_pair_open(t, cts_entity(t));
    uint8_t *areas[] = {map_area(), map_area()};
    cts_buffer_t buffers[2];

    for (unsigned round = 0; round < 3; ++round) {
        cts_context("mapping %u", round + 1);
        for (size_t i = 0; i < 2; ++i) {
            munmap(areas[i], size);
            if (mmap(areas[i], size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != areas[i]) {
                cts_skip("address-not-reused",
                         "the kernel does not map at the same address again");
            }
            buffers[i] = register_range(t, areas[i], size, 0);
        }
        cts_pair_check_memory(&pair, &buffers[0], &buffers[1]);
        deregister(t, &buffers[0]);
        deregister(t, &buffers[1]);
    }
    unmap_area(areas[0]);
    unmap_area(areas[1]);
}

CTS_CASE(remapped,
         .about = "Registering an address again reaches the pages that are "
                  "there now.",
         .rules = "MD-09", .setup = CTS_SETUP_IFACE, .needs.any_op = RMA_OPS,
         .needs.also = "host-registration");

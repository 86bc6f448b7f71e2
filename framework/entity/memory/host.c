#include "entity/memory/memory.h"

#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGES_FROM (4 * CTS_MIB)

static const char *host_absent(void)
{
    return NULL;
}

/* An inaccessible page on each side turns a stray read into a crash. */
static void *host_alloc(size_t size)
{
    size_t page  = cts_page_size();
    bool huge    = size >= HUGE_PAGES_FROM;
    uint8_t *all = mmap(NULL, size + (2 * page), PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (all == MAP_FAILED) {
        return NULL;
    }
    if (mmap(all + page, size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED |
                     (huge ? 0 : MAP_POPULATE),
             -1, 0) == MAP_FAILED) {
        munmap(all, size + (2 * page));
        return NULL;
    }
    if (huge) {
        madvise(all + page, size, MADV_HUGEPAGE);
    }
    return all + page;
}

static void host_free(void *data, size_t size)
{
    munmap((uint8_t *)data - cts_page_size(), size + (2 * cts_page_size()));
}

static void host_copy(void *destination, const void *source, size_t length)
{
    memcpy(destination, source, length);
}

const cts_memory_t cts_host_memory = {.name        = "host",
                                      .type        = UCS_MEMORY_TYPE_HOST,
                                      .host_access = true,
                                      .absent      = host_absent,
                                      .alloc       = host_alloc,
                                      .free        = host_free,
                                      .copy        = host_copy};

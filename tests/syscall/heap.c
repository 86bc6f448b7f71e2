/* UCX's allocations: they can fail, and the blocks are counted. */
#include "calls.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static CTS_PER_JOB pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static CTS_PER_JOB void *blocks; /* A tree of their addresses */
static CTS_PER_JOB size_t block_count;

static int compare_addresses(const void *left, const void *right)
{
    return (left > right) - (left < right);
}

static void *remember(void *block)
{
    pthread_mutex_lock(&lock);
    if ((block != NULL) && (tfind(block, &blocks, compare_addresses) == NULL)) {
        block_count += tsearch(block, &blocks, compare_addresses) != NULL;
    }
    pthread_mutex_unlock(&lock);
    return block;
}

/* Gives whether it knew the block. */
static bool forget(void *block)
{
    bool known;

    pthread_mutex_lock(&lock);
    known = tdelete(block, &blocks, compare_addresses) != NULL;
    block_count -= known;
    pthread_mutex_unlock(&lock);
    return known;
}

#define REPLACE(_name, _parameters, _arguments) \
    static void *failing_##_name _parameters \
    { \
        return (call_error(#_name) != 0) ? NULL : remember(_name _arguments); \
    }

REPLACE(malloc, (size_t size), (size))
REPLACE(calloc, (size_t count, size_t size), (count, size))
REPLACE(strdup, (const char *text), (text))
REPLACE(strndup, (const char *text, size_t length), (text, length))

static void *failing_realloc(void *block, size_t size)
{
    bool counts;

    if (call_error("realloc") != 0) {
        return NULL;
    }
    counts = (block == NULL) || forget(block);
    block  = realloc(block, size);
    return counts ? remember(block) : block;
}

static int failing_posix_memalign(void **block_p, size_t alignment, size_t size)
{
    int error = call_error("posix_memalign");

    if ((error == 0) &&
        ((error = posix_memalign(block_p, alignment, size)) == 0)) {
        remember(*block_p);
    }
    return error;
}

static void counting_free(void *block)
{
    forget(block);
    free(block);
}

const call_t allocations[] = {
        {{"malloc", failing_malloc}, {ENOMEM}},
        {{"calloc", failing_calloc}, {ENOMEM}},
        {{"strdup", failing_strdup}, {ENOMEM}},
        {{"strndup", failing_strndup}, {ENOMEM}},
        {{"realloc", failing_realloc}, {ENOMEM}},
        {{"posix_memalign", failing_posix_memalign}, {ENOMEM}},
        {{NULL}}};

void heap_watch(void)
{
    cts_intercept((cts_intercept_t[]){{"free", counting_free}, {NULL}});
}

size_t heap_blocks(void)
{
    return block_count;
}

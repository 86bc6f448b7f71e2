#define TRANSPORT "posix"
#define RANKS     1
#define ATTEMPTS  1
#include <malloc.h>

#include "reproducer.h"

static void steps(void)
{
    uct_alloc_method_t methods[] = {UCT_ALLOC_METHOD_THP,
                                    UCT_ALLOC_METHOD_HEAP};
    uct_allocated_memory_t block;

    MUST(uct_mem_alloc(100, methods, 2, &(uct_mem_alloc_params_t){0}, &block));
    EXPECT((block.method != UCT_ALLOC_METHOD_HEAP) ||
           (block.length <= malloc_usable_size(block.address)));
}

#define TRANSPORT "sysv"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    char *area                    = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uct_mem_alloc_params_t params = {UCT_MEM_ALLOC_PARAM_FIELD_ADDRESS |
                                             UCT_MEM_ALLOC_PARAM_FIELD_MDS |
                                             UCT_MEM_ALLOC_PARAM_FIELD_MEM_TYPE,
                                     .address = area, .mds = {&md, 1}};
    uct_allocated_memory_t block;

    open_md();
    area[0] = 1;
    MUST(uct_mem_alloc(4096, &(uct_alloc_method_t){UCT_ALLOC_METHOD_MD}, 1,
                       &params, &block));
    EXPECT(area[0] == 1);
}

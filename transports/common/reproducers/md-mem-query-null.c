#define TRANSPORT "posix"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    uct_md_mem_attr_t attr = {UCT_MD_MEM_ATTR_FIELD_MEM_TYPE};

    open_md();
    uct_md_mem_query(md, &attr, sizeof(attr), &attr);
}

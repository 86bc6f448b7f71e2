#define TRANSPORT "self"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    uct_md_attr_t attr;

    open_md();
    memset(&attr, 0xff, sizeof(attr));
    MUST(uct_md_query(md, &attr));
    EXPECT(attr.cap.alloc_mem_types != UINT64_MAX);
}

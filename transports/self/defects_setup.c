/* Known defects of the memory domain of self. */
#include <uct-cts.h>

CTS_DEFECTS(self_setup,
            {.id       = "self-alloc-types-unwritten",
             .cases    = "self/*/md/attributes",
             .rule     = "MD-01 MD-02",
             .status   = CTS_FAIL,
             .until    = "1.12",
             .message  = "*alloc_mem_types *",
             .summary  = "uct_md_query leaves alloc_mem_types unwritten.",
             .evidence = "uct_self_md_query does not set the field."});

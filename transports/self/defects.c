/* Known defects of self. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(self,
        {.id = "self-alloc-types-unwritten",
         .summary = "uct_md_query leaves alloc_mem_types unwritten.",
         .evidence = "uct_self_md_query does not set the field.",
         .cases = "self/*/md/attributes",
         .rule = "MD-01 MD-02", .status = CTS_FAIL,
         .finding = "query-differs undefined-types",
         .facts = "field=*alloc_mem_types", .until = "1.12"});

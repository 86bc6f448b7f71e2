/* The contract: memory domain, memory and keys. */
#include <uct-cts/catalog.h>

CTS_RULES(
        md,
        {.id      = "MD-01",
         .level   = CTS_MUST,
         .text    = "`uct_md_query` succeeds, repeats itself, and reports its "
                    "component's name.",
         .applies = "always",
         .basis   = "doc: uct_md_query"},
        {.id      = "MD-02",
         .level   = CTS_MUST,
         .text    = "The four memory type bitmaps hold only defined types, and "
                    "`cap.flags` only defined flags (`INVALIDATE`, "
                    "`EXPORTED_MKEY`, `REG_DMABUF` can be reported but not "
                    "exercised).",
         .applies = "last two flags: 1.14+",
         .basis   = "doc: uct_md_attr"},
        {.id      = "MD-03",
         .level   = CTS_MUST,
         .text    = "`ALLOC` comes with non-zero `max_alloc` and "
                    "`alloc_mem_types`; `REG` with non-zero `max_reg` and "
                    "`reg_mem_types`. The converse is not required.",
         .applies = "`MD ALLOC`, `MD REG`",
         .basis   = "use: UCP picks MDs by flag, then by limit and type"},
        {.id    = "MD-04",
         .level = CTS_MUST,
         .text  = "`reg_cost` terms are finite and not negative; `local_cpus` "
                  "is not empty.",
         .applies = "always",
         .basis   = "use: UCP lane scoring (cost), test_uct_perf (CPUs)"},
        {.id      = "MD-05",
         .level   = CTS_MUST,
         .text    = "Allocation by the MD method gives writable memory of at "
                    "least the asked size, with `method`, `md`, `mem_type` and a "
                    "non-NULL `memh` set; `uct_mem_free` takes it back.",
         .applies = "`MD ALLOC`, size up to `max_alloc`",
         .basis   = "doc: uct_mem_alloc, uct_mem_free"},
        {.id      = "MD-06",
         .level   = CTS_MUST,
         .text    = "Methods are tried in array order; the MD method is passed "
                    "over if no listed MD can allocate; if all methods fail, so "
                    "does the call.",
         .applies = "always",
         .basis   = "doc: uct_mem_alloc"},
        {.id    = "MD-07",
         .level = CTS_MUST,
         .text = "The heap, mmap, THP and huge methods each give usable memory "
                 "or yield to the next method; omitted optional fields get "
                 "defaults.",
         .applies = "always",
         .basis   = "doc: uct_alloc_method_t, uct_mem_alloc_params_t"},
        {.id    = "MD-08",
         .level = CTS_MUST,
         .text = "With `MEM_FLAG_FIXED` the block is at the requested address, "
                 "or the call fails.",
         .applies = "`MD FIXED`, or mmap method",
         .basis   = "doc: UCT_MD_MEM_FLAG_FIXED"},
        {.id    = "MD-09",
         .level = CTS_MUST,
         .text  = "Registering a valid range of any alignment gives a non-NULL "
                  "handle for the pages that are mapped there now; neither that "
                  "nor deregistering alters the bytes or leaks.",
         .applies = "`MD REG`, type in `reg_mem_types`, up to `max_reg`",
         .basis   = "doc: uct_md_mem_reg, uct_md_mem_dereg"},
        {.id      = "MD-10",
         .level   = CTS_MUST,
         .text    = "Overlapping registrations are independent: dropping one "
                    "leaves the other usable.",
         .applies = "`MD REG`",
         .basis   = "use: UCP registers user buffers per request"},
        {.id      = "MD-11",
         .level   = CTS_MUST,
         .text    = "Registering length 0 gives `INVALID_PARAM`.",
         .applies = "`MD REG`",
         .basis = "doc: uct_md_mem_reg; use: test_md.reg_bad_arg for the code"},
        {.id    = "MD-12",
         .level = CTS_MUST,
         .text  = "`NONBLOCK`, `LOCK` and `SYMMETRIC_RKEY` do not change what "
                  "transfers on that memory do.",
         .applies = "`MD ALLOC` or `REG`; last flag: 1.16+",
         .basis   = "doc: uct_md_mem_flags"},
        {.id      = "MD-13",
         .level   = CTS_MUST,
         .text    = "With `HIDE_ERRORS`, a failing registration logs no error.",
         .applies = "`MD REG`",
         .basis   = "doc: UCT_MD_MEM_FLAG_HIDE_ERRORS"},
        {.id      = "MD-14",
         .level   = CTS_MUST,
         .text    = "Advice on a range within a handle succeeds and leaves the "
                    "bytes alone.",
         .applies = "`MD ADVISE`",
         .basis   = "doc: uct_md_mem_advise"},
        {.id      = "MD-15",
         .level   = CTS_MUST,
         .text    = "`uct_md_mkey_pack` writes no more than `rkey_packed_size` "
                    "bytes (which can be 0).",
         .applies = "`NEED_RKEY`",
         .basis   = "doc: uct_md_attr.rkey_packed_size"},
        {.id    = "MD-16",
         .level = CTS_MUST,
         .text  = "A packed key, copied to another buffer or process, unpacks "
                  "on the same component and works after that buffer is gone.",
         .applies = "`NEED_RKEY`",
         .basis   = "doc: uct_rkey_unpack; use: UCP frees the packed copy at "
                    "once"},
        {.id      = "MD-17",
         .level   = CTS_MUST,
         .text    = "One key can be unpacked many times; `uct_rkey_release` of "
                    "one copy succeeds and leaves the others valid.",
         .applies = "`NEED_RKEY`",
         .basis   = "doc: uct_rkey_release; use: UCP unpacks per endpoint"},
        {.id    = "MD-18",
         .level = CTS_MUST,
         .text  = "`uct_rkey_ptr` maps any address in the region to a pointer "
                  "whose loads and stores the owner sees.",
         .applies = "`COMPONENT_FLAG_RKEY_PTR` (1.14+) or `MD RKEY_PTR`",
         .basis   = "doc: uct_rkey_ptr"},
        {.id      = "MD-19",
         .level   = CTS_SHOULD,
         .text    = "`uct_rkey_ptr` fails for an address outside the region.",
         .applies = "`COMPONENT_FLAG_RKEY_PTR` (1.14+) or `MD RKEY_PTR`",
         .basis = "doc: uct_rkey_ptr, which also demands an address inside the "
                  "region"},
        {.id      = "MD-20",
         .level   = CTS_MUST,
         .text    = "Memory of a detectable type is identified by both "
                    "`uct_md_detect_memory_type` and `uct_md_mem_query`; the "
                    "reported base and length enclose the queried range; a dmabuf "
                    "fd is real or the invalid marker.",
         .applies = "type in `detect_mem_types`; dmabuf: 1.14+",
         .basis   = "doc: both functions, uct_md_mem_attr_t"},
        {.id    = "MD-21",
         .level = CTS_MUST,
         .text  = "`uct_md_detect_memory_type` and `uct_md_mem_query` give an "
                  "error, or else the true type, for memory that the MD does "
                  "not claim to detect.",
         .applies = "always",
         .basis   = "doc: uct_md_mem_query, uct_md_detect_memory_type"},
        {.id    = "MD-22",
         .level = CTS_MUST,
         .text  = "`uct_md_is_sockaddr_accessible` accepts a local address if "
                  "the MD has `SOCKADDR`, and returns 0 if not.",
         .applies = "`MD SOCKADDR`; without it, 1.16+ only",
         .basis   = "doc: uct_md_is_sockaddr_accessible; use: "
                    "test_md.sockaddr_accessibility"},
        {.id    = "MD-23",
         .level = CTS_MUST,
         .text = "Registered memory keeps its contents and stays usable in the "
                 "parent after a fork.",
         .applies = "`MD REG`",
         .basis   = "use: test_md_fork, test_p2p_rma_madvise"},
        {.id    = "MD-24",
         .level = CTS_SHOULD,
         .text = "When each listed MD fails to allocate, `uct_mem_alloc` tries "
                 "the next method.",
         .applies = "always",
         .basis   = "doc: uct_mem_alloc; its code stops on purpose"},
        {.id      = "MD-25",
         .level   = CTS_SHOULD,
         .text    = "`uct_md_mem_query` gives an error for a NULL address or "
                    "length 0.",
         .applies = "always",
         .basis   = "doc: uct_md_mem_query; the GPU domains answer on purpose"},
        {.id      = "MD-26",
         .level   = CTS_MUST,
         .text    = "Without `MEM_FLAG_FIXED` an address is only a hint, so "
                    "memory that is in use there stays untouched.",
         .applies = "always",
         .basis   = "doc: `address` of uct_mem_alloc_params_t"});

/* Known defects of configuration and memory domains, in code that all
 * transports share. */
#include <uct-cts.h>

#define FAILS   .scope = CTS_SCOPE_COMMON, .status = CTS_FAIL
#define CRASHES .scope = CTS_SCOPE_COMMON, .status = CTS_CRASH

CTS_DEFECTS(
        common_setup,
        {CRASHES, .id = "config-get-list-overrun",
         .cases = "*/config/short_buffer/lists", .rule = "CFG-04",
         .message  = "* list *: died of signal 11 *",
         .summary  = "uct_config_get writes far beyond a buffer that is too "
                     "short for a list, such as ALLOC.",
         .evidence = "ucs_config_sprintf_array takes strlen() of an element "
                     "that strncpy() has left unterminated, and then passes "
                     "max - offset, which has wrapped around."},
        {FAILS, .id = "config-get-unterminated",
         .cases = "*/config/*short_buffer/*", .rule = "CFG-03",
         .message      = "*: text cut to * bytes is not terminated",
         .intermittent = true,
         .summary  = "uct_config_get gives OK and no terminator when text does "
                     "not fit.",
         .evidence = "ucs_config_sprintf_string and ucs_config_sprintf_enum "
                     "copy with strncpy()."},
        {FAILS, .id = "config-get-empty-list",
         .cases = "*/config/*short_buffer/lists", .rule = "CFG-03",
         .message      = "* list *: the value is not terminated",
         .intermittent = true,
         .summary  = "For an empty list, uct_config_get gives OK and writes "
                     "nothing, not even a terminator.",
         .evidence = "ucs_config_sprintf_array writes only within its loop "
                     "over the elements."},
        {FAILS, .id = "config-get-prefix", .cases = "*/config/*unknown_keys",
         .rule     = "CFG-03",
         .message  = "*getting the start of a key, '*', gave OK",
         .summary  = "uct_config_get takes any start of a key for that key.",
         .evidence = "ucs_config_parser_get_value compares only strlen(name) "
                     "characters."},
        {CRASHES, .id = "config-get-retired-key",
         .cases = "*/config/retired_key", .rule = "CFG-03",
         .message = "MAX_SHORT: died of signal *", .intermittent = true,
         .summary  = "uct_config_get of a deprecated key, such as MAX_SHORT, "
                     "ends the process.",
         .evidence = "ucs_config_parser_get_value calls the `write` function "
                     "of the key's type, which for UCS_CONFIG_TYPE_DEPRECATED "
                     "is ucs_empty_function_do_assert."},
        {FAILS, .id = "config-file-ignored",
         .cases = "*/config/*documented_sources", .rule = "CFG-08",
         .message  = "*: the file was not read: *",
         .summary  = "The readers of configuration ignore their `filename`.",
         .evidence = "uct_md_config_read, uct_md_iface_config_read and "
                     "uct_cm_config_read never use the argument."},
        {FAILS, .id = "config-prefix-misdocumented",
         .cases = "*/config/*documented_sources", .rule = "CFG-09",
         .message  = "*: UCT_<prefix>_ was not read: *",
         .summary  = "The readers of configuration take `<prefix>_UCX_`, while "
                     "uct.h says `UCT_<prefix>_`.",
         .evidence = "uct_config_read builds the prefix from `env_prefix` and "
                     "UCS_DEFAULT_ENV_PREFIX."},
        {CRASHES, .id = "md-mem-query-null",
         .cases = "*/md/unknown_memory/query", .rule = "MD-21", .until = "1.18",
         .message = "died of signal 11 *", .intermittent = true,
         .summary  = "uct_md_mem_query crashes on a memory domain that detects "
                     "no memory.",
         .evidence = "It calls md->ops->mem_query, which the domains of the "
                     "host transports leave NULL."},
        {FAILS, .id = "mem-alloc-no-fallback", .cases = "*/md/out_of_memory",
         .rule     = "MD-06",
         .message  = "the domain failed, and the next method was not tried",
         .summary  = "When a memory domain fails to allocate, uct_mem_alloc "
                     "tries neither the next domain nor the next method.",
         .evidence = "uct_mem_alloc returns at the first error of "
                     "uct_md_mem_alloc, against its description in uct.h."},
        /* Only in builds that check parameters. */
        {FAILS, .id = "ep-check-refuses-completion",
         .cases = "*/ep/check_live_peer/completion*", .rule = "EP-11",
         .until = "1.21", .message = "uct_ep_check gave INVALID_PARAM",
         .intermittent = true,
         .summary  = "A build that checks parameters refuses the completion of "
                     "uct_ep_check.",
         .evidence = "UCT_EP_KEEPALIVE_CHECK_PARAM demands that it is NULL."});

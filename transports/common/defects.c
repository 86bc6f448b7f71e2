/* Known defects of the code that all transports share. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(common,
        {.id = "config-get-list-overrun",
         .summary = "uct_config_get writes far beyond a buffer that is too "
                    "short for a list, such as ALLOC.",
         .evidence = "ucs_config_sprintf_array takes strlen() of an element "
                     "that strncpy() has left unterminated, and then passes "
                     "max - offset, which has wrapped around.",
         .cases = "*/config/short_buffer/lists",
         .rule = "CFG-04", .status = CTS_CRASH, .finding = "signal",
         .facts = "key=list signal=SIGSEGV", .scope = CTS_SCOPE_COMMON},

        {.id = "config-get-unterminated",
         .summary = "uct_config_get gives OK and no terminator when text does "
                    "not fit.",
         .evidence = "ucs_config_sprintf_string and ucs_config_sprintf_enum "
                     "copy with strncpy().",
         .cases = "*/config/*short_buffer/*",
         .rule = "CFG-03", .status = CTS_FAIL, .finding = "cut-unterminated",
         .facts = "value=text", .scope = CTS_SCOPE_COMMON,
         .intermittent = true},

        {.id = "config-get-empty-list",
         .summary = "For an empty list, uct_config_get gives OK and writes "
                    "nothing, not even a terminator.",
         .evidence = "ucs_config_sprintf_array writes only within its loop "
                     "over the elements.",
         .cases = "*/config/*short_buffer/lists",
         .rule = "CFG-03", .status = CTS_FAIL, .finding = "unterminated",
         .facts = "key=list", .scope = CTS_SCOPE_COMMON, .intermittent = true},

        {.id = "config-get-prefix",
         .summary = "uct_config_get takes any start of a key for that key.",
         .evidence = "ucs_config_parser_get_value compares only strlen(name) "
                     "characters.",
         .cases = "*/config/*unknown_keys",
         .rule = "CFG-03", .status = CTS_FAIL, .finding = "got-bad-key",
         .facts = "name=prefix status=OK", .scope = CTS_SCOPE_COMMON},

        {.id = "config-get-retired-key",
         .summary = "uct_config_get of a deprecated key, such as MAX_SHORT, "
                    "ends the process.",
         .evidence = "ucs_config_parser_get_value calls the `write` function "
                     "of the key's type, which for UCS_CONFIG_TYPE_DEPRECATED "
                     "is ucs_empty_function_do_assert.",
         .cases = "*/config/retired_key",
         .rule = "CFG-03", .status = CTS_CRASH, .finding = "signal",
         .facts = "key=retired", .scope = CTS_SCOPE_COMMON,
         .intermittent = true},

        {.id = "config-file-ignored",
         .summary = "The readers of configuration ignore their `filename`.",
         .evidence = "uct_md_config_read, uct_md_iface_config_read and "
                     "uct_cm_config_read never use the argument.",
         .cases = "*/config/*documented_sources",
         .rule = "CFG-08", .status = CTS_FAIL, .finding = "wrong-value",
         .scope = CTS_SCOPE_COMMON},

        {.id = "config-prefix-misdocumented",
         .summary = "The readers of configuration take `<prefix>_UCX_`, while "
                    "uct.h says `UCT_<prefix>_`.",
         .evidence = "uct_config_read builds the prefix from `env_prefix` and "
                     "UCS_DEFAULT_ENV_PREFIX.",
         .cases = "*/config/*documented_sources",
         .rule = "CFG-09", .status = CTS_FAIL, .finding = "wrong-value",
         .scope = CTS_SCOPE_COMMON},

        {.id = "md-mem-query-null",
         .summary = "uct_md_mem_query crashes on a memory domain that detects "
                    "no memory.",
         .evidence = "It calls md->ops->mem_query, which the domains of the "
                     "host transports leave NULL.",
         .cases = "*/md/unknown_memory/query",
         .rule = "MD-21", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV", .until = "1.18",
         .scope = CTS_SCOPE_COMMON, .intermittent = true},

        {.id = "mem-alloc-no-fallback",
         .summary = "When a memory domain fails to allocate, uct_mem_alloc "
                    "tries neither the next domain nor the next method.",
         .evidence = "uct_mem_alloc returns at the first error of "
                     "uct_md_mem_alloc, against its description in uct.h.",
         .cases = "*/md/out_of_memory",
         .rule = "MD-06", .status = CTS_FAIL, .finding = "no-fallback",
         .scope = CTS_SCOPE_COMMON},

        /* These two are in the protocols that UCP used up to 1.15. */
        {.id = "ucp-many-iov-aborts",
         .summary = "UCP aborts in a long zero-copy send if the transport "
                    "takes more than 29 iov entries.",
         .evidence = "ucp_do_am_zcopy_multi puts max_iov + 1 entries on the "
                     "stack with ucs_alloca, which asserts that they have at "
                     "most 1200 bytes.",
         .cases = "tcp/*/ucp/*/large_segments",
         .rule = "UCP-04 UCP-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "size=long signal=SIGABRT", .until = "1.15",
         .scope = CTS_SCOPE_COMMON, .intermittent = true},

        {.id = "ucp-few-iov-breaks",
         .summary = "If the transport takes only two iov entries, UCP aborts "
                    "in a zero-copy active message with a header, or sends "
                    "fragments that make no sense.",
         .evidence = "ucp_do_am_zcopy_multi and ucp_am_zcopy_common each keep "
                     "one entry for the header; the second asserts that one "
                     "is left for the data.",
         .cases = "tcp/*/ucp/active_messages/*/small_segments",
         .rule = "UCP-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT", .until = "1.15",
         .scope = CTS_SCOPE_COMMON, .intermittent = true},
        {.id = "ucp-few-iov-breaks",
         .cases = "tcp/*/ucp/active_messages/*/small_segments",
         .rule = "UCP-05", .status = CTS_TIMEOUT, .finding = "await-*",
         .facts = "datatype=iov", .intermittent = true},
        {.id = "ucp-few-iov-breaks",
         .cases = "tcp/*/ucp/active_messages/*/small_segments",
         .rule = "ERR-15", .status = CTS_FAIL, .finding = "ucx-log",
         .facts = "datatype=iov function=ucp_am_long_*", .intermittent = true},

        /* Only in builds that check parameters. */
        {.id = "ep-check-refuses-completion",
         .summary = "A build that checks parameters refuses the completion of "
                    "uct_ep_check.",
         .evidence = "UCT_EP_KEEPALIVE_CHECK_PARAM demands that it is NULL.",
         .cases = "*/ep/check_live_peer/completion*",
         .rule = "EP-11", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=INVALID_PARAM", .until = "1.21",
         .scope = CTS_SCOPE_COMMON, .intermittent = true});

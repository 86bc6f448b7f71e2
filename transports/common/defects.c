/* Known defects of the code that all transports share. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(common,
        {.id = "config-get-list-overrun",
         .summary = "When a value does not fit the buffer, uct_config_get "
                    "gives OK and no terminator. For a list, such as ALLOC, "
                    "it writes far beyond the buffer.",
         .evidence = "ucs_config_sprintf_string and ucs_config_sprintf_enum "
                     "copy with strncpy(). ucs_config_sprintf_array takes "
                     "strlen() of such an element, and then passes max - "
                     "offset, which has wrapped around.",
         .harm = CTS_CRASHES, .scope = CTS_SCOPE_COMMON,
         .when = "a buffer is too short",
         .spares_ucp = "UCP never calls uct_config_get",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/config/short_buffer/lists",
         .rule = "CFG-04", .status = CTS_CRASH, .finding = "signal",
         .facts = "key=list signal=SIGSEGV"},
        {.id = "config-get-list-overrun",
         .cases = "*/config/*short_buffer/*",
         .rule = "CFG-03", .status = CTS_FAIL, .finding = "cut-unterminated",
         .facts = "value=text", .intermittent = true},

        {.id = "config-get-empty-list",
         .summary = "For an empty list, uct_config_get gives OK and writes "
                    "nothing, not even a terminator.",
         .evidence = "ucs_config_sprintf_array writes only within its loop "
                     "over the elements.",
         .harm = CTS_COSMETIC, .scope = CTS_SCOPE_COMMON,
         .spares_ucp = "UCP never calls uct_config_get",
         .cases = "*/config/*short_buffer/lists",
         .rule = "CFG-03", .status = CTS_FAIL, .finding = "unterminated",
         .facts = "key=list", .intermittent = true},

        {.id = "config-get-prefix",
         .summary = "uct_config_get takes any start of a key for that key.",
         .evidence = "ucs_config_parser_get_value compares only strlen(name) "
                     "characters.",
         .harm = CTS_COSMETIC, .scope = CTS_SCOPE_COMMON,
         .spares_ucp = "UCP never calls uct_config_get",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/config/*unknown_keys",
         .rule = "CFG-03", .status = CTS_FAIL, .finding = "got-bad-key",
         .facts = "name=prefix status=OK"},

        {.id = "config-get-retired-key",
         .summary = "uct_config_get of a deprecated key, such as MAX_SHORT, "
                    "ends the process.",
         .evidence = "ucs_config_parser_get_value calls the `write` function "
                     "of the key's type, which for UCS_CONFIG_TYPE_DEPRECATED "
                     "is ucs_empty_function_do_assert.",
         .harm = CTS_CRASHES, .scope = CTS_SCOPE_COMMON,
         .when = "a deprecated key is asked for",
         .spares_ucp = "UCP never calls uct_config_get",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/config/retired_key",
         .rule = "CFG-03", .status = CTS_CRASH, .finding = "signal",
         .facts = "key=retired signal=SIGABRT assertion=0",
         .intermittent = true},

        {.id = "config-file-ignored",
         .summary = "The readers of configuration ignore their `filename`.",
         .evidence = "uct_md_config_read, uct_md_iface_config_read and "
                     "uct_cm_config_read never use the argument.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .scope = CTS_SCOPE_COMMON,
         .spares_ucp = "UCP passes no file name",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/config/*documented_sources",
         .rule = "CFG-08", .status = CTS_FAIL, .finding = "wrong-value"},

        {.id = "config-prefix-misdocumented",
         .summary = "The readers of configuration take `<prefix>_UCX_`, while "
                    "uct.h says `UCT_<prefix>_`.",
         .evidence = "uct_config_read builds the prefix from `env_prefix` and "
                     "UCS_DEFAULT_ENV_PREFIX.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .scope = CTS_SCOPE_COMMON,
         .spares_ucp = "UCP uses the spelling that works",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/config/*documented_sources",
         .rule = "CFG-09", .status = CTS_FAIL, .finding = "wrong-value"},

        {.id = "md-mem-query-null",
         .summary = "uct_md_mem_query crashes on a memory domain that detects "
                    "no memory.",
         .evidence = "It calls md->ops->mem_query, which the domains of the "
                     "host transports leave NULL.",
         .harm = CTS_CRASHES, .scope = CTS_SCOPE_COMMON,
         .spares_ucp = "UCP asks only domains that detect memory",
         .until = "1.18", .seen_on = "1.12.1 to 1.18.1",
         .cases = "*/md/unknown_memory/query",
         .rule = "MD-21", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGSEGV frame=NULL", .intermittent = true},

        {.id = "base-short-iov-pads",
         .summary = "A transport that leaves uct_ep_am_short_iov to UCX's "
                    "common code delivers at least 8 bytes.",
         .evidence = "uct_base_ep_am_short_iov sends the first bytes as the "
                     "header of uct_ep_am_short, and fills that with zeros.",
         .harm = CTS_COSMETIC, .scope = CTS_SCOPE_COMMON,
         .when = "a message has fewer than 8 bytes",
         .spares_ucp = "each message of UCP has a header of 8 bytes or more",
         .seen_on = "self and posix, with their own function replaced",
         .cases = "*",
         .rule = "*", .status = CTS_FAIL, .finding = "padded-to-header",
         .intermittent = true},

        {.id = "mem-alloc-no-fallback",
         .summary = "When a memory domain fails to allocate, uct_mem_alloc "
                    "tries neither the next domain nor the next method.",
         .evidence = "uct_mem_alloc returns at the first error of "
                     "uct_md_mem_alloc, against its description in uct.h.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .scope = CTS_SCOPE_COMMON,
         .when = "a memory domain runs out of memory",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/md/out_of_memory",
         .rule = "MD-24", .status = CTS_FAIL, .finding = "no-fallback"},

        /* These two are in the protocols that UCP used up to 1.15. */
        {.id = "ucp-many-iov-aborts",
         .summary = "UCP aborts in a long zero-copy send if the transport "
                    "takes more than 29 iov entries.",
         .evidence = "ucp_do_am_zcopy_multi puts max_iov + 1 entries on the "
                     "stack with ucs_alloca, which asserts that they have at "
                     "most 1200 bytes.",
         .harm = CTS_CRASHES, .scope = CTS_SCOPE_COMMON, .setting = "MAX_IOV",
         .remedy = "Leave UCX_TCP_MAX_IOV at its default.",
         .until = "1.15", .seen_on = "1.12.1, 1.13.1",
         .cases = "tcp/*/ucp/*/large_segments",
         .rule = "UCP-04 UCP-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "size=long signal=SIGABRT assertion=*max_iov*1200",
         .intermittent = true},

        {.id = "ucp-few-iov-breaks",
         .summary = "If the transport takes only two iov entries, UCP aborts "
                    "in a zero-copy active message with a header, or sends "
                    "fragments that make no sense.",
         .evidence = "ucp_do_am_zcopy_multi and ucp_am_zcopy_common each keep "
                     "one entry for the header; the second asserts that one "
                     "is left for the data.",
         .harm = CTS_CRASHES, .scope = CTS_SCOPE_COMMON, .setting = "MAX_IOV",
         .remedy = "Leave UCX_TCP_MAX_IOV at its default.",
         .until = "1.15", .seen_on = "1.12.1 to 1.15.0",
         .cases = "tcp/*/ucp/active_messages/*/small_segments",
         .rule = "UCP-05", .status = CTS_CRASH, .finding = "signal",
         .facts = "signal=SIGABRT assertion=max_iov_>_1", .intermittent = true},
        {.id = "ucp-few-iov-breaks",
         .cases = "tcp/*/ucp/active_messages/*/small_segments",
         .rule = "UCP-05", .status = CTS_TIMEOUT, .finding = "await-*",
         .facts = "datatype=iov", .intermittent = true},
        {.id = "ucp-few-iov-breaks",
         .cases = "tcp/*/ucp/active_messages/*/small_segments",
         .rule = "ERR-15", .status = CTS_FAIL,
         .finding = "ucx-log too-many-findings",
         .facts = "datatype=iov function=ucp_am_long_*", .intermittent = true},

        /* Only in builds that check parameters. */
        {.id = "ep-check-refuses-completion",
         .summary = "A build that checks parameters refuses the completion of "
                    "uct_ep_check.",
         .evidence = "UCT_EP_KEEPALIVE_CHECK_PARAM demands that it is NULL.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_COSMETIC,
         .scope = CTS_SCOPE_COMMON,
         .spares_ucp = "UCP passes no completion",
         .until = "1.21", .seen_on = "1.12.1, 1.13.1",
         .cases = "*/ep/check_live_peer/completion*",
         .rule = "EP-12", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=INVALID_PARAM", .intermittent = true},

        {.id = "mem-alloc-heap-length",
         .summary = "If the method `heap` follows `thp`, uct_mem_alloc "
                    "reports a small block as a whole huge page long.",
         .evidence = "The method `thp` rounds alloc_length up before it "
                     "passes over a small block, and the method `heap` does "
                     "not set it back.",
         .harm = CTS_CRASHES, .scope = CTS_SCOPE_COMMON,
         .setting = "ALLOC",
         .when = "`heap` directly follows `thp` among the methods",
         .remedy = "Keep `mmap` between `thp` and `heap`, as the default "
                   "does.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/md/heap_after_huge",
         .rule = "MD-07", .status = CTS_FAIL, .finding = "length-overstated",
         .intermittent = true});

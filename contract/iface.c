/* The contract: interface and attributes. */
#include <uct-cts/catalog.h>

CTS_RULES(
        iface,
        {.id      = "IFACE-01",
         .level   = CTS_MUST,
         .text    = "Each listed resource opens in device mode given only the "
                    "mode and device fields; fields outside the mask are not "
                    "read.",
         .applies = "always",
         .basis   = "doc: uct_iface_open, uct_iface_params"},
        {.id      = "IFACE-02",
         .level   = CTS_MUST,
         .text    = "An unknown transport name makes `uct_iface_open` fail "
                    "cleanly.",
         .applies = "always",
         .basis   = "doc: uct_iface_open"},
        {.id      = "IFACE-03",
         .level   = CTS_MUST,
         .text    = "Several ifaces can share a worker or an MD; "
                    "`uct_iface_close` of one leaves the rest working and frees "
                    "its descriptors, threads and segments.",
         .applies = "always",
         .basis   = "doc: uct_iface_close; use: UCP opens all ifaces on one "
                    "worker"},
        {.id    = "IFACE-04",
         .level = CTS_MUST,
         .text  = "`uct_iface_query` succeeds and gives the same capabilities "
                  "and limits each time.",
         .applies = "always",
         .basis   = "use: UCP queries once and caches"},
        {.id    = "IFACE-05",
         .level = CTS_MUST,
         .text = "An advertised form of active message has a non-zero maximum; "
                 "a put or get may be switched off by a maximum of 0. For "
                 "zcopy `min_zcopy <= max_zcopy` and `max_iov >= 1`. Limits of "
                 "other operations mean nothing.",
         .applies = "each `AM_*`, `PUT_*`, `GET_*`",
         .basis   = "use: UCP fragments by these limits"},
        {.id      = "IFACE-06",
         .level   = CTS_MUST,
         .text    = "`am.max_short >= 8`, and `am.max_hdr <= am.max_zcopy`.",
         .applies = "`AM_SHORT`, `AM_ZCOPY`",
         .basis   = "doc: uct_iface_attr.cap.am (totals count the header)"},
        {.id    = "IFACE-07",
         .level = CTS_MUST,
         .text  = "`opt_zcopy_align` is a power of two; it and `align_mtu` are "
                  "hints, so unaligned buffers still work.",
         .applies = "`*_ZCOPY`",
         .basis = "doc: opt_zcopy_align; use: UCP rendezvous aligns fragments "
                  "with them"},
        {.id      = "IFACE-08",
         .level   = CTS_MUST,
         .text    = "At least one of `CONNECT_TO_IFACE`, `CONNECT_TO_EP`, "
                    "`CONNECT_TO_SOCKADDR` is set, and an iface that receives AMs "
                    "has `CB_SYNC` or `CB_ASYNC`.",
         .applies = "always",
         .basis   = "use: UCP wireup and handler set-up"},
        {.id      = "IFACE-09",
         .level   = CTS_MUST,
         .text    = "`overhead`, `latency` and `bandwidth` are finite and not "
                    "negative, total bandwidth is positive, and `priority` is the "
                    "same on every query.",
         .applies = "always",
         .basis   = "use: UCP lane scoring divides by bandwidth"},
        {.id      = "IFACE-10",
         .level   = CTS_MUST,
         .text    = "`max_num_eps >= 1`, and `dev_num_paths` is in 1..255.",
         .applies = "always",
         .basis   = "doc: uct_ep_params.path_index; use: UCP packs the path "
                    "count in one byte"},
        {.id    = "IFACE-11",
         .level = CTS_MUST,
         .text = "The address getters write no more than `device_addr_len` and "
                 "`iface_addr_len` bytes (either can be 0), and the same each "
                 "time.",
         .applies = "iface address: `CONNECT_TO_IFACE`",
         .basis   = "doc: uct_iface_get_device_address, uct_iface_get_address"},
        {.id    = "IFACE-12",
         .level = CTS_MUST,
         .text = "Two ifaces on the same device report equal device addresses.",
         .applies = "always",
         .basis   = "doc: uct_iface_get_device_address"},
        {.id      = "IFACE-13",
         .level   = CTS_MUST,
         .text    = "`uct_iface_is_reachable` is non-zero for a live peer that "
                    "can be connected to, with NULL passed for zero-length "
                    "addresses, and needs no progress on the peer.",
         .applies = "always",
         .basis   = "doc: uct_iface_is_reachable"},
        {.id      = "IFACE-14",
         .level   = CTS_MUST,
         .text    = "An in-process iface calls an iface of another process "
                    "unreachable, and a shared-memory iface one of another host; "
                    "neither claims `INTER_NODE`.",
         .applies = "`dev_type` SELF, SHM; flag: 1.18+",
         .basis = "doc: uct_device_type_t, UCT_IFACE_FLAG_INTER_NODE; use: UCP "
                  "lane selection"},
        {.id    = "IFACE-15",
         .level = CTS_MUST,
         .text = "`uct_iface_mem_alloc` gives at least the asked size, fit for "
                 "zero-copy and remote access on that iface; "
                 "`uct_iface_mem_free` returns it.",
         .applies = "host type in `access_mem_types`",
         .basis   = "doc: uct_iface_mem_alloc, uct_iface_mem_free"},
        {.id    = "IFACE-16",
         .level = CTS_SHOULD,
         .text  = "An `am_alignment` that is not a power of two, or an offset "
                  "without an alignment, gives `INVALID_PARAM`.",
         .applies = "iface delivers descriptors",
         .basis   = "use: uct_p2p_am_alignment; the headers name no error"},
        {.id      = "IFACE-17",
         .level   = CTS_MUST,
         .text    = "When `features` is given, every requested feature the "
                    "transport has still works; `cpu_mask` and a NULL "
                    "`stats_root` change no result.",
         .applies = "`features`: 1.13+",
         .basis   = "doc: uct_iface_params"},
        {.id      = "IFACE-18",
         .level   = CTS_MUST,
         .text    = "`cap.flags`, `event_flags` and the atomic flags hold no "
                    "undefined bits.",
         .applies = "always",
         .basis   = "doc: UCT_RESOURCE_IFACE_CAP"},
        {.id    = "IFACE-19",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "An iface keeps to the ports that its configuration allows, "
                  "and fails to open if none is free.",
         .applies = "a `PORT_RANGE` key",
         .basis   = "doc: the description of that key"},
        {.id    = "IFACE-20",
         .level = CTS_MUST,
         .text  = "A device, iface or endpoint address has at most 255 bytes.",
         .applies = "always",
         .basis   = "use: ucp_address_pack keeps each length in a byte"},
        {.id      = "IFACE-21",
         .level   = CTS_MUST,
         .text    = "No slot of the iface's operations is NULL that each iface "
                    "needs, or that a capability flag advertises.",
         .applies = "always",
         .basis = "use: the inline functions of uct.h call the slot without a "
                  "test"});

/* The contract: the functions of uct_v2.h, and the needs of their cases. */
#include <uct-cts/catalog.h>
#include <uct-cts/v2.h>

CTS_NEED("v2-header", "the suite was built without uct_v2.h (-Ducx_source)",
         CTS_V2_SINCE(1, 12));

#define NEED_RELEASE(_id, _function, _minor) \
    CTS_NEED(_id, "needs " _function " of UCX 1." #_minor, \
             UCT_API >= UCT_VERSION(1, _minor))

NEED_RELEASE("v2-mkey-pack", "uct_md_mkey_pack_v2", 13);
NEED_RELEASE("v2-md-query", "uct_md_query_v2", 14);
NEED_RELEASE("v2-mem-reg", "uct_md_mem_reg_v2", 14);
NEED_RELEASE("v2-mem-attach", "uct_md_mem_attach", 14);
NEED_RELEASE("v2-connect", "uct_ep_connect_to_ep_v2", 14);
/* Earlier releases declare it, and abort when it is called. */
NEED_RELEASE("v2-is-reachable", "uct_iface_is_reachable_v2", 15);
NEED_RELEASE("v2-is-connected", "uct_ep_is_connected", 16);
NEED_RELEASE("v2-rkey-compare", "uct_rkey_compare", 16);
NEED_RELEASE("v2-rkey-unpack", "uct_rkey_unpack_v2", 19);
NEED_RELEASE("v2-ep-invalidate", "uct_ep_invalidate", 21);
NEED_RELEASE("v2-mem-query", "uct_md_mem_query_v2", 22);
NEED_RELEASE("v2-put-sgl", "uct_ep_put_sgl_zcopy", 22);
NEED_RELEASE("v2-stub-iface", "UCT_IFACE_OPEN_MODE_STUB", 22);
CTS_NEED("v2-iface-query", "needs uct_iface_query_v2 of UCX 1.20 or 1.22",
         (UCT_API == UCT_VERSION(1, 20)) || (UCT_API >= UCT_VERSION(1, 22)));

/* clang-format off */
CTS_RULES(v2,
        {.id = "V2-01", .level = CTS_MUST,
         .text = "`uct_iface_estimate_perf` gives `OK` for each operation that "
                 "the iface supports, and if no operation is named.",
         .applies = "`uct_v2.h`",
         .basis = "use: ucp_proto_common_get_lane_perf gives up a protocol "
                  "otherwise"},
        {.id = "V2-02", .level = CTS_MUST,
         .text = "`uct_iface_estimate_perf` writes all of each field that the "
                 "mask names, and nothing else.",
         .applies = "`uct_v2.h`",
         .basis = "doc: uct_perf_attr_t; use: UCP passes it uninitialised"},
        {.id = "V2-03", .level = CTS_MUST,
         .text = "Estimates are finite and not negative. An operation's "
                 "bandwidth and `max_inflight_eps` are above 0, and so is "
                 "`path_bandwidth`, which is at most the bandwidth.",
         .applies = "`uct_v2.h`",
         .basis = "doc: uct_perf_attr_t.path_bandwidth; use: "
                  "ucp_proto_common_get_lane_perf divides by the bandwidth"},
        {.id = "V2-04", .level = CTS_SHOULD,
         .text = "An estimate is within a factor of 1000 of the bandwidth, and "
                 "of the latency plus overhead, that `uct_iface_query` "
                 "reports.",
         .applies = "`uct_v2.h`",
         .basis = "doc: both are in bytes per second and in seconds"},
        {.id = "V2-05", .level = CTS_MUST,
         .text = "`uct_iface_is_reachable_v2` agrees with "
                 "`uct_iface_is_reachable`, with or without the addresses' "
                 "lengths and the network scope, and reads no further than "
                 "those lengths.",
         .applies = "`uct_v2.h`, 1.15+; lengths: 1.18+",
         .basis = "doc: uct_iface_is_reachable_v2; use: "
                  "ucp_wireup_is_reachable"},
        {.id = "V2-06", .level = CTS_MUST,
         .text = "In the device scope, a reachable peer with the same device "
                 "address is reachable, and a device of another host is not.",
         .applies = "`uct_v2.h`, 1.15+, `device_addr_len` > 0",
         .basis = "doc: uct_iface_reachability_scope_t; use: UCP finds by it "
                  "whether a peer is on this host"},
        {.id = "V2-07", .level = CTS_MUST,
         .text = "`uct_iface_is_reachable_v2` keeps within "
                 "`info_string_length`, and for an unreachable address leaves "
                 "a terminated string.",
         .applies = "`uct_v2.h`, 1.15+",
         .basis = "doc: uct_iface_is_reachable_params_t.info_string"},
        {.id = "V2-08", .level = CTS_SHOULD,
         .text = "For an unreachable address, the info string says why.",
         .applies = "`uct_v2.h`, 1.15+",
         .basis = "doc: uct_iface_is_reachable_params_t.info_string"},
        {.id = "V2-09", .level = CTS_MUST,
         .text = "`uct_ep_is_connected` is true for the addresses that the "
                 "endpoint was connected to.",
         .applies = "`uct_v2.h`, 1.16+",
         .basis = "doc: uct_ep_is_connected; use: "
                  "ucp_wireup_is_lane_connected"},
        {.id = "V2-10", .level = CTS_MUST,
         .text = "`uct_ep_is_connected` is false for another iface, to which "
                 "the endpoint's messages do not go.",
         .applies = "`uct_v2.h`, 1.16+, any `AM_*`",
         .basis = "doc: uct_ep_is_connected; use: UCP keeps a lane that claims "
                  "to be connected"},
        {.id = "V2-11", .level = CTS_SHOULD,
         .text = "`uct_ep_is_connected` is false for another process, and for "
                 "another endpoint of the peer's iface.",
         .applies = "`uct_v2.h`, 1.16+",
         .basis = "doc: uct_ep_is_connected_params_t"},
        {.id = "V2-12", .level = CTS_MUST,
         .text = "`uct_ep_connect_to_ep_v2` connects two endpoints, with or "
                 "without the addresses' lengths, and reads no further than "
                 "those.",
         .applies = "`uct_v2.h`, 1.14+, `CONNECT_TO_EP`",
         .basis = "doc: uct_ep_connect_to_ep_v2; use: "
                  "ucp_wireup_ep_connect_to_ep_v2"},
        {.id = "V2-13", .level = CTS_MUST,
         .text = "`uct_md_query_v2` writes all of each field that the mask "
                 "names, and nothing else.",
         .applies = "`uct_v2.h`, 1.14+",
         .basis = "doc: uct_md_attr_field_t"},
        {.id = "V2-14", .level = CTS_MUST,
         .text = "`uct_md_query_v2` agrees with `uct_md_query`. A key has at "
                 "most 255 bytes, `reg_alignment` is a power of two (1.17+), and "
                 "`global_id` is the same each time the MD is opened.",
         .applies = "`uct_v2.h`, 1.14+",
         .basis = "doc: uct_md_attr_v2_t; use: ucp_rkey_pack_common keeps a "
                  "key's size in a byte, and UCP rounds by the alignment"},
        {.id = "V2-15", .level = CTS_MUST,
         .text = "Memory from `uct_md_mem_reg_v2` carries puts and gets; "
                 "fields outside the mask are ignored.",
         .applies = "`uct_v2.h`, 1.14+, `MD REG`",
         .basis = "doc: uct_md_mem_reg_v2, uct_md_mem_reg_params_t"},
        {.id = "V2-16", .level = CTS_MUST,
         .text = "Without the flag `INVALIDATE`, `uct_md_mem_dereg_v2` gives "
                 "`OK` and leaves the completion alone; fields outside the "
                 "mask are ignored.",
         .applies = "`uct_v2.h`, `MD REG`",
         .basis = "doc: uct_md_mem_dereg_params_t; use: ucp_memh_dereg"},
        {.id = "V2-17", .level = CTS_MUST,
         .text = "Memory that is registered by a dmabuf and an offset in it "
                 "carries puts and gets.",
         .applies = "`uct_v2.h`, 1.14+, `MD REG_DMABUF`",
         .basis = "doc: uct_md_mem_reg_params_t.dmabuf_fd"},
        {.id = "V2-18", .level = CTS_MUST,
         .text = "An invalidating `uct_md_mem_dereg_v2` calls its completion "
                 "once, and then no put with a key that was packed for "
                 "invalidation changes the memory.",
         .applies = "`uct_v2.h`, `MD INVALIDATE`",
         .basis = "doc: uct_md_mem_dereg_flags_t, uct_md_mkey_pack_flags_t"},
        {.id = "V2-19", .level = CTS_MUST,
         .text = "`uct_md_mkey_pack_v2` writes at most `rkey_packed_size` "
                 "bytes, and its key gives access to the range that it names; "
                 "flags outside the mask are ignored.",
         .applies = "`uct_v2.h`, 1.13+, `MD NEED_RKEY`",
         .basis = "doc: uct_md_mkey_pack_v2; use: ucp_rkey_pack_common"},
        {.id = "V2-20", .level = CTS_MUST,
         .text = "`uct_rkey_unpack_v2` gives a usable key, with an unknown "
                 "system device or with none.",
         .applies = "`uct_v2.h`, 1.19+, `MD NEED_RKEY`",
         .basis = "doc: uct_rkey_unpack_v2, uct_rkey_unpack_params_t"},
        {.id = "V2-21", .level = CTS_MUST,
         .text = "Where it is supported, `uct_rkey_compare` orders keys "
                 "consistently, and keys that it calls equal can stand for "
                 "each other.",
         .applies = "`uct_v2.h`, 1.16+, `MD NEED_RKEY`",
         .basis = "doc: uct_rkey_compare; use: callers of ucp_rkey_compare "
                  "keep one of each set of equal keys"},
        {.id = "V2-22", .level = CTS_MUST,
         .text = "An exported key keeps to `exported_mkey_packed_size`, and "
                 "`uct_md_mem_attach` makes of it a handle by which another "
                 "process sends from that memory.",
         .applies = "`uct_v2.h`, 1.14+, `MD EXPORTED_MKEY`",
         .basis = "doc: uct_md_mem_attach, UCT_MD_MKEY_PACK_FLAG_EXPORT"},
        {.id = "V2-23", .level = CTS_MUST,
         .text = "`uct_md_mem_query_v2` agrees with `uct_md_mem_query`, always "
                 "gives the memory flags, and writes the fields of the mask "
                 "and nothing else.",
         .applies = "`uct_v2.h`, 1.22+",
         .basis = "doc: uct_md_mem_query_v2; use: ucp_memory_detect_slowpath"},
        {.id = "V2-24", .level = CTS_MUST,
         .text = "On a connection, `uct_ep_query` writes the addresses that "
                 "the mask names and nothing else; each side's remote address "
                 "is the other's local one.",
         .applies = "`uct_v2.h`, a connection manager",
         .basis = "doc: uct_ep_attr; use: ucp_ep_query"},
        {.id = "V2-25", .level = CTS_SHOULD,
         .text = "On a transport's endpoint, `uct_ep_query` gives an error, or "
                 "else writes the addresses.",
         .applies = "`uct_v2.h`",
         .basis = "doc: uct_ep_query"},
        {.id = "V2-26", .level = CTS_SHOULD,
         .text = "`uct_ep_invalidate` gives `UNSUPPORTED` and leaves the "
                 "endpoint working, or else the endpoint fails.",
         .applies = "`uct_v2.h`, 1.21+",
         .basis = "doc: uct_ep_invalidate"},
        {.id = "V2-27", .level = CTS_MUST,
         .text = "`uct_iface_query_v2` writes all of each field that the mask "
                 "names, and nothing else. An iface with scatter-gather puts "
                 "takes at least one element.",
         .applies = "`uct_v2.h`, 1.20 and 1.22+",
         .basis = "doc: uct_iface_attr_v2_t; use: UCP chooses lanes by it"},
        {.id = "V2-28", .level = CTS_MUST,
         .text = "`uct_ep_put_sgl_zcopy` writes each element to its own "
                 "address with its own key, and completes once for them all.",
         .applies = "`uct_v2.h`, 1.22+, `V2_PUT_SGL_ZCOPY`",
         .basis = "doc: uct_ep_put_sgl_zcopy"},

        {.id = "V2-29", .level = CTS_MUST,
         .text = "An iface that is opened as a stub answers with the status "
                 "that it was given, and reaches no peer.",
         .applies = "`uct_v2.h`, 1.22+",
         .basis = "doc: UCT_IFACE_OPEN_MODE_STUB"});

/* The contract: active messages. */
#include <uct-cts/catalog.h>

CTS_RULES(
        am,
        {.id      = "AM-01",
         .level   = CTS_MUST,
         .text    = "`uct_ep_am_short` delivers the 8 header bytes followed by "
                    "the payload, for totals from 8 to `am.max_short`.",
         .applies = "`AM_SHORT`",
         .basis   = "doc: am.max_short; use: uct_p2p_am_test"},
        {.id    = "AM-02",
         .level = CTS_MUST,
         .text  = "`uct_ep_am_short_iov` delivers the entries joined in order, "
                  "up to `am.max_short` bytes and `am.max_iov` entries.",
         .applies = "`AM_SHORT`",
         .basis   = "doc: uct_ep_am_short_iov"},
        {.id      = "AM-03",
         .level   = CTS_MUST,
         .text    = "A short send never returns `INPROGRESS`; its buffers are "
                    "free on return.",
         .applies = "`AM_SHORT`",
         .basis = "doc: uct_ep_am_short_iov; use: UCP completes the request at "
                  "once"},
        {.id    = "AM-04",
         .level = CTS_MUST,
         .text  = "`uct_ep_am_bcopy` offers room for `am.max_bcopy` bytes, and "
                  "returns and delivers exactly what the pack callback "
                  "produced.",
         .applies = "`AM_BCOPY`",
         .basis   = "doc: uct_pack_callback_t; use: uct_p2p_am_test"},
        {.id      = "AM-05",
         .level   = CTS_MUST,
         .text    = "The pack callback runs once, inside the call, with the "
                    "caller's argument.",
         .applies = "`AM_BCOPY`, `PUT_BCOPY`",
         .basis   = "use: UCP passes stack contexts and advances its state in "
                    "the callback"},
        {.id    = "AM-06",
         .level = CTS_MUST,
         .text = "`uct_ep_am_zcopy` delivers header then entries in order, for "
                 "any header up to `am.max_hdr`, up to `am.max_iov` entries "
                 "and totals within `am.min_zcopy..max_zcopy`.",
         .applies = "`AM_ZCOPY`",
         .basis   = "doc: uct_ep_am_zcopy"},
        {.id    = "AM-07",
         .level = CTS_MUST,
         .text = "The zcopy header and the iov array itself can be overwritten "
                 "on return, even after `INPROGRESS`.",
         .applies = "`AM_ZCOPY`",
         .basis   = "doc: uct_ep_am_zcopy (header); use: UCP builds iov arrays "
                    "on the stack"},
        {.id    = "AM-08",
         .level = CTS_MUST,
         .text  = "Empty messages (no entries, or a pack callback returning 0) "
                  "reach the handler with length 0; entries of length 0 are "
                  "never dereferenced.",
         .applies = "matching flag; `min_zcopy` 0",
         .basis   = "doc: `iovcnt` of the send calls, uct_iov_t"},
        {.id    = "AM-09",
         .level = CTS_MUST,
         .text  = "Each id below `UCT_AM_ID_MAX` reaches its own handler with "
                  "that handler's argument; each iface has its own handlers.",
         .applies = "any `AM_*`",
         .basis   = "doc: uct_iface_set_am_handler"},
        {.id    = "AM-10",
         .level = CTS_MUST,
         .text  = "Setting a handler replaces the former one; NULL removes it.",
         .applies = "any `AM_*`",
         .basis   = "doc: uct_iface_set_am_handler"},
        {.id      = "AM-11",
         .level   = CTS_MUST,
         .text    = "Setting a handler fails for an id out of range, and for a "
                    "synchronous handler on an iface without `CB_SYNC`.",
         .applies = "always",
         .basis   = "doc: uct_iface_set_am_handler"},
        {.id      = "AM-12",
         .level   = CTS_MUST,
         .text    = "A message for an id with no handler is dropped, and later "
                    "messages still arrive.",
         .applies = "any `AM_*`",
         .basis = "use: UCX's own flush test removes handlers with traffic in "
                  "flight"},
        {.id    = "AM-13",
         .level = CTS_MUST,
         .text  = "An accepted message is delivered exactly once, or at least "
                  "once with `AM_DUP`.",
         .applies = "any `AM_*`",
         .basis   = "doc: UCT_IFACE_FLAG_AM_DUP"},
        {.id      = "AM-14",
         .level   = CTS_MUST,
         .text    = "Messages on one endpoint arrive in send order, also when "
                    "short, bcopy and zcopy are mixed.",
         .applies = "not `AM_DUP`",
         .basis   = "use: UCP tag ordering, test_uct_pending"},
        {.id      = "AM-15",
         .level   = CTS_MUST,
         .text    = "A send refused with `NO_RESOURCE` delivers nothing, and "
                    "succeeds after enough progress on both sides.",
         .applies = "any `AM_*`",
         .basis   = "doc: uct_ep_am_zcopy; use: uct_p2p_am_misc"},
        {.id    = "AM-16",
         .level = CTS_MUST,
         .text  = "With `CB_PARAM_FLAG_DESC`, returning `INPROGRESS` keeps the "
                  "data intact through later traffic until "
                  "`uct_iface_release_desc`, in any release order.",
         .applies = "descriptor delivered",
         .basis   = "doc: uct_am_callback_t, uct_iface_release_desc"},
        {.id    = "AM-17",
         .level = CTS_MUST,
         .text  = "A descriptor has `rx_headroom` writable bytes ahead of the "
                  "data, and is released by the start of that headroom.",
         .applies = "descriptor delivered",
         .basis   = "doc: uct_cb_param_flags, rx_headroom"},
        {.id    = "AM-18",
         .level = CTS_MUST,
         .text  = "In a descriptor, data plus `am_align_offset` is a multiple "
                  "of `am_alignment`.",
         .applies = "descriptor delivered",
         .basis   = "doc: uct_iface_params.am_alignment"},
        {.id      = "AM-19",
         .level   = CTS_MUST,
         .text    = "Holding all descriptors stalls senders without loss; "
                    "releasing them restarts traffic.",
         .applies = "descriptor delivered, bounded pool",
         .basis   = "use: uct_p2p_am_misc.no_rx_buffs"},
        {.id      = "AM-20",
         .level   = CTS_MUST,
         .text    = "A handler may send, including a reply to the sender.",
         .applies = "any `AM_*`",
         .basis   = "use: UCP sends acknowledgements from handlers"},
        {.id    = "AM-21",
         .level = CTS_MUST,
         .text  = "Several senders to one iface all get their messages through "
                  "unharmed.",
         .applies = "any `AM_*`",
         .basis   = "use: test_many2one_am"},
        {.id      = "AM-22",
         .level   = CTS_MUST,
         .text    = "`uct_iface_set_am_tracer` accepts a tracer and NULL; if "
                    "called, the tracer sees the true id and bytes.",
         .applies = "any `AM_*`; only a build with data tracing calls it",
         .basis   = "doc: uct_iface_set_am_tracer"},
        {.id      = "AM-23",
         .level   = CTS_MUST,
         .text    = "Send flags change neither what a message to a live peer "
                    "delivers nor its place in the order, whether or not the "
                    "iface supports them.",
         .applies = "`AM_BCOPY`, `AM_ZCOPY`",
         .basis   = "doc: uct_msg_flags"},
        {.id      = "AM-24",
         .level   = CTS_SHOULD,
         .text    = "`uct_ep_am_short_iov` does not read `stride` and `count`.",
         .applies = "`AM_SHORT`",
         .basis   = "doc: uct_ep_am_short_iov; tcp and verbs multiply by the "
                    "count, and UCP passes 1"});

/* The contract: flush. */
#include <uct-cts/catalog.h>

CTS_RULES(
        flush,
        {.id      = "FLUSH-01",
         .level   = CTS_MUST,
         .text    = "`uct_ep_flush` and `uct_iface_flush` settle on `OK` when "
                    "nothing is outstanding.",
         .applies = "always",
         .basis   = "doc: uct_ep_flush, uct_iface_flush"},
        {.id    = "FLUSH-02",
         .level = CTS_MUST,
         .text  = "Polling `uct_ep_flush` with no completion yields only `OK`, "
                  "`INPROGRESS` or `NO_RESOURCE`, and reaches `OK` while both "
                  "sides progress.",
         .applies = "always",
         .basis   = "doc: uct_ep_flush"},
        {.id      = "FLUSH-03",
         .level   = CTS_MUST,
         .text    = "An endpoint flush that returns `INPROGRESS` completes its "
                    "handle once, after the completions of all earlier "
                    "operations; several may be in flight.",
         .applies = "always",
         .basis   = "doc: uct_ep_flush"},
        {.id    = "FLUSH-04",
         .level = CTS_MUST,
         .text = "`uct_iface_flush` gives `OK` only when earlier operations on "
                 "all its endpoints have completed.",
         .applies = "always",
         .basis   = "doc: uct_iface_flush"},
        {.id      = "FLUSH-05",
         .level   = CTS_SHOULD,
         .text    = "`uct_iface_flush` given a completion returns `OK`, or "
                    "`INPROGRESS` and completes it.",
         .applies = "always",
         .basis   = "doc: uct_iface_flush; no transport of UCX takes the "
                    "completion, and UCP passes none"},
        {.id      = "FLUSH-06",
         .level   = CTS_MUST,
         .text    = "Operations that were flushed still take effect after the "
                    "sender has destroyed the endpoint, closed the iface or "
                    "ended.",
         .applies = "always",
         .basis   = "doc: UCT_FLUSH_FLAG_LOCAL; use: uct_flush_test"},
        {.id      = "FLUSH-07",
         .level   = CTS_MUST,
         .text    = "After a local flush, earlier messages, puts and atomics "
                    "reach the target with no further call by the initiator.",
         .applies = "always",
         .basis = "use: uct_flush_test (the header does not promise immediate "
                  "visibility)"},
        {.id      = "FLUSH-08",
         .level   = CTS_MUST,
         .text    = "A flush does not overtake queued pending requests; one "
                    "refused with `NO_RESOURCE` can be retried from the pending "
                    "queue.",
         .applies = "`PENDING`",
         .basis = "doc: uct_ep_flush; use: uct_flush_test.am_pending_flush_nb"},
        {.id    = "FLUSH-09",
         .level = CTS_MUST,
         .text = "When a `FLUSH_FLAG_REMOTE` flush completes, earlier puts and "
                 "atomics are visible at the target.",
         .applies = "1.14+; request `FEATURE_FLUSH_REMOTE`",
         .basis   = "doc: UCT_FLUSH_FLAG_REMOTE"},
        {.id    = "FLUSH-10",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "A `FLUSH_FLAG_CANCEL` flush, once accepted, finishes without "
                 "help from the peer; each earlier operation completes once, "
                 "successfully or not; the endpoint can then be destroyed, and "
                 "an iface flush settles.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: UCT_FLUSH_FLAG_CANCEL"},
        {.id      = "FLUSH-11",
         .level   = CTS_SHOULD,
         .misuse  = true,
         .text    = "After a cancelling flush the endpoint sends nothing more.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis = "doc: UCT_FLUSH_FLAG_CANCEL forbids such sends, and promises "
                  "no status for them"},
        {.id      = "FLUSH-12",
         .level   = CTS_SHOULD,
         .text    = "A cancelling flush is accepted although the peer has "
                    "stalled.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis = "use: UCP cancels the endpoints of a failed peer (the header "
                  "allows `NO_RESOURCE` from any flush)"});

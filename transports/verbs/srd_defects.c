/* Known defects of srd, seen over the stand-in for EFA. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(srd,
        {.id = "srd-keeps-senders",
         .summary = "Memory grows with each endpoint that has sent to an "
                    "iface, until that is closed.",
         .evidence = "uct_srd_rx_ctx_create makes a receive context for "
                     "each sender, and only closing the iface frees it.",
         .harm = CTS_LEAKS,
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "srd/*/ep/reconnect* srd/*/lifecycle/cancel_often/* "
                  "srd/*/lifecycle/fail_often*",
         .rule = "EP-09 LIFE-07", .status = CTS_FAIL,
         .finding = "steady-leak",
         .facts = "leaked=heap each<=256",
         .intermittent = true},

        {.id = "srd-cancel-drops-requests",
         .summary = "A cancelling flush loses the pending requests.",
         .evidence = "uct_srd_ep_flush purges them without a callback.",
         .harm = CTS_HANGS,
         .when = "an endpoint is cancelled with requests pending",
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "srd/*/flush/cancel_requests*",
         .rule = "PEND-08", .status = CTS_FAIL, .finding = "purge-count",
         .facts = "purged=0"},

        {.id = "srd-send-overtakes-requests",
         .summary = "A send is accepted although earlier requests of its "
                    "endpoint are still pending.",
         .evidence = "The send calls of srd test only the iface's resources, "
                     "and not the endpoint's pending group.",
         .harm = CTS_WRONG_DATA,
         .when = "another endpoint frees resources while requests are pending",
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "srd/*/pending/other_endpoint/busy*",
         .rule = "PEND-07", .status = CTS_FAIL,
         .finding = "overtook-requests",
         .intermittent = true},

        {.id = "srd-get-no-memory",
         .summary = "With its pool of send buffers empty, uct_ep_get_bcopy "
                    "gives NO_MEMORY in place of NO_RESOURCE.",
         .evidence = "uct_srd_ep_get_bcopy returns that status when it gets "
                     "no descriptor.",
         .harm = CTS_LOST_DATA,
         .setting = "TX_MAX_BUFS",
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "srd/*/rma/bounded_pool/get_bcopy*",
         .rule = "RMA-15", .status = CTS_FAIL, .finding = "wrong-status",
         .facts = "status=NO_MEMORY"},

        {.id = "srd-handshake-never-fails",
         .summary = "If the peer dies before it has answered a new endpoint, "
                    "each put or get is refused for ever, and no error is "
                    "reported.",
         .evidence = "Puts and gets wait for UCT_SRD_EP_FLAG_AH_ADDED, which "
                     "only the peer's answer sets. The request has been "
                     "delivered, so no completion fails, and srd has no "
                     "EP_CHECK.",
         .harm = CTS_HANGS,
         .when = "a peer dies before its first progress",
         .seen_on = "1.22.0 over verbs-sim",
         .cases = "srd/*/lifecycle/receiver_exits/???_*",
         .rule = "ERR-01", .status = CTS_TIMEOUT,
         .finding = "await-error-handler",
         .intermittent = true});

/* The contract: life-cycle steps during traffic. */
#include <uct-cts/catalog.h>

CTS_RULES(
        life,
        {.id    = "LIFE-01",
         .level = CTS_MUST,
         .text  = "Creating an endpoint or an iface, on either side, does not "
                  "disturb operations in flight.",
         .applies = "always",
         .basis   = "doc: uct_ep_create; use: UCP connects back when the first "
                    "message of a peer arrives"},
        {.id     = "LIFE-02",
         .level  = CTS_SHOULD,
         .misuse = true,
         .text = "An endpoint can be destroyed with operations in flight: each "
                 "completes once, successfully or not, and an iface flush then "
                 "settles.",
         .applies = "always",
         .basis   = "doc: UCT_FLUSH_FLAG_CANCEL tells the caller to cancel "
                    "first; EP-10 has what UCX's tests demand"},
        {.id    = "LIFE-03",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "Cancelling or destroying an endpoint disturbs no other, on "
                  "either side, except the one that it is connected to; new "
                  "endpoints work afterwards.",
         .applies = "always",
         .basis = "doc: uct_ep_destroy, UCT_FLUSH_FLAG_CANCEL; use: UCP closes "
                  "endpoints one by one"},
        {.id    = "LIFE-04",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "Traffic that is cut short delivers only whole messages, in "
                  "order, and writes no byte that was not sent.",
         .applies = "always",
         .basis   = "use: UCP trusts each message that reaches a handler"},
        {.id      = "LIFE-05",
         .level   = CTS_MUST,
         .claim   = CTS_RESILIENCE,
         .text    = "An iface can close, or its process end, while traffic is "
                    "under way; the peer's iface goes on working.",
         .applies = "not in-process",
         .basis   = "doc: uct_iface_close; use: the ranks of a job end at "
                    "different times"},
        {.id    = "LIFE-06",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "A connection attempt that fails does not disturb operations "
                  "in flight, and an iface flush then settles.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "use: UCP goes on with its other peers"},
        {.id    = "LIFE-07",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "Flushes, purges, cancelled endpoints and failed connection "
                  "attempts leave no memory or descriptor behind while the "
                  "iface stays open.",
         .applies = "always",
         .basis   = "use: UCP servers outlive many clients"});

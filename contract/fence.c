/* The contract: fence. */
#include <uct-cts.h>

CTS_RULES(fence,
          {.id    = "FENCE-01",
           .level = CTS_MUST,
           .text  = "`uct_ep_fence` and `uct_iface_fence` with flags 0 return "
                    "`OK`, idle or busy.",
           .applies = "any RMA or atomic",
           .basis   = "doc: uct_ep_fence, uct_iface_fence"},
          {.id    = "FENCE-02",
           .level = CTS_MUST,
           .text  = "Of two puts to one place with a fence between, the later "
                    "wins; whoever sees the later of two fenced puts also sees "
                    "the earlier.",
           .applies = "any `PUT_*`",
           .basis   = "doc: uct_ep_fence"},
          {.id      = "FENCE-03",
           .level   = CTS_MUST,
           .text    = "A get or fetching atomic after a fence sees puts and "
                      "atomics from before it.",
           .applies = "both operations supported",
           .basis   = "doc: uct_ep_fence"},
          {.id      = "FENCE-04",
           .level   = CTS_MUST,
           .text    = "An iface fence gives the same ordering on each of its "
                      "endpoints.",
           .applies = "any RMA or atomic",
           .basis   = "doc: uct_iface_fence"});

/* The contract: fence. */
#include <uct-cts/catalog.h>

CTS_RULES(fence,
          {.id    = "FENCE-01",
           .level = CTS_MUST,
           .text  = "`uct_ep_fence` and `uct_iface_fence` with flags 0 return "
                    "`OK`, idle or busy.",
           .applies = "any RMA or atomic",
           .basis   = "doc: uct_ep_fence, uct_iface_fence"},
          {.id    = "FENCE-02",
           .level = CTS_MUST,
           .text  = "Of two puts or atomics to one place with a fence between, "
                    "the later acts last; whoever sees the later of two fenced "
                    "puts also sees the earlier.",
           .applies = "any `PUT_*` or atomic",
           .basis   = "doc: uct_ep_fence"},
          {.id      = "FENCE-03",
           .level   = CTS_MUST,
           .text    = "A get or fetching atomic after a fence sees puts and "
                      "atomics from before it.",
           .applies = "any `GET_*` or fetching atomic",
           .basis   = "doc: uct_ep_fence"},
          {.id      = "FENCE-04",
           .level   = CTS_MUST,
           .text    = "An iface fence gives the same ordering on each of its "
                      "endpoints.",
           .applies = "any RMA or atomic",
           .basis   = "doc: uct_iface_fence"},
          {.id    = "FENCE-05",
           .level = CTS_MUST,
           .text  = "A get or fetching atomic before a fence does not see puts "
                    "and atomics from after it.",
           .applies = "any `GET_*` or fetching atomic",
           .basis   = "doc: uct_ep_fence"},
          {.id    = "FENCE-06",
           .level = CTS_MUST,
           .text  = "The handler of an active message sent after a fence finds "
                    "the puts from before it in place.",
           .applies = "any `PUT_*` and any `AM_*`",
           .basis = "doc: uct_ep_fence; use: UCP ends a rendezvous put with a "
                    "fence and a message"},
          {.id    = "FENCE-07",
           .level = CTS_MUST,
           .text  = "An iface fence also orders puts that go to one peer over "
                    "different endpoints.",
           .applies = "any `PUT_*`",
           .basis   = "doc: uct_iface_fence"});

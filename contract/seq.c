/* The contract: what holds for calls in any valid order. */
#include <uct-cts/catalog.h>

CTS_RULES(seq,
          {.id    = "SEQ-01",
           .level = CTS_MUST,
           .text  = "No valid sequence of calls crashes a process or blocks it "
                    "in a call.",
           .applies = "always",
           .basis   = "use: UCP creates and destroys endpoints during traffic"},
          {.id      = "SEQ-02",
           .level   = CTS_MUST,
           .text    = "Whatever other endpoints do, a valid call on one whose "
                      "peer is healthy fails only with `NO_RESOURCE`.",
           .applies = "always",
           .basis = "use: UCP treats any other error as the loss of the peer"});

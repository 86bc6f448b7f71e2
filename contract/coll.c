/* The contract: many ranks. */
#include <uct-cts/catalog.h>

CTS_RULES(coll,
          {.id      = "COLL-01",
           .level   = CTS_MUST,
           .text    = "With many endpoints busy at once, each byte reaches the "
                      "peer and the place that it was sent to.",
           .applies = "any `AM_*`, `PUT_*` or `GET_*`",
           .basis   = "doc: uct_ep_create, and each operation's own"},
          {.id      = "COLL-02",
           .level   = CTS_MUST,
           .text    = "Operations in flight together keep their own data, "
                      "destinations and completions.",
           .applies = "any `AM_*`, `PUT_*` or `GET_*`",
           .basis   = "doc: uct_completion_t, and each operation's own"},
          {.id    = "COLL-03",
           .level = CTS_MUST,
           .text  = "Ifaces work together whether they share a thread, only a "
                    "process, or only a host, and on any devices that reach "
                    "each other.",
           .applies = "any `AM_*`, `PUT_*` or `GET_*`",
           .basis   = "doc: uct_worker_create, uct_iface_is_reachable"},
          {.id      = "COLL-04",
           .level   = CTS_MUST,
           .text    = "Endpoints, keys and buffers serve for many rounds, and "
                      "can then be destroyed and made again.",
           .applies = "any `AM_*`, `PUT_*` or `GET_*`",
           .basis   = "doc: uct_ep_destroy, uct_rkey_release, uct_iface_close"},
          {.id      = "COLL-05",
           .level   = CTS_MUST,
           .text    = "Traffic may begin on a connected endpoint while the "
                      "iface's other connections are still being made.",
           .applies = "any `AM_*`, `PUT_*` or `GET_*`",
           .basis   = "doc: uct_ep_create, uct_ep_connect_to_ep"});

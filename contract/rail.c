/* The contract: several rails. */
#include <uct-cts/catalog.h>

CTS_RULES(rail,
          {.id      = "RAIL-01",
           .level   = CTS_MUST,
           .text    = "Several ifaces, devices or paths between two ranks can "
                      "fill neighbouring parts of one buffer at once, each with "
                      "the bytes that were given to it.",
           .applies = "any `AM_*`, `PUT_*` or `GET_*`",
           .basis   = "doc: uct_iface_open, uct_ep_params_t.path_index"},
          {.id    = "RAIL-02",
           .level = CTS_MUST,
           .text  = "Closing an iface in mid-transfer leaves the other ifaces "
                    "of both ranks working. With `ERRHANDLE_PEER_FAILURE` and "
                    "`CONNECT_TO_EP`, the error handler of its peer runs.",
           .applies = "any `AM_*`, `PUT_*` or `GET_*`",
           .basis   = "doc: uct_iface_close, uct_error_handler_t; upstream "
                      "test_uct_peer_failure"});

/* The contract: endpoints. */
#include <uct-cts/catalog.h>

CTS_RULES(
        ep,
        {.id      = "EP-01",
         .level   = CTS_MUST,
         .text    = "`uct_ep_create` with device and iface addresses gives an "
                    "endpoint that can send with no matching call on the peer.",
         .applies = "`CONNECT_TO_IFACE`",
         .basis   = "doc: uct_ep_create"},
        {.id    = "EP-02",
         .level = CTS_MUST,
         .text  = "Two endpoints created without addresses carry traffic both "
                  "ways once each has called `uct_ep_connect_to_ep` on the "
                  "other, in either order.",
         .applies = "`CONNECT_TO_EP`",
         .basis   = "doc: uct_ep_create, uct_ep_connect_to_ep"},
        {.id      = "EP-03",
         .level   = CTS_MUST,
         .text    = "`uct_ep_get_address` writes no more than `ep_addr_len` "
                    "bytes.",
         .applies = "`CONNECT_TO_EP`",
         .basis   = "doc: uct_ep_get_address"},
        {.id    = "EP-04",
         .level = CTS_MUST,
         .text  = "Addresses are plain bytes: they work from another process, "
                  "at any alignment, and can be overwritten once the connect "
                  "call returns.",
         .applies = "always",
         .basis =
                 "use: UCP unpacks addresses in place from a temporary buffer"},
        {.id      = "EP-05",
         .level   = CTS_MUST,
         .text    = "An iface can connect to itself.",
         .applies = "always",
         .basis   = "use: loopback variants of uct_p2p_test"},
        {.id      = "EP-06",
         .level   = CTS_MUST,
         .text    = "A send during connection set-up is accepted and later "
                    "delivered, or refused with `NO_RESOURCE`; it is never lost.",
         .applies = "always",
         .basis   = "use: UCP sends wireup messages at once"},
        {.id    = "EP-07",
         .level = CTS_MUST,
         .text = "Many endpoints to one or several peers work side by side, up "
                 "to `max_num_eps`; destroying one does not disturb the "
                 "others.",
         .applies = "always",
         .basis   = "doc: max_num_eps; use: test_uct_pending"},
        {.id      = "EP-08",
         .level   = CTS_MUST,
         .text    = "Each `path_index` below `dev_num_paths` gives a working "
                    "endpoint; stating the true address lengths changes nothing.",
         .applies = "lengths: 1.18+",
         .basis   = "doc: uct_ep_params"},
        {.id      = "EP-09",
         .level   = CTS_MUST,
         .text    = "Connect, send, flush and `uct_ep_destroy` can be repeated "
                    "without running out of resources.",
         .applies = "always",
         .basis = "use: a UCP server makes an endpoint for each client, for as "
                  "long as it runs; test_uct_ep.disconnect_after_send"},
        {.id    = "EP-10",
         .level = CTS_MUST,
         .text  = "Destroying an endpoint finishes its in-flight zero-copy AMs "
                  "and checks before returning; no completion fires later.",
         .applies = "`AM_ZCOPY` or `EP_CHECK`",
         .basis   = "use: test_uct_ep.destroy_entity_after_send"},
        {.id      = "EP-11",
         .level   = CTS_MUST,
         .text    = "`uct_ep_check` on a live peer gives `OK` or `INPROGRESS`, "
                    "and calls no AM or error handler.",
         .applies = "`EP_CHECK`",
         .basis   = "doc: uct_ep_check"},
        {.id    = "EP-12",
         .level = CTS_SHOULD,
         .text  = "`uct_ep_check` takes a completion: it gives `OK` and leaves "
                  "that alone, or `INPROGRESS` and completes it once with `OK`.",
         .applies = "`EP_CHECK`",
         .basis   = "doc: uct_ep_check; UCX refused it up to 1.21, and UCP "
                    "passes none"});

/* The contract: failures and bad arguments. */
#include <uct-cts/catalog.h>

CTS_RULES(
        err,
        {.id    = "ERR-01",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "Sending to a dead peer, and checking the endpoint where that "
                 "is possible, leads to the error handler, with the configured "
                 "argument, that endpoint and an error status.",
         .applies =
                 "`ERRHANDLE_PEER_FAILURE`, with `EP_CHECK` or active messages",
         .basis = "doc: uct_error_handler_t, UCT_SEND_FLAG_PEER_CHECK (a plain "
                  "send alone need not notice)"},
        {.id      = "ERR-02",
         .level   = CTS_MUST,
         .text    = "The error handler runs on the thread of the worker unless "
                    "`err_handler_flags` allows async, and never for a healthy "
                    "peer.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis = "doc: err_handler_flags; use: ucp_worker_iface_error_handler "
                  "fails the endpoint"},
        {.id     = "ERR-03",
         .level  = CTS_SHOULD,
         .misuse = true,
         .text = "After the handler, operations on that endpoint fail with the "
                 "status it was given.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: uct_error_handler_t, which also forbids such "
                    "operations"},
        {.id    = "ERR-04",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "Operations in flight at the failure each complete once, with "
                 "an error if they needed the peer, and "
                 "an iface flush then settles.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "use: UCP releases requests from completions"},
        {.id    = "ERR-05",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "The pending queue can be purged inside the handler, and the "
                  "endpoint destroyed afterwards.",
         .applies = "`ERRHANDLE_PEER_FAILURE`, `PENDING`",
         .basis   = "doc: uct_error_handler_t"},
        {.id      = "ERR-06",
         .level   = CTS_MUST,
         .claim   = CTS_RESILIENCE,
         .text    = "A failed endpoint does not disturb others on the iface.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "use: test_uct_peer_failure.two_pairs_send"},
        {.id    = "ERR-07",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "Connecting to a peer that is gone fails at once or through "
                  "the handler.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: uct_ep_create"},
        {.id      = "ERR-08",
         .level   = CTS_MUST,
         .claim   = CTS_RESILIENCE,
         .text    = "`uct_ep_check` on a dead peer reports it by return value, "
                    "completion or handler.",
         .applies = "`EP_CHECK`",
         .basis   = "doc: uct_ep_check"},
        {.id    = "ERR-09",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "A broken connection is reported on an idle endpoint, with no "
                 "send or check, on the scale of `keepalive_interval`.",
         .applies = "`EP_KEEPALIVE`",
         .basis   = "doc: UCT_IFACE_FLAG_EP_KEEPALIVE"},
        {.id      = "ERR-10",
         .level   = CTS_MUST,
         .claim   = CTS_RESILIENCE,
         .text    = "A send with `SEND_FLAG_PEER_CHECK` that is accepted for a "
                    "dead peer leads to the handler.",
         .applies = "`ERRHANDLE_PEER_FAILURE`; 1.13+",
         .basis   = "doc: UCT_SEND_FLAG_PEER_CHECK"},
        {.id    = "ERR-11",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "A bad local buffer is reported as an error, not a crash, and "
                 "the target is unchanged.",
         .applies = "`ERRHANDLE_SHORT_BUF`, `ERRHANDLE_ZCOPY_BUF`",
         .basis   = "doc: those flags (`ERRHANDLE_BCOPY_BUF` has no meaning: "
                    "only the callbacks touch such a buffer)"},
        {.id    = "ERR-12",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "A bad remote address, or an AM id the peer cannot serve, is "
                  "reported as an error, not a crash.",
         .applies = "`ERRHANDLE_REMOTE_MEM`, `ERRHANDLE_AM_ID`",
         .basis   = "doc: those flags"},
        {.id    = "ERR-13",
         .level = CTS_MUST,
         .text = "A pack callback that reports more than `max_bcopy` makes the "
                 "send fail.",
         .applies = "`ERRHANDLE_BCOPY_LEN`, checked build",
         .basis   = "doc: that flag"},
        {.id     = "ERR-14",
         .level  = CTS_SHOULD,
         .misuse = true,
         .text = "A length, header or entry count over its limit, or an AM id "
                 "out of range, gives `INVALID_PARAM` and sends nothing.",
         .applies = "checked build",
         .basis = "use: uct_p2p_err_test; the limits bind the caller, and the "
                  "checks are an aid to debugging"},
        {.id      = "ERR-15",
         .level   = CTS_MUST,
         .text    = "Correct use logs no warning or error, teardown included.",
         .applies = "always",
         .basis   = "use: the upstream base fixture fails on any"},
        {.id      = "ERR-16",
         .level   = CTS_MUST,
         .text    = "Once warm, steady traffic and repeated set-up do not grow "
                    "the heap, mappings or descriptors.",
         .applies = "always",
         .basis   = "use: UCP jobs run for days"},
        {.id      = "ERR-17",
         .level   = CTS_SHOULD,
         .text    = "The error handler runs from progress, not inside the call "
                    "that meets the failure.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis = "doc: UCT_CB_FLAG_ASYNC (it speaks of the context that calls "
                  "progress)"},
        {.id      = "ERR-18",
         .level   = CTS_SHOULD,
         .text    = "The call that meets a failure gives the status that the "
                    "error handler gets.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "use: UCP reports both to the user (the header speaks only "
                    "of later calls)"},
        {.id    = "ERR-19",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "When an operation fails because the peer is gone, the error "
                  "handler follows without another call.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: uct_error_handler_t; use: UCP fails an endpoint only "
                    "from the handler"},
        {.id      = "ERR-20",
         .level   = CTS_SHOULD,
         .text    = "The error handler runs once for each endpoint.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "use: test_uct_peer_failure_keepalive counts calls; no "
                    "header says so, and UCP ignores repeats"},
        {.id      = "ERR-21",
         .level   = CTS_SHOULD,
         .text    = "A send with `SEND_FLAG_PEER_CHECK` finds a dead peer even "
                    "while it is refused with `NO_RESOURCE`.",
         .applies = "`ERRHANDLE_PEER_FAILURE`; 1.13+",
         .basis   = "doc: UCT_SEND_FLAG_PEER_CHECK is silent on refused sends"},
        {.id    = "ERR-22",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "The error handler does not run for an endpoint that has been "
                 "destroyed.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: uct_ep_destroy; use: UCP frees its own endpoint with "
                    "it"},
        {.id        = "ERR-23",
         .level     = CTS_SHOULD,
         .may_crash = true,
         .text = "A program that has set no error handler outlives the death "
                 "of a peer.",
         .applies = "`ERRHANDLE_PEER_FAILURE`",
         .basis   = "doc: `err_handler` is optional; rc ends the process on "
                    "purpose"});

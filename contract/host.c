/* The contract: a host that is less than perfect. */
#include <uct-cts/catalog.h>

CTS_RULES(
        host,
        {.id    = "HOST-01",
         .level = CTS_MUST,
         .text  = "A peer in another namespace, or of another user, is either "
                  "called unreachable, or traffic to it works and arrives "
                  "there.",
         .applies = "always",
         .basis = "doc: uct_iface_is_reachable; use: UCP picks a transport by "
                  "that answer alone"},
        {.id    = "HOST-02",
         .level = CTS_MUST,
         .text  = "If a device that is offered calls a device of another host "
                  "reachable, traffic to it works and arrives at that host.",
         .applies = "IP devices",
         .basis   = "doc: uct_iface_is_reachable; use: UCP spreads its lanes "
                    "over all devices"},
        {.id    = "HOST-03",
         .level = CTS_MUST,
         .text  = "A device with a route to a peer is offered, calls the peer "
                  "reachable and carries traffic, whatever its MTU and IP "
                  "version.",
         .applies = "IP devices",
         .basis   = "doc: uct_md_query_tl_resources, uct_iface_is_reachable"},
        {.id      = "HOST-04",
         .level   = CTS_MUST,
         .claim   = CTS_RESILIENCE,
         .text    = "If a link goes down and comes back, traffic arrives or an "
                    "error is reported, and a new connection works.",
         .applies = "IP devices",
         .basis   = "doc: uct_error_handler_t; use: UCP connects again"},
        {.id    = "HOST-05",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "In a shortage of descriptors, shared memory, address space, "
                  "locked memory or threads, a call works or gives an error. It "
                  "leaves nothing behind, and all works again afterwards.",
         .applies = "always",
         .basis   = "doc: each call returns an error code; use: jobs run under "
                    "the limits of containers and schedulers"},
        {.id    = "HOST-06",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "A transport that cannot open in an empty /dev/shm, because "
                  "that is too small, is not offered.",
         .applies = "always",
         .basis   = "use: ucp_worker_create fails if any offered resource does "
                    "not open"},
        {.id      = "HOST-07",
         .level   = CTS_MUST,
         .claim   = CTS_RESILIENCE,
         .text    = "A system call that fails causes no crash, hang, leak or "
                    "false success, and a new connection works afterwards.",
         .applies = "always",
         .basis   = "doc: each call returns an error code"},
        {.id        = "HOST-08",
         .level     = CTS_SHOULD,
         .may_crash = true,
         .text      = "The same holds if an allocation from the heap fails.",
         .applies   = "always",
         .basis     = "doc: `UCS_ERR_NO_MEMORY`; Linux seldom refuses a small "
                      "block"},
        {.id      = "HOST-09",
         .level   = CTS_MUST,
         .text    = "Handled signals, and a process that is stopped and "
                    "continued, change no result.",
         .applies = "always",
         .basis =
                 "use: profilers, debuggers, and schedulers that suspend jobs"},
        {.id      = "HOST-10",
         .level   = CTS_MUST,
         .text    = "A forked child that exits, stays, or opens objects of its "
                    "own does not disturb its parent.",
         .applies = "always",
         .basis = "use: system(), and the workers of Python's multiprocessing"},
        {.id    = "HOST-11",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "What a stranger sends to a listening port, or fails to send, "
                 "reaches no handler and holds up no peer.",
         .applies = "a transport that listens on a TCP port",
         .basis   = "use: port scanners and health checks; "
                    "test_uct_tcp.listener_flood"},
        {.id    = "HOST-12",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text = "A system call that is interrupted, or that moves only a part "
                 "of its bytes, changes no result.",
         .applies = "always",
         .basis   = "doc: send(2), recv(2), signal(7)"});

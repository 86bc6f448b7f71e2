/* The contract: wake-up. */
#include <uct-cts/catalog.h>

CTS_RULES(
        event,
        {.id    = "EVENT-01",
         .level = CTS_MUST,
         .text  = "An iface that reports event types also reports a mechanism; "
                  "with `EVENT_FD`, `uct_iface_event_fd_get` gives a pollable "
                  "descriptor that stays the same.",
         .applies = "any event flag",
         .basis   = "doc: uct_iface_event_fd_get; use: UCP registers it once"},
        {.id      = "EVENT-02",
         .level   = CTS_MUST,
         .text    = "After progress has drained, `uct_iface_event_arm` returns "
                    "`OK` and the descriptor stays quiet, rare spurious wake-ups "
                    "aside.",
         .applies = "`EVENT_FD`",
         .basis   = "doc: uct_iface_event_arm"},
        {.id    = "EVENT-03",
         .level = CTS_MUST,
         .text  = "A message that arrives after arming for `EVENT_RECV` wakes "
                  "the receiver without progress, after every re-arm.",
         .applies = "`EVENT_RECV`, any `AM_*`",
         .basis   = "doc: uct_iface_event_arm"},
        {.id    = "EVENT-04",
         .level = CTS_MUST,
         .text = "With an unread message waiting, arming returns `BUSY` or the "
                 "descriptor is readable: no wake-up is lost.",
         .applies = "`EVENT_RECV`, any `AM_*`",
         .basis   = "doc: uct_iface_event_arm"},
        {.id    = "EVENT-05",
         .level = CTS_MUST,
         .text = "A signaled send wakes a receiver armed for `EVENT_RECV_SIG`; "
                 "where unsupported, the flag changes nothing.",
         .applies = "`EVENT_RECV_SIG`; second clause: `EVENT_RECV`",
         .basis   = "doc: UCT_SEND_FLAG_SIGNALED"},
        {.id    = "EVENT-06",
         .level = CTS_MUST,
         .text  = "A sender armed for `EVENT_SEND_COMP` with work outstanding "
                  "gets `BUSY`, or wakes when it can move on.",
         .applies = "`EVENT_SEND_COMP`",
         .basis   = "doc: UCT_EVENT_SEND_COMP; use: UCP sleeps in worker wait"},
        {.id    = "EVENT-07",
         .level = CTS_MUST,
         .text  = "Armed events are reported through `async_event_cb` with its "
                  "argument.",
         .applies = "`EVENT_ASYNC_CB`",
         .basis   = "doc: uct_iface_params.async_event_cb"},
        {.id    = "EVENT-08",
         .level = CTS_MUST,
         .text  = "An iface that sleeps, armed for all its events, holds up no "
                  "peer: connections form, and puts, gets, atomics and flushes "
                  "finish.",
         .applies = "`EVENT_RECV`, any `AM_*`",
         .basis   = "use: a UCP worker sleeps while peers connect to it and "
                    "access its memory"});

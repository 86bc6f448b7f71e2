/* The contract: pending queue. */
#include <uct-cts/catalog.h>

CTS_RULES(
        pend,
        {.id      = "PEND-01",
         .level   = CTS_MUST,
         .text    = "`uct_ep_pending_add` returns only `OK` or `BUSY`; on an "
                    "idle, connected endpoint it is `BUSY` and the request never "
                    "runs.",
         .applies = "`PENDING`",
         .basis   = "doc: uct_ep_pending_add"},
        {.id    = "PEND-02",
         .level = CTS_MUST,
         .text  = "Alternating a refused send with `pending_add` ends, without "
                  "progress, in a sent message or a queued request.",
         .applies = "`PENDING`",
         .basis   = "use: UCP loops on that pair"},
        {.id    = "PEND-03",
         .level = CTS_MUST,
         .text  = "A queued request runs once resources return, from progress "
                  "only, unless it was added with `CB_FLAG_ASYNC`.",
         .applies = "`PENDING`",
         .basis   = "doc: uct_ep_pending_add; use: "
                    "test_uct_pending.pending_async"},
        {.id      = "PEND-04",
         .level   = CTS_MUST,
         .text    = "A callback returning `OK` is removed and its memory no "
                    "longer touched; only `priv` is ever written.",
         .applies = "`PENDING`",
         .basis   = "doc: uct_pending_callback_t, uct_pending_req"},
        {.id    = "PEND-05",
         .level = CTS_MUST,
         .text = "A callback that returns `INPROGRESS`, or `NO_RESOURCE` after "
                 "a refused send, stays queued and runs again.",
         .applies = "`PENDING`",
         .basis   = "doc: uct_pending_callback_t"},
        {.id    = "PEND-06",
         .level = CTS_MUST,
         .text  = "Requests of one endpoint run in the order they were added.",
         .applies = "`PENDING`",
         .basis   = "use: UCP message order, test_uct_pending.pending_op"},
        {.id      = "PEND-07",
         .level   = CTS_MUST,
         .text    = "While requests are queued, new sends on that endpoint, "
                    "including from completion callbacks, do not overtake them.",
         .applies = "`PENDING`",
         .basis   = "use: test_uct_pending.send_ooo_*"},
        {.id      = "PEND-08",
         .level   = CTS_MUST,
         .text    = "`uct_ep_pending_purge` passes each queued request of that "
                    "endpoint, and no other, once to the callback with its "
                    "argument; purged requests never run; an empty queue is fine.",
         .applies = "`PENDING`",
         .basis   = "doc: uct_ep_pending_purge"},
        {.id    = "PEND-09",
         .level = CTS_MUST,
         .text = "No endpoint with queued requests starves, and a callback may "
                 "queue a request on another endpoint.",
         .applies = "`PENDING`",
         .basis   = "use: test_uct_pending fairness and another_ep cases"},
        {.id    = "PEND-10",
         .level = CTS_SHOULD,
         .text = "A callback that returns `NO_RESOURCE` while the endpoint has "
                 "room stays queued and runs again.",
         .applies = "`PENDING`",
         .basis = "doc: uct_pending_callback_t; tcp and rc assert that it does "
                  "not happen"},
        {.id      = "PEND-11",
         .level   = CTS_MUST,
         .text    = "`uct_worker_progress` returns although a callback gives "
                    "`NO_RESOURCE` each time.",
         .applies = "`PENDING`",
         .basis = "doc: uct_pending_callback_t; use: a request of UCP may wait "
                  "for another lane"});

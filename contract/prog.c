/* The contract: worker and progress. */
#include <uct-cts/catalog.h>

CTS_RULES(
        prog,
        {.id      = "PROG-01",
         .level   = CTS_MUST,
         .text    = "`uct_worker_create` succeeds with an async context, and "
                    "`uct_worker_destroy` is silent once its ifaces are closed; "
                    "workers progress independently.",
         .applies = "always",
         .basis   = "doc: uct_worker_create, uct_worker_destroy"},
        {.id      = "PROG-02",
         .level   = CTS_MUST,
         .text    = "`uct_worker_progress` is non-zero when it delivered "
                    "something, and settles at 0 when idle.",
         .applies = "always",
         .basis   = "doc: uct_worker_progress"},
        {.id    = "PROG-03",
         .level = CTS_MUST,
         .text  = "A new iface, or one fully disabled, gets no sync callbacks "
                  "from worker progress; `uct_iface_progress_enable` then "
                  "delivers what waited.",
         .applies = "`CB_SYNC`, not in-process",
         .basis = "doc: uct_iface_progress_enable, uct_iface_progress_disable"},
        {.id      = "PROG-04",
         .level   = CTS_MUST,
         .text    = "Enabling and disabling send and receive progress in any "
                    "sequence is safe, and is not counted.",
         .applies = "always",
         .basis   = "use: test_uct_progress.random_enable_disable"},
        {.id    = "PROG-05",
         .level = CTS_MUST,
         .text  = "`uct_iface_progress` drives an iface whose worker progress "
                  "is disabled.",
         .applies = "always",
         .basis   = "doc: uct_iface_progress; use: UCP polls inactive ifaces "
                    "this way"},
        {.id      = "PROG-06",
         .level   = CTS_MUST,
         .text    = "A sync handler runs only within a progress call, on the "
                    "calling thread; so does an async one if the iface lacks "
                    "`CB_ASYNC`.",
         .applies = "`CB_SYNC`, not in-process",
         .basis   = "doc: UCT_IFACE_FLAG_CB_SYNC, UCT_CB_FLAG_ASYNC"},
        {.id    = "PROG-07",
         .level = CTS_MUST,
         .text = "An async handler runs with no progress call on the receiver.",
         .applies = "`CB_ASYNC`",
         .basis   = "doc: UCT_IFACE_FLAG_CB_ASYNC"},
        {.id    = "PROG-08",
         .level = CTS_MUST,
         .text  = "`uct_worker_progress_register_safe` adds a callback only if "
                  "the id is null, and sets the id; the callback runs on each "
                  "progress, or once if one-shot; "
                  "`uct_worker_progress_unregister_safe` stops it and nulls the "
                  "id (a null id is a no-op).",
         .applies = "always",
         .basis   = "doc: both functions"},
        {.id      = "PROG-09",
         .level   = CTS_MUST,
         .text    = "Traffic in both directions completes and arrives intact, "
                    "however much faster one side progresses than the other.",
         .applies = "always",
         .basis   = "use: ranks that compute between calls of progress"});

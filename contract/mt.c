/* The contract: threads. */
#include <uct-cts/catalog.h>

CTS_RULES(mt,
          {.id    = "MT-01",
           .level = CTS_MUST,
           .text = "Threads that each own a worker can communicate at the same "
                   "time, also over a shared MD.",
           .applies = "always",
           .basis   = "doc: uct_worker_create"},
          {.id      = "MT-02",
           .level   = CTS_MUST,
           .text    = "Registering and deregistering on one MD from several "
                      "threads is safe.",
           .applies = "`MD REG`",
           .basis   = "use: test_md.reg_multi_thread"},
          {.id      = "MT-03",
           .level   = CTS_MUST,
           .text    = "A serialized worker can pass between threads under the "
                      "caller's lock.",
           .applies = "always",
           .basis   = "doc: uct_worker_create `thread_mode`"},
          {.id      = "MT-04",
           .level   = CTS_MUST,
           .text    = "The `_safe` progress calls, and enable or disable with "
                      "`PROGRESS_THREAD_SAFE`, may race with progress on another "
                      "thread.",
           .applies = "always",
           .basis   = "doc: UCT_PROGRESS_THREAD_SAFE, the `_safe` calls"},
          {.id    = "MT-05",
           .level = CTS_SHOULD,
           .text = "On a multi-threaded worker an iface either refuses to open "
                   "or is thread safe.",
           .applies = "always",
           .basis   = "doc: uct_worker_create `thread_mode`; UCP asks for a "
                      "serialized worker"});

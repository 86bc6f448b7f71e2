/* Known defects of the common code on a host that is less than perfect. */
#include <uct-cts/catalog.h>

/* clang-format off */
CTS_DEFECTS(common_host,
        {.id = "async-failed-start-aborts",
         .summary = "If the async thread cannot start or cannot take a "
                    "descriptor, the process aborts or crashes.",
         .evidence = "When ucs_async_thread_add_event_fd fails, "
                     "ucs_async_set_event_handler calls "
                     "ucs_async_remove_handler, which uses the thread that "
                     "does not exist or has just been stopped.",
         .harm = CTS_CRASHES, .scope = CTS_SCOPE_COMMON,
         .when = "threads, descriptors or address space run out while the "
                 "first iface opens",
         .remedy = "Raise `ulimit -u`, `-n` or `-v`.",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/*/shortage/runs_short* */*/syscall/*fails*",
         .rule = "HOST-05 HOST-07 HOST-08", .status = CTS_CRASH,
         .finding = "signal",
         .facts = "signal=SIGABRT "
                  "assertion=ucs_async_thread_global_context.thread_!=_NULL",
         .intermittent = true},
        {.id = "async-failed-start-aborts",
         .cases = "*/syscall/fails*",
         .rule = "HOST-07", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=*:epoll_ctl:2:* step=open signal=SIGSEGV",
         .intermittent = true},
        {.id = "async-failed-start-aborts",
         .cases = "@ib/*/syscall/fails*",
         .rule = "HOST-07", .status = CTS_CRASH, .finding = "signal",
         .facts = "trial=*:epoll_ctl:* signal=SIGSEGV frame=uct_ib_device_init",
         .intermittent = true},

        {.id = "progress-enable-aborts",
         .summary = "Without memory for the list of progress callbacks, "
                    "uct_iface_progress_enable ends the process.",
         .evidence = "The function cannot return an error, so "
                     "ucs_callbackq_add calls ucs_fatal.",
         .kind = CTS_DOCUMENTATION, .harm = CTS_CRASHES,
         .scope = CTS_SCOPE_COMMON,
         .when = "memory runs out while an iface opens",
         .seen_on = "1.12.1 to 1.22.0",
         .cases = "*/*/shortage/runs_short* */*/syscall/*fails*",
         .rule = "HOST-05 HOST-07 HOST-08", .status = CTS_CRASH,
         .finding = "signal",
         .facts = "signal=SIGABRT frame=uct_base_iface_progress_enable_cb",
         .intermittent = true});

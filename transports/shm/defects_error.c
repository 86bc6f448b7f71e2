/* Known defects of posix and sysv after a peer has failed. */
#include <uct-cts.h>

CTS_DEFECTS(
        shm_error,
        {.id      = "mm-forgets-failure",
         .cases   = "posix/*/error/after_failure* sysv/*/error/after_failure*",
         .rule    = "ERR-03",
         .status  = CTS_FAIL,
         .message = "*: it gave OK, and the error handler had got *",
         .summary = "Operations on a failed endpoint succeed, and write to the "
                    "memory that the dead peer left.",
         .evidence =
                 "uct_ep_keepalive_check schedules the error handler, but "
                 "uct_mm_ep_t has no failed state for uct_mm_ep_am_common_send "
                 "and the uct_sm_ep functions to test."},
        {.id       = "keepalive-reports-again",
         .cases    = "posix/*/error/after_failure* sysv/*/error/after_failure* "
                     "cma/*/error/after_failure",
         .rule     = "ERR-02",
         .status   = CTS_FAIL,
         .message  = "uct_ep_check after the failure: the error handler ran 2 "
                     "times *",
         .scope    = CTS_SCOPE_COMMON,
         .summary  = "Each uct_ep_check of a failed endpoint calls the error "
                     "handler again.",
         .evidence = "uct_ep_keepalive_check calls uct_iface_schedule_ep_err "
                     "whenever the peer's process is gone, and keeps no record "
                     "of it."});

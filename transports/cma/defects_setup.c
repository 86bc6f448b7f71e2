/* Known defects of opening a cma iface. */
#include <uct-cts.h>

CTS_DEFECTS(
        cma_setup,
        {.id           = "cma-multi-threaded-worker",
         .cases        = "cma/*/thread/shared_worker/multi",
         .rule         = "MT-03",
         .status       = CTS_CRASH,
         .message      = "died of signal *",
         .intermittent = true,
         .summary = "cma opens on a multi-threaded worker, but is not thread "
                    "safe.",
         .evidence =
                 "Unlike the other transports, uct_scopy_iface_t does not "
                 "refuse UCS_THREAD_MODE_MULTI, and uct_scopy_iface_progress "
                 "runs its arbiter without a lock."},
        {.id           = "cma-multi-threaded-worker",
         .cases        = "cma/*/thread/shared_worker/multi",
         .rule         = "MT-03",
         .status       = CTS_TIMEOUT,
         .message      = "gave up waiting for *",
         .intermittent = true});

/* Known defects of posix and sysv in flushes, pending queues and connecting.
 * tcp and cma share the last. */
#include <uct-cts.h>

#define ON_MM(_case) "posix/*/" _case " sysv/*/" _case

CTS_DEFECTS(
        shm_flow,
        {.id      = "mm-cancel-ignored",
         .cases   = ON_MM("flush/send_after_cancel/*"),
         .rule    = "FLUSH-11",
         .status  = CTS_FAIL,
         .message = "an operation succeeded after the cancelling flush",
         .summary = "An endpoint goes on sending after a cancelling flush, and "
                    "one whose queue to a dead peer is full never accepts that "
                    "flush.",
         .evidence = "uct_mm_ep_flush does not read its flags."},
        {.id      = "mm-send-overtakes-requests",
         .cases   = ON_MM("pending/other_endpoint/busy"),
         .rule    = "PEND-07",
         .status  = CTS_FAIL,
         .message = "* was accepted ahead of * queued requests",
         .summary = "A send from the request of another endpoint overtakes the "
                    "requests that are queued on its own.",
         .evidence = "uct_mm_ep_am_common_send looks at the pending queue only "
                     "if the FIFO seems full, and uct_mm_ep_process_pending "
                     "renews the cached tail before the queue is empty."},
        {.id       = "mm-failed-connect-leaks",
         .cases    = ON_MM("lifecycle/fail_often"),
         .rule     = "LIFE-07",
         .status   = CTS_FAIL,
         .message  = "leaked * bytes of heap in * rounds, at a steady rate",
         .summary  = "Each failed uct_ep_create leaks a small hash table.",
         .evidence = "The constructor of uct_mm_ep_t does not destroy "
                     "remote_segs when uct_mm_ep_get_remote_seg fails."},
        {.id    = "iface-flush-completion-unsupported",
         .cases = ON_MM(
                 "flush/iface_completion/*") " tcp/*/flush/iface_completion/* "
                                             "cma/*/flush/iface_completion/*",
         .rule     = "FLUSH-05",
         .status   = CTS_FAIL,
         .message  = "uct_iface_flush with a completion gave UNSUPPORTED",
         .summary  = "uct_iface_flush refuses the completion that its "
                     "documentation offers.",
         .evidence = "uct_tcp_iface_flush, uct_mm_iface_flush and "
                     "uct_scopy_iface_flush return UCS_ERR_UNSUPPORTED for any "
                     "completion."});

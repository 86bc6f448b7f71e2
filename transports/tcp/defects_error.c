/* Known defects of tcp in reporting failures and bad arguments. */
#include <uct-cts.h>

CTS_DEFECTS(
        tcp_error,
        {.id       = "tcp-failure-status",
         .cases    = "tcp/*/error/after_failure*",
         .rule     = "ERR-03",
         .status   = CTS_FAIL,
         .message  = "*: it gave CONNECTION_RESET, and the error handler had "
                     "got ENDPOINT_TIMEOUT",
         .until    = "1.13",
         .summary  = "Operations on a failed endpoint give another status than "
                     "the error handler got.",
         .evidence = "uct_tcp_ep_set_failed reports ENDPOINT_TIMEOUT, and "
                     "uct_tcp_ep_check_tx_res returns CONNECTION_RESET. Fixed "
                     "by dd0d43da4f."},
        {.id       = "tcp-waits-for-dead-peer",
         .cases    = "tcp/*/error/connect_to_dead/lower/to_ep*",
         .rule     = "ERR-07",
         .status   = CTS_TIMEOUT,
         .message  = "gave up waiting for the error handler",
         .summary  = "An endpoint that is connected to a dead peer's endpoint "
                     "never fails if the peer has the lower address.",
         .evidence = "uct_tcp_ep_connect_to_ep leaves that side ACCEPTING, "
                     "with no socket and no time-out, and uct_tcp_ep_check "
                     "takes this state for a healthy one."},
        {.id      = "tcp-iov-limit-unchecked",
         .cases   = "tcp/*/error/over_limit*",
         .rule    = "ERR-14",
         .status  = CTS_FAIL,
         .message = "* with an entry too many: it was accepted",
         .summary =
                 "The parameter check lets two entries more than max_iov pass.",
         .evidence = "uct_tcp_ep_am_short_iov and uct_tcp_ep_prepare_zcopy "
                     "compare with config.max_iov, which counts the two "
                     "entries that tcp keeps for headers. The latter then adds "
                     "those two, in an array that has no room for them."});

/* Known defects in how the verbs transports move data. */
#include <uct-cts.h>

CTS_DEFECTS(
        verbs_data,
        {.id     = "verbs-short-iov-count",
         .cases  = "??_verbs/*/am/short_iov_fields",
         .rule   = "AM-02",
         .status = CTS_FAIL,
         .message =
                 "count 0: a message of 0 bytes arrived in place of one of 8",
         .summary = "uct_ep_am_short_iov multiplies each entry's length by its "
                    "count, which the header says is ignored.",
         .evidence = "uct_ib_verbs_sge_fill_iov uses uct_iov_get_length."},
        {.id           = "verbs-stride-ignored",
         .cases        = "??_verbs/*/rma/strided/*",
         .rule         = "RMA-10",
         .status       = CTS_FAIL,
         .intermittent = true,
         .message      = "*: the stride was ignored: *",
         .summary      = "An iov entry with a count moves that many adjacent "
                         "blocks, whatever its stride, and the call succeeds.",
         .evidence     = "uct_ib_verbs_sge_fill_iov makes one scatter entry of "
                         "uct_iov_get_length bytes."},
        {.id      = "rc-verbs-short-iov-limit",
         .cases   = "rc_verbs/*/error/over_limit*",
         .rule    = "ERR-14",
         .status  = CTS_CRASH,
         .message = "am_short_iov with an entry too many: died of signal 6 *",
         .summary =
                 "uct_ep_am_short_iov aborts on more than am.max_iov entries, "
                 "where it should refuse them.",
         .evidence =
                 "uct_rc_verbs_ep_am_short_iov checks the count against "
                 "UCT_IB_MAX_IOV, not against the queue pair's max_send_sge, "
                 "and a failed ibv_post_send is fatal."});

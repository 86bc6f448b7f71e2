/* Known defects of tcp in moving data. */
#include <uct-cts.h>

CTS_DEFECTS(
        tcp_data,
        {.id       = "iov-stride-ignored",
         .cases    = "tcp/*/rma/strided/* cma/*/rma/strided/*",
         .rule     = "RMA-10",
         .status   = CTS_FAIL,
         .message  = "*: the stride was ignored: *",
         .scope    = CTS_SCOPE_COMMON,
         .summary  = "An iov entry with a count moves that many adjacent "
                     "blocks, whatever its stride, and the call succeeds.",
         .evidence = "uct_iov_to_iovec makes one iovec of count * length bytes "
                     "from each entry; nothing reads the stride."},
        {.id     = "tcp-short-iov-count",
         .cases  = "tcp/*/am/short_iov_fields",
         .rule   = "AM-02",
         .status = CTS_FAIL,
         .message =
                 "count 0: a message of 0 bytes arrived in place of one of 8",
         .summary = "uct_ep_am_short_iov multiplies each entry's length by its "
                    "count, which the header says is ignored.",
         .evidence = "uct_tcp_ep_am_short_iov converts the entries with "
                     "uct_iov_to_iovec, which uses uct_iov_get_length."},
        {.id      = "tcp-put-no-memory",
         .cases   = "tcp/*/rma/bounded_pool/put_zcopy",
         .rule    = "RMA-15",
         .status  = CTS_FAIL,
         .message = "*: the call gave NO_MEMORY",
         .summary = "With TX_MAX_BUFS used up, a put is sent and then fails "
                    "with NO_MEMORY.",
         .evidence =
                 "uct_tcp_ep_put_zcopy sends first, and only then does "
                 "uct_tcp_ep_put_comp_add take a buffer for the completion."},
        {.id      = "tcp-put-no-memory",
         .cases   = "tcp/*/rma/bounded_pool/put_zcopy",
         .rule    = "ERR-02",
         .status  = CTS_FAIL,
         .message = "the error handler was called with * for a healthy peer",
         .intermittent = true});

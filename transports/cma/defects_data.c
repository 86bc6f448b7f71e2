/* Known defects of cma in moving data. */
#include <uct-cts.h>

CTS_DEFECTS(cma_data,
            {.id       = "scopy-no-memory",
             .cases    = "cma/*/rma/bounded_pool/*",
             .rule     = "RMA-15",
             .status   = CTS_FAIL,
             .message  = "*: the call gave NO_MEMORY",
             .summary  = "With TX_MAX_BUFS used up, a put or get fails with "
                         "NO_MEMORY in place of NO_RESOURCE.",
             .evidence = "uct_scopy_ep_tx_init returns UCS_ERR_NO_MEMORY when "
                         "its pool is empty."});

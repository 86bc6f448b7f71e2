/* How the known defects of shared memory show in a shrunk sequence. */
#include <uct-cts.h>

CTS_DEFECTS(shm_explore,
            {.id      = "debian12-fetch-bitwise",
             .cases   = "self/*/explore/connect+fetch_[aox][nro]* "
                        "posix/*/explore/connect+fetch_[aox][nro]* "
                        "sysv/*/explore/connect+fetch_[aox][nro]*",
             .rule    = "RMA-14",
             .status  = CTS_TIMEOUT,
             .message = "gave up waiting for the peer's memory *"},
            {.id      = "mm-cancel-ignored",
             .cases   = "posix/*/explore/*cancel* sysv/*/explore/*cancel*",
             .rule    = "ERR-04",
             .status  = CTS_TIMEOUT,
             .message = "gave up waiting for uct_ep_flush to be accepted"},
            {.id      = "mm-drops-without-descriptor",
             .cases   = "posix/*/explore/*keep*am_bcopy*/short_queues "
                        "sysv/*/explore/*keep*am_bcopy*/short_queues",
             .rule    = "AM-13",
             .status  = CTS_TIMEOUT,
             .message = "gave up waiting for an accepted message to arrive"});

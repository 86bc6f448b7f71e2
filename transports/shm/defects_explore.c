/* How the known defects of shared memory show in a shrunk sequence. */
#include <uct-cts.h>

CTS_DEFECTS(shm_explore,
            {.id      = "debian12-fetch-bitwise",
             .cases   = "self/*/explore/connect+fetch_[aox][nro]* "
                        "posix/*/explore/connect+fetch_[aox][nro]* "
                        "sysv/*/explore/connect+fetch_[aox][nro]*",
             .rule    = "RMA-14",
             .status  = CTS_TIMEOUT,
             .message = "gave up waiting for the peer's memory *"});

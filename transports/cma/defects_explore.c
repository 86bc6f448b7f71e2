/* How the known defects of cma show in a shrunk sequence. */
#include <uct-cts.h>

CTS_DEFECTS(cma_explore, {.id      = "cma-reports-again",
                          .cases   = "cma/*/explore/*exit*",
                          .rule    = "ERR-02",
                          .status  = CTS_FAIL,
                          .message = "the error handler ran twice *"});

#include "results/former.h"

#include <strings.h>

static const cts_former_defect_t former[] = {
        {"config-get-unterminated", "config-get-list-overrun"},
        {"cuda-count-ignored", "iov-stride-ignored"},
        {"rocm-stride-ignored", "iov-stride-ignored"},
        {"verbs-stride-ignored", "iov-stride-ignored"},
        {"cuda-multi-threaded-worker", "cma-multi-threaded-worker"},
        {"cuda-iface-flush-completion", "iface-flush-completion-unsupported"},
        {"rocm-iface-flush-completion", "iface-flush-completion-unsupported"},
        {"verbs-iface-flush-completion", "iface-flush-completion-unsupported"},
        {"verbs-short-iov-count", "tcp-short-iov-count"},
        {"verbs-forgets-failure", "mm-forgets-failure"},
        {"rc-unready-request-stalls", "tcp-unready-request-stalls"},
        {"scopy-cancel-ignored", NULL, "FLUSH-11"},
        {"cuda-cancel-ignored", NULL, "FLUSH-11"},
        {"tcp-sends-after-cancel", NULL, "FLUSH-11"},
        {"verbs-sends-after-cancel", NULL, "FLUSH-11"},
        {"cma-reports-again", NULL, "ERR-20"},
        {"keepalive-reports-again", NULL, "ERR-20"},
        {"ud-reports-again", NULL, "ERR-20"},
        {"tcp-iov-limit-unchecked", NULL, "ERR-14"},
        {"rocm-iov-limit-unchecked", NULL, "ERR-14"},
        {"rc-verbs-short-iov-limit", NULL, "ERR-14"},
        {"scopy-destroy-aborts", NULL, "LIFE-02"},
        {"cuda-ipc-empty-get", NULL, "IFACE-05"},
        {"cuda-ipc-never-reports", NULL, "ERR-01"},
        {"rocm-ipc-dead-key", NULL, "GPU-09"},
        {"rocm-ipc-registers-host", NULL, "GPU-05"},
        {0}};

const cts_former_defect_t *cts_former_defect(const char *id)
{
    for (const cts_former_defect_t *f = former; f->id != NULL; ++f) {
        if (strcasecmp(f->id, id) == 0) {
            return f;
        }
    }
    return NULL;
}

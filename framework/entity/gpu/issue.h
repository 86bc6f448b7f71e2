/*
 * What the module exports whose kernels call UCT's device API. C, HIP and CUDA
 * all read this file.
 */
#ifndef CTS_ISSUE_H
#define CTS_ISSUE_H

#include <uct-cts/kernel_params.h>

#include <stddef.h>
#include <stdint.h>

/* One operation, in GPU memory. UCX's types are in no header that C can read,
 * so they have room here. */
typedef struct cts_issued {
    void *ep;
    uint64_t local_element[4];
    uint64_t remote_element[4];
    uint64_t completion[8];
    uint8_t *local;
    uint64_t remote;
    size_t length;
    uint64_t value;
    int status; /* The kernel sets it */
} cts_issued_t;

/* Adds the kernel to the stream, and gives NULL or the runtime's error. */
typedef const char *cts_issue_t(void *stream, cts_issued_t *ops, size_t count,
                                const cts_kernel_params_t *params);

#define CTS_ISSUE_SYMBOL "cts_issue"

#endif

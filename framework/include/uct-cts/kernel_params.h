/* How a kernel issues operations. HIP and CUDA read this file too. */
#ifndef UCT_CTS_KERNEL_PARAMS_H
#define UCT_CTS_KERNEL_PARAMS_H

#include <stdbool.h>

/* The threads that make one call together. */
typedef enum cts_kernel_level {
    CTS_LEVEL_THREAD,
    CTS_LEVEL_WARP,
    CTS_LEVEL_BLOCK
} cts_kernel_level_t;

typedef enum cts_kernel_op {
    CTS_KERNEL_PUT,
    CTS_KERNEL_ADD,
    CTS_KERNEL_READ, /* These two through uct_device_ep_get_ptr() */
    CTS_KERNEL_WRITE
} cts_kernel_op_t;

typedef struct cts_kernel_params {
    cts_kernel_op_t op;
    cts_kernel_level_t level;
    unsigned work_groups;
    unsigned repeats;    /* Of each operation */
    bool erases_sources; /* Each as soon as its put has completed */
} cts_kernel_params_t;

#endif

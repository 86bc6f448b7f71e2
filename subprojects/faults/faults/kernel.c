#include "fault.h"

#define NEEDS_GPU \
    "It needs a GPU that runs kernels, and UCX's code is inlined into them."

FAULT_IMPOSSIBLE(KERN_01, .rule = "KERN-01", .about = NEEDS_GPU);
FAULT_IMPOSSIBLE(KERN_02, .rule = "KERN-02", .about = NEEDS_GPU);
FAULT_IMPOSSIBLE(KERN_03, .rule = "KERN-03", .about = NEEDS_GPU);
FAULT_IMPOSSIBLE(KERN_04, .rule = "KERN-04", .about = NEEDS_GPU);
FAULT_IMPOSSIBLE(KERN_05, .rule = "KERN-05", .about = NEEDS_GPU);

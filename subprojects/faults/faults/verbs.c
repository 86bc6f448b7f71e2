/* The rules about RDMA devices, which no host transport can be made to break.
 */
#include "fault.h"

#define NEEDS_DEVICE \
    "It compares UCX with an RDMA device, and CI seeds faults only in host " \
    "transports."

FAULT_IMPOSSIBLE(VERBS_01, .rule = "VERBS-01", .about = NEEDS_DEVICE);
FAULT_IMPOSSIBLE(VERBS_02, .rule = "VERBS-02", .about = NEEDS_DEVICE);
FAULT_IMPOSSIBLE(VERBS_03, .rule = "VERBS-03", .about = NEEDS_DEVICE);
FAULT_IMPOSSIBLE(VERBS_04, .rule = "VERBS-04", .about = NEEDS_DEVICE);
FAULT_IMPOSSIBLE(VERBS_05, .rule = "VERBS-05", .about = NEEDS_DEVICE);

/*
 * A call that waits in a send queue. It has its own copy of all that the caller
 * may reuse once the call has returned.
 */
#ifndef FAULT_WORK_H
#define FAULT_WORK_H

#include "fault.h"

typedef enum work_type {
    WORK_OPERATION,
    WORK_FENCE,
    WORK_FLUSH
} work_type_t;

typedef struct work {
    work_type_t type;
    fault_op_t op; /* Of a fence or flush: only ep, flags and comp */
    size_t packed;
    uct_iov_t entry;
    void *bytes;
    uct_iov_t iov[];
} work_t;

/* False for a call that must be answered at once: get_short, and whatever is
 * over a limit, which the transport may want to refuse. */
bool work_can_wait(const fault_op_t *op);

/* `room` has FAULT_PACK_MAX bytes. */
work_t *work_create(work_type_t type, const fault_op_t *op, void *room);

ucs_status_t work_issue(work_t *work, const fault_calls_t *below);

/* Frees it and, unless the status is INPROGRESS, completes it. */
void work_finish(work_t *work, ucs_status_t status);

#endif

/*
 * Ways to mistreat one operation, and faults that choose when. Each way takes
 * the caller's `next.post`.
 */
#ifndef FAULT_PAYLOAD_H
#define FAULT_PAYLOAD_H

#include "fault.h"

/* The last bit that it moves is wrong. A get must be one that completes at
 * once, or zero-copy. */
ssize_t fault_spoil(fault_post_t post, fault_op_t *op);

/* It is accepted and not done. */
ssize_t fault_drop(fault_post_t post, fault_op_t *op);

/* It gives INVALID_PARAM. */
ssize_t fault_reject(fault_post_t post, fault_op_t *op);

/* It is done, and gives INPROGRESS. */
ssize_t fault_claim_in_progress(fault_post_t post, fault_op_t *op);

/* Its first two entries change places. */
ssize_t fault_swap_entries(fault_post_t post, fault_op_t *op);

/* It is posted from a later progress, with the caller's pointers. */
ssize_t fault_postpone(fault_post_t post, fault_op_t *op);

/* Where a shared-memory transport has the remote bytes mapped. */
static inline uint8_t *fault_mapped(const fault_op_t *op)
{
    return (uint8_t *)(uintptr_t)(op->remote_addr + op->rkey);
}

static inline void fault_touch(const void *byte)
{
    (void)*(const volatile uint8_t *)byte;
}

/* A fault that mistreats those operations of some kinds for which a condition
 * holds. The condition sees `op`, and as `serial` its number among the accepted
 * ones of these kinds, from 1. */
#define FAULT_WHEN(_name, _kinds, _condition, _way, ...) \
    static ssize_t _name##_post(fault_op_t *op) \
    { \
        static uint64_t serial __attribute__((unused)) = 1; \
        ssize_t result; \
        if (!(op->kind & (_kinds))) { \
            return next.post(op); \
        } \
        result = (_condition) ? (_way)(next.post, op) : next.post(op); \
        serial += result >= 0; \
        return result; \
    } \
    FAULT(_name, .hooks.post = _name##_post, __VA_ARGS__)

#endif

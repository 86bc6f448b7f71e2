/*
 * For cases that go through all atomics of the width that their parameter
 * names. They read the word with the fetch-add of that width.
 */
#ifndef CTS_TESTS_ATOMIC_WIDTH_H
#define CTS_TESTS_ATOMIC_WIDTH_H

#include <uct-cts/core.h>

#include <string.h>

static inline cts_op_t fetch_add_of(const cts_instance_t *instance)
{
    return (strcmp(instance->param, "32") == 0) ? CTS_FETCH_ADD32 :
                                                  CTS_FETCH_ADD64;
}

static inline uint64_t atomics_of(size_t width)
{
    uint64_t ops = 0;

    for (cts_op_t op = CTS_ADD32; op <= CTS_CSWAP64; ++op) {
        ops |= (cts_op_info(op)->width == width) ? CTS_BIT(op) : 0;
    }
    return ops;
}

#endif

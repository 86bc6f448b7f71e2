/*
 * What a host can run short of. Each limit binds only the rank's process, or
 * namespaces that the case has made.
 */
#ifndef CTS_TESTS_LIMITS_H
#define CTS_TESTS_LIMITS_H

#include <uct-cts/core.h>

#define LIMIT_NAMES \
    "descriptors shm_files sysv_segments sysv_memory address_space " \
    "locked_memory threads"

typedef struct limit {
    const char *name;
    size_t (*used)(void);
    void (*impose)(size_t spare); /* Leaves so much beyond what is in use */
    void (*lift)(void);
    int namespaces;    /* That the ranks must enter together */
    bool is_shared;    /* By both ranks */
    bool used_briefly; /* Also where `used` shows no growth */
} limit_t;

/* The one that the instance's parameter names. */
const limit_t *limit_of(const cts_t *t);

/* For the case's `enter`. */
void limit_enter(cts_t *t);

#endif

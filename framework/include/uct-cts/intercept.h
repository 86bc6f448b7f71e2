/*
 * Puts a function of the case between UCX and the C library.
 */
#ifndef UCT_CTS_INTERCEPT_H
#define UCT_CTS_INTERCEPT_H

#include <uct-cts/util.h>

CTS_EXPORT_BEGIN

/* Lists of them end with a NULL name. */
typedef struct cts_intercept {
    const char *name;
    void *function; /* It may call the one that it replaces */
} cts_intercept_t;

/* For the rest of the process, libucs, libuct and the modules of libuct that
 * are loaded call these in place of the functions that they import. */
void cts_intercept(const cts_intercept_t *list);

CTS_EXPORT_END
#endif

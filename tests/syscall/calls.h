/*
 * The functions of the C library that can be made to fail when UCX calls them.
 */
#ifndef CTS_TESTS_CALLS_H
#define CTS_TESTS_CALLS_H

#include <uct-cts/intercept.h>

#include <errno.h>

/* In place of an error: the call does only a part of its work. */
#define PARTIAL (-1)

#define ERRORS_MAX 3

/* Lists of them end with a NULL name, and each list of errors with 0. */
typedef struct call {
    cts_intercept_t intercept;
    int errors[ERRORS_MAX + 1];
    int harmless[ERRORS_MAX + 1]; /* The caller need only try again */
    bool is_polled;               /* So timing decides its number of calls */
} call_t;

extern const call_t system_calls[];
extern const call_t allocations[];

/* Each function above reports each of its calls here. Gives 0 if the call is to
 * work. Otherwise it gives the error, and has put that in errno. */
int call_error(const char *name);

/* Starts to count the blocks that UCX allocates and has yet to free. */
void heap_watch(void);
size_t heap_blocks(void);

#endif

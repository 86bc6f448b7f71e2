/*
 * A window is memory of the target that UCP has mapped, with the initiator's
 * key to it.
 */
#ifndef TESTS_UCP_WINDOW_H
#define TESTS_UCP_WINDOW_H

#include "app.h"

/* The parameters of a case with a window. UCP may allocate the memory through
 * the transport, or map what the application has. It emulates each operation
 * with messages where the transport cannot reach the memory. */
#define WINDOW_PARAMS "allocated registered"

typedef struct window {
    app_t *app;
    uint64_t address;
    size_t length;
    const cts_memory_t *memory;
    ucp_rkey_h rkey; /* At the initiator */
    ucp_mem_h memh;  /* At the target, as is the next */
    void *own;       /* The application's allocation, if any */
} window_t;

/* Both ranks call these. The window starts full of guard bytes. */
window_t window_open(app_t *app, size_t length);
void window_close(window_t *window);

/* The target's address of an offset. */
void *window_at(const window_t *window, size_t offset);

/* The target fills a range with guard bytes, or checks that it has only those.
 */
void window_clear(const window_t *window, size_t offset, size_t length);
void window_check_guard(const window_t *window, size_t offset, size_t length);

/* Both ranks: puts and gets of each length, or each atomic operation, on
 * windows of their own. */
void window_sweep_rma(app_t *app);
void window_sweep_atomics(app_t *app);

#endif

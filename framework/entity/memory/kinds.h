/*
 * The table of the kinds of memory. The runner reads it too, so nothing here
 * starts a GPU runtime.
 */
#ifndef CTS_KINDS_H
#define CTS_KINDS_H

#include <uct-cts/memory.h>

CTS_EXPORT_BEGIN

/* Ends with NULL; host memory is first. */
extern const cts_memory_t *const cts_memory_kinds[];

/* NULL if there is no kind of this name. */
const cts_memory_t *cts_memory_find(const char *name);

/* Whether the resource's memory domain can register, allocate or access it. */
bool cts_memory_applies(const cts_resource_t *resource,
                        const cts_memory_t *memory);

/* How a program without the suite loads the runtime: its library, and the
 * prefix of its functions. */
char *cts_gpu_library(const cts_gpu_t *gpu); /* For free() */
const char *cts_gpu_prefix(const cts_gpu_t *gpu);

CTS_EXPORT_END
#endif

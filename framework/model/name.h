/*
 * Builds and parses the names of instances, which have the form
 * tl/device/area/case[/operation][/param][/to_ep][/ipv6][/memory][/variant].
 * The memory is "LOCAL_to_REMOTE", or a single kind of GPU memory.
 */
#ifndef CTS_NAME_H
#define CTS_NAME_H

#include "model/resource.h"

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* A part that the name lacks is empty. */
typedef struct cts_name {
    char tl[CTS_WORD_MAX];
    char device[CTS_WORD_MAX];
    char area[CTS_WORD_MAX];
    char test_case[CTS_WORD_MAX];
    char local_memory[CTS_WORD_MAX];
    char remote_memory[CTS_WORD_MAX];
    const char *memory; /* Points at "/memory" in the parsed text, or is NULL */
} cts_name_t;

/* For free(): "area/case[/operation][/param]", the part of a name that is the
 * same on every resource. */
char *cts_case_stem(const cts_case_t *test_case, cts_op_t op,
                    const char *param);

/* For free(). The default connection mode is left out of the name. */
char *cts_name_build(const cts_case_t *test_case,
                     const cts_instance_t *instance, cts_mode_t default_mode);

/* `find_memory` tells the kinds of memory from other parameters. If it is NULL,
 * the memory is not looked for. */
void cts_name_parse(const char *text,
                    const cts_memory_t *(*find_memory)(const char *kind),
                    cts_name_t *name);

/* What follows "tl/device/", or "". */
const char *cts_name_rest(const char *text);

/* What follows "tl/device" in a name that was built for this resource. It is
 * right even if the name of the device contains a slash. */
const char *cts_name_after(const char *text, const cts_resource_t *resource);

CTS_EXPORT_END
#endif

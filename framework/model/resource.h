/*
 * The library under test, and the names of what a resource can do.
 */
#ifndef CTS_RESOURCE_H
#define CTS_RESOURCE_H

#include "util/util.h"

#include <limits.h>
#include <sched.h>
#include <uct-cts/resource.h>

CTS_EXPORT_BEGIN

typedef struct cts_library {
    char path[PATH_MAX];
    char version[32];
    char build_id[129];
    bool checks_parameters;
} cts_library_t;

/* Whether a path is that of a library of UCX, such as "libucs" or "libuc[st]".
 * UCX can be built to give their names a suffix, as in libuct-acme.so.0. */
bool cts_is_ucx_library(const char *name, const char *path);

/* For free(): where UCX looks for one of its modules, such as "cuda". */
char *cts_module_path(const char *module);

/* Describes the libuct that is loaded, all but `checks_parameters`. */
void cts_library_identify(cts_library_t *library);

/* NULL if the suite was built for this library, else why it was not. */
char *cts_library_mismatch(const cts_library_t *library);

/* Orders releases by as many parts as `bound` has: 1.18.1 equals "1.18". */
int cts_version_compare(const char *version, const char *bound);

typedef enum cts_flag_set {
    CTS_FLAGS_IFACE,
    CTS_FLAGS_EVENT,
    CTS_FLAGS_MD,
    CTS_FLAGS_COMPONENT
} cts_flag_set_t;

typedef struct cts_capability {
    const char *name;
    cts_flag_set_t set;
    uint64_t flag;
} cts_capability_t;

/* Ends with a NULL name. */
extern const cts_capability_t cts_capabilities[];

bool cts_resource_has(const cts_resource_t *resource,
                      const cts_capability_t *capability);

cpu_set_t cts_resource_cpus(const cts_resource_t *resource);

const char *cts_device_type_name(uct_device_type_t type);

/* Whether cases may share the device without disturbing each other. */
bool cts_resource_is_software(const cts_resource_t *resource);

CTS_EXPORT_END
#endif

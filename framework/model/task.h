/*
 * A task is all that the ranks need to run one instance of a case, as plain
 * bytes that the testbed carries to them.
 */
#ifndef CTS_TASK_H
#define CTS_TASK_H

#include "model/registry.h"
#include "model/resource.h"

#include <sched.h>

CTS_EXPORT_BEGIN

#define CTS_SETTINGS_MAX 16
#define CTS_SETTING_MAX  256

typedef struct cts_task {
    char area[CTS_NAME_MAX];
    char name[CTS_NAME_MAX];
    char rules[512];
    cts_instance_t instance; /* Its pointers are set from the fields below */
    char local_memory[CTS_NAME_MAX];
    char remote_memory[CTS_NAME_MAX];
    uint64_t seed;
    uint64_t broken_ops;
    double time_scale;
    double wait_timeout;
    double slow; /* The case's factor, which is in that time-out */
    uint8_t known_hangs[CTS_DEFECTS_MAX /
                        8]; /* A bit for each entry of the registry */
    bool verbose;
    bool needs_no_gpu; /* So UCX need not load its modules for them */
    bool lists_all;    /* As if the case had CTS_ALL_COMPONENTS */
    char crashing_components[CTS_WORD_MAX];
    bool has_cpus;
    cpu_set_t cpus;

    /* Each is KEY=VALUE, or the name of a variable that is to be reset. */
    char settings[CTS_SETTINGS_MAX][CTS_SETTING_MAX];

    /* Rank r uses resource r modulo the count. The text of cts_arguments()
     * follows them. */
    size_t resource_count;
    cts_resource_t resources[];
} cts_task_t;

/* What rank processes run; harness/ defines it. */
extern const struct cts_program cts_task_program;

/* The resource of any rank. */
static inline const cts_resource_t *cts_task_resource(const cts_task_t *task,
                                                      unsigned rank)
{
    return &task->resources[rank % task->resource_count];
}

/* The records of the internal cases in the area "probe". `library` emits a
 * cts_library_t, `resources` each cts_resource_t, `query` the completed
 * cts_resource_t, `memory` why each kind is absent (or nothing), `checks` a
 * bool, `traffic` an empty one if messages pass, and `settings` this. */
typedef struct cts_settings_probe {
    ucs_status_t statuses[CTS_SETTINGS_MAX];
    char keys[8192];
} cts_settings_probe_t;

/* `site` emits one for each variable that is wrong, and `absences` one for each
 * group of transports that UCX does not offer. */
typedef struct cts_remark {
    char subject[CTS_SETTING_MAX]; /* The variable, or globs for transports */
    char text[CTS_SETTING_MAX * 2];

    /* UCX refuses the variable; or the host could have the transports. */
    bool is_serious;
} cts_remark_t;

CTS_EXPORT_END
#endif

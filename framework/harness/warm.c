/* Puts a process that has run a job back into the state that it started in. */
#include "harness/harness.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **variables;
static size_t variable_count;
static cpu_set_t cpus;

void cts_warm_save(void)
{
    cts_per_job_save();
    for (char **variable = environ; *variable != NULL; ++variable) {
        *CTS_APPEND(variables, variable_count) = *variable;
    }
    *CTS_APPEND(variables, variable_count) = NULL;
    sched_getaffinity(0, sizeof(cpus), &cpus);
}

void cts_warm_restore(void)
{
    cts_per_job_restore();
    /* A copy, since setenv() writes into the array. */
    environ = memcpy(cts_alloc(variable_count * sizeof(*variables)), variables,
                     variable_count * sizeof(*variables));
    sched_setaffinity(0, sizeof(cpus), &cpus);
}

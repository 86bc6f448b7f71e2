/* Puts a process that has run a job back into the state that it started in. */
#include "harness/harness.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The CTS_PER_JOB variables of one program or library. */
typedef struct section {
    char *start;
    size_t size;
    char *saved;
} section_t;

static section_t *sections;
static size_t section_count;
static char **variables;
static size_t variable_count;
static cpu_set_t cpus;

void cts_register_per_job(char *start, const char *end)
{
    if ((start != end) && ((section_count == 0) ||
                           (sections[section_count - 1].start != start))) {
        *CTS_APPEND(sections, section_count) = (section_t){start, end - start};
    }
}

void cts_warm_save(void)
{
    for (section_t *s = sections; s < sections + section_count; ++s) {
        s->saved = memcpy(cts_alloc(s->size), s->start, s->size);
    }
    for (char **variable = environ; *variable != NULL; ++variable) {
        *CTS_APPEND(variables, variable_count) = *variable;
    }
    *CTS_APPEND(variables, variable_count) = NULL;
    sched_getaffinity(0, sizeof(cpus), &cpus);
}

void cts_warm_restore(void)
{
    for (section_t *s = sections; s < sections + section_count; ++s) {
        memcpy(s->start, s->saved, s->size);
    }
    /* A copy, since setenv() writes into the array. */
    environ = memcpy(cts_alloc(variable_count * sizeof(*variables)), variables,
                     variable_count * sizeof(*variables));
    sched_setaffinity(0, sizeof(cpus), &cpus);
}

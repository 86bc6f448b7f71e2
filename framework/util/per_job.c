#include "util/util.h"

#include <string.h>

/* The CTS_PER_JOB variables of one program or library. */
typedef struct section {
    char *start;
    size_t size;
    char *saved;
} section_t;

static section_t *sections;
static size_t section_count;

void cts_register_per_job(char *start, const char *end)
{
    if ((start != end) && ((section_count == 0) ||
                           (sections[section_count - 1].start != start))) {
        *CTS_APPEND(sections, section_count) = (section_t){start, end - start};
    }
}

void cts_per_job_save(void)
{
    for (section_t *s = sections; s < sections + section_count; ++s) {
        s->saved = memcpy(cts_alloc(s->size), s->start, s->size);
    }
}

void cts_per_job_restore(void)
{
    for (section_t *s = sections; s < sections + section_count; ++s) {
        memcpy(s->start, s->saved, s->size);
    }
}

/* The ids of known defects that a release had, which waivers may still name. */
#ifndef CTS_FORMER_H
#define CTS_FORMER_H

#include <stddef.h>

typedef struct cts_former_defect {
    const char *id;
    const char *now; /* The defect that it is a part of, or NULL */
    const char
            *rule; /* If it was no defect, the rule that had asked too much */
} cts_former_defect_t;

/* NULL if the id is not a former one. Letter case does not matter. */
const cts_former_defect_t *cts_former_defect(const char *id);

#endif

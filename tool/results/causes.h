/*
 * Groups the red results of a run by their likely cause, so that one fault
 * reads as one problem.
 */
#ifndef CTS_CAUSES_H
#define CTS_CAUSES_H

#include "results/result.h"

/* Basic cases run first, and lead the cause that they share with others. */
#define CTS_STAGES 3

/* From 0 to CTS_STAGES - 1, for a name without its transport and device. */
int cts_case_stage(const char *rest);

typedef struct cts_red {
    cts_result_t *result; /* A copy of what the grouping needs */
    bool is_program;
    int stage;
    int parts; /* Of its name */
} cts_red_t;

typedef struct cts_causes {
    cts_red_t *red;
    size_t count;
    json_t *not_run; /* Counts by "tl/device" */
} cts_causes_t;

/* Takes each result of the run. */
void cts_causes_add(cts_causes_t *causes, const cts_result_t *result,
                    bool strict);

/* Gives the `causes` of results.json, the most basic first, and frees the rest.
 */
json_t *cts_causes_finish(cts_causes_t *causes);

#endif

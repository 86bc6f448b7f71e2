/*
 * The cases of this build, in the terms of a case list.
 */
#ifndef CTS_DRAFT_H
#define CTS_DRAFT_H

#include "qualify/list.h"
#include "runner/plan.h"

/* Prints the rows of a list of all cases, unsorted, for `./dev freeze`. */
void cts_draft_print(void);

/* Drops the entries of each case, operation or parameter that the list lacks.
 */
void cts_plan_restrict(cts_plan_t *plan, const cts_case_list_t *list);

#endif

/*
 * The cases of this build, in the terms of a case list.
 */
#ifndef CTS_DRAFT_H
#define CTS_DRAFT_H

#include "qualify/list.h"
#include "runner/plan.h"

/* Prints a JSON line for each row of a list that has all cases, from which
 * scripts/freeze_list.py makes the list. */
void cts_draft_print(void);

/* Drops the entries that are no row of the list, and no repeat of one. */
void cts_plan_restrict(cts_plan_t *plan, const cts_case_list_t *list);

#endif

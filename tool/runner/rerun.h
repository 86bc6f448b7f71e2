/* --rerun: the cases that were red in an earlier run. */
#ifndef CTS_RERUN_H
#define CTS_RERUN_H

#include "runner/plan.h"

/* Sets `red_names`, and gives the head of that run's results. */
json_t *cts_rerun_load(cts_options_t *options);

/* Dies if a red case is not in the plan, unless an option has narrowed it. */
void cts_rerun_check(const cts_options_t *options, const cts_plan_t *plan);

#endif

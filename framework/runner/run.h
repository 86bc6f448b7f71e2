/*
 * Runs a plan: keeps the pool busy, and hands each verdict on as it comes.
 */
#ifndef CTS_RUN_H
#define CTS_RUN_H

#include "runner/verdict.h"

/* Borrows a verdict. `index` is the entry's place in the plan, or past its end
 * for a verdict of --require. False stops the run. */
typedef bool (*cts_on_verdict_t)(void *arg, size_t index, json_t *result);

/* False if it stopped early, on a signal or at the callback's wish. */
bool cts_run_plan(const cts_inventory_t *inventory, const cts_plan_t *plan,
                  cts_on_verdict_t on_verdict, void *arg);

#endif

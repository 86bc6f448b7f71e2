/*
 * Runs a plan: keeps the pool busy, and passes each result on as it comes.
 */
#ifndef CTS_RUN_H
#define CTS_RUN_H

#include "runner/verdict.h"

typedef struct cts_observer {
    /* Optional. An entry that is done is passed over. */
    bool (*is_done)(void *arg, size_t index);
    void (*on_start)(void *arg, size_t index);
    void (*on_job)(void *arg, size_t index,
                   const cts_job_t *job); /* It is over */

    /* Borrows a result. `index` is the entry's place in the plan, or past its
     * end for a result of --require. False stops the run. */
    bool (*on_verdict)(void *arg, size_t index, cts_result_t *result);
    void *arg;
} cts_observer_t;

/* False if it stopped early: on a signal, a lost host, or because on_verdict
 * gave false. */
bool cts_run_plan(const cts_inventory_t *inventory, const cts_plan_t *plan,
                  const cts_observer_t *observer);

#endif

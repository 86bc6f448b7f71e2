#include "runner/run.h"

#include "case/defects.h"
#include "report/result.h"
#include "runner/launch.h"

#include <stdlib.h>

typedef struct run {
    const cts_inventory_t *inventory;
    const cts_plan_t *plan;
    const cts_observer_t *observer;
    json_t **retried; /* By entry: its first verdict, while it runs again */
    bool stopped;
} run_t;

static void start(run_t *run, const cts_entry_t *entry);

static void deliver(run_t *run, size_t index, json_t *result)
{
    run->stopped |=
            !run->observer->on_verdict(run->observer->arg, index, result);
    json_decref(result);
}

static void judge(run_t *run, const cts_entry_t *entry, const cts_job_t *job)
{
    unsigned retries = run->inventory->options->retries;
    size_t index     = entry - run->plan->entries;
    json_t *result   = cts_verdict(run->inventory, entry, job);
    bool again       = (retries > 0) && (job != entry->target->problem) &&
                 cts_status_is_red(cts_result_status(result), false);

    if (run->retried[index] != NULL) {
        again  = cts_verdict_add_retry(run->retried[index], result, retries);
        result = run->retried[index];
    }
    run->retried[index] = again ? result : NULL;
    if (again) {
        start(run, entry);
    } else {
        deliver(run, index, result);
    }
}

/* Collects verdicts until at most this many jobs are running. */
static void drain_to(run_t *run, size_t running)
{
    cts_pool_t *pool = run->inventory->pool;

    run->stopped |= cts_pool_interrupted() != 0;
    while (!run->stopped && (cts_pool_running(pool) > running)) {
        cts_job_t *job = cts_pool_wait(pool);

        if (job == NULL) {
            run->stopped = true;
        } else {
            judge(run, job->arg, job);
            cts_job_free(job);
        }
    }
}

static void start(run_t *run, const cts_entry_t *entry)
{
    const cts_inventory_t *inventory = run->inventory;
    cts_job_t *job   = cts_launch_prepare(inventory, entry->test_case,
                                          entry->target, &entry->instance, "");
    cts_task_t *task = job->task;
    char *rules      = cts_entry_rules(entry);

    CTS_COPY(task->rules, rules);
    free(rules);
    task->seed = cts_entry_seed(entry, inventory->options->seed);
    cts_defects_brief(&inventory->library, entry->name, task);
    job->wrap         = inventory->options->wrap;
    job->wrapped_rank = inventory->options->wrapped_rank;
    job->arg          = (void *)entry;
    cts_pool_start(inventory->pool, job);
}

static void run_entries(run_t *run, bool alone, unsigned jobs)
{
    const cts_observer_t *observer = run->observer;

    for (size_t i = 0; (i < run->plan->count) && !run->stopped; ++i) {
        const cts_entry_t *entry = &run->plan->entries[i];

        if ((((entry->test_case->flags & CTS_ALONE) != 0) != alone) ||
            ((observer->is_done != NULL) &&
             observer->is_done(observer->arg, i))) {
            continue;
        }
        if ((entry->skip != NULL) || (entry->target->problem != NULL)) {
            judge(run, entry, entry->target->problem);
        } else {
            if (observer->on_start != NULL) {
                observer->on_start(observer->arg, i);
            }
            start(run, entry);
            drain_to(run, jobs - 1);
        }
    }
    drain_to(run, 0);
}

static void check_required(run_t *run)
{
    const cts_inventory_t *inventory = run->inventory;
    const cts_list_t *required       = &inventory->options->required;
    size_t index                     = run->plan->count;

    for (size_t t = 0; t < inventory->target_count; ++t) {
        const cts_target_t *target = &inventory->targets[t];

        if ((target->variant != NULL) ||
            (target->resource.subject != CTS_SUBJECT_IFACE)) {
            continue;
        }
        for (size_t i = 0; i < required->count; ++i) {
            if (!cts_needs_has(inventory, target, required->items[i])) {
                deliver(run, index++,
                        cts_verdict_required(target, required->items[i]));
            }
        }
    }
}

bool cts_run_plan(const cts_inventory_t *inventory, const cts_plan_t *plan,
                  const cts_observer_t *observer)
{
    run_t run = {inventory, plan, observer,
                 cts_alloc(plan->count * sizeof(json_t *)), false};

    check_required(&run);
    run_entries(&run, false,
                (inventory->options->wrap != NULL) ?
                        1 :
                        cts_inventory_jobs(inventory));
    run_entries(&run, true, 1);

    /* A failure stands even if the run stopped before its retries were over. */
    for (size_t i = 0; i < plan->count; ++i) {
        if (run.retried[i] != NULL) {
            deliver(&run, i, run.retried[i]);
        }
    }
    free(run.retried);
    return !run.stopped;
}

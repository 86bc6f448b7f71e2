#include "runner/run.h"

#include "hosts/cluster.h"
#include "results/result.h"
#include "runner/launch.h"
#include "runner/traffic.h"

#include <stdlib.h>

typedef struct run {
    const cts_inventory_t *inventory;
    const cts_plan_t *plan;
    const cts_observer_t *observer;
    json_t **retried; /* By entry: its first verdict, while it runs again */
    json_t *paths;    /* Where traffic has been tried */
    bool stopped;
} run_t;

static void start(run_t *run, const cts_entry_t *entry);

static void deliver(run_t *run, size_t index, json_t *result)
{
    run->stopped |=
            !run->observer->on_verdict(run->observer->arg, index, result);
    json_decref(result);
}

static void judge(run_t *run, const cts_entry_t *entry, json_t *result,
                  bool may_retry)
{
    unsigned retries = run->inventory->options->retries;
    size_t index     = entry - run->plan->entries;
    bool again       = (retries > 0) && may_retry &&
                 cts_status_is_red(cts_result_status(result), false);

    if (run->retried[index] != NULL) {
        again = cts_verdict_add_retry(run->retried[index], result, retries) &&
                may_retry;
        result = run->retried[index];
    }
    run->retried[index] = again ? result : NULL;
    if (again) {
        start(run, entry);
    } else {
        deliver(run, index, result);
    }
}

/* False unless the entry's path turns out dead, which is then its verdict. */
static bool judge_path(run_t *run, const cts_entry_t *entry, bool has_failed)
{
    cts_job_t *probe =
            cts_traffic_check(run->paths, run->inventory, entry, has_failed);

    if (probe != NULL) {
        judge(run, entry, cts_verdict(run->inventory, entry, probe), false);
        cts_job_free(probe);
    }
    return probe != NULL;
}

static void judge_job(run_t *run, const cts_job_t *job)
{
    json_t *result = cts_verdict(run->inventory, job->arg, job);
    bool is_whole  = cts_pool_loss(run->inventory->pool) == NULL;

    if (is_whole && cts_status_is_red(cts_result_status(result), false) &&
        judge_path(run, job->arg, true)) {
        json_decref(result);
    } else {
        judge(run, job->arg, result, is_whole);
    }
}

/* Collects verdicts until at most this many jobs are running. */
static void drain_to(run_t *run, size_t running)
{
    cts_pool_t *pool = run->inventory->pool;

    while (!run->stopped &&
           ((cts_pool_running(pool) > running) ||
            (cts_pool_interrupted() != 0) || (cts_pool_loss(pool) != NULL))) {
        cts_job_t *job = cts_pool_wait(pool);

        if (job == NULL) {
            run->stopped = true;
        } else {
            judge_job(run, job);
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
    cts_cluster_brief(inventory->cluster, job, cts_entry_case_name(entry));
    job->wrap         = inventory->options->wrap;
    job->wrapped_rank = inventory->options->wrapped_rank;
    job->arg          = (void *)entry;
    cts_pool_start(inventory->pool, job);
}

/* Pairs of hosts run side by side, with that many jobs on each host. */
static void make_room(run_t *run, const cts_target_t *target, unsigned jobs)
{
    cts_pool_t *pool = run->inventory->pool;

    for (unsigned i = 0; i < target->seat_count; ++i) {
        while (!run->stopped &&
               (cts_pool_running_on(pool, target->seats[i].host) >= jobs)) {
            drain_to(run, cts_pool_running(pool) - 1);
        }
    }
}

static void run_entry(run_t *run, size_t index)
{
    const cts_observer_t *observer = run->observer;
    const cts_entry_t *planned     = &run->plan->entries[index];
    cts_entry_t entry              = *planned;

    entry.skip = cts_traffic_excuse(run->paths, run->inventory, planned);
    if (entry.skip != NULL) {
        deliver(run, index, cts_verdict(run->inventory, &entry, NULL));
        free(entry.skip);
    } else if (!judge_path(run, planned, false)) {
        if (observer->on_start != NULL) {
            observer->on_start(observer->arg, index);
        }
        start(run, planned);
    }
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
            judge(run, entry,
                  cts_verdict(run->inventory, entry, entry->target->problem),
                  false);
            continue;
        }
        make_room(run, entry->target, jobs);
        if (!run->stopped) {
            run_entry(run, i);
        }
        drain_to(run, (entry->target->whole != NULL) ? SIZE_MAX : jobs - 1);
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
            (target->resource.resource_type != CTS_RESOURCE_IFACE)) {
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
                 cts_alloc(plan->count * sizeof(json_t *)), json_object()};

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
    json_decref(run.paths);
    free(run.retried);
    return !run.stopped;
}

#include "runner/run.h"

#include "model/name.h"
#include "results/causes.h"
#include "runner/drivers.h"
#include "runner/fallout.h"
#include "runner/launch.h"
#include "runner/limits.h"
#include "runner/reachability.h"
#include "runner/trials.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/gpu.h>

typedef struct run {
    const cts_inventory_t *inventory;
    const cts_plan_t *plan;
    const cts_observer_t *observer;
    cts_result_t **retried; /* By entry: its first result, during retries */
    cts_result_t **warm;    /* By entry: its result after other cases, while it
                               runs alone */
    cts_trials_t **trials;  /* By entry: while its trials run */
    json_t *reachability;   /* See reachability.h */
    json_t *fallout;        /* See fallout.h */
    json_t *skips;          /* See drivers.h */
    size_t *crowded_out;    /* Entries that met a limit beside other jobs */
    size_t crowded_count;
    unsigned jobs; /* Side by side at present */
    bool stopped;
} run_t;

static void start(run_t *run, const cts_entry_t *entry);

static void deliver(run_t *run, size_t index, cts_result_t *result)
{
    run->stopped |=
            !run->observer->on_verdict(run->observer->arg, index, result);
    cts_result_free(result);
}

static void judge(run_t *run, const cts_entry_t *entry, cts_result_t *result,
                  bool may_retry)
{
    unsigned retries = run->inventory->options->retries;
    size_t index     = entry - run->plan->entries;
    bool again       = (retries > 0) && may_retry &&
                 cts_status_is_red(result->status, false);

    if (run->retried[index] != NULL) {
        again = cts_verdict_add_retry(run->retried[index], result, retries) &&
                may_retry;
        result = run->retried[index];
    }
    run->retried[index] = again ? result : NULL;
    if (again) {
        start(run, entry);
    } else {
        deliver(run, index,
                cts_fallout_judge(run->fallout, run->inventory, entry, result));
    }
}

/* If the entry's ranks cannot reach each other, makes that the entry's result
 * and gives true. */
static bool judge_unreachable(run_t *run, const cts_entry_t *entry,
                              bool has_failed)
{
    cts_job_t *probe = cts_reachability_check(run->reachability, run->inventory,
                                              entry, has_failed);

    if (probe != NULL) {
        judge(run, entry, cts_verdict(run->inventory, entry, probe), false);
        cts_job_free(probe);
    }
    return probe != NULL;
}

/* Gives whether the job is to run again because its host got in the way. One
 * that does not fit the host's limits even alone becomes a skip. */
static bool puts_off(run_t *run, const cts_job_t *job, cts_result_t *result)
{
    const cts_entry_t *entry = job->arg;

    if (job->was_suspended && cts_status_is_red(result->status, false) &&
        (job->wrap == NULL)) {
        start(run, entry);
        return true;
    }
    if (strcmp(result->finding, CTS_HOST_LIMIT) != 0) {
        return false;
    }
    if (run->jobs > 1) {
        *CTS_APPEND(run->crowded_out, run->crowded_count) =
                entry - run->plan->entries;
        return true;
    }
    result->status = CTS_SKIP;
    result->again = result->where = result->facts = result->log = "";
    result->stack.count                                         = 0;
    return false;
}

static void judge_job(run_t *run, const cts_job_t *job)
{
    const cts_entry_t *entry = job->arg;
    cts_result_t *result     = cts_verdict(run->inventory, entry, job);
    size_t index             = entry - run->plan->entries;
    bool has_all_hosts       = cts_pool_loss(run->inventory->pool) == NULL;

    if ((job->earlier_jobs > 0) && (result->status != CTS_PASS)) {
        run->warm[index] = result;
        start(run, entry);
        return;
    }
    if (run->warm[index] != NULL) {
        cts_drivers_compare(result, run->warm[index]);
        run->warm[index] = NULL;
    }
    cts_drivers_note_skip(run->skips, entry, result);
    if (run->observer->on_job != NULL) {
        run->observer->on_job(run->observer->arg, index, job);
    }
    if (has_all_hosts && puts_off(run, job, result)) {
        cts_result_free(result);
        return;
    }
    if (entry->test_case->trials != NULL) {
        result = cts_trials_take(&run->trials[index], run->inventory, entry,
                                 job, result);
        if (result == NULL) {
            start(run, entry);
            return;
        }
    }
    if (has_all_hosts && cts_status_is_red(result->status, false) &&
        judge_unreachable(run, entry, true)) {
        cts_result_free(result);
    } else {
        judge(run, entry, result, has_all_hosts);
    }
}

/* Collects results until at most this many jobs are running. */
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
    size_t index                     = entry - run->plan->entries;
    cts_job_t *job = cts_launch_prepare(inventory, entry->test_case, entry->dut,
                                        &entry->instance,
                                        cts_trials_next(run->trials[index]));
    cts_task_t *task = job->task;
    char *rules      = cts_entry_rules(entry);

    CTS_COPY(task->rules, rules);
    free(rules);
    task->seed = cts_entry_seed(entry, inventory->options->seed);
    cts_launch_brief(inventory, job, cts_entry_case_name(entry));
    task->broken_ops |= cts_fallout_hung_ops(run->fallout, entry);
    cts_drivers_spare(
            inventory, entry,
            (run->warm[index] == NULL) && (run->retried[index] == NULL), job);

    /* Such a case makes shortages itself, so only other jobs can excuse it. */
    job->hides_limits = (run->jobs == 1) &&
                        cts_matches("shortage syscall", entry->test_case->area);
    job->wrap         = inventory->options->wrap;
    job->wrapped_rank = inventory->options->wrapped_rank;
    job->arg          = (void *)entry;
    cts_pool_start(inventory->pool, job);
}

/* Waits until each of the DUT's hosts runs fewer than this many jobs. Other
 * host pairs go on meanwhile. */
static void make_room(run_t *run, const cts_dut_t *dut, unsigned jobs)
{
    cts_pool_t *pool = run->inventory->pool;

    for (unsigned i = 0; i < dut->placement_count; ++i) {
        while (!run->stopped &&
               (cts_pool_running_on(pool, dut->placements[i].host) >= jobs)) {
            drain_to(run, cts_pool_running(pool) - 1);
        }
    }
}

static void run_entry(run_t *run, size_t index)
{
    const cts_observer_t *observer = run->observer;
    const cts_entry_t *planned     = &run->plan->entries[index];
    cts_entry_t entry              = *planned;

    entry.skip =
            cts_reachability_skip(run->reachability, run->inventory, &entry);
    if ((entry.skip != NULL) || cts_drivers_repeat_skip(run->skips, &entry)) {
        deliver(run, index, cts_verdict(run->inventory, &entry, NULL));
        free(entry.skip);
    } else if (cts_fallout_hung_ops(run->fallout, planned) &
               CTS_BIT(entry.instance.op)) {
        deliver(run, index,
                cts_fallout_skip(run->inventory, planned,
                                 "its operation has hung in other cases"));
    } else if (!judge_unreachable(run, planned, false)) {
        if (observer->on_start != NULL) {
            observer->on_start(observer->arg, index);
        }
        start(run, planned);
    }
}

static int stage_of(const cts_entry_t *entry)
{
    return (entry->test_case->flags & CTS_ALONE) ?
                   CTS_STAGES :
                   cts_case_stage(cts_name_rest(cts_entry_case_name(entry)));
}

static unsigned jobs_beside(const run_t *run, const cts_entry_t *entry)
{
    const cts_inventory_t *inventory = run->inventory;

    if ((inventory->options->wrap != NULL) ||
        (entry->test_case->flags & CTS_ALONE)) {
        return 1;
    }
    return cts_inventory_jobs_on(inventory,
                                 cts_instance_uses_hardware(&entry->instance));
}

static void run_entries(run_t *run, int stage)
{
    const cts_observer_t *observer = run->observer;

    for (size_t i = 0; (i < run->plan->count) && !run->stopped; ++i) {
        const cts_entry_t *entry = &run->plan->entries[i];
        unsigned jobs;

        if ((stage_of(entry) != stage) ||
            ((observer->is_done != NULL) &&
             observer->is_done(observer->arg, i))) {
            continue;
        }
        if ((entry->skip != NULL) || (entry->dut->problem != NULL)) {
            judge(run, entry,
                  cts_verdict(run->inventory, entry, entry->dut->problem),
                  false);
            continue;
        }
        jobs = jobs_beside(run, entry);
        if (jobs != run->jobs) {
            drain_to(run, 0);
            run->jobs = jobs;
        }
        make_room(run, entry->dut, jobs);
        if (!run->stopped) {
            run_entry(run, i);
        }
        drain_to(run, (entry->dut->whole != NULL) ? SIZE_MAX : jobs - 1);
    }
    drain_to(run, 0);
}

static bool has_entry(const cts_plan_t *plan, const cts_dut_t *dut)
{
    for (size_t i = 0; i < plan->count; ++i) {
        const cts_resource_t *resource = &plan->entries[i].dut->resource;

        if ((strcmp(resource->tl, dut->resource.tl) == 0) &&
            (strcmp(resource->device, dut->resource.device) == 0)) {
            return true;
        }
    }
    return false;
}

static void check_required(run_t *run)
{
    const cts_inventory_t *inventory = run->inventory;
    const cts_list_t *required       = &inventory->options->required;
    size_t index                     = run->plan->count;

    for (size_t t = 0; t < inventory->dut_count; ++t) {
        const cts_dut_t *dut = &inventory->duts[t];

        if ((dut->variant != NULL) ||
            (dut->resource.resource_type != CTS_RESOURCE_IFACE) ||
            !has_entry(run->plan, dut)) {
            continue;
        }
        for (size_t i = 0; i < required->count; ++i) {
            if (!cts_needs_has(inventory, dut, required->items[i])) {
                deliver(run, index++,
                        cts_verdict_required(dut, required->items[i]));
            }
        }
    }
}

bool cts_run_plan(const cts_inventory_t *inventory, const cts_plan_t *plan,
                  const cts_observer_t *observer)
{
    run_t run = {.inventory = inventory,
                 .plan      = plan,
                 .observer  = observer,
                 .retried   = cts_alloc(plan->count * sizeof(cts_result_t *)),
                 .warm      = cts_alloc(plan->count * sizeof(cts_result_t *)),
                 .trials    = cts_alloc(plan->count * sizeof(cts_trials_t *)),
                 .reachability = json_object(),
                 .fallout      = json_object(),
                 .skips        = json_object()};

    check_required(&run);
    for (int stage = 0; stage <= CTS_STAGES; ++stage) {
        run_entries(&run, stage);
    }
    run.jobs = 1;
    for (size_t i = 0; (i < run.crowded_count) && !run.stopped; ++i) {
        start(&run, &plan->entries[run.crowded_out[i]]);
        drain_to(&run, 0);
    }

    /* A failure stands even if the run stopped before its retries were over. */
    for (size_t i = 0; i < plan->count; ++i) {
        if (run.retried[i] != NULL) {
            deliver(&run, i, run.retried[i]);
        }
        if (run.warm[i] != NULL) {
            cts_result_free(run.warm[i]);
        }
        cts_trials_free(run.trials[i]);
    }
    json_decref(run.reachability);
    json_decref(run.fallout);
    json_decref(run.skips);
    free(run.retried);
    free(run.warm);
    free(run.trials);
    free(run.crowded_out);
    return !run.stopped;
}

#include "qualify/soak.h"

#include "explore/explore.h"
#include "model/registry.h"
#include "perf/perf.h"
#include "results/folder.h"
#include "runner/launch.h"
#include "runner/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With less time than this for each part, the search plays one sequence on each
 * resource, and the sweep times only a few loops. */
#define BRIEF_SECONDS 1.0
#define BRIEF_LOOPS   4

/* The cases that passed, to run again in a random order. */
typedef struct reseeding {
    const cts_soak_t *soak;
    cts_plan_t plan;
    bool *reported; /* By entry */
    double deadline;
    size_t runs;
    size_t findings;
} reseeding_t;

typedef struct searching {
    const cts_soak_t *soak;
    json_t *names; /* How often each name has been used */
    size_t sequences;
    size_t findings;
} searching_t;

static char *name_of(const cts_soak_t *soak, const char *part)
{
    return cts_format("%s/%s/%s", soak->dut->resource.tl,
                      soak->dut->resource.device, part);
}

/* Inserts "soak/" and the part into the result's name, after the device. */
static void add_finding(const cts_soak_t *soak, cts_result_t *result,
                        const char *part)
{
    const char *name = result->name;
    const char *rest = cts_name_rest(name);

    result->name = cts_result_text(result, "%.*ssoak/%s%s", (int)(rest - name),
                                   name, part, rest);
    result->area = "soak";
    cts_session_add(soak->session, result);
}

/* Adds the result that shows that a part ran. It passes even if the part found
 * failures: each of those has a result of its own, which a waiver can name. */
static void add_total(const cts_soak_t *soak, const char *part, double start,
                      size_t runs, size_t findings)
{
    char *name = name_of(soak, part);
    cts_result_t *result =
            cts_result_create(name, (runs > 0) ? CTS_PASS : CTS_SKIP);

    result->finding = (runs > 0) ? "" : "nothing-to-run";
    result->reason  = (runs > 0) ? "" : "there was nothing to run";
    result->seconds = cts_now() - start;
    json_object_set_new(result->extra, "runs", json_integer((json_int_t)runs));
    json_object_set_new(result->extra, "findings",
                        json_integer((json_int_t)findings));
    if (cts_pool_interrupted() == 0) {
        cts_session_add(soak->session, result);
    }
    cts_result_free(result);
    free(name);
}

static cts_job_t *run_traffic_job(const cts_soak_t *soak,
                                  const cts_entry_t *entry)
{
    const cts_inventory_t *inventory = soak->session->inventory;
    char *seconds                    = cts_format("%g", soak->seconds);
    cts_job_t *job = cts_launch_prepare(inventory, entry->test_case, entry->dut,
                                        &entry->instance, seconds);
    cts_task_t *task = job->task;

    job->timeout += (job->timeout > 0) ? soak->seconds : 0;
    task->seed = soak->seed;
    CTS_COPY(task->rules, entry->test_case->rules);
    cts_launch_brief(inventory, job, entry->name);
    cts_pool_start(inventory->pool, job);
    free(seconds);
    return cts_pool_wait(inventory->pool);
}

static void run_traffic(const cts_soak_t *soak)
{
    const cts_inventory_t *inventory = soak->session->inventory;
    cts_entry_t entry                = {.name      = name_of(soak, "soak/traffic"),
                                        .test_case = cts_case_find("soak", "traffic"),
                                        .dut       = soak->dut};
    cts_job_t *job;
    cts_result_t *result;

    entry.instance =
            cts_instance_default(inventory, entry.test_case, entry.dut);
    entry.instance.local = entry.instance.remote =
            cts_kinds_usual(inventory, entry.test_case, &entry.dut->resource);
    cts_instance_lay_out(entry.test_case, &entry.instance);
    job = run_traffic_job(soak, &entry);
    if (job != NULL) {
        result = cts_verdict(inventory, &entry, job);
        cts_verdict_rerun_all(inventory->options, result);
        if (result->again[0] != '\0') {
            result->again =
                    cts_result_text(result, "%s --soak-seed %ju", result->again,
                                    (uintmax_t)soak->seed);
        }
        cts_session_add(soak->session, result);
        cts_result_free(result);
        cts_job_free(job);
    }
    free(entry.name);
}

static bool is_spent(void *arg, size_t index)
{
    const reseeding_t *reseeding = arg;

    return reseeding->reported[index] ||
           ((reseeding->runs > 0) && (cts_now() > reseeding->deadline));
}

/* A case is reported once, and then left out of the later rounds. */
static bool on_reseeded(void *arg, size_t index, cts_result_t *result)
{
    reseeding_t *reseeding = arg;

    ++reseeding->runs;
    if (result->status >= CTS_KNOWN) {
        add_finding(reseeding->soak, result, "seeds/");
        reseeding->reported[index] = true;
        ++reseeding->findings;
    }
    return true;
}

static cts_plan_t shuffle_passed(const cts_session_t *session, uint64_t random)
{
    cts_plan_t plan = {0};

    for (size_t i = 0; i < session->plan->count; ++i) {
        if ((session->statuses[i] == CTS_PASS) ||
            (session->statuses[i] == CTS_WARN)) {
            size_t place      = cts_random_in(&random, 0, plan.count);
            cts_entry_t *last = CTS_APPEND(plan.entries, plan.count);

            *last               = plan.entries[place];
            plan.entries[place] = session->plan->entries[i];
        }
    }
    return plan;
}

static void run_seeds(const cts_soak_t *soak)
{
    cts_inventory_t inventory = *soak->session->inventory;
    cts_options_t options     = *inventory.options;
    reseeding_t reseeding     = {.soak = soak,
                                 .plan = shuffle_passed(soak->session, soak->seed),
                                 .deadline = cts_now() + soak->seconds};
    cts_observer_t observer   = {
              .is_done = is_spent, .on_verdict = on_reseeded, .arg = &reseeding};

    reseeding.reported = cts_alloc(reseeding.plan.count * sizeof(bool));
    inventory.options  = &options;
    options.seed       = soak->seed;
    while (cts_run_plan(&inventory, &reseeding.plan, &observer) &&
           (cts_now() < reseeding.deadline) &&
           (reseeding.findings < reseeding.plan.count)) {
        ++options.seed;
    }

    add_total(soak, "soak/seeds", reseeding.deadline - soak->seconds,
              reseeding.runs, reseeding.findings);
    free(reseeding.reported);
    free(reseeding.plan.entries);
}

static bool on_explored(void *arg, cts_result_t *result)
{
    searching_t *searching = arg;
    const char *name       = result->name;
    json_int_t count;

    searching->sequences +=
            json_integer_value(json_object_get(result->extra, "sequences"));
    if (result->status <= CTS_SKIP) {
        return true;
    }
    /* Two causes may shrink to the same steps. */
    cts_json_count(searching->names, name);
    count = json_integer_value(json_object_get(searching->names, name));
    if (count > 1) {
        result->name = cts_result_text(result, "%s/%lld", name, count);
    }
    add_finding(searching->soak, result, "");
    ++searching->findings;
    return true;
}

static void run_explore(const cts_soak_t *soak)
{
    cts_inventory_t inventory = *soak->session->inventory;
    cts_options_t options     = *inventory.options;
    searching_t searching     = {.soak = soak, .names = json_object()};
    bool brief                = soak->seconds < BRIEF_SECONDS;
    double start              = cts_now();

    inventory.options = &options;
    options.seed      = soak->seed;
    cts_explore(
            &(cts_exploration_t){.inventory  = &inventory,
                                 .duration   = brief ? INFINITY : soak->seconds,
                                 .sequences  = brief,
                                 .folder     = options.output,
                                 .on_verdict = on_explored,
                                 .arg        = &searching});
    add_total(soak, "soak/explore", start, searching.sequences,
              searching.findings);
    json_decref(searching.names);
}

static void run_sweep(const cts_soak_t *soak)
{
    static const char *tests[]       = {"*_lat", "*_bw", "get", "fadd"};
    const cts_inventory_t *inventory = soak->session->inventory;
    cts_perf_options_t sweep         = {.tests = {tests, CTS_COUNT(tests)},
                                        .quiet = true};
    double start                     = cts_now();
    size_t i, findings = 0;
    json_t *perf, *verdict;

    if (soak->seconds < BRIEF_SECONDS) {
        sweep.warmup = CTS_EXACTLY(1);
        sweep.loops  = BRIEF_LOOPS;
    }
    perf = cts_perf_run(inventory, &sweep);
    json_array_foreach (json_object_get(perf, "verdicts"), i, verdict) {
        cts_result_t *result = cts_result_from_json(verdict, NULL);

        if (result->status > CTS_SKIP) {
            cts_session_add(soak->session, result);
            ++findings;
        }
        cts_result_free(result);
    }
    cts_folder_write_json(inventory->options->output, CTS_PERF_FILE, perf);
    add_total(soak, "perf/sweep", start,
              json_array_size(json_object_get(perf, "rows")) + findings,
              findings);
    json_decref(perf);
}

const cts_soak_part_t cts_soak_parts[] = {{"soak/traffic", run_traffic},
                                          {"soak/seeds", run_seeds},
                                          {"soak/explore", run_explore},
                                          {"perf/sweep", run_sweep},
                                          {0}};

void cts_soak_run(const cts_soak_t *soak, const cts_case_list_t *list)
{
    cts_soak_t share = *soak;
    size_t parts     = 0;

    for (const cts_soak_part_t *p = cts_soak_parts; p->name != NULL; ++p) {
        parts += cts_matches("soak/*", p->name) &&
                 (json_object_get(list->needs, p->name) != NULL);
    }
    share.seconds /= (double)CTS_MAX(parts, 1);
    for (const cts_soak_part_t *p = cts_soak_parts; p->name != NULL; ++p) {
        if ((json_object_get(list->needs, p->name) != NULL) &&
            (cts_pool_interrupted() == 0)) {
            p->run(&share);
        }
    }
}

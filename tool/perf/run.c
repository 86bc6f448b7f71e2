/*
 * Runs each selected benchmark, one at a time.
 */
#include "entity/memory/kinds.h"
#include "model/registry.h"
#include "perf/benchmark.h"
#include "report/terminal.h"
#include "results/results.h"
#include "runner/launch.h"
#include "runner/manifest.h"
#include "runner/verdict.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/gpu.h>
#include <uct-cts/rail.h>

#define DEFAULT_RAILS       2
#define DEFAULT_WORK_GROUPS 64

/* The time-out is that of one size with up to this many loops. */
#define LOOPS_IN_TIMEOUT 1e5

typedef struct run {
    const cts_inventory_t *inventory;
    const cts_perf_options_t *perf;
    json_t *document;
} run_t;

static bool is_selected(const cts_perf_options_t *perf, const char *test)
{
    bool selected = perf->tests.count == 0;

    for (size_t i = 0; i < perf->tests.count; ++i) {
        selected |= cts_matches(perf->tests.items[i], test);
    }
    return selected;
}

static void check_word(const char *what, const char *word, const char *choices)
{
    if ((word != NULL) && !cts_has_word(choices, word)) {
        cts_die("there is no %s '%s'; the choices are: %s", what, word,
                choices);
    }
}

static void check_glob(const char *glob)
{
    char *names  = NULL;
    bool matches = false;
    cts_perf_test_t test;

    for (size_t i = 0; cts_perf_test_at(i, &test); ++i) {
        cts_add_word(&names, ", ", test.name);
        matches |= cts_matches(glob, test.name);
    }
    if (!matches) {
        cts_die("there is no test '%s'; the choices are: %s", glob, names);
    }
    free(names);
}

void cts_perf_check_options(const cts_perf_options_t *perf,
                            const cts_options_t *options)
{
    bool takes_ranks = false;
    cts_perf_test_t test;

    check_word("form", perf->form, "short, bcopy, zcopy");
    check_word("carrier", perf->protocol, "am, put, get");
    for (size_t i = 0; i < perf->tests.count; ++i) {
        check_glob(perf->tests.items[i]);
    }
    for (size_t i = 0; cts_perf_test_at(i, &test); ++i) {
        takes_ranks |= is_selected(perf, test.name) &&
                       (test.kind >= CTS_PERF_ALL_TO_ALL);
    }
    if (!takes_ranks && (options->layout.ranks > 2)) {
        cts_die("these tests run between 2 ranks, not %u; alltoall_put, "
                "alltoall_get and the collectives take more",
                options->layout.ranks);
    }
}

static cts_job_t *run_job(const run_t *run,
                          const cts_perf_benchmark_t *benchmark)
{
    const cts_entry_t *entry     = &benchmark->entry;
    const cts_bench_plan_t *plan = &benchmark->plan;
    uint64_t numbers[sizeof(*plan) / sizeof(uint64_t)];
    char arguments[CTS_COUNT(numbers) * 24], *end = arguments;
    cts_task_t *task;
    cts_job_t *job;

    memcpy(numbers, plan, sizeof(numbers));
    for (size_t i = 0; i < CTS_COUNT(numbers); ++i) {
        end += snprintf(end, 24, "%ju ", (uintmax_t)numbers[i]);
    }
    job  = cts_launch_prepare(run->inventory, entry->test_case, entry->dut,
                              &entry->instance, arguments);
    task = job->task;
    /* The user chooses the sizes, and limits.c has held them against the host.
     */
    job->memory_bound = run->inventory->options->rank_memory * CTS_MIB;
    job->timeout *=
            __builtin_popcountll(plan->steps) *
            (1 + ((double)(plan->warmup + plan->loops + plan->large_loops) /
                  LOOPS_IN_TIMEOUT));
    CTS_COPY(task->rules, entry->test_case->rules);
    cts_launch_brief(run->inventory, job, entry->name);
    cts_pool_start(run->inventory->pool, job);
    return cts_pool_wait(run->inventory->pool);
}

static void show(const cts_perf_benchmark_t *benchmark, const json_t *rows,
                 const cts_result_t *verdict)
{
    json_t *axes = cts_perf_axes(benchmark);
    char *name   = cts_perf_benchmark_name(axes);

    printf("\n%s\n", name);
    cts_perf_print(rows);
    if (verdict->status == CTS_SKIP) {
        printf("  not measured: %s\n", verdict->reason);
    } else if (json_object_get(verdict->extra, "left_out") != NULL) {
        printf("  not measured: %s\n",
               cts_json_get_text(verdict->extra, "left_out"));
    }
    if (verdict->status > CTS_SKIP) {
        cts_print_failure(verdict, "", true);
    }
    fflush(stdout);
    free(name);
    json_decref(axes);
}

static void record(const run_t *run, const cts_perf_benchmark_t *benchmark,
                   const cts_job_t *job)
{
    cts_result_t *verdict = cts_verdict(run->inventory, &benchmark->entry, job);
    bool has_run = (job != NULL) && (job != benchmark->entry.dut->problem);
    json_t *rows = has_run ? cts_perf_rows(benchmark, job) : json_array();

    if (has_run && (benchmark->entry.skip != NULL)) {
        cts_json_set_text(verdict->extra, "left_out", "%s",
                          benchmark->entry.skip);
    }
    cts_verdict_rerun_all(run->inventory->options, verdict);
    if (!run->perf->quiet) {
        show(benchmark, rows, verdict);
    }
    json_array_extend(json_object_get(run->document, "rows"), rows);
    json_array_append_new(json_object_get(run->document, "verdicts"),
                          cts_result_to_json(verdict));
    cts_result_free(verdict);
    json_decref(rows);
}

static char *name_of(const cts_perf_benchmark_t *benchmark)
{
    json_t *axes       = cts_perf_axes(benchmark);
    const char *memory = cts_json_get_text(axes, "memory");
    char axis[32]      = "", *name;

    if (benchmark->plan.rails > 0) {
        snprintf(axis, sizeof(axis), "/rails_%ju",
                 (uintmax_t)benchmark->plan.rails);
    } else if (benchmark->plan.work_groups > 0) {
        snprintf(axis, sizeof(axis), "/work_groups_%u",
                 (unsigned)benchmark->plan.work_groups);
    }
    name = cts_format("%s/%s/perf/%s%s%s%s", benchmark->entry.dut->resource.tl,
                      benchmark->entry.dut->resource.device,
                      benchmark->test.name, axis,
                      (memory[0] != '\0') ? "/" : "", memory);
    json_decref(axes);
    return name;
}

static void run_benchmark(const run_t *run, cts_perf_benchmark_t benchmark)
{
    cts_entry_t *entry = &benchmark.entry;
    cts_job_t *job;

    entry->name = name_of(&benchmark);
    if (entry->dut->problem != NULL) {
        record(run, &benchmark, entry->dut->problem);
    } else {
        entry->skip = cts_entry_unmet(run->inventory, entry);
        if (entry->skip == NULL) {
            entry->skip = cts_perf_plan(&benchmark, run->perf);
        }
        if (benchmark.plan.steps == 0) {
            record(run, &benchmark, NULL);
        } else if ((job = run_job(run, &benchmark)) != NULL) {
            record(run, &benchmark, job);
            cts_job_free(job);
        }
    }
    free(entry->name);
    free(entry->skip);
}

static void lay_out(const cts_inventory_t *inventory,
                    cts_perf_benchmark_t *benchmark)
{
    cts_entry_t *entry   = &benchmark->entry;
    cts_layout_t *wanted = &entry->instance.wanted;
    bool is_pair         = benchmark->test.kind < CTS_PERF_ALL_TO_ALL;
    bool spreads = is_pair ? (benchmark->test.kind == CTS_PERF_STRIPED) :
                             (inventory->options->devices.count > 1);

    entry->test_case =
            cts_case_find("perf", spreads ? "all_devices" : "one_device");
    entry->instance =
            cts_instance_default(inventory, entry->test_case, entry->dut);
    if (is_pair) {
        /* A pair is two ranks, or one rank that is connected to itself. */
        wanted->ranks =
                (entry->dut->resource.in_process || (wanted->ranks == 1)) ? 1 :
                                                                            2;
        wanted->threads |= wanted->per_process > 1;
    }
    cts_instance_lay_out(entry->test_case, &entry->instance);
}

static bool takes_memory(const run_t *run, const cts_entry_t *entry)
{
    return ((run->inventory->options->memories.count > 0) ||
            cts_kinds_are_plain(&entry->instance)) &&
           cts_kinds_apply(entry->test_case, &entry->instance);
}

static bool goes_on(const cts_inventory_t *inventory)
{
    return (cts_pool_interrupted() == 0) &&
           (cts_pool_loss(inventory->pool) == NULL);
}

static void run_memories(const run_t *run, cts_perf_benchmark_t *benchmark)
{
    cts_instance_t *instance = &benchmark->entry.instance;

    for (size_t l = 0; cts_memory_kinds[l] != NULL; ++l) {
        for (size_t r = 0; cts_memory_kinds[r] != NULL; ++r) {
            instance->local  = cts_memory_kinds[l];
            instance->remote = cts_memory_kinds[r];
            if (goes_on(run->inventory) &&
                cts_select_memory(run->inventory, instance->local,
                                  instance->remote) &&
                takes_memory(run, &benchmark->entry)) {
                run_benchmark(run, *benchmark);
            }
        }
    }
}

/* Other transports are not told that they lack it, unless it is asked for. */
static void run_kernel_test(const run_t *run, cts_perf_benchmark_t benchmark)
{
    unsigned most = (run->perf->work_groups != 0) ? run->perf->work_groups :
                                                    DEFAULT_WORK_GROUPS;

    benchmark.plan.rails = 0;
    if (!cts_resource_has_device_ep(&benchmark.entry.dut->resource)) {
        if (run->perf->tests.count > 0) {
            run_benchmark(run, benchmark);
        }
        return;
    }
    for (unsigned groups = 1; benchmark.plan.work_groups < most; groups *= 4) {
        benchmark.plan.work_groups = CTS_MIN(groups, most);
        run_memories(run, &benchmark);
    }
}

static void run_dut(const run_t *run, const cts_dut_t *dut)
{
    cts_perf_benchmark_t benchmark = {.entry.dut = dut};

    for (; cts_perf_test_at(benchmark.plan.test, &benchmark.test);
         ++benchmark.plan.test) {
        bool striped   = benchmark.test.kind == CTS_PERF_STRIPED;
        unsigned rails = run->perf->rails;

        if (!is_selected(run->perf, benchmark.test.name)) {
            continue;
        }
        lay_out(run->inventory, &benchmark);
        if (benchmark.test.by_kernel) {
            run_kernel_test(run, benchmark);
            continue;
        }
        if (rails == 0) {
            rails = CTS_MAX(benchmark.entry.instance.devices, DEFAULT_RAILS);
            rails = CTS_MIN(rails, CTS_RAILS_MAX);
        }
        for (benchmark.plan.rails = striped;
             benchmark.plan.rails <= (striped ? rails : 0);
             ++benchmark.plan.rails) {
            run_memories(run, &benchmark);
        }
    }
}

json_t *cts_perf_run(const cts_inventory_t *inventory,
                     const cts_perf_options_t *perf)
{
    json_t *manifest = cts_manifest(inventory);
    run_t run        = {inventory, perf,
                        json_pack("{si so sI s[] s[]}", "format", CTS_RESULTS_FORMAT,
                                  "manifest", manifest, "seed",
                                  (json_int_t)inventory->options->seed, "rows",
                                  "verdicts")};

    if (!perf->quiet) {
        cts_print_heading("", manifest, 0, inventory->options->seed);
    }
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_dut_t *dut = &inventory->duts[i];

        if ((dut->variant == NULL) &&
            (dut->resource.resource_type == CTS_RESOURCE_IFACE)) {
            run_dut(&run, dut);
        }
    }
    if (cts_pool_loss(inventory->pool) != NULL) {
        cts_result_t *loss = cts_verdict_host_lost(inventory);

        cts_print_failure(loss, "", false);
        json_array_append_new(json_object_get(run.document, "verdicts"),
                              cts_result_to_json(loss));
        cts_result_free(loss);
    }
    json_object_set_new(run.document, "complete",
                        json_boolean(goes_on(inventory)));
    return run.document;
}

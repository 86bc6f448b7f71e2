/*
 * Runs each selected series, one at a time.
 */
#include "entity/memory/memory.h"
#include "hosts/cluster.h"
#include "model/registry.h"
#include "perf/series.h"
#include "report/manifest.h"
#include "report/terminal.h"
#include "results/results.h"
#include "runner/launch.h"
#include "runner/verdict.h"

#include <stdlib.h>

#define DEFAULT_RAILS 2

/* The time-out is that of one size with up to this many loops. */
#define LOOPS_IN_TIMEOUT 1e5

typedef struct sweep {
    const cts_inventory_t *inventory;
    const cts_perf_options_t *perf;
    json_t *document;
} sweep_t;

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

static cts_job_t *run_job(const sweep_t *sweep, const cts_perf_series_t *series)
{
    const cts_entry_t *entry      = &series->entry;
    const cts_series_plan_t *plan = &series->plan;
    uint64_t numbers[sizeof(*plan) / sizeof(uint64_t)];
    char arguments[CTS_COUNT(numbers) * 24], *end = arguments;
    cts_task_t *task;
    cts_job_t *job;

    memcpy(numbers, plan, sizeof(numbers));
    for (size_t i = 0; i < CTS_COUNT(numbers); ++i) {
        end += snprintf(end, 24, "%ju ", (uintmax_t)numbers[i]);
    }
    job  = cts_launch_prepare(sweep->inventory, entry->test_case, entry->target,
                              &entry->instance, arguments);
    task = job->task;
    job->timeout *=
            __builtin_popcountll(plan->steps) *
            (1 + ((double)(plan->warmup + plan->loops + plan->large_loops) /
                  LOOPS_IN_TIMEOUT));
    CTS_COPY(task->rules, entry->test_case->rules);
    cts_cluster_brief(sweep->inventory->cluster, job, entry->name);
    cts_pool_start(sweep->inventory->pool, job);
    return cts_pool_wait(sweep->inventory->pool);
}

static json_t *command_line(const cts_options_t *options)
{
    json_t *command;
    char *line;
    size_t size;
    FILE *text = open_memstream(&line, &size);

    fputs("uct-cts", text);
    for (char **word = options->command_line + 1; *word != NULL; ++word) {
        char *quoted = cts_shell_quote(*word);

        fprintf(text, " %s", quoted);
        free(quoted);
    }
    fclose(text);
    command = cts_json_text(line);
    free(line);
    return command;
}

static void show(const cts_perf_series_t *series, const json_t *rows,
                 const json_t *verdict)
{
    json_t *axes = cts_perf_axes(series);
    char *name   = cts_perf_series_name(axes);

    printf("\n%s\n", name);
    cts_perf_print(rows);
    if (cts_result_status(verdict) == CTS_SKIP) {
        printf("  not measured: %s\n", cts_json_get_text(verdict, "reason"));
    } else if (json_object_get(verdict, "left_out") != NULL) {
        printf("  not measured: %s\n", cts_json_get_text(verdict, "left_out"));
    }
    if (cts_result_status(verdict) > CTS_SKIP) {
        cts_print_failure(verdict, "", true);
    }
    fflush(stdout);
    free(name);
    json_decref(axes);
}

static void record(const sweep_t *sweep, const cts_perf_series_t *series,
                   const cts_job_t *job)
{
    json_t *verdict = cts_verdict(sweep->inventory, &series->entry, job);
    bool has_run    = (job != NULL) && (job != series->entry.target->problem);
    json_t *rows    = has_run ? cts_perf_rows(series, job) : json_array();

    if (has_run && (series->entry.skip != NULL)) {
        cts_json_set_text(verdict, "left_out", "%s", series->entry.skip);
    }
    if (json_object_get(verdict, "again") != NULL) {
        json_object_set_new(verdict, "again",
                            command_line(sweep->inventory->options));
    }
    if (!sweep->perf->quiet) {
        show(series, rows, verdict);
    }
    json_array_extend(json_object_get(sweep->document, "rows"), rows);
    json_array_append_new(json_object_get(sweep->document, "verdicts"),
                          verdict);
    json_decref(rows);
}

static char *name_of(const cts_perf_series_t *series)
{
    json_t *axes       = cts_perf_axes(series);
    const char *memory = cts_json_get_text(axes, "memory");
    char rails[32]     = "", *name;

    if (series->plan.rails > 0) {
        snprintf(rails, sizeof(rails), "/rails_%ju",
                 (uintmax_t)series->plan.rails);
    }
    name = cts_format("%s/%s/perf/%s%s%s%s", series->entry.target->resource.tl,
                      series->entry.target->resource.device, series->test.name,
                      rails, (memory[0] != '\0') ? "/" : "", memory);
    json_decref(axes);
    return name;
}

static void run_series(const sweep_t *sweep, cts_perf_series_t series)
{
    cts_entry_t *entry = &series.entry;
    cts_job_t *job;

    entry->name = name_of(&series);
    if (entry->target->problem != NULL) {
        record(sweep, &series, entry->target->problem);
    } else {
        entry->skip = cts_seats_unmet(sweep->inventory, entry->target,
                                      entry->test_case, &entry->instance);
        if (entry->skip == NULL) {
            entry->skip = cts_perf_plan(&series, sweep->perf);
        }
        if (series.plan.steps == 0) {
            record(sweep, &series, NULL);
        } else if ((job = run_job(sweep, &series)) != NULL) {
            record(sweep, &series, job);
            cts_job_free(job);
        }
    }
    free(entry->name);
    free(entry->skip);
}

static void lay_out(const cts_inventory_t *inventory, cts_perf_series_t *series)
{
    cts_entry_t *entry   = &series->entry;
    cts_layout_t *wanted = &entry->instance.wanted;
    bool is_pair         = series->test.kind < CTS_PERF_ALL_TO_ALL;
    bool spreads         = is_pair ? (series->test.kind == CTS_PERF_STRIPED) :
                                     (inventory->options->devices.count > 1);

    entry->test_case =
            cts_case_find("perf", spreads ? "all_devices" : "one_device");
    entry->instance =
            cts_instance_default(inventory, entry->test_case, entry->target);
    if (is_pair) {
        /* Each end needs a thread, unless it is its own peer. */
        wanted->ranks =
                (entry->target->resource.in_process || (wanted->ranks == 1)) ?
                        1 :
                        2;
        wanted->threads |= wanted->per_process > 1;
    }
    cts_instance_lay_out(entry->test_case, &entry->instance);
}

static bool takes_memory(const sweep_t *sweep, const cts_entry_t *entry)
{
    return ((sweep->inventory->options->memories.count > 0) ||
            cts_kinds_are_plain(&entry->instance)) &&
           cts_kinds_apply(entry->test_case, &entry->instance);
}

static bool goes_on(const cts_inventory_t *inventory)
{
    return (cts_pool_interrupted() == 0) &&
           (cts_pool_loss(inventory->pool) == NULL);
}

static void run_memories(const sweep_t *sweep, cts_perf_series_t *series)
{
    cts_instance_t *instance = &series->entry.instance;

    for (size_t l = 0; cts_memory_kinds[l] != NULL; ++l) {
        for (size_t r = 0; cts_memory_kinds[r] != NULL; ++r) {
            instance->local  = cts_memory_kinds[l];
            instance->remote = cts_memory_kinds[r];
            if (goes_on(sweep->inventory) &&
                cts_select_memory(sweep->inventory, instance->local,
                                  instance->remote) &&
                takes_memory(sweep, &series->entry)) {
                run_series(sweep, *series);
            }
        }
    }
}

static void run_target(const sweep_t *sweep, const cts_target_t *target)
{
    cts_perf_series_t series = {.entry.target = target};

    for (; cts_perf_test_at(series.plan.test, &series.test);
         ++series.plan.test) {
        bool striped   = series.test.kind == CTS_PERF_STRIPED;
        unsigned rails = sweep->perf->rails;

        if (!is_selected(sweep->perf, series.test.name)) {
            continue;
        }
        lay_out(sweep->inventory, &series);
        if (rails == 0) {
            rails = CTS_MAX(series.entry.instance.devices, DEFAULT_RAILS);
            rails = CTS_MIN(rails, CTS_RAILS_MAX);
        }
        for (series.plan.rails = striped;
             series.plan.rails <= (striped ? rails : 0); ++series.plan.rails) {
            run_memories(sweep, &series);
        }
    }
}

json_t *cts_perf_run(const cts_inventory_t *inventory,
                     const cts_perf_options_t *perf)
{
    json_t *manifest = cts_manifest(inventory);
    sweep_t sweep    = {inventory, perf,
                        json_pack("{si so sI s[] s[]}", "format",
                                  CTS_RESULTS_FORMAT, "manifest", manifest, "seed",
                                  (json_int_t)inventory->options->seed, "rows",
                                  "verdicts")};

    if (!perf->quiet) {
        cts_terminal_t terminal = {.style = CTS_STYLE_LINES};

        cts_terminal_begin(&terminal, manifest, inventory->options->seed);
        json_decref(terminal.defect_passes);
    }
    for (size_t i = 0; i < inventory->target_count; ++i) {
        const cts_target_t *target = &inventory->targets[i];

        if ((target->variant == NULL) &&
            (target->resource.resource_type == CTS_RESOURCE_IFACE)) {
            run_target(&sweep, target);
        }
    }
    if (cts_pool_loss(inventory->pool) != NULL) {
        json_t *loss = cts_verdict_host_lost(inventory);

        cts_print_failure(loss, "", false);
        json_array_append_new(json_object_get(sweep.document, "verdicts"),
                              loss);
    }
    json_object_set_new(sweep.document, "complete",
                        json_boolean(goes_on(inventory)));
    return sweep.document;
}

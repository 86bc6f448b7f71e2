/* Plans and runs a round with the runner's own planner, on a narrowed copy of
 * the inventory. */
#include "doctor/doctor.h"

#include "runner/limits.h"
#include "runner/run.h"

#include <stdlib.h>
#include <string.h>

typedef struct host_record {
    unsigned hung_with; /* The first peer of a time-out, plus 1 */
    bool hangs;         /* It has also hung with another */
} host_record_t;

typedef struct progress {
    cts_doctor_t *doctor;
    const cts_round_t *round;
    cts_plan_t plan;
    cts_reading_t *readings; /* By entry */
    uint8_t *statuses;       /* By entry */
    host_record_t hosts[CTS_RANKS_MAX];
} progress_t;

static cts_host_pair_t pair_of(const cts_entry_t *entry)
{
    const cts_placement_t *ends = entry->dut->placements;

    return (ends == NULL) ? (cts_host_pair_t){0} :
                            (cts_host_pair_t){ends[0].host, ends[1].host};
}

/* Each further pair with a host that hangs would only cost another time-out. */
static bool is_pointless(void *arg, size_t index)
{
    const progress_t *progress = arg;
    cts_host_pair_t pair       = pair_of(&progress->plan.entries[index]);

    return progress->hosts[pair.from].hangs || progress->hosts[pair.to].hangs;
}

static void note_hang(host_record_t *host, unsigned peer)
{
    host->hung_with = (host->hung_with != 0) ? host->hung_with : peer + 1;
    host->hangs |= host->hung_with != peer + 1;
}

static void note_warnings(json_t *warnings, const cts_job_t *job)
{
    char *log = cts_printable(job->log, job->log_length), *rest = log;
    char text[CTS_WORD_MAX];

    for (const char *line; (line = strsep(&rest, "\n")) != NULL;) {
        if (cts_matches("rank*UCX?WARN* rank*UCX?ERROR*", line) &&
            (sscanf(line, "%*[^:]: UCX %*s %*s %511[^\n]", text) == 1)) {
            cts_notice(warnings, "UCX warns: %s", text);
        }
    }
    free(log);
}

static void on_job(void *arg, size_t index, const cts_job_t *job)
{
    progress_t *progress = arg;

    if (progress->round->transports != NULL) {
        return;
    }
    if (job->record_count > 0) {
        json_decref(progress->readings[index].choice);
        progress->readings[index].choice =
                cts_choice_parse((const char *)job->records[0]->data);
    }
    if (progress->round->settings.count == 0) {
        note_warnings(progress->doctor->warnings, job);
    }
}

static bool on_verdict(void *arg, size_t index, cts_result_t *result)
{
    progress_t *progress     = arg;
    const cts_entry_t *entry = &progress->plan.entries[index];
    cts_reading_t *reading   = &progress->readings[index];
    json_t *copy;

    /* A run may leave out what does not fit the host, but a job cannot. */
    if (strcmp(result->finding, CTS_HOST_LIMIT) == 0) {
        result->status = CTS_BROKEN;
    }
    copy     = cts_result_to_json(result);
    *reading = (cts_reading_t){.result = cts_result_from_json(copy, NULL),
                               .pair   = pair_of(entry),
                               .memory = entry->instance.local,
                               .choice = reading->choice};
    json_decref(copy);
    CTS_COPY(reading->kind, entry->instance.param);
    progress->statuses[index] = result->status;
    if (result->status == CTS_TIMEOUT) {
        note_hang(&progress->hosts[reading->pair.from], reading->pair.to);
        note_hang(&progress->hosts[reading->pair.to], reading->pair.from);
    }
    return true;
}

static void on_suspect(void *arg, cts_result_t *result)
{
    progress_t *progress = arg;

    if (json_object_get(progress->doctor->recorded, result->name) == NULL) {
        cts_notice(progress->round->suspects, "%s", result->reason);
        cts_doctor_record(progress->doctor, result);
    }
}

static void choose_duts(const cts_inventory_t *whole, const char *transports,
                        cts_inventory_t *narrow)
{
    narrow->duts      = NULL;
    narrow->dut_count = 0;
    for (const cts_dut_t *dut = whole->duts;
         dut < whole->duts + whole->dut_count; ++dut) {
        char *name =
                cts_format("%s/%s", dut->resource.tl, dut->resource.device);

        if ((dut->resource.resource_type == CTS_RESOURCE_UCP) ?
                    (transports == NULL) :
                    ((transports != NULL) && cts_matches(transports, name))) {
            *CTS_APPEND(narrow->duts, narrow->dut_count) = *dut;
        }
        free(name);
    }
}

static cts_list_t split(const char *words)
{
    cts_list_t list = {0};

    CTS_FOR_WORDS (word, words) {
        *CTS_APPEND(list.items, list.count) = cts_format("%s", word);
    }
    return list;
}

static void free_list(cts_list_t *list)
{
    for (size_t i = 0; i < list->count; ++i) {
        free((char *)list->items[i]);
    }
    free(list->items);
}

static void run_plan(progress_t *progress, const cts_inventory_t *inventory,
                     cts_readings_t *readings)
{
    cts_observer_t observer = {.is_done    = is_pointless,
                               .on_job     = on_job,
                               .on_verdict = on_verdict,
                               .arg        = progress};
    size_t count            = progress->plan.count;

    progress->readings = cts_alloc(count * sizeof(cts_reading_t));
    progress->statuses = memset(cts_alloc(count), CTS_SKIP, count);
    progress->doctor->has_stopped =
            !cts_run_plan(inventory, &progress->plan, &observer);
    if (progress->round->suspects != NULL) {
        cts_report_suspects(inventory, &progress->plan, progress->statuses,
                            on_suspect, progress);
    }
    for (size_t i = 0; i < count; ++i) {
        if (progress->readings[i].result != NULL) {
            *CTS_APPEND(readings->items, readings->count) =
                    progress->readings[i];
        } else {
            json_decref(progress->readings[i].choice);
        }
    }
    free(progress->readings);
    free(progress->statuses);
}

void cts_round_run(cts_doctor_t *doctor, const cts_round_t *round,
                   cts_readings_t *readings)
{
    cts_inventory_t inventory = *doctor->inventory;
    cts_options_t options     = *inventory.options;
    progress_t progress       = {.doctor = doctor, .round = round};

    options.filters   = split(round->filters);
    options.settings  = round->settings;
    inventory.options = &options;
    choose_duts(doctor->inventory, round->transports, &inventory);
    if (!doctor->has_stopped && (inventory.dut_count > 0)) {
        progress.plan = cts_plan_make(&inventory);
        if (inventory.cluster != NULL) {
            cts_host_pairs_spread_over(&inventory, &progress.plan, round->pairs,
                                       round->pair_count);
        }
        run_plan(&progress, &inventory, readings);
        cts_plan_free(&progress.plan);
    }
    free(inventory.duts);
    free_list(&options.filters);
}

void cts_readings_free(cts_readings_t *readings)
{
    for (size_t i = 0; i < readings->count; ++i) {
        cts_result_free(readings->items[i].result);
        json_decref(readings->items[i].choice);
    }
    free(readings->items);
}

cts_reach_t cts_reach_of(const cts_result_t *exchange)
{
    if (!cts_status_is_red(exchange->status, true)) {
        return CTS_ALL_PASS;
    }
    if (strcmp(exchange->rule, "UCP-07") == 0) {
        return CTS_NO_ATOMICS;
    }
    return cts_matches("UCP-0[456] UCP-10", exchange->rule) ? CTS_NO_TRANSFERS :
                                                              CTS_NO_ENDPOINT;
}

cts_reach_t cts_round_try(cts_doctor_t *doctor, cts_host_pair_t pair,
                          const char *settings)
{
    cts_round_t round = {
            .filters = "*/exchange/all*", .pairs = &pair, .pair_count = 1};
    char *lines = cts_format("%s", settings), *rest = lines;
    cts_readings_t readings = {0};
    cts_reach_t reach;

    while ((rest != NULL) && (rest[0] != '\0') &&
           (round.settings.count < CTS_SETTINGS_MAX)) {
        *CTS_APPEND(round.settings.items, round.settings.count) =
                strsep(&rest, " ");
    }
    cts_round_run(doctor, &round, &readings);
    reach = doctor->has_stopped ? CTS_NO_ENDPOINT : CTS_ALL_PASS;
    for (size_t i = 0; i < readings.count; ++i) {
        reach = CTS_MIN(reach, cts_reach_of(readings.items[i].result));
    }
    cts_readings_free(&readings);
    free(round.settings.items);
    free(lines);
    return reach;
}

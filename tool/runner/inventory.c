#include "runner/inventory.h"

#include "entity/memory/memory.h"
#include "hosts/cluster.h"
#include "model/registry.h"
#include "runner/launch.h"

#include <stdlib.h>
#include <string.h>

/* A short --timeout is meant for the cases. */
#define PROBE_TIMEOUT 60.0

static const cts_target_t no_target;

static cts_job_t *prepare_probe(const cts_inventory_t *inventory,
                                const char *name, const cts_target_t *target,
                                const char *arguments)
{
    const cts_case_t *probe = cts_case_find("probe", name);
    cts_instance_t instance = cts_instance_default(inventory, probe, target);
    cts_job_t *job =
            cts_launch_prepare(inventory, probe, target, &instance, arguments);
    cts_task_t *task = job->task;

    job->timeout       = CTS_MAX(job->timeout, PROBE_TIMEOUT);
    task->wait_timeout = job->timeout / 2;
    CTS_COPY(task->rules, "IFACE-01");
    return job;
}

static cts_job_t *run_job(const cts_inventory_t *inventory, cts_job_t *job)
{
    cts_pool_start(inventory->pool, job);
    return cts_launch_wait(inventory);
}

static cts_job_t *probe_or_die(const cts_inventory_t *inventory,
                               const char *name)
{
    cts_job_t *job =
            run_job(inventory, prepare_probe(inventory, name, &no_target, ""));

    if (job->finding_count > 0) {
        cts_die("cannot use this UCX: %s\n%s", job->findings[0].message,
                cts_printable(job->log, job->log_length));
    }
    return job;
}

/* False if the probe did not get as far as a record of this size. */
static bool read_record(const cts_job_t *job, size_t index, void *record,
                        size_t size)
{
    bool present = (index < job->record_count) &&
                   (job->records[index]->length == size);

    if (present) {
        memcpy(record, job->records[index]->data, size);
    }
    return present;
}

static void probe_host(cts_inventory_t *inventory)
{
    cts_job_t *job = probe_or_die(inventory, "library");

    read_record(job, 0, &inventory->library, sizeof(inventory->library));
    cts_job_free(job);

    job = probe_or_die(inventory, "resources");
    for (size_t i = 0; i < job->record_count; ++i) {
        cts_resource_t *resource =
                CTS_APPEND(inventory->resources, inventory->resource_count);

        read_record(job, i, resource, sizeof(*resource));
    }
    cts_job_free(job);

    job                      = probe_or_die(inventory, "memory");
    inventory->memory_absent = cts_alloc(job->record_count * sizeof(char *));
    for (size_t i = 0; i < job->record_count; ++i) {
        if (job->records[i]->length > 0) {
            inventory->memory_absent[i] =
                    cts_format("%s", job->records[i]->data);
        }
    }
    cts_job_free(job);
}

/* Any shared-memory transport can answer for the whole library. */
static void probe_parameter_checks(cts_inventory_t *inventory)
{
    bool answered = false;

    for (size_t i = 0; (i < inventory->resource_count) && !answered; ++i) {
        cts_target_t target = {.resource = inventory->resources[i]};
        cts_job_t *job;

        if ((target.resource.device_type == UCT_DEVICE_TYPE_SHM) &&
            cts_resource_is_software(&target.resource)) {
            job = run_job(inventory,
                          prepare_probe(inventory, "checks", &target, ""));
            answered =
                    read_record(job, 0, &inventory->library.checks_parameters,
                                sizeof(bool));
            cts_job_free(job);
        }
    }
}

static void add_targets(cts_inventory_t *inventory,
                        const cts_resource_t *resource)
{
    const cts_resource_t *peer   = cts_select_peer(inventory, resource);
    const cts_variant_t *variant = NULL;
    size_t next                  = 0;

    do {
        cts_target_t *target =
                CTS_APPEND(inventory->targets, inventory->target_count);

        target->resource = *resource;
        target->variant  = variant;
        if (peer != NULL) {
            target->peer  = cts_alloc(sizeof(*peer));
            *target->peer = *peer;
        }
    } while (!resource->unlisted &&
             ((variant = cts_variant_at(resource, next++)) != NULL));
}

static void probe_settings(const cts_inventory_t *inventory,
                           const cts_target_t *target, const char *lines,
                           bool *found, char **keys)
{
    const cts_list_t *settings = &inventory->options->settings;
    cts_job_t *job = prepare_probe(inventory, "settings", target, lines);
    cts_settings_probe_t probe;
    bool answered;

    /* The probe tries them one by one instead. */
    ((cts_task_t *)job->task)->settings[0][0] = '\0';
    answered = read_record(run_job(inventory, job), 0, &probe, sizeof(probe));
    for (size_t i = 0; answered && (i < settings->count); ++i) {
        found[i] |= probe.statuses[i] == UCS_OK;
        if ((probe.statuses[i] != UCS_OK) &&
            (probe.statuses[i] != UCS_ERR_NO_ELEM)) {
            cts_die("%s refuses the value in --config %s\n%s",
                    target->resource.tl, settings->items[i],
                    cts_printable(job->log, job->log_length));
        }
    }
    CTS_FOR_WORDS (key, answered ? probe.keys : NULL) {
        cts_add_word(keys, ", ", key);
    }
    cts_job_free(job);
}

static void check_settings(const cts_inventory_t *inventory)
{
    const cts_list_t *settings = &inventory->options->settings;
    char lines[(CTS_SETTINGS_MAX * CTS_SETTING_MAX) + 1] = "", *end = lines;
    bool found[CTS_SETTINGS_MAX] = {false};
    char *keys                   = NULL;

    for (size_t i = 0; i < settings->count; ++i) {
        end = stpcpy(stpcpy(end, settings->items[i]), "\n");
    }
    for (size_t i = 0; (settings->count > 0) && (i < inventory->target_count);
         ++i) {
        if (inventory->targets[i].variant == NULL) {
            probe_settings(inventory, &inventory->targets[i], lines, found,
                           &keys);
        }
    }
    for (size_t i = 0; i < settings->count; ++i) {
        if (!found[i]) {
            cts_die("no selected resource has the key of --config %s; the "
                    "choices are: %s",
                    settings->items[i], (keys != NULL) ? keys : "none");
        }
    }
    free(keys);
}

static void take_answer(cts_job_t *job)
{
    cts_target_t *target = job->arg;

    if ((job->finding_count > 0) &&
        job->findings[job->finding_count - 1].ends_case &&
        ((job->record_count == 0) || (job->findings[0].status == CTS_BROKEN))) {
        target->problem = job;
        return;
    }
    read_record(job, 0, &target->resource, sizeof(target->resource));
    if (target->peer != NULL) {
        target->peer->attr       = target->resource.attr;
        target->peer->in_process = target->resource.in_process;
    }
    cts_job_free(job);
}

static void open_targets(cts_inventory_t *inventory)
{
    unsigned jobs = cts_inventory_jobs(inventory);

    for (size_t i = 0; i < inventory->target_count; ++i) {
        cts_job_t *job =
                prepare_probe(inventory, "query", &inventory->targets[i], "");

        job->arg = &inventory->targets[i];
        cts_pool_start(inventory->pool, job);
        if (cts_pool_running(inventory->pool) == jobs) {
            take_answer(cts_launch_wait(inventory));
        }
    }
    while (cts_pool_running(inventory->pool) > 0) {
        take_answer(cts_launch_wait(inventory));
    }
}

cts_inventory_t *cts_inventory_take(const cts_options_t *options)
{
    cts_inventory_t *inventory = cts_alloc(sizeof(*inventory));
    size_t *selected, count;

    inventory->options = options;
    inventory->pool    = cts_pool_create(&cts_task_program);
    cts_cluster_form(inventory);
    probe_host(inventory);
    cts_select_check_memory(inventory);

    selected = cts_select_resources(inventory, &count);
    for (size_t i = 0; i < count; ++i) {
        add_targets(inventory, &inventory->resources[selected[i]]);
    }
    free(selected);

    check_settings(inventory);
    probe_parameter_checks(inventory);
    open_targets(inventory);
    cts_cluster_gather(inventory);
    return inventory;
}

void cts_inventory_free(cts_inventory_t *inventory)
{
    cts_pool_destroy(inventory->pool);
    cts_cluster_free(inventory);
    for (size_t i = 0; i < inventory->target_count; ++i) {
        if (inventory->targets[i].problem != NULL) {
            cts_job_free(inventory->targets[i].problem);
        }
        free(inventory->targets[i].peer);
    }
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        free(inventory->memory_absent[i]);
    }
    free(inventory->memory_absent);
    free(inventory->targets);
    free(inventory->resources);
    free(inventory);
}

unsigned cts_inventory_jobs(const cts_inventory_t *inventory)
{
    const cts_options_t *options = inventory->options;
    cpu_set_t cpus               = options->cpus;

    if (options->jobs != 0) {
        return options->jobs;
    }
    for (size_t i = 0; i < inventory->target_count; ++i) {
        if (!cts_resource_is_software(&inventory->targets[i].resource)) {
            return 1;
        }
    }
    if (!options->has_cpus &&
        (sched_getaffinity(0, sizeof(cpus), &cpus) != 0)) {
        return 1;
    }
    /* A case has two ranks, which on a small host may share a core. */
    return CTS_MAX(CTS_MIN(CPU_COUNT(&cpus), 4), CPU_COUNT(&cpus) / 2);
}

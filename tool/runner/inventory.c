#include "runner/inventory.h"

#include "entity/memory/kinds.h"
#include "model/registry.h"
#include "runner/launch.h"
#include "runner/limits.h"
#include "runner/placement.h"
#include "runner/plan.h"
#include "runner/probe.h"
#include "runner/site.h"

#include <stdlib.h>
#include <string.h>

/* A real job shares its devices too. */
#define APPLICATION_JOBS 2

static cts_job_t *probe(const cts_inventory_t *inventory, const char *name)
{
    return cts_probe_run(inventory,
                         cts_probe_prepare(inventory, name, NULL, ""));
}

static cts_job_t *require_answer(const cts_inventory_t *inventory,
                                 cts_job_t *job)
{
    if (job->finding_count > 0) {
        const char *problem;
        json_t *text;

        json_object_foreach (inventory->problems, problem, text) {
            fprintf(stderr, "uct-cts: %s\n", json_string_value(text));
        }
        cts_die("cannot use this UCX: %s\n%s", job->findings[0].message,
                cts_printable(job->log, job->log_length));
    }
    return job;
}

/* Gives whether the probe ended inside one component. That then becomes a
 * resource that does not open, and the next probe passes it by. */
static bool isolate_component(cts_inventory_t *inventory, const cts_job_t *job)
{
    const cts_finding_t *finding;
    cts_resource_t *resource;
    char name[CTS_NAME_MAX];
    const char *fact;

    if (job->finding_count == 0) {
        return false;
    }
    finding = &job->findings[job->finding_count - 1];
    fact    = strstr(finding->state.facts, "component=");
    if ((finding->status == CTS_BROKEN) || (fact == NULL) ||
        (sscanf(fact, "component=%63s", name) != 1) ||
        cts_has_word(inventory->crashing_components, name)) {
        return false;
    }
    cts_add_word(&inventory->crashing_components, " ", name);
    cts_notice(inventory->notices,
               "UCX cannot list its component %s (%s), so no program that uses "
               "UCP can start here; UCX_MODULES can leave its module out",
               name, finding->message);
    resource = CTS_APPEND(inventory->resources, inventory->resource_count);
    CTS_COPY(resource->component, name);
    CTS_COPY(resource->md, name);
    CTS_COPY(resource->tl, name);
    CTS_COPY(resource->device, name);
    return true;
}

static void probe_host(cts_inventory_t *inventory)
{
    cts_job_t *job = require_answer(inventory, probe(inventory, "library"));

    cts_probe_read(job, 0, &inventory->library, sizeof(inventory->library));
    cts_job_free(job);

    while (isolate_component(inventory, job = probe(inventory, "resources"))) {
        cts_job_free(job);
    }
    require_answer(inventory, job);
    for (size_t i = 0; i < job->record_count; ++i) {
        cts_resource_t *resource =
                CTS_APPEND(inventory->resources, inventory->resource_count);

        cts_probe_read(job, i, resource, sizeof(*resource));
    }
    cts_job_free(job);

    job = require_answer(inventory, probe(inventory, "memory"));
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
        cts_dut_t dut = {.resource = inventory->resources[i]};
        cts_job_t *job;

        if ((dut.resource.device_type == UCT_DEVICE_TYPE_SHM) &&
            cts_resource_is_software(&dut.resource)) {
            job = cts_probe_run(
                    inventory,
                    cts_probe_prepare(inventory, "checks", &dut, ""));
            answered = cts_probe_read(job, 0,
                                      &inventory->library.checks_parameters,
                                      sizeof(bool));
            cts_job_free(job);
        }
    }
}

static void add_duts(cts_inventory_t *inventory, const cts_resource_t *resource)
{
    const cts_resource_t *peer   = cts_select_peer(inventory, resource);
    const cts_variant_t *variant = NULL;
    size_t next                  = 0;

    do {
        cts_dut_t *dut = CTS_APPEND(inventory->duts, inventory->dut_count);

        dut->resource = *resource;
        dut->variant  = variant;
        if (peer != NULL) {
            dut->peer  = cts_alloc(sizeof(*peer));
            *dut->peer = *peer;
        }
    } while (!resource->unlisted && !inventory->options->as_application &&
             ((variant = cts_variant_at(resource, next++)) != NULL));
}

static void probe_settings(const cts_inventory_t *inventory,
                           const cts_dut_t *dut, const char *lines, bool *found,
                           char **keys)
{
    const cts_list_t *settings = &inventory->options->settings;
    cts_job_t *job = cts_probe_prepare(inventory, "settings", dut, lines);
    cts_settings_probe_t answer;
    bool answered;

    /* The probe applies the settings one at a time, so its task has none. */
    ((cts_task_t *)job->task)->settings[0][0] = '\0';
    answered = cts_probe_read(cts_probe_run(inventory, job), 0, &answer,
                              sizeof(answer));
    for (size_t i = 0; answered && (i < settings->count); ++i) {
        found[i] |= answer.statuses[i] == UCS_OK;
        if ((answer.statuses[i] != UCS_OK) &&
            (answer.statuses[i] != UCS_ERR_NO_ELEM)) {
            cts_die("%s refuses the value in --config %s\n%s", dut->resource.tl,
                    settings->items[i],
                    cts_printable(job->log, job->log_length));
        }
    }
    CTS_FOR_WORDS (key, answered ? answer.keys : NULL) {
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
    for (size_t i = 0; (settings->count > 0) && (i < inventory->dut_count);
         ++i) {
        if (inventory->duts[i].variant == NULL) {
            probe_settings(inventory, &inventory->duts[i], lines, found, &keys);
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
    cts_dut_t *dut = job->arg;

    if (cts_probe_has_failed(job)) {
        dut->problem = job;
        return;
    }
    cts_probe_read(job, 0, &dut->resource, sizeof(dut->resource));
    if (dut->peer != NULL) {
        dut->peer->attr       = dut->resource.attr;
        dut->peer->in_process = dut->resource.in_process;
    }
    cts_job_free(job);
}

static void open_duts(cts_inventory_t *inventory)
{
    unsigned jobs = cts_inventory_jobs(inventory);

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        cts_job_t *job =
                cts_probe_prepare(inventory, "query", &inventory->duts[i], "");

        job->arg = &inventory->duts[i];
        cts_pool_start(inventory->pool, job);
        if (cts_pool_running(inventory->pool) == jobs) {
            take_answer(cts_launch_wait(inventory));
        }
    }
    while (cts_pool_running(inventory->pool) > 0) {
        take_answer(cts_launch_wait(inventory));
    }
}

static void explain_problems(cts_inventory_t *inventory)
{
    cts_site_blame_settings(inventory);
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_dut_t *dut = &inventory->duts[i];

        if (dut->problem == NULL) {
            continue;
        }
        cts_limits_blame_probe(inventory, dut->problem);
        if (inventory->options->as_application) {
            cts_notice(inventory->notices, "%s/%s cannot be used: %s",
                       dut->resource.tl, dut->resource.device,
                       dut->problem->findings[0].message);
        }
    }
}

static void add_ucp(cts_inventory_t *inventory)
{
    CTS_APPEND(inventory->duts, inventory->dut_count)->resource =
            (cts_resource_t){.resource_type = CTS_RESOURCE_UCP,
                             .tl            = "ucp",
                             .device        = "auto",
                             .device_type   = UCT_DEVICE_TYPE_NET,
                             .crosses_hosts = true};
}

static void find_hosts(cts_inventory_t *inventory)
{
    const cts_options_t *options = inventory->options;
    cts_options_t *own           = &inventory->agent_options;

    if (!options->one_host) {
        inventory->cluster =
                cts_cluster_form(options->control_device, options->time_scale,
                                 options->timeout, options->as_application);
    }
    if (inventory->cluster == NULL) {
        if (options->pairs != CTS_PAIRS_FIRST) {
            cts_die("--pairs needs two hosts or more; start uct-cts with "
                    "mpirun or srun");
        }
    } else if ((inventory->cluster->self != 0) &&
               (options->peer_device != NULL)) {
        /* On the other hosts, --peer-device takes the place of --device. */
        *own               = *options;
        own->devices       = (cts_list_t){&own->peer_device, 1};
        inventory->options = own;
    }
}

cts_inventory_t *cts_inventory_take(const cts_options_t *options)
{
    cts_inventory_t *inventory = cts_alloc(sizeof(*inventory));
    size_t *selected, count;

    inventory->options  = options;
    inventory->notices  = json_array();
    inventory->problems = json_object();
    cts_limits_measure(inventory);
    inventory->pool = cts_pool_create(&cts_task_program);
    find_hosts(inventory);
    probe_host(inventory);
    cts_site_examine(inventory);
    cts_select_check_memory(inventory);

    selected = cts_select_resources(inventory, &count);
    for (size_t i = 0; i < count; ++i) {
        const cts_resource_t *resource = &inventory->resources[selected[i]];

        if (!options->as_application ||
            (resource->resource_type == CTS_RESOURCE_IFACE)) {
            add_duts(inventory, resource);
        }
    }
    free(selected);

    check_settings(inventory);
    probe_parameter_checks(inventory);
    open_duts(inventory);
    explain_problems(inventory);
    cts_kinds_notice_untested(inventory);
    if (options->as_application) {
        add_ucp(inventory);
    }
    if (inventory->cluster != NULL) {
        cts_exchange_resources(inventory);
    }
    return inventory;
}

void cts_inventory_free(cts_inventory_t *inventory)
{
    cts_pool_destroy(inventory->pool);
    if (inventory->cluster != NULL) {
        cts_placements_free(inventory);
        cts_cluster_free(inventory->cluster);
    }
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        if (inventory->duts[i].problem != NULL) {
            cts_job_free(inventory->duts[i].problem);
        }
        free(inventory->duts[i].peer);
    }
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        free(inventory->memory_absent[i]);
    }
    free(inventory->memory_absent);
    json_decref(inventory->notices);
    json_decref(inventory->problems);
    free(inventory->crashing_components);
    free(inventory->absences);
    free(inventory->duts);
    free(inventory->resources);
    free(inventory);
}

unsigned cts_inventory_jobs(const cts_inventory_t *inventory)
{
    bool has_hardware = false;

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        has_hardware |= !cts_resource_is_software(&inventory->duts[i].resource);
    }
    return cts_inventory_jobs_on(inventory, has_hardware);
}

unsigned cts_inventory_jobs_on(const cts_inventory_t *inventory, bool hardware)
{
    const cts_options_t *options = inventory->options;
    cpu_set_t cpus               = options->cpus;

    if (options->jobs != 0) {
        return options->jobs;
    }
    if (options->as_application) {
        return CTS_MIN((size_t)APPLICATION_JOBS, inventory->most_jobs);
    }
    /* Processes take turns on a GPU, and each small copy would wait a turn. */
    if (hardware) {
        return 1;
    }
    if (!options->has_cpus &&
        (sched_getaffinity(0, sizeof(cpus), &cpus) != 0)) {
        return 1;
    }
    /* A case has two ranks, which on a small host may share a core. */
    return CTS_MIN(
            (size_t)CTS_MAX(CTS_MIN(CPU_COUNT(&cpus), 4), CPU_COUNT(&cpus) / 2),
            inventory->most_jobs);
}

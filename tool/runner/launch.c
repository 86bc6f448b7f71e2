#include "runner/launch.h"
#include "model/defects.h"
#include "runner/placement.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/gpu.h>

#define QUICK_TIMEOUT 60.0
#define FULL_TIMEOUT  600.0

/* One wait may take this share of the case's time, so that a rank can say what
 * it waited for before the runner ends it. */
#define WAIT_TIMEOUT_SHARE (1.0 / 6)

/* What a process may take before it counts as a runaway. Drivers of hardware
 * take much themselves, and the full tier moves more than 4 GiB at once. */
#define RANK_MEMORY      (1024 * CTS_MIB)
#define RANKS_SHARING    8 /* In one process */
#define HARDWARE_FACTOR  4
#define FULL_TIER_FACTOR 16

static const cts_resource_t *resource_on(const cts_dut_t *dut, unsigned host)
{
    return (dut->placement_count == 0) ? &dut->resource :
                                         &dut->placements[host].resource;
}

/* Counts the devices that the case's ranks are spread over, starting with the
 * DUT's own. Unless `devices` is NULL, also lists them as the host has them. */
static unsigned list_devices(const cts_inventory_t *inventory,
                             const cts_case_t *test_case, const cts_dut_t *dut,
                             unsigned host, cts_resource_t *devices)
{
    bool spread = (test_case->flags & CTS_ALL_DEVICES) && (dut->peer == NULL) &&
                  !dut->resource.in_process;
    unsigned count = 1;

    dut = (dut->whole != NULL) ? dut->whole : dut;
    for (size_t i = 0; spread && (i < inventory->dut_count); ++i) {
        const cts_dut_t *other = &inventory->duts[i];

        if ((other != dut) && (other->problem == NULL) &&
            (other->variant == dut->variant) &&
            (other->resource.resource_type == dut->resource.resource_type) &&
            (strcmp(other->resource.tl, dut->resource.tl) == 0)) {
            if (devices != NULL) {
                devices[count] = *resource_on(other, host);
            }
            ++count;
        }
    }
    if (devices != NULL) {
        devices[0] = *resource_on(dut, host);
    }
    return count;
}

cts_instance_t cts_instance_default(const cts_inventory_t *inventory,
                                    const cts_case_t *test_case,
                                    const cts_dut_t *dut)
{
    uint64_t flags  = dut->resource.attr.cap.flags;
    bool only_to_ep = (flags & UCT_IFACE_FLAG_CONNECT_TO_EP) &&
                      !(flags & UCT_IFACE_FLAG_CONNECT_TO_IFACE);
    cts_instance_t instance = {.resource = &dut->resource,
                               .mode   = only_to_ep ? CTS_TO_EP : CTS_TO_IFACE,
                               .local  = &cts_host_memory,
                               .remote = &cts_host_memory,
                               .full_tier = inventory->options->full_tier,
                               .checked_build =
                                       inventory->library.checks_parameters};

    instance.wanted       = inventory->options->layout;
    instance.max_ranks    = inventory->options->max_ranks;
    instance.print_values = inventory->options->print_values;
    instance.devices      = list_devices(inventory, test_case, dut, 0, NULL);
    instance.hosts        = CTS_MAX(dut->placement_count, 1);
    instance.variant_info = dut->variant;
    if (dut->variant != NULL) {
        CTS_COPY(instance.variant, dut->variant->name);
        instance.as_ucp = strcmp(instance.variant, CTS_AS_UCP) == 0;
    }
    instance.layout = (cts_layout_t){
            (test_case->ranks != 0) ? test_case->ranks : 2, 1, false};
    return instance;
}

static void apply_layout_options(cts_instance_t *instance)
{
    const cts_layout_t *wanted = &instance->wanted;
    cts_layout_t *layout       = &instance->layout;
    unsigned max_ranks         = instance->max_ranks * instance->hosts;

    if (wanted->ranks > max_ranks) {
        cts_die("--ranks %u is over the limit of %u; --max-ranks raises it",
                wanted->ranks, max_ranks);
    }
    layout->ranks = (wanted->ranks != 0) ? wanted->ranks :
                                           CTS_MIN(layout->ranks, max_ranks);
    if (wanted->per_process != 0) {
        layout->per_process = wanted->per_process;
        layout->threads     = wanted->threads;
    } else if (wanted->threads) {
        layout->per_process = layout->ranks;
        layout->threads     = true;
    }
    layout->per_process = CTS_MIN(layout->per_process, layout->ranks);
    if (wanted->ranks == 0) {
        layout->ranks =
                CTS_MAX(layout->ranks, layout->per_process * instance->hosts);
    }
}

void cts_instance_lay_out(const cts_case_t *test_case, cts_instance_t *instance)
{
    cts_layout_t *layout = &instance->layout;

    if (test_case->layout != NULL) {
        *layout = test_case->layout(instance);
    }
    if (test_case->flags & CTS_ANY_LAYOUT) {
        apply_layout_options(instance);
    }
    if (instance->resource->in_process &&
        !(test_case->flags & CTS_KEEP_PROCESSES)) {
        layout->ranks       = (test_case->layout != NULL) ? layout->ranks : 1;
        layout->per_process = layout->ranks;
        layout->threads     = false;
    }
    layout->per_process = CTS_MAX(layout->per_process, 1);
    if ((layout->ranks == 0) || (layout->ranks > CTS_RANKS_MAX)) {
        cts_die("the case %s asks for %u ranks; the limit is %d",
                test_case->name, layout->ranks, CTS_RANKS_MAX);
    }
}

static double case_timeout(const cts_options_t *options,
                           const cts_case_t *test_case)
{
    double seconds = options->timeout;

    if (seconds < 0) {
        seconds = options->full_tier ? FULL_TIMEOUT : QUICK_TIMEOUT;
        seconds *= options->time_scale;
    }
    return seconds * CTS_MAX(test_case->slow, 1.0);
}

bool cts_instance_uses_gpu(const cts_instance_t *instance)
{
    return cts_resource_is_gpu(instance->resource) ||
           cts_resource_has_device_ep(instance->resource) ||
           (instance->local->gpu != NULL) || (instance->remote->gpu != NULL);
}

bool cts_instance_uses_hardware(const cts_instance_t *instance)
{
    return !cts_resource_is_software(instance->resource) ||
           cts_instance_uses_gpu(instance);
}

static size_t memory_bound(const cts_options_t *options,
                           const cts_instance_t *instance)
{
    if (options->rank_memory != 0) {
        return options->rank_memory * CTS_MIB;
    }
    return RANK_MEMORY *
           CTS_MAX(instance->layout.per_process / RANKS_SHARING, 1) *
           (cts_instance_uses_hardware(instance) ? HARDWARE_FACTOR : 1) *
           (options->full_tier ? FULL_TIER_FACTOR : 1);
}

/* Gives each process its host, and each host its own devices. */
static void spread_over_hosts(const cts_inventory_t *inventory,
                              const cts_case_t *test_case, const cts_dut_t *dut,
                              cts_job_t *job)
{
    size_t count = ((cts_task_t *)job->task)->resource_count;
    cts_resource_t *parts =
            cts_alloc(job->process_count * count * sizeof(*parts));

    for (unsigned p = 0; p < job->process_count; ++p) {
        unsigned host =
                cts_placement_of(dut, test_case, p, job->process_count)->host;

        job->processes[p].host    = host;
        job->processes[p].library = &inventory->cluster->hosts[host].library;
        list_devices(inventory, test_case, dut, host, &parts[p * count]);
    }
    job->parts       = parts;
    job->part_offset = offsetof(cts_task_t, resources);
    job->part_size   = count * sizeof(*parts);
}

cts_job_t *cts_launch_prepare(const cts_inventory_t *inventory,
                              const cts_case_t *test_case, const cts_dut_t *dut,
                              const cts_instance_t *instance,
                              const char *arguments)
{
    const cts_options_t *options = inventory->options;
    size_t resources             = (dut->peer != NULL) ? 2 : instance->devices;
    cts_job_t *job               = cts_job_create(instance->layout.ranks,
                                                  instance->layout.per_process);
    cts_task_t *task;

    job->task_size = sizeof(*task) + (resources * sizeof(cts_resource_t)) +
                     strlen(arguments) + 1;
    job->task = task  = cts_alloc(job->task_size);
    job->timeout      = case_timeout(options, test_case);
    job->memory_bound = memory_bound(options, instance);
    job->echo_log     = options->verbose || options->print_values;

    CTS_COPY(task->area, test_case->area);
    CTS_COPY(task->name, test_case->name);
    CTS_COPY(task->local_memory, instance->local->name);
    CTS_COPY(task->remote_memory, instance->remote->name);
    task->instance     = *instance;
    task->seed         = options->seed;
    task->slow         = CTS_MAX(test_case->slow, 1.0);
    task->time_scale   = options->time_scale;
    task->wait_timeout = job->timeout * WAIT_TIMEOUT_SHARE;
    task->verbose      = options->verbose;
    CTS_COPY(task->crashing_components,
             (inventory->crashing_components != NULL) ?
                     inventory->crashing_components :
                     "");
    task->has_cpus = options->has_cpus;
    task->cpus     = options->cpus;
    for (size_t i = 0; i < options->settings.count; ++i) {
        CTS_COPY(task->settings[i], options->settings.items[i]);
    }

    task->resource_count = resources;
    list_devices(inventory, test_case, dut, 0, task->resources);
    if (dut->placement_count > 0) {
        spread_over_hosts(inventory, test_case, dut, job);
    }
    if (dut->peer != NULL) {
        task->resources[1] = *dut->peer;
    }
    memcpy(&task->resources[resources], arguments, strlen(arguments) + 1);
    return job;
}

const cts_library_t *cts_launch_library(const cts_inventory_t *inventory,
                                        const cts_job_t *job, unsigned process)
{
    const cts_library_t *library = job->processes[process].library;

    return (library != NULL) ? library : &inventory->library;
}

void cts_launch_brief(const cts_inventory_t *inventory, cts_job_t *job,
                      const char *name)
{
    const cts_options_t *options = inventory->options;
    const cts_library_t *last    = NULL;

    for (unsigned p = 0; p < job->process_count; ++p) {
        const cts_library_t *library = cts_launch_library(inventory, job, p);

        if ((last == NULL) || (strcmp(last->version, library->version) != 0)) {
            cts_defects_brief(library, name, job->task,
                              !options->strict && !options->full_waits);
        }
        last = library;
    }
}

cts_job_t *cts_launch_wait(const cts_inventory_t *inventory)
{
    cts_job_t *job = cts_pool_wait(inventory->pool);

    if ((job == NULL) && (cts_pool_loss(inventory->pool) != NULL)) {
        cts_die("%s", cts_pool_loss(inventory->pool));
    }
    if (job == NULL) {
        cts_pool_destroy(inventory->pool);
        cts_pool_resend_signal();
        cts_die("there is no job to wait for");
    }
    return job;
}

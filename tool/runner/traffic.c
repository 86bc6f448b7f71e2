#include "runner/traffic.h"

#include "hosts/cluster.h"
#include "model/registry.h"
#include "results/result.h"
#include "runner/launch.h"

#include <stdlib.h>
#include <string.h>

#define PATIENCE_SECONDS 3.0
#define PROBE_SECONDS    15.0

static bool can_diagnose(const cts_resource_t *resource)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->transport_count; ++i) {
        if ((registry->transports[i]->diagnose != NULL) &&
            cts_transport_covers(registry->transports[i], resource)) {
            return true;
        }
    }
    return false;
}

/* The target whose messages show whether the entry's path works: its own
 * without a variant or, for a connection manager, a transport on its device. */
static const cts_target_t *find_carrier(const cts_inventory_t *inventory,
                                        const cts_entry_t *entry)
{
    const cts_resource_t *own = &entry->target->resource;
    const char *device = (own->port[0] != '\0') ? own->port : own->device;

    for (size_t i = 0; i < inventory->target_count; ++i) {
        const cts_resource_t *resource = &inventory->targets[i].resource;

        if ((resource->resource_type == CTS_RESOURCE_IFACE) &&
            cts_op_supported(&resource->attr, CTS_AM_BCOPY) &&
            (strcmp(resource->device, device) == 0) &&
            ((own->resource_type == CTS_RESOURCE_CM) ||
             (strcmp(resource->tl, own->tl) == 0))) {
            return &inventory->targets[i];
        }
    }
    return NULL;
}

static bool needs_path(const cts_entry_t *entry)
{
    const cts_case_t *test_case = entry->test_case;
    const cts_layout_t *layout  = &entry->instance.layout;

    return entry->target->resource.crosses_hosts &&
           (layout->ranks > layout->per_process) &&
           ((test_case->setup <= CTS_SETUP_MESH) ||
            (test_case->flags & CTS_CONNECTS) ||
            (test_case->resource_type == CTS_RESOURCE_CM));
}

static unsigned host_at(const cts_entry_t *entry, unsigned end)
{
    return (entry->target->seat_count == 0) ? 0 :
                                              entry->target->seats[end].host;
}

static char *path_key(const cts_target_t *carrier, const cts_entry_t *entry)
{
    unsigned a = host_at(entry, 0), b = host_at(entry, 1);

    return cts_format("%p %u %u", (const void *)carrier, CTS_MIN(a, b),
                      CTS_MAX(a, b));
}

char *cts_traffic_excuse(json_t *paths, const cts_inventory_t *inventory,
                         const cts_entry_t *entry)
{
    char *key            = path_key(find_carrier(inventory, entry), entry);
    const char *evidence = cts_json_get_text(paths, key);

    free(key);
    if ((evidence[0] == '\0') || !needs_path(entry)) {
        return NULL;
    }
    return cts_format("not run: no traffic passes, as %s shows", evidence);
}

/* NULL if the run ends first. */
static cts_job_t *run_probe(const cts_inventory_t *inventory, const char *name,
                            const cts_target_t *target)
{
    const cts_case_t *probe = cts_case_find("probe", name);
    cts_instance_t instance = cts_instance_default(inventory, probe, target);
    cts_job_t *job =
            cts_launch_prepare(inventory, probe, target, &instance, "");
    cts_task_t *task = job->task;

    /* A call that blocks, as a TCP connect does, outlasts the patience. */
    task->wait_timeout = PATIENCE_SECONDS * task->time_scale;
    job->timeout =
            CTS_MAX(CTS_MIN(job->timeout, PROBE_SECONDS * task->time_scale),
                    task->wait_timeout + task->time_scale);
    CTS_COPY(task->rules, "AM-04");
    cts_pool_start(inventory->pool, job);
    return cts_pool_wait_for(inventory->pool, job);
}

/* Leaves the job with the one finding that says it all. */
static void explain(const cts_inventory_t *inventory,
                    const cts_target_t *target, cts_job_t *job)
{
    const cts_host_t *hosts = inventory->cluster->hosts;
    cts_finding_t *finding  = &job->findings[job->finding_count - 1];
    cts_job_t *diagnosis    = can_diagnose(&target->resource) ?
                                      run_probe(inventory, "diagnose", target) :
                                      NULL;
    char *between           = (target->seat_count == 0) ?
                                      cts_format("%s", "") :
                                      cts_format(" between %s and %s",
                                                 hosts[target->seats[0].host].name,
                                                 hosts[target->seats[1].host].name);
    bool diagnosed = (diagnosis != NULL) && (diagnosis->finding_count > 0);
    char *message  = cts_format("%s passes no traffic%s (%.120s)%s%s",
                                target->resource.tl, between, finding->message,
                               diagnosed ? "; " : "",
                               diagnosed ? diagnosis->findings->message : "");

    *job->findings     = diagnosed ? *diagnosis->findings : *finding;
    job->finding_count = 1;
    CTS_COPY(job->findings->message, message);
    if (diagnosis != NULL) {
        cts_job_free(diagnosis);
    }
    free(message);
    free(between);
}

static cts_job_t *try_path(const cts_inventory_t *inventory,
                           const cts_target_t *carrier,
                           const cts_entry_t *entry)
{
    cts_target_t target = *carrier;
    cts_seat_t seats[2];
    cts_job_t *job;

    if (carrier->seat_count > 0) {
        target.whole      = carrier;
        seats[0]          = carrier->seats[host_at(entry, 0)];
        seats[1]          = carrier->seats[host_at(entry, 1)];
        target.seats      = seats;
        target.seat_count = 2;
        if ((seats[0].problem != NULL) || (seats[1].problem != NULL)) {
            return NULL;
        }
    }
    job = run_probe(inventory, "traffic", &target);
    if ((job != NULL) &&
        ((job->record_count > 0) || (job->finding_count == 0))) {
        cts_job_free(job);
        job = NULL;
    }
    if (job != NULL) {
        explain(inventory, &target, job);
    }
    return job;
}

cts_job_t *cts_traffic_check(json_t *paths, const cts_inventory_t *inventory,
                             const cts_entry_t *entry, bool has_failed)
{
    const cts_target_t *carrier = find_carrier(inventory, entry);
    cts_job_t *job              = NULL;
    const json_t *known;
    bool worth_trying;
    char *key;

    if ((carrier == NULL) || !needs_path(entry)) {
        return NULL;
    }
    key   = path_key(carrier, entry);
    known = json_object_get(paths, key);
    if (has_failed) {
        worth_trying =
                !json_is_string(known) &&
                (can_diagnose(&carrier->resource) || (carrier->seat_count > 0));
    } else {
        /* Pairs run side by side, which trying each in turn would undo. */
        worth_trying = (known == NULL) && (entry->target->whole == NULL) &&
                       can_diagnose(&entry->target->resource);
    }
    if (worth_trying) {
        job = try_path(inventory, carrier, entry);
        json_object_set_new(paths, key,
                            (job != NULL) ? cts_json_text(entry->name) :
                                            json_true());
    }
    free(key);
    return job;
}

#include "runner/reachability.h"

#include "model/registry.h"
#include "runner/launch.h"

#include <stdlib.h>
#include <string.h>

#define WAIT_SECONDS  3.0
#define PROBE_SECONDS 15.0

/* The id of the finding, and of the skips that follow from it. */
#define NO_TRAFFIC "no-traffic"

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

/* The DUT to send the message on: the entry's own without a variant or, for a
 * connection manager, a transport on the same device. */
static const cts_dut_t *find_sender(const cts_inventory_t *inventory,
                                    const cts_entry_t *entry)
{
    const cts_resource_t *own = &entry->dut->resource;
    const char *device = (own->port[0] != '\0') ? own->port : own->device;

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_resource_t *resource = &inventory->duts[i].resource;

        if ((resource->resource_type == CTS_RESOURCE_IFACE) &&
            (cts_op_first(&resource->attr,
                          (own->resource_type == CTS_RESOURCE_CM) ?
                                  CTS_BIT(CTS_AM_BCOPY) :
                                  CTS_EACH_OP) != CTS_OP_NONE) &&
            (strcmp(resource->device, device) == 0) &&
            ((own->resource_type == CTS_RESOURCE_CM) ||
             (strcmp(resource->tl, own->tl) == 0))) {
            return &inventory->duts[i];
        }
    }
    return NULL;
}

static bool needs_traffic(const cts_entry_t *entry)
{
    const cts_case_t *test_case = entry->test_case;
    const cts_layout_t *layout  = &entry->instance.layout;

    return entry->dut->resource.crosses_hosts &&
           (layout->ranks > layout->per_process) &&
           ((test_case->setup <= CTS_SETUP_MESH) ||
            (test_case->flags & CTS_CONNECTS) ||
            (test_case->resource_type == CTS_RESOURCE_CM));
}

static unsigned host_at(const cts_entry_t *entry, unsigned end)
{
    return (entry->dut->placement_count == 0) ?
                   0 :
                   entry->dut->placements[end].host;
}

static char *cache_key(const cts_dut_t *sender, const cts_entry_t *entry)
{
    unsigned a = host_at(entry, 0), b = host_at(entry, 1);

    return cts_format("%p %u %u", (const void *)sender, CTS_MIN(a, b),
                      CTS_MAX(a, b));
}

char *cts_reachability_skip(json_t *cache, const cts_inventory_t *inventory,
                            cts_entry_t *entry)
{
    char *key            = cache_key(find_sender(inventory, entry), entry);
    const char *evidence = cts_json_get_text(cache, key);

    free(key);
    if ((evidence[0] == '\0') || !needs_traffic(entry)) {
        return NULL;
    }
    CTS_COPY(entry->skip_id, NO_TRAFFIC);
    return cts_format("not run: no traffic passes, as %s shows", evidence);
}

/* NULL if the run ends first. */
static cts_job_t *run_probe(const cts_inventory_t *inventory, const char *name,
                            const cts_dut_t *dut)
{
    const cts_case_t *probe = cts_case_find("probe", name);
    cts_instance_t instance = cts_instance_default(inventory, probe, dut);
    cts_job_t *job   = cts_launch_prepare(inventory, probe, dut, &instance, "");
    cts_task_t *task = job->task;

    /* A blocking call, such as TCP's connect(), ignores the wait timeout, so
     * the job needs a short time-out too. */
    task->wait_timeout = WAIT_SECONDS * task->time_scale;
    job->timeout =
            CTS_MAX(CTS_MIN(job->timeout, PROBE_SECONDS * task->time_scale),
                    task->wait_timeout + task->time_scale);
    CTS_COPY(task->rules, "AM-04");
    cts_pool_start(inventory->pool, job);
    return cts_pool_wait_for(inventory->pool, job);
}

/* Replaces the job's findings by one, which includes the transport's
 * diagnosis. */
static void explain(const cts_inventory_t *inventory, const cts_dut_t *dut,
                    cts_job_t *job)
{
    const cts_cluster_t *cluster = inventory->cluster;
    cts_finding_t *finding       = &job->findings[job->finding_count - 1];
    cts_job_t *diagnosis         = can_diagnose(&dut->resource) ?
                                           run_probe(inventory, "diagnose", dut) :
                                           NULL;
    char *between =
            (dut->placement_count == 0) ?
                    cts_format("%s", "") :
                    cts_format(" between %s and %s",
                               cluster->hosts[dut->placements[0].host].name,
                               cluster->hosts[dut->placements[1].host].name);
    bool diagnosed = (diagnosis != NULL) && (diagnosis->finding_count > 0);
    char *message =
            cts_format("%s passes no traffic%s (%.120s)%s%s", dut->resource.tl,
                       between, finding->message, diagnosed ? "; " : "",
                       diagnosed ? diagnosis->findings->message : "");

    *job->findings     = diagnosed ? *diagnosis->findings : *finding;
    job->finding_count = 1;
    CTS_COPY(job->findings->id, NO_TRAFFIC);
    CTS_COPY(job->findings->message, message);
    if (diagnosis != NULL) {
        cts_job_free(diagnosis);
    }
    free(message);
    free(between);
}

static cts_job_t *try_message(const cts_inventory_t *inventory,
                              const cts_dut_t *sender, const cts_entry_t *entry)
{
    cts_dut_t dut = *sender;
    cts_placement_t placements[2];
    cts_job_t *job;

    if (sender->placement_count > 0) {
        dut.whole           = sender;
        placements[0]       = sender->placements[host_at(entry, 0)];
        placements[1]       = sender->placements[host_at(entry, 1)];
        dut.placements      = placements;
        dut.placement_count = 2;
        if ((placements[0].problem != NULL) ||
            (placements[1].problem != NULL)) {
            return NULL;
        }
    }
    job = run_probe(inventory, "traffic", &dut);
    if ((job != NULL) &&
        ((job->record_count > 0) || (job->finding_count == 0))) {
        cts_job_free(job);
        job = NULL;
    }
    if (job != NULL) {
        explain(inventory, &dut, job);
    }
    return job;
}

cts_job_t *cts_reachability_check(json_t *cache,
                                  const cts_inventory_t *inventory,
                                  const cts_entry_t *entry, bool has_failed)
{
    const cts_dut_t *sender = find_sender(inventory, entry);
    cts_job_t *job          = NULL;
    const json_t *known;
    bool worth_trying;
    char *key;

    if ((sender == NULL) || !needs_traffic(entry)) {
        return NULL;
    }
    key   = cache_key(sender, entry);
    known = json_object_get(cache, key);
    if (has_failed) {
        worth_trying =
                !json_is_string(known) && (can_diagnose(&sender->resource) ||
                                           (sender->placement_count > 0));
    } else {
        /* Host pairs are not tried in advance: one probe at a time would keep
         * them from running side by side. */
        worth_trying = (known == NULL) && (entry->dut->whole == NULL) &&
                       can_diagnose(&entry->dut->resource);
    }
    if (worth_trying) {
        job = try_message(inventory, sender, entry);
        json_object_set_new(cache, key,
                            (job != NULL) ? cts_json_text(entry->name) :
                                            json_true());
    }
    free(key);
    return job;
}

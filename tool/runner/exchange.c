/*
 * Each agent sends the first a list of its host's resources. The first matches
 * them with its own, which gives each DUT a placement on each host.
 */
#include "runner/placement.h"

#include "entity/memory/kinds.h"
#include "hosts/agent.h"
#include "runner/manifest.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* A host may be slow to probe its devices. */
#define PROBE_SECONDS 300.0
#define TICK_MS       100

typedef struct item {
    cts_resource_t resource;
    char variant[CTS_NAME_MAX];
    cts_finding_t problem; /* Its status is CTS_PASS if there is none */
} item_t;

typedef struct resource_list {
    cts_library_t library;
    uint64_t count;
    item_t items[]; /* The manifest follows, as text */
} resource_list_t;

static resource_list_t *list_resources(const cts_inventory_t *inventory,
                                       size_t *size)
{
    json_t *manifest = cts_manifest(inventory);
    char *text       = json_dumps(manifest, JSON_COMPACT);
    size_t count     = inventory->dut_count;
    resource_list_t *list;

    *size         = sizeof(*list) + (count * sizeof(item_t)) + strlen(text);
    list          = cts_alloc(*size + 1);
    list->library = inventory->library;
    list->count   = count;
    for (size_t i = 0; i < count; ++i) {
        const cts_dut_t *dut = &inventory->duts[i];
        item_t *item         = &list->items[i];

        item->resource = dut->resource;
        if (dut->variant != NULL) {
            CTS_COPY(item->variant, dut->variant->name);
        }
        if (dut->problem != NULL) {
            item->problem = dut->problem->findings[0];
        }
    }
    memcpy(&list->items[count], text, strlen(text) + 1);
    free(text);
    json_decref(manifest);
    return list;
}

/* For free(). */
static cts_frame_t *receive_resources(const cts_inventory_t *inventory,
                                      unsigned host)
{
    cts_link_t *link = &inventory->cluster->links[host];
    const char *name = inventory->cluster->hosts[host].name;
    double deadline =
            cts_now() + (PROBE_SECONDS * inventory->options->time_scale);
    const resource_list_t *list;
    cts_frame_t *frame;

    cts_agent_watch(link->fd, inventory->cluster->silence_limit);
    while ((frame = cts_link_receive(link)) == NULL) {
        if (link->closed || (cts_now() > deadline)) {
            cts_die("lost the host %s while it probed its devices", name);
        }
        cts_pool_resend_signal();
        poll(&(struct pollfd){link->fd, POLLIN, 0}, 1, TICK_MS);
        cts_link_pump(link);
    }
    if (frame->type == CTS_FRAME_FATAL) {
        cts_die("on %s: %s", name,
                cts_printable((const char *)frame->data, frame->length));
    }
    list = (const resource_list_t *)frame->data;
    if ((frame->type != CTS_FRAME_RESOURCES) ||
        (frame->length < sizeof(*list)) ||
        (list->count > (frame->length - sizeof(*list)) / sizeof(item_t))) {
        cts_die("%s describes its resources in an unknown form", name);
    }
    return frame;
}

static bool are_alike(const item_t *a, const item_t *b)
{
    return (a->resource.resource_type == b->resource.resource_type) &&
           (a->resource.crosses_hosts == b->resource.crosses_hosts) &&
           (strcmp(a->resource.tl, b->resource.tl) == 0) &&
           (strcmp(a->variant, b->variant) == 0);
}

static const item_t *find_same_device(const resource_list_t *list,
                                      const item_t *like)
{
    for (size_t i = 0; i < list->count; ++i) {
        if (are_alike(&list->items[i], like) &&
            (strcmp(list->items[i].resource.device, like->resource.device) ==
             0)) {
            return &list->items[i];
        }
    }
    return NULL;
}

/* Finds the other host's counterpart of a resource. Devices of the same name
 * match, and the rest are matched in order. */
static const item_t *find_partner(const resource_list_t *own,
                                  const item_t *item,
                                  const resource_list_t *theirs)
{
    const item_t *partner = find_same_device(theirs, item);
    size_t earlier        = 0;

    for (const item_t *o = own->items; o < item; ++o) {
        earlier += are_alike(o, item) && (find_same_device(theirs, o) == NULL);
    }
    for (size_t i = 0; (i < theirs->count) && (partner == NULL); ++i) {
        const item_t *o = &theirs->items[i];

        if (are_alike(o, item) && (find_same_device(own, o) == NULL) &&
            (earlier-- == 0)) {
            partner = o;
        }
    }
    return partner;
}

static void fill_placement(cts_placement_t *placement, const item_t *own,
                           const item_t *partner)
{
    cts_finding_t *finding;

    placement->resource = ((partner != NULL) ? partner : own)->resource;
    if ((partner != NULL) && (partner->problem.status == CTS_PASS)) {
        return;
    }
    placement->problem                  = cts_job_create(1, 1);
    placement->problem->processes->host = placement->host;
    if (partner == NULL) {
        cts_job_add_finding(
                placement->problem,
                own->resource.crosses_hosts ? CTS_BROKEN : CTS_SKIP,
                "no-partner-device", 0,
                "no %s device is left to pair with %s of the first host; "
                "choose the devices with --device",
                own->resource.tl, own->resource.device);
    } else {
        finding             = CTS_APPEND(placement->problem->findings,
                                         placement->problem->finding_count);
        *finding            = partner->problem;
        finding->state.rank = 0;
    }
}

static void place_dut(cts_dut_t *dut, const resource_list_t *const *lists,
                      const item_t *own, const cts_cluster_t *cluster)
{
    unsigned hosts                 = cluster->count;
    const cts_placement_t *healthy = NULL;

    if (dut->problem != NULL) {
        cts_job_free(dut->problem);
        dut->problem = NULL;
    }
    dut->placements      = cts_alloc(hosts * sizeof(*dut->placements));
    dut->placement_count = hosts;
    for (unsigned host = hosts; host-- > 0;) {
        cts_placement_t *placement = &dut->placements[host];

        placement->host = host;
        fill_placement(placement, own,
                       find_partner(lists[0], own, lists[host]));
        if (placement->problem != NULL) {
            placement->problem->processes->library =
                    &cluster->hosts[host].library;
            dut->problem = placement->problem;
        } else {
            healthy = placement;
        }
    }
    /* Plan with the attributes of a host where the resource opened, so that the
     * host pairs without a problem still run. */
    if (healthy != NULL) {
        dut->resource.attr    = healthy->resource.attr;
        dut->resource.md_attr = healthy->resource.md_attr;
    }
}

/* A name need not be on every host, but one that is on none is a mistake. */
static void check_device_names(const cts_list_t *globs,
                               const resource_list_t *const *lists,
                               unsigned hosts)
{
    for (size_t g = 0; g < globs->count; ++g) {
        bool found = false;

        for (unsigned host = 0; host < hosts; ++host) {
            for (size_t i = 0; i < lists[host]->count; ++i) {
                found |= cts_matches(globs->items[g],
                                     lists[host]->items[i].resource.device);
            }
        }
        if (!found) {
            cts_die("no host has a device that matches '%s'; `uct-cts devices` "
                    "lists them",
                    globs->items[g]);
        }
    }
}

/* Stores a host's library and manifest, and narrows the inventory to what that
 * host has too. */
static void merge_host(cts_inventory_t *inventory, cts_host_t *host,
                       const resource_list_t *list)
{
    host->library = list->library;
    host->manifest =
            json_loads((const char *)&list->items[list->count], 0, NULL);
    cts_json_set_text(host->manifest, "host", "%s", host->name);
    inventory->library.checks_parameters &= list->library.checks_parameters;
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        const char *state =
                cts_json_get_text(json_object_get(host->manifest, "memory"),
                                  cts_memory_kinds[i]->name);

        if ((inventory->memory_absent[i] == NULL) &&
            (strcmp(state, "present") != 0)) {
            inventory->memory_absent[i] =
                    cts_format("on %s: %s", host->name, state);
        }
    }
}

static void gather(cts_inventory_t *inventory, const resource_list_t *own)
{
    cts_cluster_t *cluster = inventory->cluster;
    unsigned hosts         = cluster->count;
    const resource_list_t **lists =
            cts_alloc(hosts * sizeof(resource_list_t *));
    cts_frame_t **frames = cts_alloc(hosts * sizeof(cts_frame_t *));

    lists[0] = own;
    for (unsigned host = 1; host < hosts; ++host) {
        frames[host] = receive_resources(inventory, host);
        lists[host]  = (const resource_list_t *)frames[host]->data;
    }
    check_device_names(&inventory->options->devices, lists, hosts);
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        place_dut(&inventory->duts[i], lists, &own->items[i], cluster);
    }
    for (unsigned host = 0; host < hosts; ++host) {
        merge_host(inventory, &cluster->hosts[host], lists[host]);
        if (host > 0) {
            cts_pool_add_host(inventory->pool, &cluster->links[host],
                              cluster->hosts[host].name,
                              inventory->cluster->silence_limit);
        }
        free(frames[host]);
    }
    cts_compare_hosts(inventory);
    free(frames);
    free(lists);
}

void cts_exchange_resources(cts_inventory_t *inventory)
{
    cts_cluster_t *cluster = inventory->cluster;
    resource_list_t *list;
    size_t size;

    list = list_resources(inventory, &size);
    if (cluster->self != 0) {
        cts_agent_serve(inventory->pool, list, size);
    }
    gather(inventory, list);
    free(list);
}

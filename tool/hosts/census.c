/*
 * Each agent tells the first what its host has. The first pairs those resources
 * with its own.
 */
#include "hosts/cluster.h"

#include "entity/memory/memory.h"
#include "hosts/agent.h"
#include "report/manifest.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

/* A host may be slow to probe its devices. */
#define CENSUS_SECONDS 300.0
#define TICK_MS        100

typedef struct offer {
    cts_resource_t resource;
    char variant[CTS_NAME_MAX];
    cts_finding_t problem; /* Its status is CTS_PASS if there is none */
} offer_t;

typedef struct census {
    cts_library_t library;
    uint64_t count;
    offer_t offers[]; /* The manifest follows, as text */
} census_t;

static census_t *take_census(const cts_inventory_t *inventory, size_t *size)
{
    json_t *manifest = cts_manifest(inventory);
    char *text       = json_dumps(manifest, JSON_COMPACT);
    size_t count     = inventory->target_count;
    census_t *census;

    *size  = sizeof(*census) + (count * sizeof(offer_t)) + strlen(text);
    census = cts_alloc(*size + 1);
    census->library = inventory->library;
    census->count   = count;
    for (size_t i = 0; i < count; ++i) {
        const cts_target_t *target = &inventory->targets[i];
        offer_t *offer             = &census->offers[i];

        offer->resource = target->resource;
        if (target->variant != NULL) {
            CTS_COPY(offer->variant, target->variant->name);
        }
        if (target->problem != NULL) {
            offer->problem = target->problem->findings[0];
        }
    }
    memcpy(&census->offers[count], text, strlen(text) + 1);
    free(text);
    json_decref(manifest);
    return census;
}

/* For free(). */
static cts_frame_t *await_census(const cts_inventory_t *inventory,
                                 unsigned host)
{
    cts_link_t *link = &inventory->cluster->links[host];
    const char *name = inventory->cluster->hosts[host].name;
    double deadline =
            cts_now() + (CENSUS_SECONDS * inventory->options->time_scale);
    const census_t *census;
    cts_frame_t *frame;

    cts_agent_watch(link->fd, cts_agent_silence(inventory->options));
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
    census = (const census_t *)frame->data;
    if ((frame->type != CTS_FRAME_RESOURCES) ||
        (frame->length < sizeof(*census)) ||
        (census->count > (frame->length - sizeof(*census)) / sizeof(offer_t))) {
        cts_die("%s describes its resources in an unknown form", name);
    }
    return frame;
}

static bool are_alike(const offer_t *a, const offer_t *b)
{
    return (a->resource.resource_type == b->resource.resource_type) &&
           (a->resource.crosses_hosts == b->resource.crosses_hosts) &&
           (strcmp(a->resource.tl, b->resource.tl) == 0) &&
           (strcmp(a->variant, b->variant) == 0);
}

static const offer_t *find_namesake(const census_t *census, const offer_t *like)
{
    for (size_t i = 0; i < census->count; ++i) {
        if (are_alike(&census->offers[i], like) &&
            (strcmp(census->offers[i].resource.device, like->resource.device) ==
             0)) {
            return &census->offers[i];
        }
    }
    return NULL;
}

/* Devices of the same name are partners, and the rest pair off in order. */
static const offer_t *find_partner(const census_t *own, const offer_t *offer,
                                   const census_t *theirs)
{
    const offer_t *partner = find_namesake(theirs, offer);
    size_t earlier         = 0;

    for (const offer_t *o = own->offers; o < offer; ++o) {
        earlier += are_alike(o, offer) && (find_namesake(theirs, o) == NULL);
    }
    for (size_t i = 0; (i < theirs->count) && (partner == NULL); ++i) {
        const offer_t *o = &theirs->offers[i];

        if (are_alike(o, offer) && (find_namesake(own, o) == NULL) &&
            (earlier-- == 0)) {
            partner = o;
        }
    }
    return partner;
}

static void fill_seat(cts_seat_t *seat, const offer_t *own,
                      const offer_t *partner)
{
    cts_finding_t *finding;

    seat->resource = ((partner != NULL) ? partner : own)->resource;
    if ((partner != NULL) && (partner->problem.status == CTS_PASS)) {
        return;
    }
    seat->problem                  = cts_job_create(1, 1);
    seat->problem->processes->host = seat->host;
    if (partner == NULL) {
        cts_job_blame(seat->problem,
                      own->resource.crosses_hosts ? CTS_BROKEN : CTS_SKIP, 0,
                      "no %s device is left to pair with %s of the first host; "
                      "choose the devices with --device",
                      own->resource.tl, own->resource.device);
    } else {
        finding             = CTS_APPEND(seat->problem->findings,
                                         seat->problem->finding_count);
        *finding            = partner->problem;
        finding->state.rank = 0;
    }
}

static void seat_target(cts_target_t *target, const census_t *const *censuses,
                        const offer_t *own, unsigned hosts)
{
    const cts_seat_t *healthy = NULL;

    if (target->problem != NULL) {
        cts_job_free(target->problem);
        target->problem = NULL;
    }
    target->seats      = cts_alloc(hosts * sizeof(*target->seats));
    target->seat_count = hosts;
    for (unsigned host = hosts; host-- > 0;) {
        cts_seat_t *seat = &target->seats[host];

        seat->host = host;
        fill_seat(seat, own, find_partner(censuses[0], own, censuses[host]));
        if (seat->problem != NULL) {
            target->problem = seat->problem;
        } else {
            healthy = seat;
        }
    }
    /* The plan is made from these, and the other pairs of hosts still run. */
    if (healthy != NULL) {
        target->resource.attr    = healthy->resource.attr;
        target->resource.md_attr = healthy->resource.md_attr;
    }
}

/* A name need not be on every host, but one that is on none is a mistake. */
static void check_device_names(const cts_list_t *globs,
                               const census_t *const *censuses, unsigned hosts)
{
    for (size_t g = 0; g < globs->count; ++g) {
        bool found = false;

        for (unsigned host = 0; host < hosts; ++host) {
            for (size_t i = 0; i < censuses[host]->count; ++i) {
                found |= cts_matches(globs->items[g],
                                     censuses[host]->offers[i].resource.device);
            }
        }
        if (!found) {
            cts_die("no host has a device that matches '%s'; `uct-cts devices` "
                    "lists them",
                    globs->items[g]);
        }
    }
}

/* The plan may count only on what each host has. */
static void take_in(cts_inventory_t *inventory, cts_host_t *host,
                    const census_t *census)
{
    host->library = census->library;
    host->manifest =
            json_loads((const char *)&census->offers[census->count], 0, NULL);
    inventory->library.checks_parameters &= census->library.checks_parameters;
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

static void lead(cts_inventory_t *inventory, const census_t *own)
{
    cts_cluster_t *cluster    = inventory->cluster;
    unsigned hosts            = cluster->count;
    const census_t **censuses = cts_alloc(hosts * sizeof(census_t *));
    cts_frame_t **frames      = cts_alloc(hosts * sizeof(cts_frame_t *));

    censuses[0] = own;
    for (unsigned host = 1; host < hosts; ++host) {
        frames[host]   = await_census(inventory, host);
        censuses[host] = (const census_t *)frames[host]->data;
    }
    check_device_names(&inventory->options->devices, censuses, hosts);
    for (size_t i = 0; i < inventory->target_count; ++i) {
        seat_target(&inventory->targets[i], censuses, &own->offers[i], hosts);
    }
    for (unsigned host = 0; host < hosts; ++host) {
        take_in(inventory, &cluster->hosts[host], censuses[host]);
        if (host > 0) {
            cts_pool_add_host(inventory->pool, &cluster->links[host],
                              cluster->hosts[host].name,
                              cts_agent_silence(inventory->options));
        }
        free(frames[host]);
    }
    cts_cluster_compare(inventory);
    free(frames);
    free(censuses);
}

void cts_cluster_gather(cts_inventory_t *inventory)
{
    cts_cluster_t *cluster = inventory->cluster;
    census_t *census;
    size_t size;

    if (cluster->count == 1) {
        cluster->hosts->name[0] = '\0';
        cluster->hosts->library = inventory->library;
        return;
    }
    census = take_census(inventory, &size);
    if (cluster->self != 0) {
        cts_agent_serve(inventory->pool, census, size);
    }
    lead(inventory, census);
    free(census);
}

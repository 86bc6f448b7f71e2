#include "hosts/pairs.h"

#include "hosts/cluster.h"
#include "results/result.h"
#include "runner/verdict.h"

#include <stdlib.h>
#include <string.h>

/* What the cases of one resource, with its variants, showed. */
typedef struct evidence {
    const cts_cluster_t *cluster;
    const cts_resource_t *resource;
    uint8_t *links;
    const char **examples; /* A case that failed, in a matrix like `links` */
} evidence_t;

bool cts_host_is_suspect(const uint8_t *links, unsigned hosts, unsigned host)
{
    const uint8_t *row            = &links[(size_t)host * hosts];
    unsigned peers[CTS_FAILS + 1] = {0};
    bool some_work                = false;

    for (unsigned a = 0; a < hosts; ++a) {
        peers[row[a]] += a != host;
        for (unsigned b = 0; (b < a) && !some_work; ++b) {
            some_work = links[((size_t)a * hosts) + b] == CTS_WORKS;
        }
    }
    /* Where every link fails, no host stands out. */
    return (row[host] == CTS_FAILS) ||
           ((peers[CTS_FAILS] >= 2) && (peers[CTS_WORKS] == 0) && some_work);
}

static void note(evidence_t *evidence, const cts_entry_t *entry,
                 cts_outcome_t outcome)
{
    for (unsigned end = 0; end < 2; ++end) {
        size_t cell = ((size_t)entry->target->seats[end].host *
                       evidence->cluster->count) +
                      entry->target->seats[!end].host;

        if (outcome > evidence->links[cell]) {
            evidence->links[cell]    = outcome;
            evidence->examples[cell] = entry->name;
        }
    }
}

static cts_outcome_t outcome_of(cts_status_t status)
{
    if ((status == CTS_PASS) || (status == CTS_WARN)) {
        return CTS_WORKS;
    }
    return cts_status_is_red(status, false) ? CTS_FAILS : CTS_UNTRIED;
}

/* Takes the copies of one case, and gives their number. A case that works
 * nowhere tells nothing about any one host. */
static size_t weigh_case(evidence_t *evidence, const cts_entry_t *entries,
                         const uint8_t *statuses, size_t left)
{
    size_t count = 0;
    bool works   = false;

    while ((count < left) && (strcmp(cts_entry_case_name(&entries[count]),
                                     cts_entry_case_name(entries)) == 0)) {
        works |= outcome_of(statuses[count++]) == CTS_WORKS;
    }
    for (size_t i = 0; works && (entries->target->whole != NULL) && (i < count);
         ++i) {
        note(evidence, &entries[i], outcome_of(statuses[i]));
    }
    return count;
}

static json_t *accuse_host(const evidence_t *evidence, unsigned host)
{
    const cts_cluster_t *cluster = evidence->cluster;
    const char *name = cluster->hosts[host].name, *example = "";
    size_t row     = (size_t)host * cluster->count;
    json_t *result = cts_verdict_of(evidence->resource, "hosts", name);

    for (unsigned peer = 0; peer < cluster->count; ++peer) {
        if (evidence->links[row + peer] == CTS_FAILS) {
            example = evidence->examples[row + peer];
        }
    }
    cts_json_set_text(result, "reason", "the host %s %s, as in %s", name,
                      (evidence->links[row + host] == CTS_FAILS) ?
                              "fails cases that other hosts pass" :
                              "fails with each peer that it was paired with",
                      example);
    json_object_set_new(result, "hosts", json_pack("[o]", cts_json_text(name)));
    return result;
}

static json_t *accuse_link(const evidence_t *evidence, unsigned a, unsigned b)
{
    const cts_host_t *hosts = evidence->cluster->hosts;
    char *name     = cts_format("%s_and_%s", hosts[a].name, hosts[b].name);
    json_t *result = cts_verdict_of(evidence->resource, "links", name);

    cts_json_set_text(
            result, "reason",
            "the link between %s and %s fails cases that other pairs pass, as "
            "in %s",
            hosts[a].name, hosts[b].name,
            evidence->examples[((size_t)a * evidence->cluster->count) + b]);
    json_object_set_new(result, "hosts",
                        json_pack("[o o]", cts_json_text(hosts[a].name),
                                  cts_json_text(hosts[b].name)));
    free(name);
    return result;
}

static void conclude(const evidence_t *evidence, json_t *verdicts)
{
    unsigned hosts = evidence->cluster->count;
    bool suspect[CTS_RANKS_MAX];

    for (unsigned host = 0; host < hosts; ++host) {
        suspect[host] = cts_host_is_suspect(evidence->links, hosts, host);
        if (suspect[host]) {
            json_array_append_new(verdicts, accuse_host(evidence, host));
        }
    }
    for (unsigned a = 0; a < hosts; ++a) {
        for (unsigned b = a + 1; b < hosts; ++b) {
            if ((evidence->links[((size_t)a * hosts) + b] == CTS_FAILS) &&
                !suspect[a] && !suspect[b]) {
                json_array_append_new(verdicts, accuse_link(evidence, a, b));
            }
        }
    }
}

static bool is_on(const cts_entry_t *entry, const cts_resource_t *resource)
{
    return (strcmp(entry->target->resource.tl, resource->tl) == 0) &&
           (strcmp(entry->target->resource.device, resource->device) == 0);
}

json_t *cts_pairs_blame(const cts_inventory_t *inventory,
                        const cts_plan_t *plan, const uint8_t *statuses)
{
    size_t cells =
            (size_t)inventory->cluster->count * inventory->cluster->count;
    json_t *verdicts = json_array();

    for (size_t i = 0; (i < plan->count) && (plan->view_count > 0);) {
        evidence_t evidence = {
                inventory->cluster, &plan->entries[i].target->resource,
                cts_alloc(cells), cts_alloc(cells * sizeof(char *))};

        while ((i < plan->count) &&
               is_on(&plan->entries[i], evidence.resource)) {
            i += weigh_case(&evidence, &plan->entries[i], &statuses[i],
                            plan->count - i);
        }
        conclude(&evidence, verdicts);
        free(evidence.links);
        free(evidence.examples);
    }
    return verdicts;
}

#include "runner/host_pairs.h"

#include "runner/verdict.h"

#include <stdlib.h>
#include <string.h>

/* What the cases of one resource, with its variants, showed. */
typedef struct evidence {
    const cts_cluster_t *cluster;
    const cts_resource_t *resource;
    uint8_t *links;
    const char **examples; /* A case that failed, in a matrix like `links` */
    cts_on_result_t on_result;
    void *arg;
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

static void record_outcome(evidence_t *evidence, const cts_entry_t *entry,
                           cts_outcome_t outcome)
{
    for (unsigned end = 0; end < 2; ++end) {
        size_t cell = ((size_t)entry->dut->placements[end].host *
                       evidence->cluster->count) +
                      entry->dut->placements[!end].host;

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

/* Records the outcomes of one case on all of its host pairs, and gives the
 * number of those entries. A case that fails everywhere is ignored, since it
 * tells nothing about any one host. */
static size_t record_case(evidence_t *evidence, const cts_entry_t *entries,
                          const uint8_t *statuses, size_t left)
{
    size_t count = 0;
    bool works   = false;

    while ((count < left) && (strcmp(cts_entry_case_name(&entries[count]),
                                     cts_entry_case_name(entries)) == 0)) {
        works |= outcome_of(statuses[count++]) == CTS_WORKS;
    }
    for (size_t i = 0; works && (entries->dut->whole != NULL) && (i < count);
         ++i) {
        record_outcome(evidence, &entries[i], outcome_of(statuses[i]));
    }
    return count;
}

static void report_host(const evidence_t *evidence, unsigned host)
{
    const cts_cluster_t *cluster = evidence->cluster;
    const char *name = cluster->hosts[host].name, *example = "";
    size_t row = (size_t)host * cluster->count;
    cts_result_t *result =
            cts_verdict_of(evidence->resource, "hosts", name, "suspect-host");

    for (unsigned peer = 0; peer < cluster->count; ++peer) {
        if (evidence->links[row + peer] == CTS_FAILS) {
            example = evidence->examples[row + peer];
        }
    }
    result->reason = cts_result_text(
            result, "the host %s %s, as in %s", name,
            (evidence->links[row + host] == CTS_FAILS) ?
                    "fails cases that other hosts pass" :
                    "fails with each peer that it was paired with",
            example);
    cts_result_add(result, &result->hosts, name);
    evidence->on_result(evidence->arg, result);
    cts_result_free(result);
}

static void report_link(const evidence_t *evidence, unsigned a, unsigned b)
{
    const cts_host_t *hosts = evidence->cluster->hosts;
    char *name = cts_format("%s_and_%s", hosts[a].name, hosts[b].name);
    cts_result_t *result =
            cts_verdict_of(evidence->resource, "links", name, "suspect-link");

    result->reason = cts_result_text(
            result,
            "the link between %s and %s fails cases that other pairs pass, as "
            "in %s",
            hosts[a].name, hosts[b].name,
            evidence->examples[((size_t)a * evidence->cluster->count) + b]);
    cts_result_add(result, &result->hosts, hosts[a].name);
    cts_result_add(result, &result->hosts, hosts[b].name);
    evidence->on_result(evidence->arg, result);
    cts_result_free(result);
    free(name);
}

static void conclude(const evidence_t *evidence)
{
    unsigned hosts = evidence->cluster->count;
    bool suspect[CTS_RANKS_MAX];

    for (unsigned host = 0; host < hosts; ++host) {
        suspect[host] = cts_host_is_suspect(evidence->links, hosts, host);
        if (suspect[host]) {
            report_host(evidence, host);
        }
    }
    for (unsigned a = 0; a < hosts; ++a) {
        for (unsigned b = a + 1; b < hosts; ++b) {
            if ((evidence->links[((size_t)a * hosts) + b] == CTS_FAILS) &&
                !suspect[a] && !suspect[b]) {
                report_link(evidence, a, b);
            }
        }
    }
}

static bool is_on(const cts_entry_t *entry, const cts_resource_t *resource)
{
    return (strcmp(entry->dut->resource.tl, resource->tl) == 0) &&
           (strcmp(entry->dut->resource.device, resource->device) == 0);
}

void cts_report_suspects(const cts_inventory_t *inventory,
                         const cts_plan_t *plan, const uint8_t *statuses,
                         cts_on_result_t on_result, void *arg)
{
    for (size_t i = 0; (i < plan->count) && (plan->view_count > 0);) {
        size_t cells =
                (size_t)inventory->cluster->count * inventory->cluster->count;
        evidence_t evidence = {
                inventory->cluster, &plan->entries[i].dut->resource,
                cts_alloc(cells),   cts_alloc(cells * sizeof(char *)),
                on_result,          arg};

        while ((i < plan->count) &&
               is_on(&plan->entries[i], evidence.resource)) {
            i += record_case(&evidence, &plan->entries[i], &statuses[i],
                             plan->count - i);
        }
        conclude(&evidence);
        free(evidence.links);
        free(evidence.examples);
    }
}

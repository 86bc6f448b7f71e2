#include "runner/host_pairs.h"

#include <stdlib.h>
#include <string.h>

/* Beyond this the plan alone takes gigabytes. */
#define ENTRIES_MAX ((size_t)4000000)

static void list_ring(unsigned hosts, cts_host_pair_t **pairs, size_t *count)
{
    for (unsigned start = 0; start < 2; ++start) {
        for (unsigned host = start; host < ((hosts == 2) ? 1 : hosts);
             host += 2) {
            *CTS_APPEND(*pairs, *count) =
                    (cts_host_pair_t){host, (host + 1) % hosts};
        }
    }
}

/* Schedules the host pairs like a round-robin tournament: the last host stays
 * in place and the others rotate. With an odd number of hosts, one sits out
 * each round. */
static void list_all(unsigned hosts, cts_host_pair_t **pairs, size_t *count)
{
    unsigned rotating = hosts - 1 + (hosts % 2);

    for (unsigned round = 0; round < rotating; ++round) {
        if (rotating < hosts) {
            *CTS_APPEND(*pairs, *count) = (cts_host_pair_t){round, rotating};
        }
        for (unsigned step = 1; step <= rotating / 2; ++step) {
            *CTS_APPEND(*pairs, *count) =
                    (cts_host_pair_t){(round + step) % rotating,
                                      (round + rotating - step) % rotating};
        }
    }
}

cts_host_pair_t *cts_host_pairs_list(cts_pairs_t pairs, unsigned hosts,
                                     size_t *count)
{
    cts_host_pair_t *list = NULL;

    *count = 0;
    ((pairs == CTS_PAIRS_RING) ? list_ring : list_all)(hosts, &list, count);

    /* Run both directions, or a host that only sends wrongly would look like a
     * bad link. */
    for (size_t i = 0, links = *count; i < links; ++i) {
        cts_host_pair_t back = {list[i].to, list[i].from};

        *CTS_APPEND(list, *count) = back;
    }
    return list;
}

bool cts_host_pair_is_local(const cts_inventory_t *inventory,
                            cts_host_pair_t pair)
{
    return (inventory->cluster == NULL) ||
           (strcmp(inventory->cluster->hosts[pair.from].machine,
                   inventory->cluster->hosts[pair.to].machine) == 0);
}

typedef struct spreader {
    const cts_inventory_t *inventory;
    cts_plan_t plan;
    cts_host_pair_t *pairs; /* The host pairs, then each host alone */
    size_t pair_count;
    size_t count;
    bool are_chosen; /* By the caller, so each entry runs on each of `pairs` */
    const cts_dut_t *dut; /* Of the latest views */
} spreader_t;

/* Adds a copy of the DUT that has only the placements of one host pair. */
static void add_view(spreader_t *spreader, cts_host_pair_t pair)
{
    const cts_dut_t *dut = spreader->dut;
    cts_dut_t *view = cts_alloc(sizeof(*view) + (2 * sizeof(cts_placement_t)));

    *view                 = *dut;
    view->whole           = dut;
    view->placements      = (cts_placement_t *)(view + 1);
    view->placement_count = 2;
    view->placements[0]   = dut->placements[pair.from];
    view->placements[1]   = dut->placements[pair.to];
    view->problem         = (view->placements[0].problem != NULL) ?
                                    view->placements[0].problem :
                                    view->placements[1].problem;
    *CTS_APPEND(spreader->plan.views, spreader->plan.view_count) = view;
}

static void add_copy(spreader_t *spreader, const cts_entry_t *entry,
                     size_t pair)
{
    const cts_host_t *hosts = spreader->inventory->cluster->hosts;
    cts_plan_t *plan        = &spreader->plan;
    cts_entry_t *copy       = CTS_APPEND(plan->entries, plan->count);
    cts_host_pair_t ends    = spreader->pairs[pair];

    *copy      = *entry;
    copy->dut  = plan->views[plan->view_count - spreader->count + pair];
    copy->name = (ends.from == ends.to) ?
                         cts_format("%s/%s", entry->name, hosts[ends.to].name) :
                         cts_format("%s/%s_to_%s", entry->name,
                                    hosts[ends.from].name, hosts[ends.to].name);
    copy->instance.hosts = (spreader->are_chosen &&
                            cts_host_pair_is_local(spreader->inventory, ends)) ?
                                   1 :
                                   2;
    copy->plain_name     = cts_format("%s", entry->name);
    copy->skip           = (copy->dut->problem != NULL) ?
                                   NULL :
                                   cts_entry_unmet(spreader->inventory, copy);
}

static void spread(spreader_t *spreader, const cts_entry_t *entry)
{
    const cts_layout_t *layout = &entry->instance.layout;
    bool alone =
            (layout->ranks <= layout->per_process) && !spreader->are_chosen;

    if ((spreader->plan.views == NULL) || (spreader->dut != entry->dut)) {
        spreader->dut = entry->dut;
        for (size_t pair = 0; pair < spreader->count; ++pair) {
            add_view(spreader, spreader->pairs[pair]);
        }
    }
    for (size_t pair = alone ? spreader->pair_count : 0;
         pair < (alone ? spreader->count : spreader->pair_count); ++pair) {
        add_copy(spreader, entry, pair);
    }
}

void cts_host_pairs_spread(const cts_inventory_t *inventory, cts_plan_t *plan)
{
    spreader_t spreader = {.inventory = inventory};
    unsigned hosts;

    if (inventory->options->pairs == CTS_PAIRS_FIRST) {
        return;
    }
    hosts          = inventory->cluster->count;
    spreader.pairs = cts_host_pairs_list(inventory->options->pairs, hosts,
                                         &spreader.pair_count);
    spreader.count = spreader.pair_count;
    for (unsigned host = 0; host < hosts; ++host) {
        *CTS_APPEND(spreader.pairs, spreader.count) =
                (cts_host_pair_t){host, host};
    }
    if (plan->count * spreader.pair_count > ENTRIES_MAX) {
        cts_die("%zu cases on %zu pairs of hosts are more than %zu runs; "
                "choose fewer with --filter, or use --pairs ring",
                plan->count, spreader.pair_count, ENTRIES_MAX);
    }

    for (cts_entry_t *e = plan->entries; e < plan->entries + plan->count; ++e) {
        if ((e->skip != NULL) || (e->test_case->flags & CTS_ANY_LAYOUT)) {
            *CTS_APPEND(spreader.plan.entries, spreader.plan.count) = *e;
            e->name = e->plain_name = e->skip = NULL;
        } else {
            spread(&spreader, e);
        }
    }
    free(spreader.pairs);
    cts_plan_free(plan);
    *plan = spreader.plan;
}

void cts_host_pairs_spread_over(const cts_inventory_t *inventory,
                                cts_plan_t *plan, cts_host_pair_t *pairs,
                                size_t count)
{
    spreader_t spreader = {.inventory  = inventory,
                           .pairs      = pairs,
                           .pair_count = count,
                           .count      = count,
                           .are_chosen = true};

    for (size_t i = 0; i < plan->count; ++i) {
        spread(&spreader, &plan->entries[i]);
    }
    cts_plan_free(plan);
    *plan = spreader.plan;
}

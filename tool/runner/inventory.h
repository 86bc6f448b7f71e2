/*
 * What the runner knows of this host: the library, the resources, and those of
 * them that the options select. It learns all of it from probe ranks.
 */
#ifndef CTS_INVENTORY_H
#define CTS_INVENTORY_H

#include "hosts/cluster.h"
#include "runner/options.h"

/* A DUT as one of several hosts has it. */
typedef struct cts_placement {
    unsigned host;
    cts_resource_t resource;
    cts_job_t *problem;
} cts_placement_t;

/* A device under test: a selected resource in one of its variants. */
typedef struct cts_dut {
    cts_resource_t resource;
    cts_resource_t *peer; /* For the odd ranks, or NULL */
    const cts_variant_t *variant;
    cts_job_t *problem; /* The failed probe, or NULL */

    /* Only in a run across hosts. `problem` is then borrowed from the first
     * placement that has one. */
    cts_placement_t *placements;
    unsigned placement_count;
    const struct cts_dut *whole; /* Set in a copy for one host pair */
} cts_dut_t;

typedef struct cts_inventory {
    const cts_options_t *options;
    cts_pool_t *pool;
    cts_cluster_t *cluster; /* NULL in a run on one host */
    cts_options_t
            agent_options; /* `options` at an agent other than the first */
    cts_library_t library;
    cts_resource_t *resources; /* All, not opened */
    size_t resource_count;
    cts_dut_t *duts; /* The variants of a resource follow it; UCP is last */
    size_t dut_count;
    char **memory_absent; /* By kind: NULL, or why not */

    /* What is amiss on this host. */
    json_t *notices;  /* Sentences for the reader */
    json_t *problems; /* A sentence by id, for those that can make cases fail */
    char *crashing_components; /* Words, or NULL */
    cts_remark_t *absences;
    size_t absence_count;
    size_t most_jobs; /* That its limits allow side by side */
} cts_inventory_t;

/* Starts the pool, so plugins must be loaded, and probes. Dies, with the cause
 * and the valid choices, if the options name what is not there. Under a
 * launcher it returns only on the first host. */
cts_inventory_t *cts_inventory_take(const cts_options_t *options);
void cts_inventory_free(cts_inventory_t *inventory);

/* The selected resources, as indices into `resources`, for free(). */
size_t *cts_select_resources(const cts_inventory_t *inventory, size_t *count);

/* Whether --tl would select one of these transports, if the host had it. */
bool cts_select_admits_any(const cts_options_t *options, const char *names);

/* The resource that --peer-device pairs with this one, or NULL. */
const cts_resource_t *cts_select_peer(const cts_inventory_t *inventory,
                                      const cts_resource_t *resource);

/* Whether --mem selects this pair of kinds, and the host has both. */
bool cts_select_memory(const cts_inventory_t *inventory,
                       const cts_memory_t *local, const cts_memory_t *remote);
void cts_select_check_memory(const cts_inventory_t *inventory);

/* Whether the options would select a case of this name, if this host and this
 * build had it. The device may be `*`. --rule is not considered. */
bool cts_select_covers(const cts_inventory_t *inventory, const char *name);

/* Adds a sentence to an array of them, unless it is there. */
void cts_notice(json_t *notices, const char *format, ...) CTS_PRINTF(2, 3);

/* How many jobs to run side by side: with or without a NIC or GPU, or on any of
 * the DUTs. */
unsigned cts_inventory_jobs_on(const cts_inventory_t *inventory, bool hardware);
unsigned cts_inventory_jobs(const cts_inventory_t *inventory);

bool cts_select_excludes(const cts_options_t *options, const char *name);

/* Whether --exclude, --shard and --rerun all leave the case in. */
bool cts_select_keeps(const cts_options_t *options, const char *name);

#endif

/*
 * What the runner does only in a run across hosts: it learns each host's
 * resources, and decides which host each process of a case runs on.
 */
#ifndef CTS_PLACEMENT_H
#define CTS_PLACEMENT_H

#include "runner/plan.h"

/* Call it once this host has been probed. At the first agent it gives each DUT
 * its placements. Any other agent serves the first until that ends, and exits.
 */
void cts_exchange_resources(cts_inventory_t *inventory);
void cts_placements_free(cts_inventory_t *inventory);

/* `groups` has arrays of names, such as those of hosts, by a value that they
 * share. The second function shortens such an array to a text for free(). */
void cts_names_add(json_t *groups, const char *value, const char *name);
char *cts_names_text(const json_t *names);

/* Gathers the hosts' notices, and makes one of each difference in UCX, settings
 * or firmware between them. */
void cts_compare_hosts(const cts_inventory_t *inventory);

/* Adds each host's manifest, and the notices, to the first host's manifest. */
void cts_describe_hosts(const cts_cluster_t *cluster, json_t *manifest);

/* Where a process of the case runs. */
const cts_placement_t *cts_placement_of(const cts_dut_t *dut,
                                        const cts_case_t *test_case,
                                        unsigned process, unsigned processes);

/* The name of the rank's host. */
const char *cts_placement_host(const cts_cluster_t *cluster,
                               const cts_job_t *job, unsigned rank);

/* cts_entry_unmet() for each host that the case would run on. */
char *cts_placement_unmet(const cts_inventory_t *inventory, cts_entry_t *entry);

/* For free(): what --device needs to run the case again. */
char *cts_placement_devices(const cts_dut_t *dut, const cts_case_t *test_case);

/* Adds the job's hosts to its result, and the launcher to its rerun command. */
void cts_placement_describe(const cts_cluster_t *cluster, const cts_job_t *job,
                            cts_result_t *result);

#endif

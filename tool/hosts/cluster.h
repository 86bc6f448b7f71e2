/*
 * A run across hosts. The launcher starts an agent on each; every agent probes
 * its own host, and then the first is the runner and the others lend it their
 * spawners. A plain run is a cluster of one host.
 */
#ifndef CTS_CLUSTER_H
#define CTS_CLUSTER_H

#include "runner/inventory.h"

#include <jansson.h>

typedef struct cts_host {
    char name[CTS_NAME_MAX + 8];
    cts_library_t library;
    json_t *manifest;
} cts_host_t;

struct cts_cluster {
    cts_host_t *hosts;
    unsigned count;
    unsigned self;
    bool is_launched;
    cts_link_t *links;     /* To the others, until the pool has them */
    cts_options_t options; /* Of a host that is not the first */
    json_t *notices;       /* Sentences on what differs between the hosts */
};

/* Finds the other agents, if a launcher started any, and connects to them. One
 * that is not the first on its host exits here. */
void cts_cluster_form(cts_inventory_t *inventory);
void cts_cluster_free(cts_inventory_t *inventory);

/* Call it once this host has been probed. At the first agent it gives each
 * target its seats; any other agent serves the first until that ends, and
 * exits. */
void cts_cluster_gather(cts_inventory_t *inventory);

/* Makes the notices, once the targets have their seats. */
void cts_cluster_compare(const cts_inventory_t *inventory);

/* Adds each host's manifest, and the notices, to the first host's. */
void cts_cluster_describe(const cts_cluster_t *cluster, json_t *manifest);

/* The name of the rank's host; empty in a plain run. */
const char *cts_cluster_host_of(const cts_cluster_t *cluster,
                                const cts_job_t *job, unsigned rank);

/* As cts_defects_brief() and cts_defect_match(), for the libraries of all of
 * the job's hosts: a defect of one may show at another. */
void cts_cluster_brief(const cts_cluster_t *cluster, cts_job_t *job,
                       const char *name);
const cts_defect_t *cts_cluster_defect(const cts_cluster_t *cluster,
                                       const cts_job_t *job, const char *name,
                                       const cts_finding_t *finding);

/* Where a process of the case runs, for a target that has seats. */
const cts_seat_t *cts_seat_of(const cts_target_t *target,
                              const cts_case_t *test_case, unsigned process,
                              unsigned processes);

/* For free(): why the case cannot run on the target's hosts, or NULL. */
char *cts_seats_unmet(const cts_inventory_t *inventory,
                      const cts_target_t *target, const cts_case_t *test_case,
                      const cts_instance_t *instance);

/* For free(): what --device needs to run the case again, or NULL. */
char *cts_seats_devices(const cts_target_t *target,
                        const cts_case_t *test_case);

/* Adds the job's hosts to its verdict, and the launcher to its command. */
void cts_seats_describe(const cts_cluster_t *cluster, const cts_job_t *job,
                        json_t *result);

#endif

/*
 * The hosts of a run across several. The launcher starts an agent on each. The
 * first agent is the runner, and the others connect to it and start its ranks.
 */
#ifndef CTS_CLUSTER_H
#define CTS_CLUSTER_H

#include "hosts/pool.h"

#include <jansson.h>

typedef struct cts_host {
    char name[CTS_NAME_MAX + 8];
    char machine[CTS_BOOT_ID_SIZE]; /* Hosts on one kernel share it */
    cts_library_t library;
    json_t *manifest;
} cts_host_t;

typedef struct cts_cluster {
    cts_host_t *hosts;
    unsigned count;
    unsigned self;
    bool each_counts; /* Each agent is a host, even beside another */
    double time_scale;
    double silence_limit; /* Seconds without a frame until a host is lost */
    cts_link_t *links;    /* To the other agents, until the pool takes them */
    json_t *notices;      /* Of all hosts, and of what differs between them */
} cts_cluster_t;

/* Whether a launcher that speaks PMIx has started this process. */
bool cts_is_launched(void);

/* Finds the other agents and connects them to the first. Gives NULL if there is
 * only one host. An agent that is not the first on its host exits here,
 * unless each counts as a host. */
cts_cluster_t *cts_cluster_form(const char *control_device, double time_scale,
                                double timeout, bool each_counts);
void cts_cluster_free(cts_cluster_t *cluster);

#endif

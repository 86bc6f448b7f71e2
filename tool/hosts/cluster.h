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
    cts_library_t library;
    json_t *manifest;
} cts_host_t;

typedef struct cts_cluster {
    cts_host_t *hosts;
    unsigned count;
    unsigned self;
    double time_scale;
    double silence_limit; /* Seconds without a frame until a host is lost */
    cts_link_t *links;    /* To the other agents, until the pool takes them */
    json_t *notices;      /* Sentences on what differs between the hosts */
} cts_cluster_t;

/* Whether a launcher that speaks PMIx has started this process. */
bool cts_is_launched(void);

/* Finds the other agents and connects them to the first. Gives NULL if there is
 * only one host. An agent that is not the first on its host exits here. */
cts_cluster_t *cts_cluster_form(const char *control_device, double time_scale,
                                double timeout);
void cts_cluster_free(cts_cluster_t *cluster);

#endif

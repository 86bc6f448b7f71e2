/*
 * What the user asked for, as far as it is shared by the subcommands that start
 * ranks. The command line fills it in.
 */
#ifndef CTS_OPTIONS_H
#define CTS_OPTIONS_H

#include "model/task.h"
#include "results/shards.h"

#define CTS_DEFAULT_MAX_RANKS 32

/* Which hosts the cases of two peers run on. */
typedef enum cts_pairs {
    CTS_PAIRS_FIRST,
    CTS_PAIRS_RING,
    CTS_PAIRS_ALL
} cts_pairs_t;

typedef struct cts_options {
    /* Which resources. */
    cts_list_t transports;
    cts_list_t devices;
    const char *peer_device;
    const char *component;
    cts_list_t memories;
    cts_list_t settings; /* KEY=VALUE */
    cts_list_t plugins;

    /* For `doctor`: no variants and no connection managers, but UCP as one more
     * resource; and each process of a launcher counts as a host. */
    bool as_application;

    /* Which cases. */
    cts_list_t filters;
    cts_list_t rules;
    cts_list_t trials;
    cts_list_t required;
    bool full_tier;
    cts_list_t exclusions;
    cts_shard_t shard;
    const char *rerun;
    json_t *red_names; /* With `rerun`: a set */

    /* How the workloads lay out their ranks; zeros leave it to them. */
    cts_layout_t layout;
    unsigned max_ranks;
    bool print_values;

    /* Under a launcher. */
    cts_pairs_t pairs;
    const char *control_device;
    bool one_host; /* Whatever the variables of a launcher say */

    /* How they run. */
    uint64_t seed;
    unsigned jobs;  /* 0: by the devices */
    double timeout; /* Negative: by the tier; 0: none */
    double time_scale;
    unsigned rank_memory; /* In MiB; 0: by the tier and the device */
    bool has_cpus;
    cpu_set_t cpus;
    const char *wrap;
    unsigned wrapped_rank;
    unsigned retries;
    bool cold; /* New processes for each case, also on a GPU */
    bool fail_fast;
    bool strict;
    bool full_waits;     /* Even for a known hang; --strict implies it */
    bool seals;          /* The journal and the page are to show an edit */
    bool keeps_evidence; /* A known defect has its stack and log, as a failure
                            does */
    bool verbose;

    /* Where the results go. */
    bool quiet;
    bool tap;
    const char *output;
    const char *baseline;
    bool resume;
    char **command_line;
} cts_options_t;

#endif

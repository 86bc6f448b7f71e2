/* Who takes part: the agents exchange cards, and agree on the list of hosts. */
#include "hosts/cluster.h"

#include "hosts/agent.h"
#include "hosts/door.h"
#include "hosts/launcher.h"
#include "results/result.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#define JOIN_SECONDS 30.0

/* The frames are structures in memory, so their shapes are part of it. */
static json_t *version(void)
{
    return json_sprintf("%s (protocol %zu.%zu.%zu.%d)", CTS_VERSION,
                        sizeof(cts_task_t), sizeof(cts_resource_t),
                        sizeof(cts_finding_t), __BYTE_ORDER__);
}

/* A container with a network of its own counts as a host. */
static json_t *identity(const char *name)
{
    struct stat network = {0};
    char boot[CTS_BOOT_ID_SIZE];

    cts_boot_id(boot);
    stat("/proc/self/ns/net", &network);
    return json_sprintf("%s %ju %jx", boot, (uintmax_t)network.st_ino,
                        (uintmax_t)cts_hash(name, strlen(name)));
}

static void publish_card(const cts_door_t *door)
{
    struct utsname system;
    json_t *card;
    char *text;

    uname(&system);
    card = json_pack("{so so so ss ss ss ss}", "version", version(), "name",
                     cts_json_text(system.nodename), "identity",
                     identity(system.nodename), "port", door->port, "addresses",
                     door->addresses, "token", door->token, "secret",
                     door->secret);
    text = json_dumps(card, JSON_COMPACT);
    cts_launcher_publish(text);
    free(text);
    json_decref(card);
}

static json_t *read_cards(unsigned size)
{
    json_t *cards = json_array();

    for (unsigned rank = 0; rank < size; ++rank) {
        char *text   = cts_launcher_read(rank);
        json_t *card = json_loads(text, 0, NULL);

        json_array_append_new(cards, (card != NULL) ? card : json_object());
        free(text);
    }
    return cards;
}

static void require_one_version(const json_t *cards, unsigned own_rank)
{
    const json_t *first = json_array_get(cards, 0), *card;
    size_t rank;

    json_array_foreach (cards, rank, card) {
        if (json_equal(json_object_get(card, "version"),
                       json_object_get(first, "version"))) {
            continue;
        }
        /* One agent's error is enough, and its status is the job's. */
        if (own_rank != 0) {
            exit(CTS_EXIT_GREEN);
        }
        cts_die("%s has uct-cts %s, but %s has %s; all hosts need the same "
                "version",
                cts_json_get_text(first, "name"),
                cts_json_get_text(first, "version"),
                cts_json_get_text(card, "name"),
                cts_json_get_text(card, "version"));
    }
}

static void add_host(cts_cluster_t *cluster, const char *name)
{
    cts_host_t *host = CTS_APPEND(cluster->hosts, cluster->count);

    CTS_COPY(host->name, name);
    for (const cts_host_t *other = cluster->hosts; other < host; ++other) {
        if (strcmp(other->name, name) == 0) {
            snprintf(host->name, sizeof(host->name), "%.*s-%u",
                     CTS_NAME_MAX - 4, name, cluster->count);
        }
    }
}

static void list_hosts(cts_cluster_t *cluster, const json_t *cards,
                       unsigned own_rank)
{
    json_t *seen = json_object(), *card;
    size_t rank;

    json_array_foreach (cards, rank, card) {
        const char *place = cts_json_get_text(card, "identity");

        if (json_object_get(seen, place) == NULL) {
            cluster->self = (rank == own_rank) ? cluster->count : cluster->self;
            add_host(cluster, cts_json_get_text(card, "name"));
            json_object_set_new(seen, place, json_true());
        } else if (rank == own_rank) {
            exit(CTS_EXIT_GREEN);
        }
    }
    json_decref(seen);

    if (cluster->count > CTS_RANKS_MAX) {
        cts_die("the launcher gives %u hosts; the limit is %d", cluster->count,
                CTS_RANKS_MAX);
    }
    if ((own_rank == 0) && (cluster->count < json_array_size(cards))) {
        fprintf(stderr,
                "uct-cts: the %zu agents are on %u host%s, and only one on "
                "each takes part; place them with `mpirun --map-by node` or "
                "`srun --ntasks-per-node=1`\n",
                json_array_size(cards), cluster->count,
                (cluster->count == 1) ? "" : "s");
    }
}

static void admit_agents(cts_cluster_t *cluster, cts_door_t *door,
                         const cts_options_t *options)
{
    double seconds = JOIN_SECONDS * options->time_scale;
    int *fds       = cts_alloc(cluster->count * sizeof(*fds));
    char *missing  = NULL;
    struct rlimit files;

    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    cts_door_admit(door, fds, cluster->count, seconds);
    cts_pool_resend_signal();
    cluster->links = cts_alloc(cluster->count * sizeof(*cluster->links));
    for (unsigned host = 1; host < cluster->count; ++host) {
        cluster->links[host].fd = fds[host];
        if (fds[host] < 0) {
            cts_add_word(&missing, ", ", cluster->hosts[host].name);
        }
    }
    if (missing != NULL) {
        cts_die("no connection came from %s to TCP port %s within %g s; check "
                "the firewall and --control-device",
                missing, door->port, seconds);
    }
    free(fds);
}

static void join_first(const cts_cluster_t *cluster, const json_t *card,
                       const cts_options_t *options)
{
    cts_door_t door = {0};
    int fd;

    CTS_COPY(door.port, cts_json_get_text(card, "port"));
    CTS_COPY(door.addresses, cts_json_get_text(card, "addresses"));
    CTS_COPY(door.token, cts_json_get_text(card, "token"));
    CTS_COPY(door.secret, cts_json_get_text(card, "secret"));
    cts_door_drop_own_addresses(&door);
    fd = cts_door_enter(&door, cluster->self,
                        JOIN_SECONDS * options->time_scale);
    cts_pool_resend_signal();
    if (fd < 0) {
        cts_die("%s cannot reach %s on TCP port %s of any of its addresses "
                "(%s): %m",
                cluster->hosts[cluster->self].name, cluster->hosts[0].name,
                door.port, door.addresses);
    }
    cts_agent_begin(fd, options);
}

static void meet(cts_cluster_t *cluster, const cts_options_t *options)
{
    cts_door_t door = {0};
    unsigned rank, size;
    json_t *cards;

    cts_launcher_open(&rank, &size);
    if (rank == 0) {
        cts_door_open(&door, options->control_device);
    }
    publish_card(&door);
    cards = read_cards(size);
    cts_launcher_close();

    require_one_version(cards, rank);
    list_hosts(cluster, cards, rank);
    if (rank == 0) {
        admit_agents(cluster, &door, options);
    } else {
        join_first(cluster, json_array_get(cards, 0), options);
    }
    json_decref(cards);
}

void cts_cluster_form(cts_inventory_t *inventory)
{
    const cts_options_t *options = inventory->options;
    cts_cluster_t *cluster = inventory->cluster = cts_alloc(sizeof(*cluster));
    const char *tasks    = getenv("SLURM_STEP_NUM_TASKS");
    const char *pmi_size = getenv("PMI_SIZE");

    cluster->notices     = json_array();
    cluster->is_launched = getenv("PMIX_NAMESPACE") != NULL;
    if (cluster->is_launched) {
        meet(cluster, options);
    } else if ((tasks != NULL) && (strtol(tasks, NULL, 10) > 1)) {
        cts_die("srun started %s tasks that cannot find each other; add "
                "--mpi=pmix",
                tasks);
    } else if ((pmi_size != NULL) && (strtol(pmi_size, NULL, 10) > 1)) {
        cts_die("this launcher speaks PMI, as MPICH's does; uct-cts needs one "
                "with PMIx, such as Open MPI's mpirun");
    } else {
        add_host(cluster, "");
    }
    if ((options->pairs != CTS_PAIRS_FIRST) && (cluster->count == 1)) {
        cts_die("--pairs needs two hosts or more; start uct-cts with mpirun or "
                "srun");
    }
    if ((cluster->self != 0) && (options->peer_device != NULL)) {
        cluster->options = *options;
        cluster->options.devices =
                (cts_list_t){&cluster->options.peer_device, 1};
        inventory->options = &cluster->options;
    }
}

void cts_cluster_free(cts_inventory_t *inventory)
{
    cts_cluster_t *cluster = inventory->cluster;

    for (size_t i = 0; (i < inventory->target_count) && (cluster->count > 1);
         ++i) {
        cts_target_t *target = &inventory->targets[i];

        for (unsigned host = 0; host < target->seat_count; ++host) {
            if (target->seats[host].problem != NULL) {
                cts_job_free(target->seats[host].problem);
            }
        }
        target->problem = NULL;
        free(target->seats);
    }
    for (unsigned host = 0; host < cluster->count; ++host) {
        json_decref(cluster->hosts[host].manifest);
    }
    json_decref(cluster->notices);
    free(cluster->links);
    free(cluster->hosts);
    free(cluster);
}

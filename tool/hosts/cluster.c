/* The agents exchange their host info through the launcher, and each derives
 * the same list of hosts from it. */
#include "hosts/cluster.h"

#include "hosts/agent.h"
#include "hosts/bootstrap.h"
#include "hosts/launcher.h"
#include "model/task.h"
#include "results/json.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#define JOIN_SECONDS    30.0
#define SILENCE_SECONDS 10.0
#define SILENCE_MIN     3.0

/* Frames carry C structures as they are in memory, so the version includes
 * their sizes and the byte order. */
static json_t *version(void)
{
    return json_sprintf("%s (protocol %zu.%zu.%zu.%d)", CTS_VERSION,
                        sizeof(cts_task_t), sizeof(cts_resource_t),
                        sizeof(cts_finding_t), __BYTE_ORDER__);
}

static void publish_host_info(const cts_bootstrap_t *bootstrap)
{
    struct stat network = {0};
    char boot[CTS_BOOT_ID_SIZE], *text;
    struct utsname system;
    json_t *info;

    uname(&system);
    cts_boot_id(boot);
    stat("/proc/self/ns/net", &network);
    info = json_pack("{so so ss so ss ss ss ss}", "version", version(), "name",
                     cts_json_text(system.nodename), "machine", boot, "network",
                     json_sprintf("%s %ju", boot, (uintmax_t)network.st_ino),
                     "port", bootstrap->port, "addresses", bootstrap->addresses,
                     "token", bootstrap->token, "secret", bootstrap->secret);
    text = json_dumps(info, JSON_COMPACT);
    cts_launcher_publish(text);
    free(text);
    json_decref(info);
}

static json_t *read_host_infos(unsigned size)
{
    json_t *infos = json_array();

    for (unsigned rank = 0; rank < size; ++rank) {
        char *text   = cts_launcher_read(rank);
        json_t *info = json_loads(text, 0, NULL);

        json_array_append_new(infos, (info != NULL) ? info : json_object());
        free(text);
    }
    return infos;
}

static void require_one_version(const json_t *infos, unsigned own_rank)
{
    const json_t *first = json_array_get(infos, 0), *info;
    size_t rank;

    json_array_foreach (infos, rank, info) {
        if (json_equal(json_object_get(info, "version"),
                       json_object_get(first, "version"))) {
            continue;
        }
        /* Only the first agent reports the error, and its exit status is that
         * of the run. */
        if (own_rank != 0) {
            exit(CTS_EXIT_GREEN);
        }
        cts_die("%s has uct-cts %s, but %s has %s; all hosts need the same "
                "version",
                cts_json_get_text(first, "name"),
                cts_json_get_text(first, "version"),
                cts_json_get_text(info, "name"),
                cts_json_get_text(info, "version"));
    }
}

static void add_host(cts_cluster_t *cluster, const json_t *info)
{
    const char *name = cts_json_get_text(info, "name");
    cts_host_t *host = CTS_APPEND(cluster->hosts, cluster->count);

    CTS_COPY(host->name, name);
    CTS_COPY(host->machine, cts_json_get_text(info, "machine"));
    for (const cts_host_t *other = cluster->hosts; other < host; ++other) {
        if (strcmp(other->name, name) == 0) {
            snprintf(host->name, sizeof(host->name), "%.*s-%u",
                     CTS_NAME_MAX - 4, name, cluster->count);
        }
    }
}

static void list_hosts(cts_cluster_t *cluster, const json_t *infos,
                       unsigned own_rank)
{
    json_t *seen = json_object(), *info;
    size_t rank;

    json_array_foreach (infos, rank, info) {
        /* A container with a network or a name of its own counts as a host. */
        char *id = cts_format("%s %s", cts_json_get_text(info, "network"),
                              cts_json_get_text(info, "name"));

        if (cluster->each_counts || (json_object_get(seen, id) == NULL)) {
            cluster->self = (rank == own_rank) ? cluster->count : cluster->self;
            add_host(cluster, info);
            json_object_set_new(seen, id, json_true());
        } else if (rank == own_rank) {
            exit(CTS_EXIT_GREEN);
        }
        free(id);
    }
    json_decref(seen);

    if (cluster->count > CTS_RANKS_MAX) {
        cts_die("the launcher gives %u hosts; the limit is %d", cluster->count,
                CTS_RANKS_MAX);
    }
    if ((own_rank == 0) && (cluster->count < json_array_size(infos))) {
        fprintf(stderr,
                "uct-cts: the %zu agents are on %u host%s, and only one on "
                "each takes part; place them with `mpirun --map-by node` or "
                "`srun --ntasks-per-node=1`\n",
                json_array_size(infos), cluster->count,
                (cluster->count == 1) ? "" : "s");
    }
}

static void accept_agents(cts_cluster_t *cluster, cts_bootstrap_t *bootstrap)
{
    double seconds = JOIN_SECONDS * cluster->time_scale;
    int *fds       = cts_alloc(cluster->count * sizeof(*fds));
    char *missing  = NULL;
    struct rlimit files;

    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    cts_bootstrap_accept(bootstrap, fds, cluster->count, seconds);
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
                missing, bootstrap->port, seconds);
    }
    free(fds);
}

static void connect_to_first(const cts_cluster_t *cluster, const json_t *info,
                             const json_t *own)
{
    cts_bootstrap_t bootstrap = {0};
    int fd;

    CTS_COPY(bootstrap.port, cts_json_get_text(info, "port"));
    CTS_COPY(bootstrap.addresses, cts_json_get_text(info, "addresses"));
    CTS_COPY(bootstrap.token, cts_json_get_text(info, "token"));
    CTS_COPY(bootstrap.secret, cts_json_get_text(info, "secret"));
    if (json_equal(json_object_get(info, "network"),
                   json_object_get(own, "network"))) {
        CTS_COPY(bootstrap.addresses, "127.0.0.1");
    } else {
        cts_bootstrap_drop_own_addresses(&bootstrap);
    }
    fd = cts_bootstrap_connect(&bootstrap, cluster->self,
                               JOIN_SECONDS * cluster->time_scale);
    cts_pool_resend_signal();
    if (fd < 0) {
        cts_die("%s cannot reach %s on TCP port %s of any of its addresses "
                "(%s): %m",
                cluster->hosts[cluster->self].name, cluster->hosts[0].name,
                bootstrap.port, bootstrap.addresses);
    }
    cts_agent_begin(fd, cluster->silence_limit);
}

static void connect_agents(cts_cluster_t *cluster, const char *control_device)
{
    cts_bootstrap_t bootstrap = {0};
    unsigned rank, size;
    json_t *infos;

    cts_launcher_open(&rank, &size);
    if (rank == 0) {
        cts_bootstrap_listen(&bootstrap, control_device);
    }
    publish_host_info(&bootstrap);
    infos = read_host_infos(size);
    cts_launcher_close();

    require_one_version(infos, rank);
    list_hosts(cluster, infos, rank);
    if (rank == 0) {
        accept_agents(cluster, &bootstrap);
    } else {
        connect_to_first(cluster, json_array_get(infos, 0),
                         json_array_get(infos, rank));
    }
    json_decref(infos);
}

bool cts_is_launched(void)
{
    return getenv("PMIX_NAMESPACE") != NULL;
}

static void refuse_other_launchers(void)
{
    const char *tasks    = getenv("SLURM_STEP_NUM_TASKS");
    const char *pmi_size = getenv("PMI_SIZE");

    if ((tasks != NULL) && (strtol(tasks, NULL, 10) > 1)) {
        cts_die("srun started %s tasks that cannot find each other; add "
                "--mpi=pmix, or --one-host to test each host alone",
                tasks);
    }
    if ((pmi_size != NULL) && (strtol(pmi_size, NULL, 10) > 1)) {
        cts_die("this launcher speaks PMI, as MPICH's does; uct-cts needs one "
                "with PMIx, such as Open MPI's mpirun, or --one-host");
    }
}

cts_cluster_t *cts_cluster_form(const char *control_device, double time_scale,
                                double timeout, bool each_counts)
{
    double silence = SILENCE_SECONDS * time_scale;
    cts_cluster_t *cluster;

    if (!cts_is_launched()) {
        refuse_other_launchers();
        return NULL;
    }
    silence              = (timeout > 0) ? CTS_MIN(silence, timeout) : silence;
    cluster              = cts_alloc(sizeof(*cluster));
    cluster->each_counts = each_counts;
    cluster->time_scale  = time_scale;
    cluster->silence_limit = CTS_MAX(silence, SILENCE_MIN);
    cluster->notices       = json_array();
    connect_agents(cluster, control_device);
    if (cluster->count == 1) {
        cts_cluster_free(cluster);
        return NULL;
    }
    return cluster;
}

void cts_cluster_free(cts_cluster_t *cluster)
{
    for (unsigned host = 0; host < cluster->count; ++host) {
        json_decref(cluster->hosts[host].manifest);
    }
    json_decref(cluster->notices);
    free(cluster->links);
    free(cluster->hosts);
    free(cluster);
}

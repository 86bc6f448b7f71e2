#include "sim.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* EFA has the limits that UCX's own mock of it has. */
static const sim_model_t models[] = {
        {"ib", false, SIM_SGE_MAX, SIM_SGE_MAX, SIM_INLINE_MAX, SIM_RDMA_MAX},
        {"efa", true, 2, 1, 32, 8928}};

const sim_model_t *sim_model;
uint64_t sim_seed;
sim_fabric_t *sim_fabric;
pid_t sim_pid;

static _Noreturn void refuse(const char *variable, const char *wanted)
{
    const char *value = getenv(variable);

    fprintf(stderr, "verbs-sim: %s is '%s', but must be %s\n", variable,
            (value != NULL) ? value : "", wanted);
    _exit(2);
}

static ino_t inode_of(const char *path)
{
    struct stat file;

    return (stat(path, &file) == 0) ? file.st_ino : 0;
}

static uint16_t identify(void)
{
    static const char *const paths[] = {
            "/proc/self/ns/pid", "/proc/self/ns/user", "/proc/self/ns/net"};
    uint16_t own = geteuid();

    for (size_t i = 0; i < sizeof(paths) / sizeof(*paths); ++i) {
        own = (own * 251) + inode_of(paths[i]);
    }
    return own;
}

static void read_settings(void)
{
    const char *device = getenv("VERBS_SIM_DEVICE"),
               *seed   = getenv("VERBS_SIM_SEED");
    char *end;

    for (size_t i = 0;
         (device != NULL) && (i < sizeof(models) / sizeof(*models)); ++i) {
        sim_model = (strcasecmp(device, models[i].name) == 0) ? &models[i] :
                                                                sim_model;
    }
    if (sim_model == NULL) {
        refuse("VERBS_SIM_DEVICE", "ib or efa");
    }
    sim_seed = strtoull((seed != NULL) ? seed : "1", &end, 10);
    if ((*end != '\0') || (end == seed)) {
        refuse("VERBS_SIM_SEED", "a whole number");
    }
}

/* An empty file is a new fabric, since all its records are zeros. */
__attribute__((constructor)) static void attach(void)
{
    const char *path = getenv("VERBS_SIM_FABRIC");
    int fd           = open((path != NULL) ? path : "", O_RDWR | O_CLOEXEC);
    struct stat file;

    read_settings();
    if ((fd < 0) || (fstat(fd, &file) != 0) ||
        ((file.st_size != 0) && (file.st_size != sizeof(*sim_fabric))) ||
        (ftruncate(fd, sizeof(*sim_fabric)) != 0) ||
        ((sim_fabric = mmap(NULL, sizeof(*sim_fabric), PROT_READ | PROT_WRITE,
                            MAP_SHARED, fd, 0)) == MAP_FAILED)) {
        refuse("VERBS_SIM_FABRIC",
               "an empty file that this user may write, or a fabric");
    }
    close(fd);
    sim_pid = getpid();
    if (file.st_size == 0) {
        sim_fabric->founder       = sim_pid;
        sim_fabric->identity      = identify();
        sim_fabric->pid_namespace = inode_of("/proc/self/ns/pid");
    }
}

void sim_leave_if_foreign(void)
{
    ino_t own         = inode_of("/proc/self/ns/pid");
    uint16_t identity = sim_fabric->identity;

    if ((own != 0) && (own != sim_fabric->pid_namespace) &&
        (mmap(sim_fabric, sizeof(*sim_fabric), PROT_READ | PROT_WRITE,
              MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
              0) != MAP_FAILED)) {
        sim_fabric->identity      = identity;
        sim_fabric->pid_namespace = own;
    }
}

uint16_t sim_subnet(void)
{
    return identify() ^ sim_fabric->identity;
}

bool sim_is_alive(pid_t pid)
{
    /* Unlike kill(), this may ask about a process of another user. */
    return (pid != 0) && ((pid == sim_pid) || (getpgid(pid) >= 0));
}

bool sim_claim(sim_owner_t *owner)
{
    pid_t former = *owner;

    return !sim_is_alive(former) &&
           atomic_compare_exchange_strong(owner, &former, sim_pid);
}

unsigned sim_first_queue(void)
{
    return ++sim_fabric->last_queue % (SIM_QUEUES / 4);
}

void sim_release(sim_owner_t *owner)
{
    atomic_compare_exchange_strong(owner, &(pid_t){sim_pid}, 0);
}

uint64_t sim_translate(uint32_t key, const sim_shared_qp_t *qp, uint64_t iova,
                       uint64_t length, unsigned access)
{
    const sim_shared_mr_t *mr = &sim_fabric->mrs[key % SIM_MRS];
    bool covers               = (mr->key == key) && (mr->owner == qp->owner) &&
                  (mr->pd == qp->pd) && ((mr->access & access) == access) &&
                  (iova >= mr->iova) && (length <= mr->length) &&
                  (iova - mr->iova <= mr->length - length);

    return covers ? mr->address + (iova - mr->iova) : 0;
}

int sim_error(int number)
{
    return errno = number;
}

void *sim_null(int number)
{
    errno = number;
    return NULL;
}

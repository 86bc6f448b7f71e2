/*
 * posix opens its peer's /proc/PID/fd, and cma reads and writes its memory. The
 * kernel allows both only to a process that may trace the peer.
 */
#include <uct-cts/catalog.h>
#include <uct-cts/config.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define REMEDY \
    "Run the ranks as one user, from a readable program that is not setuid, " \
    "or give them CAP_SYS_PTRACE (in a container, --cap-add=SYS_PTRACE)"

typedef struct process {
    char boot_id[40];
    ino_t pid_namespace;
    pid_t pid;
    void *address; /* Of a readable byte */
} process_t;

static void identify(process_t *self)
{
    int fd = open("/proc/sys/kernel/random/boot_id", O_RDONLY);
    struct stat namespace;

    if (fd >= 0) {
        if (read(fd, self->boot_id, sizeof(self->boot_id) - 1) < 0) {
            self->boot_id[0] = '\0';
        }
        close(fd);
    }
    if (stat("/proc/self/ns/pid", &namespace) == 0) {
        self->pid_namespace = namespace.st_ino;
    }
    self->pid     = getpid();
    self->address = self;
}

/* Tries the access, if the peer's pid means the same process here. */
static void try_peer(cts_t *t, void (*access_peer)(const process_t *peer))
{
    process_t self = {0}, peer;

    identify(&self);
    cts_oob_send(t, cts_peer(t), &self, sizeof(self));
    cts_oob_recv_idle(t, cts_peer(t), &peer, sizeof(peer));
    if ((strcmp(self.boot_id, peer.boot_id) == 0) &&
        (self.pid_namespace == peer.pid_namespace)) {
        access_peer(&peer);
    }
    cts_barrier_idle(t);
}

static void read_descriptor(const process_t *peer)
{
    char path[64], target[1];

    snprintf(path, sizeof(path), "/proc/%d/fd/%d", (int)peer->pid,
             STDERR_FILENO);
    if (readlink(path, target, sizeof(target)) < 0) {
        cts_broken("posix cannot open its peer's descriptors (%s: %s). " REMEDY
                   "; or use --config USE_PROC_LINK=n",
                   path, strerror(errno));
    }
}

static void read_memory(const process_t *peer)
{
    char byte;
    struct iovec local = {&byte, 1}, remote = {peer->address, 1};

    if (process_vm_readv(peer->pid, &local, 1, &remote, 1, 0) < 0) {
        cts_broken("cma cannot reach its peer's memory (process_vm_readv: "
                   "%s). " REMEDY ", and keep kernel.yama.ptrace_scope below 2",
                   strerror(errno));
    }
}

static void preflight_posix(cts_t *t)
{
    char uses_proc[8] = "y";
    uct_md_config_t *config;

    cts_check_ok("CFG-01",
                 uct_md_config_read(cts_component(cts_resource(t)->component),
                                    NULL, NULL, &config));
    cts_config_apply(cts_resource(t), config);
    uct_config_get(config, "USE_PROC_LINK", uses_proc, sizeof(uses_proc));
    uct_config_release(config);
    if (uses_proc[0] == 'y') {
        try_peer(t, read_descriptor);
    }
}

static void preflight_cma(cts_t *t)
{
    /* Under Yama, this is when the component permits peers to trace it. */
    cts_component(cts_resource(t)->component);
    try_peer(t, read_memory);
}

CTS_TRANSPORT(posix_access, .names = "posix", .preflight = preflight_posix);
CTS_TRANSPORT(cma_access, .names = "cma", .preflight = preflight_cma);

#include "rank/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <net/if.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <uct-cts/namespace.h>
#include <unistd.h>

/* In the order in which a process must join them. */
static const struct {
    int flag;
    const char *file;
} joinable[] = {{CLONE_NEWUSER, "user"},
                {CLONE_NEWIPC, "ipc"},
                {CLONE_NEWNET, "net"},
                {CLONE_NEWNS, "mnt"}};

static void require(bool success, const char *what)
{
    if (!success) {
        cts_skip("no-namespace",
                 "needs namespaces of its own, which this host denies (%s: %m)",
                 what);
    }
}

void cts_proc_write(const char *path, const char *format, ...)
{
    int fd = open(path, O_WRONLY);
    va_list args;

    require(fd >= 0, path);
    va_start(args, format);
    require(vdprintf(fd, format, args) > 0, path);
    va_end(args);
    close(fd);
}

void cts_mount(const char *type, const char *folder, const char *options)
{
    require(mount(type, folder, type, MS_NOSUID | MS_NODEV, options) == 0,
            folder);
}

static void raise_loopback(void)
{
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    int fd               = socket(AF_INET, SOCK_DGRAM, 0);

    require((fd >= 0) && (ioctl(fd, SIOCSIFFLAGS, &request) == 0), "lo");
    close(fd);
}

/* Gives the flags that it took. */
static int enter_new(int flags)
{
    unsigned uid = geteuid(), gid = getegid();

    if ((flags & CLONE_NEWUSER) || (unshare(flags) != 0)) {
        flags |= CLONE_NEWUSER;
        require(unshare(flags) == 0, "unshare");
        /* Only root keeps its rights in the programs that it starts. */
        cts_proc_write("/proc/self/setgroups", "deny");
        cts_proc_write("/proc/self/uid_map", "0 %u 1", uid);
        cts_proc_write("/proc/self/gid_map", "0 %u 1", gid);
    }
    if (flags & CLONE_NEWNS) {
        /* Or new mounts would also appear on the host. */
        require(mount("none", "/", "", MS_REC | MS_PRIVATE, NULL) == 0, "/");
    }
    return flags;
}

static void join(pid_t pid, int flags)
{
    for (size_t i = 0; i < CTS_COUNT(joinable); ++i) {
        if (flags & joinable[i].flag) {
            char *path = cts_format("/proc/%d/ns/%s", pid, joinable[i].file);
            int fd     = open(path, O_RDONLY);

            require((fd >= 0) && (setns(fd, joinable[i].flag) == 0), "setns");
            close(fd);
            free(path);
        }
    }
}

void cts_unshare_together(cts_t *t, int flags)
{
    struct {
        pid_t pid;
        int flags;
    } first = {getpid()};

    /* The ranks name each other by their pids. */
    cts_barrier_idle(t);
    if (cts_process_boundary() != NULL) {
        cts_skip("wrapped-namespace", "--wrap has already made a boundary: %s",
                 cts_process_boundary());
    }
    if (t->rank == 0) {
        /* With no flag at all, this would not show whether it has the right. */
        first.flags = enter_new(flags | CLONE_NEWUTS);
        if (flags & CLONE_NEWNET) {
            raise_loopback();
        }
    }
    cts_bcast(t, CTS_INITIATOR, &first, sizeof(first));
    if (t->rank != 0) {
        join(first.pid, first.flags);
    }
    cts_barrier_idle(t);
}

/* Only a child is in the new PID namespace. Its parent stays for the spawner to
 * watch, and ends as the child does. */
static void go_on_in_child(void)
{
    int wait_status = 0;
    pid_t child     = fork();

    require(child >= 0, "fork");
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        cts_mount("proc", "/proc", NULL);
        return;
    }
    TEMP_FAILURE_RETRY(waitpid(child, &wait_status, 0));
    if (WIFSIGNALED(wait_status)) {
        signal(WTERMSIG(wait_status), SIG_DFL);
        raise(WTERMSIG(wait_status));
    }
    _exit(WEXITSTATUS(wait_status));
}

void cts_unshare_apart(cts_t *t, int flags)
{
    /* One user namespace for all, so that it is no boundary between them. */
    if (!(flags & CLONE_NEWUSER)) {
        cts_unshare_together(t, 0);
    }
    /* /proc and /sys show the namespaces of whoever mounted them. */
    enter_new(flags |
              ((flags & (CLONE_NEWPID | CLONE_NEWNET)) ? CLONE_NEWNS : 0));
    if (flags & CLONE_NEWNET) {
        raise_loopback();
        cts_mount("sysfs", "/sys", NULL);
    }
    if (flags & CLONE_NEWPID) {
        go_on_in_child();
    }
}

void cts_isolate_network(bool loopback_up)
{
    enter_new(CLONE_NEWNET);
    if (loopback_up) {
        raise_loopback();
    }
}

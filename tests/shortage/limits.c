#include "limits.h"

#include <uct-cts/process.h>

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/statvfs.h>

/* Enough for any scenario, and harmless to the host. */
#define AMPLE (256 * CTS_MIB)

static CTS_PER_JOB int lowered;
static CTS_PER_JOB struct rlimit usual;

static void lower(int which, size_t limit)
{
    getrlimit(lowered = which, &usual);
    setrlimit(which, &(struct rlimit){CTS_MIN(limit, (size_t)usual.rlim_cur),
                                      usual.rlim_max});
}

static void restore(void)
{
    setrlimit(lowered, &usual);
}

static size_t used_descriptors(void)
{
    return cts_usage().descriptors;
}

/* The limit is on the number of a descriptor, and those in use leave gaps. */
static void limit_descriptors(size_t spare)
{
    int fd = 0;

    while ((fcntl(fd, F_GETFD) >= 0) || (spare-- > 0)) {
        ++fd;
    }
    lower(RLIMIT_NOFILE, fd);
}

static size_t used_shm_files(void)
{
    struct statvfs shm = {0};

    statvfs("/dev/shm", &shm);
    return (shm.f_blocks - shm.f_bfree) * shm.f_frsize;
}

static void resize_shm(size_t size)
{
    char options[32];

    snprintf(options, sizeof(options), "size=%zu", size);
    if (mount("", "/dev/shm", "", MS_REMOUNT | MS_NOSUID | MS_NODEV, options)) {
        cts_broken("cannot resize the /dev/shm of the case: %m");
    }
}

/* A size of 0 would mean no limit. */
static void limit_shm_files(size_t spare)
{
    resize_shm(CTS_MAX(used_shm_files() + spare, (size_t)1));
}

static void lift_shm_files(void)
{
    resize_shm(AMPLE);
}

static struct shm_info sysv_info(void)
{
    struct shm_info info = {0};

    shmctl(0, SHM_INFO, (struct shmid_ds *)&info);
    return info;
}

static size_t used_sysv_segments(void)
{
    return sysv_info().used_ids;
}

static void limit_sysv_segments(size_t spare)
{
    cts_proc_write("/proc/sys/kernel/shmmni", "%zu",
                   used_sysv_segments() + spare);
}

static void lift_sysv_segments(void)
{
    limit_sysv_segments(1024);
}

static size_t used_sysv_memory(void)
{
    return sysv_info().shm_tot * cts_page_size();
}

static void limit_sysv_memory(size_t spare)
{
    cts_proc_write("/proc/sys/kernel/shmall", "%zu",
                   (used_sysv_memory() + spare) / cts_page_size());
}

static void lift_sysv_memory(void)
{
    limit_sysv_memory(AMPLE);
}

static size_t used_address_space(void)
{
    return cts_status_bytes("VmSize");
}

/* A stack that cannot grow kills the process, and that is no fault of UCX. */
static __attribute__((noinline)) void grow_stack(void)
{
    volatile char room[CTS_MIB];

    room[0] = 0;
    (void)room;
}

static void limit_address_space(size_t spare)
{
    grow_stack();
    lower(RLIMIT_AS, used_address_space() + spare);
}

static size_t used_locked_memory(void)
{
    return cts_status_bytes("VmLck") + cts_status_bytes("VmPin");
}

static void limit_locked_memory(size_t spare)
{
    lower(RLIMIT_MEMLOCK, used_locked_memory() + spare);
}

static size_t used_threads(void)
{
    return cts_usage().threads;
}

static void set_thread_stack(size_t size)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, size);
    pthread_setattr_default_np(&attr);
    pthread_attr_destroy(&attr);
}

/* RLIMIT_NPROC does not bind root. A stack that fits nowhere gives the same
 * error. */
static void limit_threads(size_t spare)
{
    set_thread_stack(SIZE_MAX / 4);
}

static void lift_threads(void)
{
    set_thread_stack(8 * CTS_MIB);
}

/* In a user namespace, root too is bound by the limit of locked memory. */
static const limit_t limits[] = {
        {"descriptors", used_descriptors, limit_descriptors, restore,
         .used_briefly = true},
        {"shm_files", used_shm_files, limit_shm_files, lift_shm_files,
         CLONE_NEWNS, .is_shared = true},
        {"sysv_segments", used_sysv_segments, limit_sysv_segments,
         lift_sysv_segments, CLONE_NEWIPC, .is_shared = true},
        {"sysv_memory", used_sysv_memory, limit_sysv_memory, lift_sysv_memory,
         CLONE_NEWIPC, .is_shared = true},
        {"address_space", used_address_space, limit_address_space, restore},
        {"locked_memory", used_locked_memory, limit_locked_memory, restore,
         CLONE_NEWUSER},
        {"threads", used_threads, limit_threads, lift_threads}};

const limit_t *limit_of(const cts_t *t)
{
    const limit_t *limit = limits;

    while (!cts_param_is(t, limit->name)) {
        ++limit;
    }
    return limit;
}

void limit_enter(cts_t *t)
{
    const limit_t *limit = limit_of(t);

    if (limit->namespaces != 0) {
        cts_unshare_together(t, limit->namespaces);
    }
    if ((limit->namespaces & CLONE_NEWNS) && (cts_rank(t) == 0)) {
        cts_mount("tmpfs", "/dev/shm", "size=256m");
    }
    cts_barrier_idle(t);
}

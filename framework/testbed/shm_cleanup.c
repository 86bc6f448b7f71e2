#include "testbed/shm_cleanup.h"

#include "util/util.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process stuck in a driver never stops. */
#define STOP_SECONDS 0.5

bool cts_stop_child(pid_t pid)
{
    double deadline = cts_now() + STOP_SECONDS;
    siginfo_t info  = {0};

    kill(pid, SIGSTOP);
    while ((waitid(P_PID, pid, &info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT) ==
            0) &&
           (info.si_pid == 0) && (cts_now() < deadline)) {
        usleep(20);
    }
    return (info.si_pid == 0) || (info.si_code == CLD_STOPPED);
}

static void unlink_if_segment(const char *path)
{
    if (fnmatch("/*/ucx_shm_*[0-9a-f]", path, 0) == 0) {
        unlink(path);
    }
}

void cts_shm_unlink_named(pid_t pid)
{
    char path[PATH_MAX];
    glob_t links;
    FILE *maps;

    snprintf(path, sizeof(path), "/proc/%d/fd/*", pid);
    if (glob(path, GLOB_NOSORT, NULL, &links) == 0) {
        for (size_t i = 0; i < links.gl_pathc; ++i) {
            ssize_t length =
                    readlink(links.gl_pathv[i], path, sizeof(path) - 1);

            path[CTS_MAX(length, 0)] = '\0';
            unlink_if_segment(path);
        }
        globfree(&links);
    }

    snprintf(path, sizeof(path), "/proc/%d/maps", pid);
    maps = fopen(path, "re");
    if (maps != NULL) {
        while (fgets(path, sizeof(path), maps) != NULL) {
            path[strcspn(path, "\n")] = '\0';
            unlink_if_segment(strchrnul(path, '/'));
        }
        fclose(maps);
    }
}

/* Gives the bytes of the segments that the process has made. */
static size_t visit_sysv(pid_t pid, bool removes)
{
    struct shm_info info;
    struct shmid_ds segment;
    int last     = shmctl(0, SHM_INFO, (struct shmid_ds *)&info);
    size_t bytes = 0;

    for (int index = 0; index <= last; ++index) {
        int id = shmctl(index, SHM_STAT, &segment);

        /* The key tells ours from one of an earlier owner of the same pid. */
        if ((id >= 0) && (segment.shm_cpid == pid) &&
            (segment.shm_perm.__key == IPC_PRIVATE)) {
            bytes += segment.shm_segsz;
            if (removes) {
                shmctl(id, IPC_RMID, NULL);
            }
        }
    }
    return bytes;
}

void cts_shm_remove_sysv(pid_t pid)
{
    visit_sysv(pid, true);
}

size_t cts_shm_sysv_bytes(pid_t pid)
{
    return visit_sysv(pid, false);
}

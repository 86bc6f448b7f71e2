#include "testbed/footprint.h"

#include "testbed/shm_cleanup.h"
#include "util/room.h"

#include <glob.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

static size_t status_bytes(pid_t pid, const char *key)
{
    char path[64];
    size_t kib;

    snprintf(path, sizeof(path), "/proc/%d/status", pid);
    kib = cts_read_number(path, key);
    return (kib == SIZE_MAX) ? 0 : kib * CTS_KIB;
}

/* Pages that write() has put into a file in memory belong to no process. */
static size_t open_file_bytes(pid_t pid)
{
    char pattern[64];
    size_t bytes = 0;
    glob_t links;

    snprintf(pattern, sizeof(pattern), "/proc/%d/fd/*", pid);
    if (glob(pattern, GLOB_NOSORT, NULL, &links) != 0) {
        return 0;
    }
    for (size_t i = 0; i < links.gl_pathc; ++i) {
        struct statfs system;
        struct stat file;

        if ((stat(links.gl_pathv[i], &file) == 0) && S_ISREG(file.st_mode) &&
            (statfs(links.gl_pathv[i], &system) == 0) &&
            (system.f_type == TMPFS_MAGIC)) {
            bytes += (size_t)file.st_blocks * S_BLKSIZE;
        }
    }
    globfree(&links);
    return bytes;
}

size_t cts_footprint(pid_t pid)
{
    return status_bytes(pid, "RssAnon:") +
           CTS_MAX(status_bytes(pid, "RssShmem:"),
                   open_file_bytes(pid) + cts_shm_sysv_bytes(pid));
}

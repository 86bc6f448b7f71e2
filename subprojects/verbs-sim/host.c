/* What UCX asks of the host, and of other libraries, about the device. */

/* With it, the header would rename stat(). */
#undef _FILE_OFFSET_BITS

#include "sim.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEVICE_FILE "/dev/infiniband/uverbs-sim"

static const char *redirect(const char *path)
{
    return (strcmp(path, DEVICE_FILE) == 0) ? "/dev/null" : path;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int access(const char *path, int mode)
{
    return faccessat(AT_FDCWD, redirect(path), mode, 0);
}

int stat(const char *path, struct stat *file)
{
    return fstatat(AT_FDCWD, redirect(path), file, 0);
}

/* The name of stat() in programs that were built for an older C library. */
int __xstat(int version, const char *path, struct stat *file)
{
    return fstatat(AT_FDCWD, redirect(path), file, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

bool mlx5dv_is_supported(struct ibv_device *device)
{
    return false;
}

/* There is no connection manager. */
void *rdma_create_event_channel(void)
{
    return sim_null(ENODEV);
}

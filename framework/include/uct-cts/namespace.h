/*
 * Moves ranks into namespaces of their own, as a container does. An ordinary
 * user gets a user namespace for the right to do so. Each function skips the
 * case if the host denies it. Call them from the case's `enter`.
 */
#ifndef UCT_CTS_NAMESPACE_H
#define UCT_CTS_NAMESPACE_H

#include <sched.h>
#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

/* All ranks call these, with CLONE_NEW flags. The first moves them together
 * into one set of new namespaces. The second gives each rank its own; with
 * CLONE_NEWPID, the rank goes on in a child process, which has its own /proc.
 * A new network has only the loopback device, which is up. */
void cts_unshare_together(cts_t *t, int flags);
void cts_unshare_apart(cts_t *t, int flags);

/* Mounts a new file system, such as "tmpfs", in the rank's mount namespace. */
void cts_mount(const char *type, const char *folder, const char *options);

/* Writes a file of /proc, such as a limit of the rank's namespace. */
void cts_proc_write(const char *path, const char *format, ...) CTS_PRINTF(2, 3);

/* Moves one process into a network of its own, whose loopback device is up or
 * down. */
void cts_isolate_network(bool loopback_up);

CTS_EXPORT_END
#endif

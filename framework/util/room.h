/*
 * How much this process may still take of what the host has only so much of.
 * Each function gives SIZE_MAX where there is no limit.
 */
#ifndef CTS_ROOM_H
#define CTS_ROOM_H

#include "util/util.h"

CTS_EXPORT_BEGIN

/* The number after the prefix in the first line of a file that has both. */
size_t cts_read_number(const char *path, const char *prefix);

/* Within the limits of the process's cgroup and of each one above it. */
size_t cts_memory_room(void);
size_t cts_process_room(void);

/* The same for the cgroups that `list` names in the form of /proc/self/cgroup,
 * under a folder like /sys/fs/cgroup. */
size_t cts_cgroup_memory_room(const char *list, const char *root);

/* The free bytes of /dev/shm. Safe in a signal handler. */
size_t cts_shm_room(void);

CTS_EXPORT_END
#endif

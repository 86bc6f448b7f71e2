/*
 * Ends rank processes so that they leave no shared memory behind, even if they
 * are caught between creating a segment and unlinking it.
 */
#ifndef CTS_SHM_CLEANUP_H
#define CTS_SHM_CLEANUP_H

#include <stdbool.h>
#include <sys/types.h>

/* Stops a child. False if it turns out to have died already. */
bool cts_stop_child(pid_t pid);

/* Unlinks the named UCX segments that a stopped process holds. */
void cts_shm_unlink_named(pid_t pid);

/* Removes the System V segments that a dead process created. */
void cts_shm_remove_sysv(pid_t pid);
size_t cts_shm_sysv_bytes(pid_t pid);

#endif

/* How much of the host's memory a rank process has taken. */
#ifndef CTS_FOOTPRINT_H
#define CTS_FOOTPRINT_H

#include <sys/types.h>

/* In bytes: its private pages, and the shared memory that it has touched or has
 * made. A file that it has neither open nor mapped is not seen. */
size_t cts_footprint(pid_t pid);

#endif

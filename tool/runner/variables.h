/* The variables of the environment that bear on a run. */
#ifndef CTS_VARIABLES_H
#define CTS_VARIABLES_H

#include "util/util.h"

/* uct-cts sets these unless the user has. The ranks turn signals into verdicts
 * themselves, and UCX would take SIGHUP. The last saves 400 ms, and is safe
 * because no other thread runs while the hooks are installed. */
#define CTS_OWN_VARIABLES \
    "UCX_HANDLE_ERRORS=none", "UCX_DEBUG_SIGNO=0", \
            "UCX_MEM_BISTRO_GRACE_DURATION=0"

/* Whether this NAME=VALUE is one of those. */
bool cts_is_own_variable(const char *assignment);

/* What a command needs in front of it to run as this one does: "" or words such
 * as "UCX_MM_SEG_SIZE=128k ", quoted for a shell. */
const char *cts_variables_prefix(void);

#endif

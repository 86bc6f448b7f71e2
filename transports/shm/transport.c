/* The shared-memory transports: posix and sysv. */
#include <uct-cts.h>

CTS_TRANSPORT(shm, .names = "posix sysv",
              .variants = CTS_VARIANTS({"error_handling",
                                        CTS_EACH_FAILURE_VARIANT,
                                        CTS_SETTINGS({"ERROR_HANDLING", "y",
                                                      CTS_MISSING_SKIPS})}));

/* The transports of AMD GPUs. */
#include <uct-cts/catalog.h>

/* By default the CPU makes most of the copies that the quick tier tries. */
CTS_TRANSPORT(rocm_copy, .names = "rocm_copy",
              .variants = CTS_VARIANTS(
                      {"copy_engine", CTS_EACH_SIZE_VARIANT,
                       CTS_SETTINGS({"H2D_THRESH", "0", CTS_MISSING_SKIPS},
                                    {"D2H_THRESH", "0", CTS_MISSING_SKIPS})}));

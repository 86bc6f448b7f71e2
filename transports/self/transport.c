/* The self transport. It has no queue and no connection to vary. */
#include <uct-cts/catalog.h>

CTS_TRANSPORT(self, .names = "self",
              .variants = CTS_VARIANTS({"large_segments", CTS_EACH_SIZE_VARIANT,
                                        CTS_SETTINGS({"SEG_SIZE", "100000"})},
                                       {"small_segments", CTS_EACH_SIZE_VARIANT,
                                        CTS_SETTINGS({"SEG_SIZE", "101"})}));

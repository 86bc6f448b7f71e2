/* The transports that have the kernel copy between processes: cma and knem. */
#include <uct-cts/catalog.h>

/* More entries than one system call takes, and one call for a whole transfer.
 */
static const cts_setting_t large_segments[] = {
        {"SEG_SIZE", "1g"}, {"MAX_IOV", "40"}, {"TX_QUOTA", "16"}, {0}};

static const cts_setting_t small_segments[] = {
        {"SEG_SIZE", "4001"}, {"MAX_IOV", "2"}, {0}};

CTS_TRANSPORT(cma, .names = "cma knem",
              .variants = CTS_VARIANTS({"large_segments", CTS_EACH_SIZE_VARIANT,
                                        large_segments},
                                       {"small_segments", CTS_EACH_SIZE_VARIANT,
                                        small_segments}));

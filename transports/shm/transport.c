/* The shared-memory transports: posix, sysv and xpmem. */
#include <uct-cts/catalog.h>

/* The pools are small only because each iface allocates a chunk up front. */
static const cts_setting_t large_segments[] = {{"SEG_SIZE", "100000"},
                                               {"FIFO_ELEM_SIZE", "70016"},
                                               {"FIFO_SIZE", "8"},
                                               {"RX_BUFS_GROW", "10"},
                                               {0}};

/* The longest that mm-length-16-bits leaves whole. The cases that it cuts short
 * with large segments make all their checks with these. */
static const cts_setting_t medium_segments[] = {{"SEG_SIZE", "65000"},
                                                {"FIFO_ELEM_SIZE", "65024"},
                                                {"FIFO_SIZE", "8"},
                                                {"RX_BUFS_GROW", "10"},
                                                {0}};

static const cts_setting_t small_segments[] = {
        {"SEG_SIZE", "1001"}, {"FIFO_ELEM_SIZE", "64"}, {0}};

/* Each element of the FIFO owns a descriptor, which leaves 12 to keep. */
static const cts_setting_t short_queues[] = {{"FIFO_SIZE", "4"},
                                             {"FIFO_MAX_POLL", "1"},
                                             {"RX_MAX_BUFS", "16"},
                                             {"RX_BUFS_GROW", "8"},
                                             {0}};

static const cts_setting_t error_handling[] = {
        {"ERROR_HANDLING", "y", CTS_MISSING_SKIPS}, {0}};

CTS_TRANSPORT(mm, .names = "posix sysv xpmem",
              .variants = CTS_VARIANTS(
                      {"large_segments", CTS_EACH_SIZE_VARIANT, large_segments},
                      {"medium_segments", CTS_EACH_SIZE_VARIANT,
                       medium_segments},
                      {"small_segments", CTS_EACH_SIZE_VARIANT, small_segments},
                      {"short_queues", CTS_EACH_QUEUE_VARIANT, short_queues}));

CTS_TRANSPORT(shm, .names = "posix sysv",
              .variants = CTS_VARIANTS({"error_handling",
                                        CTS_EACH_FAILURE_VARIANT,
                                        error_handling}));

CTS_TRANSPORT(xpmem, .names = "xpmem", .peers_must_stay = true);

static const cts_setting_t named_files[] = {{"USE_PROC_LINK", "n"}, {0}};

/* With any other name of the folder, posix opens files by their paths. */
static const cts_setting_t own_folder[] = {
        {"USE_PROC_LINK", "n"}, {"DIR", "/dev/shm/."}, {0}};

CTS_TRANSPORT(posix, .names = "posix",
              .variants = CTS_VARIANTS(
                      {"named_files", CTS_EACH_SETUP_VARIANT, named_files},
                      {"own_folder", CTS_EACH_SETUP_VARIANT, own_folder}));

/* The tcp transport. */
#include <uct-cts/catalog.h>

static const cts_setting_t large_segments[] = {{"TX_SEG_SIZE", "100000"},
                                               {"RX_SEG_SIZE", "200000"},
                                               {"MAX_IOV", "40"},
                                               {0}};

/* With no threshold, each short message is sent with an iov. */
static const cts_setting_t small_segments[] = {{"TX_SEG_SIZE", "501"},
                                               {"RX_SEG_SIZE", "1001"},
                                               {"MAX_IOV", "2"},
                                               {"SENDV_THRESH", "0"},
                                               {0}};

/* A small send buffer cuts messages into partial writes. A small receive buffer
 * would only add the kernel's timers to each case. */
static const cts_setting_t short_queues[] = {
        {"SNDBUF", "128k"}, {"MAX_POLL", "1"}, {0}};

/* Below the kernel's ephemeral ports, and wide enough for parallel cases. */
static const cts_setting_t port_range[] = {{"PORT_RANGE", "20000-20999"}, {0}};

static const cts_setting_t nonblocking[] = {{"CONN_NB", "y"}, {0}};

CTS_TRANSPORT(tcp, .names = "tcp",
              .variants = CTS_VARIANTS(
                      {"large_segments", CTS_EACH_SIZE_VARIANT, large_segments},
                      {"small_segments", CTS_EACH_SIZE_VARIANT, small_segments},
                      {"short_queues", CTS_EACH_QUEUE_VARIANT, short_queues},
                      {"port_range", CTS_EACH_SETUP_VARIANT, port_range,
                       .reuses_addresses = true},
                      {"nonblocking_connect", CTS_EACH_SETUP_VARIANT,
                       nonblocking}));

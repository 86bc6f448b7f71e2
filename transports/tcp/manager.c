/* The connection manager of the tcp component. */
#include <uct-cts/catalog.h>

static const cts_setting_t short_data[] = {{"PRIV_DATA_LEN", "1"}, {0}};

/* More than a socket takes at once, so that it goes in parts. */
static const cts_setting_t long_data[] = {
        {"PRIV_DATA_LEN", "300000"}, {"SNDBUF", "128k"}, {0}};

CTS_TRANSPORT(tcp_manager, .names = "tcp", .resource_type = CTS_RESOURCE_CM,
              .variants = CTS_VARIANTS(
                      {"short_data", CTS_EACH_SIZE_VARIANT, short_data},
                      {"long_data", CTS_EACH_SIZE_VARIANT, long_data}));

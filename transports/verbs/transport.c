/* The configurations in which the verbs transports repeat their cases. */
#include "names.h"

#include <stdlib.h>
#include <uct-cts/catalog.h>

CTS_TRANSPORT(verbs, .names = VERBS_TRANSPORTS, .manager = "rdmacm");

CTS_TRANSPORT(rc_verbs, .names = "rc_verbs",
              .variants = CTS_VARIANTS({"small_segments", CTS_EACH_SIZE_VARIANT,
                                        CTS_SETTINGS({"SEG_SIZE", "1k"},
                                                     {"TX_MIN_SGE", "2"})},
                                       {"short_queue", CTS_EACH_QUEUE_VARIANT,
                                        CTS_SETTINGS({"TX_QUEUE_LEN", "16"},
                                                     {"FC_WND_SIZE", "16"})}));

CTS_TRANSPORT(mlx5, .names = "rc_mlx5 dc_mlx5",
              .variants = CTS_VARIANTS(
                      {"small_segments", CTS_EACH_SIZE_VARIANT,
                       CTS_SETTINGS({"SEG_SIZE", "1k", CTS_MISSING_SKIPS})},
                      {"short_queue", CTS_EACH_QUEUE_VARIANT,
                       CTS_SETTINGS({"TX_QUEUE_LEN", "64", CTS_MISSING_SKIPS},
                                    {"FC_WND_SIZE", "16", CTS_MISSING_SKIPS})},
                      {"tag_offload", 0,
                       CTS_SETTINGS({"TM_ENABLE", "y", CTS_MISSING_SKIPS}),
                       .cases = "tag/*"}));

/* UCP watches the peer of these through ud_verbs or ud_mlx5. */
static void hasten_helper(void)
{
    setenv("UCX_UD_TIMEOUT", "1s", false);
}

/* By default a dead peer is noticed after 8 s or more, and after 30 s. */
CTS_TRANSPORT(connected, .names = "rc_verbs rc_mlx5 dc_mlx5 gga_mlx5 rc_gda",
              .warm_up        = hasten_helper,
              .failure_config = CTS_SETTINGS({"TIMEOUT", "40ms"},
                                             {"RETRY_COUNT", "4"}));

CTS_TRANSPORT(datagram, .names = "ud_verbs ud_mlx5",
              .failure_config = CTS_SETTINGS({"TIMEOUT", "1s"}));

/* The configurations in which the verbs transports repeat their cases. */
#include "names.h"

#include <uct-cts.h>

CTS_TRANSPORT(verbs, .names = VERBS_TRANSPORTS, .manager = "rdmacm");

CTS_TRANSPORT(rc_verbs, .names = "rc_verbs",
              .variants = CTS_VARIANTS({"small_segments", CTS_EACH_SIZE_VARIANT,
                                        CTS_SETTINGS({"SEG_SIZE", "1k"},
                                                     {"TX_MIN_SGE", "2"})},
                                       {"short_queue", CTS_EACH_QUEUE_VARIANT,
                                        CTS_SETTINGS({"TX_QUEUE_LEN", "16"},
                                                     {"FC_WND_SIZE", "16"})}));

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include <ucp/api/ucp.h>

#include "reproducer.h"

static void steps(void)
{
    static char data[1 << 16];
    ucp_request_param_t plain = {0};

    setenv("UCX_TCP_MAX_IOV", "2", true);
    setenv("UCX_TCP_TX_SEG_SIZE", "501", true);
    setenv("UCX_ZCOPY_THRESH", "1", true);
    setenv("UCX_RNDV_THRESH", "inf", true);
    ON_EACH {
        open_ucp(UCP_FEATURE_AM);
    }
    ON (0) {
        connect_ucp(1, (ucp_ep_params_t){0});
        finish(ucp_ep_flush_nbx(ucp_ep, &plain));
        for (size_t length = 1; length <= sizeof(data); length *= 4) {
            finish(ucp_am_send_nbx(ucp_ep, 1, "header", 6, data, length,
                                   &plain));
        }
    }
}

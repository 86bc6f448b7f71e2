#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include <ucp/api/ucp.h>

#include "reproducer.h"

static void steps(void)
{
    static char data[1 << 20];
    ucp_request_param_t plain = {0};

    setenv("UCX_TCP_MAX_IOV", "40", true);
    setenv("UCX_ZCOPY_THRESH", "1", true);
    setenv("UCX_RNDV_THRESH", "inf", true);
    ON_EACH {
        open_ucp(UCP_FEATURE_TAG);
    }
    ON (0) {
        connect_ucp(1, (ucp_ep_params_t){0});
        finish(ucp_tag_send_nbx(ucp_ep, data, sizeof(data), 0, &plain));
    }
}

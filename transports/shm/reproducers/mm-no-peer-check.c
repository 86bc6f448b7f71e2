#define TRANSPORT "posix"
#define RANKS     2
#define ATTEMPTS  1
#include <ucp/api/ucp.h>

#include "reproducer.h"

static bool has_failed;

static void on_failure(void *arg, ucp_ep_h failed, ucs_status_t status)
{
    has_failed = true;
}

static void steps(void)
{
    ucp_request_param_t plain = {0};

    setenv("UCX_POSIX_ERROR_HANDLING", "y", true);
    setenv("UCX_KEEPALIVE_INTERVAL", "20ms", true);
    ON_EACH {
        open_ucp(UCP_FEATURE_TAG);
    }
    ON_EACH {
        connect_ucp(1 - me,
                    (ucp_ep_params_t){UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                                              UCP_EP_PARAM_FIELD_ERR_HANDLER,
                                      .err_mode    = UCP_ERR_HANDLING_MODE_PEER,
                                      .err_handler = {on_failure}});
        finish(ucp_tag_send_nbx(ucp_ep, "x", 1, 0, &plain));
        finish(ucp_ep_flush_nbx(ucp_ep, &plain));
    }
    kill_rank(1);
    ON (0) {
        AWAIT((progress(1000), has_failed));
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    static char too_long[100000];

    reach_request();
    ON (1) {
        MUST(create_side(1, (uct_ep_params_t){
                                    UCT_EP_PARAM_FIELD_CONN_REQUEST |
                                            UCT_EP_PARAM_FIELD_PRIV_DATA |
                                            UCT_EP_PARAM_FIELD_PRIV_DATA_LENGTH,
                                    .conn_request = side[1].request,
                                    .private_data = too_long,
                                    .private_data_length =
                                            sizeof(too_long)}) == UCS_OK);
        uct_listener_destroy(listener);
        uct_cm_close(cm);
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

/* The async thread runs meanwhile. */
static ssize_t
pack_slowly(void *own, const uct_cm_ep_priv_data_pack_args_t *args, void *data)
{
    usleep(100000);
    *(char *)data = 1;
    return 1;
}

static void steps(void)
{
    reach_request();
    ON (1) {
        open_manager();
        OK(create_side(
                1, (uct_ep_params_t){
                           UCT_EP_PARAM_FIELD_CONN_REQUEST |
                                   UCT_EP_PARAM_FIELD_SOCKADDR_PACK_CB |
                                   UCT_EP_PARAM_FIELD_SOCKADDR_NOTIFY_CB_SERVER,
                           .conn_request       = side[1].request,
                           .sockaddr_pack_cb   = pack_slowly,
                           .sockaddr_cb_server = on_notify}));
    }
    ON (0) {
        AWAIT(side[0].connected);
        OK(side[0].status);
    }
}

#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static ssize_t
pack_number(void *own, const uct_cm_ep_priv_data_pack_args_t *args, void *data)
{
    *(char *)data = 1;
    return 1;
}

static void steps(void)
{
    ON_EACH {
        open_manager();
    }
    ON (1) {
        listen_on("127.0.0.1", on_request);
    }
    ON (0) {
        MUST(create_side(
                0,
                (uct_ep_params_t){
                        UCT_EP_PARAM_FIELD_SOCKADDR |
                                UCT_EP_PARAM_FIELD_SOCKADDR_PACK_CB |
                                UCT_EP_PARAM_FIELD_SOCKADDR_CONNECT_CB_CLIENT,
                        .sockaddr =
                                &(ucs_sock_addr_t){(void *)shared->device[1],
                                                   shared->address[1]},
                        .sockaddr_pack_cb   = pack_number,
                        .sockaddr_cb_client = on_connect}));
    }
    ON (1) {
        AWAIT(side[1].requested);
        MUST(uct_listener_reject(listener, side[1].request));
    }
    ON (0) {
        AWAIT(side[0].connected);
    }
}

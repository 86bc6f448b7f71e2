#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static _Atomic bool is_in_callback;

static void reject_slowly(uct_listener_h from, void *arg,
                          const uct_cm_listener_conn_request_args_t *args)
{
    is_in_callback = true;
    usleep(300000);
    uct_listener_reject(from, args->conn_request);
    is_in_callback = false;
}

static void steps(void)
{
    ON_EACH {
        open_manager();
    }
    ON (1) {
        listen_on("127.0.0.1", reject_slowly);
    }
    ON (0) {
        MUST(dial(0, 1));
        AWAIT(side[0].resolved);
        MUST(send_request(0));
    }
    ON (1) {
        AWAIT(is_in_callback);
        uct_listener_destroy(listener);
        EXPECT(!is_in_callback);
    }
}

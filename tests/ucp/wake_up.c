/* A worker that sleeps on its descriptor. */
#include "message.h"

#include <poll.h>

#define ROUNDS 8

static bool is_readable(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) > 0;
}

/* Something may be left to progress just then, so it tries again. */
static bool arm(app_t *app)
{
    ucs_status_t status = ucp_worker_arm(app->worker);

    if (status != UCS_ERR_BUSY) {
        cts_compare_status("UCP-09", "ucp_worker_arm", status, UCS_OK);
    }
    return status == UCS_OK;
}

static void wake_up(cts_t *t)
{
    app_t *app = app_connect(
            t, &(app_params_t){UCP_FEATURE_TAG | UCP_FEATURE_WAKEUP});
    batch_t batch = {app, MESSAGE_TAG};
    int fd;

    cts_set_rule("UCP-09");
    cts_check_ok("UCP-09", ucp_worker_get_efd(app->worker, &fd));
    batch_ping(app);
    for (unsigned round = 0; round < ROUNDS; ++round) {
        batch_add(&batch, CTS_BIT(2 * round), false);
        batch_receive(&batch);
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_await("UCP-09", "await-armed", "the worker to be armed",
                      arm(app) && !is_readable(fd));
            cts_barrier_idle(t);
            cts_await_idle("UCP-09", "await-wake-up",
                           "a message to wake the worker", is_readable(fd));
        } else {
            cts_barrier(t);
            batch_send(&batch);
        }
        batch_finish(&batch);
    }
    app_close(app);
}

CTS_NEED("receive-event", "has no event for a message that UCP could wait for",
         (resource->attr.cap.event_flags & UCT_IFACE_FLAG_EVENT_RECV) &&
                 (resource->attr.cap.event_flags &
                  (UCT_IFACE_FLAG_EVENT_FD | UCT_IFACE_FLAG_EVENT_ASYNC_CB)));

APP_CASE(wake_up, .about = "A message wakes a worker that has been armed.",
         .rules = "UCP-09", .flags = CTS_NEEDS_PEER,
         .needs = {.event = UCT_IFACE_FLAG_EVENT_SEND_COMP,
                   .also  = "active-messages receive-event ucp-no-duplicates"});

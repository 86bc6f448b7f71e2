/* Steps that are repeated on an open iface. Only closing it would hide a leak.
 */
#include "scene.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>

#define ROUNDS 6
#define BURST  4

typedef struct churn {
    cts_op_t op;
    cts_buffer_t *source;
    cts_region_t *region;
} churn_t;

static ucs_status_t ignore_message(void *arg, void *data, size_t length,
                                   unsigned flags)
{
    return UCS_OK;
}

static void ignore_completion(uct_completion_t *completion)
{
}

static void use_and_cancel(const churn_t *churn, uct_ep_h ep)
{
    uct_completion_t done = {ignore_completion, 1, UCS_OK};
    cts_call_t call       = {.op = churn->op,
                             .ep = ep,
                             .local =
                                     cts_iov(churn->source, 0, churn->source->length),
                             .id     = SCENE_PROMPT,
                             .region = churn->region,
                             .comp   = &done};
    ucs_status_t status;

    for (unsigned i = 0; i < BURST; ++i) {
        status = cts_call_post(&call);
        done.count += status == UCS_INPROGRESS;
        status = uct_ep_flush(ep, 0, &done);
        done.count += status == UCS_INPROGRESS;
    }
    cts_await(NULL, "await-cancel-accepted",
              "a cancelling flush to be accepted",
              (status = uct_ep_flush(ep, UCT_FLUSH_FLAG_CANCEL, &done)) !=
                      UCS_ERR_NO_RESOURCE);
    done.count += status == UCS_INPROGRESS;
    cts_await("FLUSH-10", "await-cancelled",
              "the completions of a cancelled endpoint", done.count == 1);
}

static void live_once(cts_t *t, void *churn)
{
    uct_ep_h ep = scene_connect(t, CTS_INITIATOR);

    if (cts_is(t, CTS_INITIATOR)) {
        use_and_cancel(churn, ep);
    }
    cts_barrier(t);
    if (ep != NULL) {
        cts_disconnect(t, ep);
    }
    cts_barrier(t);
}

static void cancel_often(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    churn_t churn        = {.op     = cts_op(t),
                            .region = cts_region_sized(t, CTS_TARGET,
                                                       cts_fit(t, cts_op(t), 64))};

    churn.source = cts_local_buffer(t, churn.op, churn.region->length);
    if (cts_op_info(churn.op)->op_type == CTS_AM) {
        cts_check_ok("AM-09",
                     uct_iface_set_am_handler(entity->iface, SCENE_PROMPT,
                                              ignore_message, NULL,
                                              cts_handler_flags(entity)));
    }
    if (cts_instance(t)->mode == CTS_TO_EP) {
        scene_allow_failure(t);
    }
    cts_check_steady(t, "LIFE-07", ROUNDS, live_once, &churn);
    /* Whether the iface settles is for sender_cancels to say. */
    cts_abandon_traffic(t);
}

CTS_CASE(cancel_often,
         .about = "Endpoints that are cancelled with operations and flushes in "
                  "flight, and destroyed, leave nothing behind.",
         .rules = "LIFE-07 FLUSH-10",
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_EACH_ZCOPY |
                 CTS_EACH_FAILURE_VARIANT,
         .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER | CTS_CONNECTS,
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE);

static void fail_once(cts_t *t, void *gone)
{
    uct_ep_h ep;

    if (cts_ep_try_open(cts_entity(t), gone, CTS_TO_IFACE, &ep) == UCS_OK) {
        cts_progress();
        cts_disconnect(t, ep);
    }
}

static void fail_often(cts_t *t)
{
    cts_address_t gone;

    cts_address_get(cts_entity(t), NULL, &gone);
    cts_bcast(t, CTS_TARGET, &gone, sizeof(gone));
    cts_barrier_idle(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_exit(t);
    }
    cts_await_exit(t, cts_peer(t));
    cts_check_steady(t, "LIFE-07", 2, fail_once, &gone);
    cts_abandon_traffic(t);
}

CTS_CASE(fail_often,
         .about = "Attempts to connect to a process that has ended leave "
                  "nothing behind.",
         .rules = "LIFE-07", .setup = CTS_SETUP_IFACE, TO_IFACE);

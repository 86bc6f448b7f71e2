/* Steps that are repeated on one iface, as closing it would hide a leak. */
#include "../flow_helpers.h"
#include "fixture.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>

#define ROUNDS 6
#define BURST  4

static void use_and_cancel(cts_call_t call, uct_ep_h ep)
{
    uct_completion_t done = cts_counter(1);
    ucs_status_t status;

    call.ep   = ep;
    call.comp = &done;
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

static void cancel_once(cts_t *t, void *call)
{
    uct_ep_h ep = fixture_connect(t, CTS_INITIATOR);

    if (cts_is(t, CTS_INITIATOR)) {
        use_and_cancel(*(cts_call_t *)call, ep);
    }
    cts_barrier(t);
    if (ep != NULL) {
        cts_disconnect(t, ep);
    }
    cts_barrier(t);
}

static void cancel_often(cts_t *t)
{
    size_t length   = cts_fit(t, cts_op(t), 64);
    cts_call_t call = {.op     = cts_op(t),
                       .id     = FIXTURE_OTHER_ID,
                       .region = cts_region_sized(t, CTS_TARGET, length)};

    call.local = cts_iov(cts_local_buffer(t, call.op, length), 0, length);
    count_messages(cts_entity(t), call.id, NULL);
    fixture_allow_failure_to_ep(t);
    cts_check_steady(t, "LIFE-07", ROUNDS, cancel_once, &call);
    /* sender_cancels checks that an iface flush gives OK after this. */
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

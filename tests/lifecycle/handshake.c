/* Steps taken while a connection is still forming. */
#include "fixture.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/ranks.h>

/* Long enough for a connection on this host to form, or to fail. */
#define HANDSHAKE_SECONDS 3e-3
#define ANSWER_SECONDS    30e-3

static void peer_departs(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_stream_t *stream = cts_stream_open(t, NULL);

    fixture_allow_failure(t);
    stream->ep = fixture_connect(t, CTS_INITIATOR);
    cts_barrier_idle(t);
    if (cts_is(t, CTS_TARGET) && cts_param_is(t, "exit")) {
        cts_exit(t);
    } else if (cts_is(t, CTS_TARGET)) {
        cts_entity_close_iface(entity);
        cts_barrier_idle(t);
        return;
    }

    if (cts_param_is(t, "exit")) {
        cts_await_exit(t, cts_peer(t));
    } else {
        cts_barrier_idle(t);
    }
    cts_progress_for(HANDSHAKE_SECONDS);
    cts_expect("ERR-20", "error-handler-repeated", entity->errors.count <= 1,
               "the error handler ran %s times for one endpoint",
               cts_fact("runs", "%u", entity->errors.count));
    fixture_check_survivor(t, stream, NULL);
}

CTS_CASE(peer_departs,
         .about = "The target closes its iface, or is killed, before it has "
                  "answered; the error handler runs at most once.",
         .rules = "LIFE-05 ERR-02 ERR-20", .params = "close exit",
         .setup = CTS_SETUP_IFACE, TO_IFACE, .needs.also = "peer-may-go");

static void abandoned_connect_back(cts_t *t)
{
    fixture_t fixture = {.forth = cts_stream_open(t, NULL)};
    uct_ep_h ep;

    fixture_stall(t, &fixture);
    ep = fixture_connect(t, CTS_TARGET);
    if (cts_is(t, CTS_TARGET)) {
        cts_disconnect(t, ep);
    }
    cts_barrier_idle(t);
    fixture_finish(&fixture);
    fixture_check_stream(fixture.forth);
}

CTS_CASE(abandoned_connect_back,
         .about = "The target connects back during traffic, and destroys that "
                  "endpoint at once; the traffic finishes.",
         .rules = "LIFE-03 SEQ-02 ERR-02", .setup = CTS_SETUP_ONE_WAY,
         TO_IFACE);

static void late_connect_back(cts_t *t)
{
    fixture_t fixture = {.forth = cts_stream_open(t, NULL)};

    fixture_stall(t, &fixture);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_stream_discard(fixture.forth);
        cts_abandon_traffic(t);
    }
    fixture_check_stream(fixture_open_back(t, fixture_connect(t, CTS_TARGET)));
    fixture_collect(fixture.forth);
}

CTS_CASE(late_connect_back,
         .about =
                 "The target connects back when the initiator has given up its "
                 "endpoint in mid-traffic; the new endpoint works.",
         .rules = "LIFE-03 LIFE-04 SEQ-02",
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_AM_ZCOPY),
         .setup = CTS_SETUP_ONE_WAY, TO_IFACE);

/* `first` creates an endpoint and destroys it. Then the other rank connects to
 * it, and that endpoint must work. */
static void cross(cts_t *t, cts_role_t first, uint8_t id)
{
    cts_role_t second = first.is_target ? CTS_INITIATOR : CTS_TARGET;
    unsigned from     = cts_is(t, second) ? cts_rank(t) : cts_peer(t);
    uct_ep_h ep       = fixture_connect(t, first);

    /* The connection request is answered, but the answer stays unread. */
    if (cts_param_is(t, "answered")) {
        cts_barrier_idle(t);
        if (cts_is(t, second)) {
            cts_progress_for(ANSWER_SECONDS);
        }
        cts_barrier_idle(t);
    }
    if (cts_is(t, first)) {
        cts_disconnect(t, ep);
    }
    ep = fixture_connect(t, second);
    /* The abandoned request gets its chance to come before the answer. */
    if (cts_is(t, second)) {
        cts_progress_for(HANDSHAKE_SECONDS);
    }
    cts_barrier_idle(t);
    fixture_check_stream(cts_stream_open(
            t,
            &(cts_stream_params_t){
                    .from = CTS_RANK(from), .ep = ep, .id = id, .depth = 1}));
    cts_barrier_idle(t);
}

/* Each rank goes first once, as a transport may break the tie by address. */
static void crossing(cts_t *t)
{
    cross(t, CTS_INITIATOR, FIXTURE_BACK);
    cross(t, CTS_TARGET, FIXTURE_FORTH);
}

CTS_CASE(crossing,
         .about  = "One side connects and gives up, before or after the other "
                   "has answered; that one then connects to it, and its "
                   "endpoint works.",
         .rules  = "LIFE-03 SEQ-01 SEQ-02 ERR-02",
         .params = "unanswered answered", .setup = CTS_SETUP_IFACE, TO_IFACE);

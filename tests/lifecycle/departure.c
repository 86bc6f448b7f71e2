/* An iface closes, or its process ends, while traffic is in flight. */
#include "fixture.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/flow.h>
#include <uct-cts/ranks.h>

/* The rank with this role exits, or closes its iface. True on the other. */
static bool depart(cts_t *t, cts_role_t role, bool exits,
                   const fixture_t *fixture)
{
    cts_stream_t *outgoing = role.is_target ? fixture->back : fixture->forth;
    cts_stream_t *incoming = role.is_target ? fixture->forth : fixture->back;

    fixture_allow_failure(t);
    if (cts_is(t, role) && exits) {
        cts_exit(t);
    } else if (exits) {
        cts_await_exit(t, cts_peer(t));
        return true;
    }

    if (cts_is(t, role)) {
        if (outgoing != NULL) {
            cts_stream_discard(outgoing);
        }
        cts_entity_close_iface(cts_entity(t));
        fixture_collect(incoming);
    }
    cts_barrier_idle(t);
    return !cts_is(t, role);
}

static void sender_departs(cts_t *t, bool exits)
{
    fixture_t fixture = fixture_open(t);

    fixture_stall(t, &fixture);
    if (depart(t, CTS_INITIATOR, exits, &fixture)) {
        fixture_check_survivor(t, fixture.back, fixture.forth);
    }
}

static void sender_closes(cts_t *t)
{
    sender_departs(t, false);
}

CTS_CASE(sender_closes,
         .about =
                 "The initiator cancels its traffic and closes its iface; what "
                 "arrived is intact, and the target goes on working.",
         .rules = "LIFE-05 LIFE-04", .params = FIXTURE_DIRECTIONS,
         .flags = CTS_NEEDS_PEER, FIXTURE_NEEDING(0, "peer-may-go"));

static void sender_exits(cts_t *t)
{
    sender_departs(t, true);
}

CTS_CASE(sender_exits,
         .about = "The initiator is killed during traffic; what arrived is "
                  "intact, and the target goes on working.",
         .rules = "LIFE-05 LIFE-04", .params = FIXTURE_DIRECTIONS,
         .flags = CTS_NEEDS_PEER, FIXTURE_NEEDING(0, "peer-may-go"));

static void receiver_closes(cts_t *t)
{
    fixture_t fixture = fixture_open(t);

    fixture_stall(t, &fixture);
    if (depart(t, CTS_TARGET, false, &fixture)) {
        fixture_check_survivor(t, fixture.forth, fixture.back);
    }
}

CTS_CASE(receiver_closes,
         .about = "The target closes its iface while traffic comes in; the "
                  "initiator's operations complete, and it goes on working.",
         .rules = "LIFE-05 FLUSH-10", .params = FIXTURE_DIRECTIONS,
         .flags = CTS_NEEDS_PEER, FIXTURE_NEEDING(0, "peer-may-go"));

static void receiver_exits(cts_t *t)
{
    fixture_t fixture = fixture_open(t);

    fixture_stall(t, &fixture);
    if (depart(t, CTS_TARGET, true, &fixture)) {
        cts_stream_await_failure(fixture.forth);
        cts_await("ERR-04", "await-completion",
                  "the operations of a failed endpoint to complete",
                  cts_stream_in_flight(fixture.forth) +
                                  fixture.forth->flushing ==
                          0);
        fixture_check_survivor(t, fixture.forth, fixture.back);
    }
}

CTS_CASE(receiver_exits,
         .about = "The target is killed during traffic; each operation "
                  "completes once, and the initiator goes on working.",
         .rules = "ERR-04 LIFE-05", .params = FIXTURE_DIRECTIONS,
         .flags       = CTS_NEEDS_PEER, FIXTURE(CTS_EACH_FAILURE_VARIANT),
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE);

static void unread_burst(cts_t *t)
{
    fixture_t fixture = {
            .forth = cts_stream_open(t, &(cts_stream_params_t){.length = 100})};

    cts_stream_fill(fixture.forth);
    cts_barrier_idle(t);
    if (depart(t, CTS_INITIATOR, true, &fixture)) {
        fixture_check_survivor(t, NULL, fixture.forth);
    }
}

CTS_CASE(unread_burst,
         .about = "The initiator is killed before the target has seen, or "
                  "answered, any of its small puts or gets.",
         .rules = "LIFE-05 LIFE-04",
         .each  = CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY),
         .setup = CTS_SETUP_ONE_WAY, .flags = CTS_NEEDS_PEER | CTS_ANY_MODE,
         .needs.also = "peer-may-go");

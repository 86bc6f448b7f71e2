/* Endpoints and ifaces that come, or fail to, while traffic is in flight. */
#include "fixture.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/ranks.h>

static void connect_back(cts_t *t)
{
    fixture_t fixture = {.forth = cts_stream_open(t, NULL)};
    uct_ep_h ep;

    fixture_stall(t, &fixture);
    ep = fixture_connect(t, CTS_TARGET);
    fixture_finish(&fixture);

    fixture.back = fixture_open_back(t, ep);
    fixture_stall(t, &fixture);
    fixture_finish(&fixture);
}

CTS_CASE(connect_back,
         .about = "The target creates its first endpoint to the initiator when "
                  "the first bytes have landed; traffic finishes both ways.",
         .rules = "LIFE-01 SEQ-01", FIXTURE(0), TO_IFACE);

/* The other rank makes no UCT call meanwhile. */
static bool takes_turn(cts_t *t, cts_role_t role)
{
    cts_barrier_idle(t);
    return cts_is(t, role);
}

static void connect_back_in_flush(cts_t *t)
{
    static CTS_PER_JOB uct_completion_t flushed;
    cts_stream_t *stream =
            cts_stream_open(t, &(cts_stream_params_t){.length = 64 * CTS_KIB});
    ucs_status_t status = UCS_OK;

    flushed = cts_counter(1);
    if (takes_turn(t, CTS_INITIATOR)) {
        cts_stream_send(stream, 1);
    }
    if (takes_turn(t, CTS_TARGET)) {
        cts_progress();
    }
    if (takes_turn(t, CTS_INITIATOR)) {
        status = uct_ep_flush(stream->ep, 0, &flushed);
    }
    fixture_connect(t, CTS_TARGET);
    if (takes_turn(t, cts_param_is(t, "target_first") ? CTS_TARGET :
                                                        CTS_INITIATOR)) {
        cts_progress_for(0.001);
    }
    cts_barrier_idle(t);
    cts_await(NULL, "await-early-flush",
              "the flush that began before the target connected",
              (status != UCS_INPROGRESS) || (flushed.count == 0));
    cts_stream_finish(stream);
}

CTS_CASE(connect_back_in_flush,
         .about = "The target connects back in the middle of a message with a "
                  "flush behind it; that flush completes, whoever progresses "
                  "first.",
         .rules = "LIFE-01 FLUSH-03", .params = "initiator_first target_first",
         .setup = CTS_SETUP_ONE_WAY, TO_IFACE,
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_AM_ZCOPY));

typedef struct reply {
    cts_entity_t *entity;
    cts_address_t address;
    uct_ep_h ep;
} reply_t;

static ucs_status_t connect_in_handler(void *arg, void *data, size_t length,
                                       unsigned flags)
{
    reply_t *reply = arg;

    if (reply->ep == NULL) {
        reply->ep = cts_ep_open(reply->entity, &reply->address);
    }
    return UCS_OK;
}

static void connect_from_handler(cts_t *t)
{
    static CTS_PER_JOB reply_t reply;
    fixture_t fixture = {
            .forth = cts_stream_open(
                    t, &(cts_stream_params_t){.length = 1000, .depth = 100})};

    reply = (reply_t){.entity = cts_entity(t)};
    cts_address_get(cts_entity(t), NULL, &reply.address);
    cts_check_ok("AM-09", uct_iface_set_am_handler(
                                  cts_entity(t)->iface, FIXTURE_OTHER_ID,
                                  connect_in_handler, &reply, 0));
    cts_bcast(t, CTS_INITIATOR, &reply.address, sizeof(reply.address));
    cts_barrier_idle(t);
    /* The handler runs with more messages waiting behind its own. */
    if (cts_is(t, CTS_INITIATOR)) {
        cts_transfer_start(t, &(cts_transfer_params_t){
                                      .id     = FIXTURE_OTHER_ID,
                                      .length = cts_fit(t, cts_op(t), 8)});
    }
    fixture_stall(t, &fixture);
    fixture_finish(&fixture);
    cts_await(NULL, "await-message", "an active message",
              !cts_is(t, CTS_TARGET) || (reply.ep != NULL));
    fixture_check_stream(fixture_open_back(t, reply.ep));
}

CTS_CASE(connect_from_handler,
         .about = "The target connects back from the handler of the first "
                  "message; the rest arrives, and the new endpoint works.",
         .rules = "LIFE-01 SEQ-01", .each = CTS_BIT(CTS_AM_BCOPY),
         .setup = CTS_SETUP_ONE_WAY, .flags = CTS_NEEDS_PEER | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_CONNECT_TO_IFACE |
                        UCT_IFACE_FLAG_CB_SYNC);

static void neighbours(cts_t *t)
{
    fixture_t fixture          = fixture_open(t);
    cts_entity_params_t shared = {.md_of     = cts_entity(t),
                                  .worker_of = cts_entity(t)};
    cts_entity_t *sibling;
    uct_ep_h extra;

    fixture_stall(t, &fixture);
    extra   = cts_connect(t, cts_entity(t), cts_peer(t));
    sibling = cts_entity_open(cts_resource(t), &shared);
    cts_barrier(t);
    cts_ep_flush(extra);
    fixture_finish(&fixture);

    cts_set_rule("LIFE-03");
    fixture_stall(t, &fixture);
    cts_disconnect(t, extra);
    cts_entity_close(sibling);
    cts_barrier_idle(t);
    fixture_finish(&fixture);
    fixture_check_stream(fixture.forth);
}

CTS_CASE(neighbours,
         .about = "Both sides open another endpoint and iface during traffic, "
                  "and close them during more; the traffic finishes.",
         .rules = "LIFE-01 LIFE-03 SEQ-02", FIXTURE(0));

/* Rank 1 sends its address to the other two, and exits. */
static void failed_connect(cts_t *t)
{
    bool to_ep = cts_instance(t)->mode == CTS_TO_EP;
    cts_address_t gone;
    fixture_t fixture;
    uct_ep_h ep;

    if (cts_rank(t) == 1) {
        cts_address_get(cts_entity(t),
                        to_ep ? cts_ep_open(cts_entity(t), NULL) : NULL, &gone);
        cts_oob_send(t, 0, &gone, sizeof(gone));
        cts_oob_send(t, 2, &gone, sizeof(gone));
        cts_exit(t);
    }
    cts_oob_recv(t, 1, &gone, sizeof(gone));
    cts_await_exit(t, 1);
    fixture.back =
            fixture_open_back(t, cts_connect(t, cts_entity(t), cts_peer(t)));
    fixture.forth = cts_stream_open(t, NULL);

    fixture_stall(t, &fixture);
    if (cts_ep_try_open(cts_entity(t), &gone, cts_instance(t)->mode, &ep) ==
        UCS_OK) {
        cts_progress();
        cts_ep_close(cts_entity(t), ep);
    }
    fixture_finish(&fixture);
    cts_barrier(t);
    fixture_await_iface_flush(t, NULL);
}

CTS_CASE(failed_connect,
         .about = "Both sides try to connect to a process that has ended, "
                  "during traffic, which finishes.",
         .rules = "LIFE-06 SEQ-02",
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_PUT_ZCOPY) |
                 CTS_EACH_FAILURE_VARIANT,
         .ranks = 3, .setup = CTS_SETUP_IFACE,
         .flags       = CTS_NEEDS_PEER | CTS_CONNECTS,
         .needs.iface = UCT_IFACE_FLAG_ERRHANDLE_PEER_FAILURE);

/* When progress delivers. */
#include <uct-cts/pair.h>
#include <uct-cts/ranks.h>

#define BOTH (UCT_PROGRESS_SEND | UCT_PROGRESS_RECV)

#define RECEIVES_SYNC \
    .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER, \
    .needs = {.iface = UCT_IFACE_FLAG_CB_SYNC, .any_op = CTS_EACH_AM_FORM}

/* Sends a ping that the receiver must not get yet, however its worker is
 * progressed. A flush could wait for the receiver, so it is only tried. */
static void expect_held(const cts_pair_t *pair, uint64_t number,
                        const char *rule)
{
    bool sent = false;

    cts_barrier(pair->t);
    for (unsigned round = 0; pair->sends && (round < 64); ++round) {
        sent = sent || cts_ping_try_send(pair, number);
        uct_ep_flush(pair->ep, 0, NULL);
        cts_progress();
    }
    cts_barrier(pair->t);
    if (pair->receives) {
        cts_progress_for(0.001);
        cts_check(rule, "delivered", cts_inbox_count(pair->inbox) == 0,
                  "a message was delivered");
    }
    cts_barrier(pair->t);
    if (pair->receives) {
        uct_iface_progress_enable(pair->entity->iface, BOTH);
    } else if (!sent) {
        cts_ping_send(pair, number);
    }
}

static void expect_delivered(const cts_pair_t *pair, uint64_t number)
{
    if (pair->receives) {
        cts_ping_recv(pair, number);
    } else {
        cts_ep_flush(pair->ep);
    }
    cts_barrier(pair->t);
}

static void start_disabled(cts_t *t, cts_entity_params_t *params)
{
    params->progress_disabled = cts_is(t, CTS_TARGET);
}

static void disabled(cts_t *t)
{
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));

    cts_context("a new iface");
    expect_held(&pair, 0, "PROG-03");
    expect_delivered(&pair, 0);

    for (uint64_t round = 1; round <= 2; ++round) {
        cts_context("disabled %s", (round == 1) ? "at once" : "in two steps");
        if (pair.receives) {
            uct_iface_progress_disable(pair.entity->iface,
                                       (round == 1) ? BOTH : UCT_PROGRESS_RECV);
        }
        if (pair.receives && (round == 2)) {
            uct_iface_progress_disable(pair.entity->iface, UCT_PROGRESS_SEND);
        }
        expect_held(&pair, round, "PROG-03");
        expect_delivered(&pair, round);
    }
}

CTS_CASE(disabled,
         .about = "A new or disabled iface delivers nothing until it is "
                  "enabled, and then what has waited.",
         .rules = "PROG-03", .prepare = start_disabled, RECEIVES_SYNC);

static void toggle(cts_t *t)
{
    cts_pair_t pair   = cts_pair_open(t, cts_entity(t));
    uct_iface_h iface = pair.entity->iface;
    bool can_hold     = !pair.sends && (pair.inbox != NULL) &&
                    cts_has(pair.entity, UCT_IFACE_FLAG_CB_SYNC);
    uint64_t random = cts_seed(t) + cts_rank(t);

    cts_bcast(t, CTS_TARGET, &can_hold, sizeof(can_hold));
    cts_ping(&pair, 0);
    for (uint64_t round = 1; round <= 4; ++round) {
        for (unsigned step = 0; step < 250; ++step) {
            unsigned flags = cts_random_in(&random, 0, BOTH);

            (cts_random(&random) % 2 ?
                     uct_iface_progress_enable :
                     uct_iface_progress_disable)(iface, flags);
            cts_progress();
        }
        cts_context("disabled thrice, then enabled once");
        for (unsigned i = 0; i < 3; ++i) {
            uct_iface_progress_disable(iface, BOTH);
        }
        uct_iface_progress_enable(iface, BOTH);
        cts_ping(&pair, 2 * round);
    }
    if (can_hold) {
        cts_context("enabled thrice, then disabled once");
        uct_iface_progress_enable(iface, BOTH);
        uct_iface_progress_enable(iface, BOTH);
        uct_iface_progress_disable(iface, pair.receives ? BOTH : 0);
        expect_held(&pair, 1, "PROG-04");
        expect_delivered(&pair, 1);

        cts_context("with only the receiver's send progress disabled");
        uct_iface_progress_disable(iface,
                                   pair.receives ? UCT_PROGRESS_SEND : 0);
        if (pair.sends) {
            cts_ping_send(&pair, 3);
        }
        expect_delivered(&pair, 3);
        uct_iface_progress_enable(iface, BOTH);
    }
}

CTS_CASE(toggle,
         .about = "After any sequence of enabling and disabling, the last call "
                  "decides.",
         .rules = "PROG-04", .setup = CTS_SETUP_IFACE);

static void iface_progress(cts_t *t)
{
    cts_pair_t pair   = cts_pair_open(t, cts_entity(t));
    uct_iface_h iface = pair.entity->iface;

    cts_ping(&pair, 0);
    uct_iface_progress_disable(iface, BOTH);
    cts_barrier_idle(t);
    for (uint64_t number = 1; pair.sends && (number < 600); ++number) {
        cts_await_idle("PROG-05", "await-accepted", "a ping to be accepted",
                       cts_ping_try_send(&pair, number) ||
                               (uct_iface_progress(iface), false));
    }
    if (pair.sends) {
        cts_await_idle("PROG-05", "await-ep-flush",
                       "the endpoint to be flushed",
                       (uct_iface_progress(iface),
                        uct_ep_flush(pair.ep, 0, NULL) == UCS_OK));
        cts_oob_send(t, pair.peer, NULL, 0);
    }
    for (uint64_t number = 1; pair.receives && (number < 600); ++number) {
        cts_await_idle("PROG-05", "await-ping", "a ping to arrive",
                       cts_ping_try_recv(&pair, number) ||
                               (uct_iface_progress(iface), false));
    }
    if (pair.receives) {
        cts_await_idle("PROG-05", "await-sender", "the sender to finish",
                       (uct_iface_progress(iface),
                        cts_oob_try_recv(t, pair.peer, NULL, 0)));
    }
    uct_iface_progress_enable(iface, BOTH);
}

CTS_CASE(iface_progress,
         .about = "uct_iface_progress alone carries more traffic than a queue "
                  "holds.",
         .rules = "PROG-05", .setup = CTS_SETUP_IFACE);

static bool delivers_with_count(const cts_pair_t *pair)
{
    size_t before   = cts_inbox_count(pair->inbox);
    unsigned events = uct_worker_progress(pair->entity->worker);
    bool delivered  = cts_inbox_count(pair->inbox) > before;

    cts_check("PROG-02", "event-uncounted", !delivered || (events > 0),
              "uct_worker_progress delivered a message and returned 0");
    return delivered;
}

static bool stays_idle(const cts_pair_t *pair)
{
    unsigned events = 0;

    for (unsigned i = 0; i < 100; ++i) {
        events |= uct_worker_progress(pair->entity->worker);
    }
    return events == 0;
}

static void event_count(cts_t *t)
{
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));
    bool counts     = !pair.sends && (pair.inbox != NULL) &&
                  cts_has(pair.entity, UCT_IFACE_FLAG_CB_SYNC);

    cts_ping(&pair, 0);
    for (uint64_t number = 1; number < 40; ++number) {
        pair.op = CTS_AM_SHORT + (number % 4);
        if (cts_usable_ops(t, CTS_BIT(pair.op)) == 0) {
            continue;
        }
        cts_barrier_idle(t);
        if (pair.sends) {
            cts_ping_send(&pair, number);
            cts_ep_flush(pair.ep);
        } else if (counts) {
            cts_await_idle("PROG-02", "await-message", "a message",
                           delivers_with_count(&pair));
        }
        if (pair.receives) {
            cts_ping_recv(&pair, number);
        }
        cts_barrier(t);
    }
    cts_await_idle("PROG-02", "await-quiet",
                   "uct_worker_progress to settle at 0", stays_idle(&pair));
}

CTS_CASE(event_count,
         .about = "Progress says that it has delivered, and comes to rest.",
         .rules = "PROG-02", .setup = CTS_SETUP_IFACE);

static bool completes_with_count(cts_t *t, const cts_transfer_t *transfer)
{
    bool was_done   = transfer->done;
    unsigned events = uct_worker_progress(cts_entity(t)->worker);

    cts_check("PROG-02", "event-uncounted",
              was_done || !transfer->done || (events > 0),
              "uct_worker_progress ran a completion and returned 0");
    return transfer->done;
}

static void completion_count(cts_t *t)
{
    cts_transfer_params_t params = {
            .length = cts_fit(t, cts_op(t), 1000),
            .seed   = cts_seed(t),
            .region = cts_region_sized(t, CTS_TARGET,
                                       cts_fit(t, cts_op(t), 1000))};

    if (cts_is(t, CTS_TARGET)) {
        cts_target_prepare(t, &params);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_transfer_t *transfer = cts_transfer_create(t, &params);

        cts_transfer_post(transfer);
        cts_await_idle("COMP-01", "await-completion", "the completion",
                       completes_with_count(t, transfer));
        cts_transfer_finish(transfer);
        cts_transfer_flush(t);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_TARGET)) {
        cts_target_await(t, &params);
    }
}

CTS_CASE(completion_count,
         .about = "Progress says that it has run a completion.",
         .rules = "PROG-02",
         .each  = CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY),
         .flags = CTS_ANY_MODE);

static void other_worker(cts_t *t)
{
    cts_entity_params_t params = {.md_of      = cts_entity(t),
                                  .unattended = cts_is(t, CTS_TARGET)};
    cts_pair_t busy            = cts_pair_open(t, cts_entity(t));
    cts_pair_t other =
            cts_pair_open(t, cts_entity_open(cts_resource(t), &params));
    uct_worker_h worker = other.entity->worker;

    /* The first ping connects; the second waits for its own worker. */
    for (uint64_t number = 0; number < 2; ++number) {
        if (other.sends) {
            cts_ping_send(&other, number);
            uct_ep_flush(other.ep, 0, NULL);
        }
        for (uint64_t i = 0; (number == 1) && (i < 8); ++i) {
            cts_ping(&busy, i);
        }
        if (other.receives) {
            cts_check("PROG-01", "other-worker",
                      cts_inbox_count(other.inbox) == 0,
                      "the progress of one worker delivered for another");
            cts_await("PROG-01", "await-other-worker",
                      "the other worker to deliver",
                      (uct_worker_progress(worker),
                       cts_ping_try_recv(&other, number)));
            cts_await("PROG-01", "await-ep-flush", "the sender's flush",
                      (uct_worker_progress(worker),
                       cts_oob_try_recv(t, other.peer, NULL, 0)));
        } else {
            cts_ep_flush(other.ep);
            cts_oob_send(t, other.peer, NULL, 0);
        }
        cts_barrier(t);
    }
}

CTS_CASE(other_worker,
         .about = "A worker neither needs nor does the progress of another.",
         .rules = "PROG-01", RECEIVES_SYNC);

/* When progress delivers. */
#include <uct-cts/pair.h>
#include <uct-cts/ranks.h>

#define BOTH (UCT_PROGRESS_SEND | UCT_PROGRESS_RECV)

#define RECEIVES_SYNC \
    .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER, \
    .needs = {.iface = UCT_IFACE_FLAG_CB_SYNC, .any_op = CTS_EACH_AM_FORM}

/* Sends a probe that the receiver must not get yet, however its worker is
 * progressed. A flush could wait for the receiver, so it is only tried. */
static void expect_held(const cts_pair_t *path, uint64_t number,
                        const char *rule)
{
    bool sent = false;

    cts_barrier(path->t);
    for (unsigned round = 0; path->sends && (round < 64); ++round) {
        sent = sent || cts_ping_try_send(path, number);
        uct_ep_flush(path->ep, 0, NULL);
        cts_progress();
    }
    cts_barrier(path->t);
    if (path->receives) {
        cts_progress_for(0.001);
        cts_check(rule, "delivered", cts_inbox_count(path->inbox) == 0,
                  "a message was delivered");
    }
    cts_barrier(path->t);
    if (path->receives) {
        uct_iface_progress_enable(path->entity->iface, BOTH);
    } else if (!sent) {
        cts_ping_send(path, number);
    }
}

static void expect_delivered(const cts_pair_t *path, uint64_t number)
{
    if (path->receives) {
        cts_ping_recv(path, number);
    } else {
        cts_ep_flush(path->ep);
    }
    cts_barrier(path->t);
}

static void start_disabled(cts_t *t, cts_entity_params_t *params)
{
    params->progress_disabled = cts_is(t, CTS_TARGET);
}

static void disabled(cts_t *t)
{
    cts_pair_t path = cts_pair_open(t, cts_entity(t));

    cts_context("a new iface");
    expect_held(&path, 0, "PROG-03");
    expect_delivered(&path, 0);

    for (uint64_t round = 1; round <= 2; ++round) {
        cts_context("disabled %s", (round == 1) ? "at once" : "in two steps");
        if (path.receives) {
            uct_iface_progress_disable(path.entity->iface,
                                       (round == 1) ? BOTH : UCT_PROGRESS_RECV);
        }
        if (path.receives && (round == 2)) {
            uct_iface_progress_disable(path.entity->iface, UCT_PROGRESS_SEND);
        }
        expect_held(&path, round, "PROG-03");
        expect_delivered(&path, round);
    }
}

CTS_CASE(disabled,
         .about = "A new or disabled iface delivers nothing until it is "
                  "enabled, and then what has waited.",
         .rules = "PROG-03", .prepare = start_disabled, RECEIVES_SYNC);

static void toggle(cts_t *t)
{
    cts_pair_t path   = cts_pair_open(t, cts_entity(t));
    uct_iface_h iface = path.entity->iface;
    bool can_hold     = !path.sends && (path.inbox != NULL) &&
                    cts_has(path.entity, UCT_IFACE_FLAG_CB_SYNC);
    uint64_t dice = cts_seed(t) + cts_rank(t);

    cts_bcast(t, CTS_TARGET, &can_hold, sizeof(can_hold));
    cts_ping(&path, 0);
    for (uint64_t round = 1; round <= 4; ++round) {
        for (unsigned step = 0; step < 250; ++step) {
            unsigned flags = cts_random_in(&dice, 0, BOTH);

            (cts_random(&dice) % 2 ? uct_iface_progress_enable :
                                     uct_iface_progress_disable)(iface, flags);
            cts_progress();
        }
        cts_context("disabled thrice, then enabled once");
        for (unsigned i = 0; i < 3; ++i) {
            uct_iface_progress_disable(iface, BOTH);
        }
        uct_iface_progress_enable(iface, BOTH);
        cts_ping(&path, 2 * round);
    }
    if (can_hold) {
        cts_context("enabled thrice, then disabled once");
        uct_iface_progress_enable(iface, BOTH);
        uct_iface_progress_enable(iface, BOTH);
        uct_iface_progress_disable(iface, path.receives ? BOTH : 0);
        expect_held(&path, 1, "PROG-04");
        expect_delivered(&path, 1);

        cts_context("with only the receiver's send progress disabled");
        uct_iface_progress_disable(iface,
                                   path.receives ? UCT_PROGRESS_SEND : 0);
        if (path.sends) {
            cts_ping_send(&path, 3);
        }
        expect_delivered(&path, 3);
        uct_iface_progress_enable(iface, BOTH);
    }
}

CTS_CASE(toggle,
         .about = "After any sequence of enabling and disabling, the last call "
                  "decides.",
         .rules = "PROG-04", .setup = CTS_SETUP_IFACE);

static void iface_progress(cts_t *t)
{
    cts_pair_t path   = cts_pair_open(t, cts_entity(t));
    uct_iface_h iface = path.entity->iface;

    cts_ping(&path, 0);
    uct_iface_progress_disable(iface, BOTH);
    cts_barrier_idle(t);
    for (uint64_t number = 1; path.sends && (number < 600); ++number) {
        cts_await_idle("PROG-05", "await-accepted", "a probe to be accepted",
                       cts_ping_try_send(&path, number) ||
                               (uct_iface_progress(iface), false));
    }
    if (path.sends) {
        cts_await_idle("PROG-05", "await-ep-flush",
                       "the endpoint to be flushed",
                       (uct_iface_progress(iface),
                        uct_ep_flush(path.ep, 0, NULL) == UCS_OK));
        cts_oob_send(t, path.peer, NULL, 0);
    }
    for (uint64_t number = 1; path.receives && (number < 600); ++number) {
        cts_await_idle("PROG-05", "await-ping", "a probe to arrive",
                       cts_ping_try_recv(&path, number) ||
                               (uct_iface_progress(iface), false));
    }
    if (path.receives) {
        cts_await_idle("PROG-05", "await-sender", "the sender to finish",
                       (uct_iface_progress(iface),
                        cts_oob_try_recv(t, path.peer, NULL, 0)));
    }
    uct_iface_progress_enable(iface, BOTH);
}

CTS_CASE(iface_progress,
         .about = "uct_iface_progress alone carries more traffic than a queue "
                  "holds.",
         .rules = "PROG-05", .setup = CTS_SETUP_IFACE);

static bool delivers_with_count(const cts_pair_t *path)
{
    size_t before   = cts_inbox_count(path->inbox);
    unsigned events = uct_worker_progress(path->entity->worker);
    bool delivered  = cts_inbox_count(path->inbox) > before;

    cts_check("PROG-02", "event-uncounted", !delivered || (events > 0),
              "uct_worker_progress delivered a message and returned 0");
    return delivered;
}

static bool stays_idle(const cts_pair_t *path)
{
    unsigned events = 0;

    for (unsigned i = 0; i < 100; ++i) {
        events |= uct_worker_progress(path->entity->worker);
    }
    return events == 0;
}

static void event_count(cts_t *t)
{
    cts_pair_t path = cts_pair_open(t, cts_entity(t));
    bool counts     = !path.sends && (path.inbox != NULL) &&
                  cts_has(path.entity, UCT_IFACE_FLAG_CB_SYNC);

    cts_ping(&path, 0);
    for (uint64_t number = 1; number < 40; ++number) {
        path.op = CTS_AM_SHORT + (number % 4);
        if (cts_usable_ops(t, CTS_BIT(path.op)) == 0) {
            continue;
        }
        cts_barrier_idle(t);
        if (path.sends) {
            cts_ping_send(&path, number);
            cts_ep_flush(path.ep);
        } else if (counts) {
            cts_await_idle("PROG-02", "await-message", "a message",
                           delivers_with_count(&path));
        }
        if (path.receives) {
            cts_ping_recv(&path, number);
        }
        cts_barrier(t);
    }
    cts_await_idle("PROG-02", "await-quiet",
                   "uct_worker_progress to settle at 0", stays_idle(&path));
}

CTS_CASE(event_count,
         .about = "Progress says that it has delivered, and comes to rest.",
         .rules = "PROG-02", .setup = CTS_SETUP_IFACE);

static void other_worker(cts_t *t)
{
    cts_entity_params_t params = {.md_of      = cts_entity(t),
                                  .unattended = cts_is(t, CTS_TARGET)};
    cts_pair_t busy            = cts_pair_open(t, cts_entity(t));
    cts_pair_t resting =
            cts_pair_open(t, cts_entity_open(cts_resource(t), &params));
    uct_worker_h worker = resting.entity->worker;

    /* The first probe connects; the second waits for its own worker. */
    for (uint64_t number = 0; number < 2; ++number) {
        if (resting.sends) {
            cts_ping_send(&resting, number);
            uct_ep_flush(resting.ep, 0, NULL);
        }
        for (uint64_t i = 0; (number == 1) && (i < 8); ++i) {
            cts_ping(&busy, i);
        }
        if (resting.receives) {
            cts_check("PROG-01", "other-worker",
                      cts_inbox_count(resting.inbox) == 0,
                      "the progress of one worker delivered for another");
            cts_await("PROG-01", "await-other-worker",
                      "the other worker to deliver",
                      (uct_worker_progress(worker),
                       cts_ping_try_recv(&resting, number)));
            cts_await("PROG-01", "await-ep-flush", "the sender's flush",
                      (uct_worker_progress(worker),
                       cts_oob_try_recv(t, resting.peer, NULL, 0)));
        } else {
            cts_ep_flush(resting.ep);
            cts_oob_send(t, resting.peer, NULL, 0);
        }
        cts_barrier(t);
    }
}

CTS_CASE(other_worker,
         .about = "A worker neither needs nor does the progress of another.",
         .rules = "PROG-01", RECEIVES_SYNC);

/* A message wakes a sleeping receiver, whenever it comes. */
#include "sleeper.h"

#include <string.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/steps.h>

#define RECEIVES \
    .needs.event  = UCT_IFACE_FLAG_EVENT_RECV, \
    .needs.any_op = CTS_EACH_AM_FORM, .prepare = sleeper_prepare

typedef struct receiver {
    sleeper_t sleeper;
    cts_inbox_t *inboxes[UCT_AM_ID_MAX];
    size_t round;
} receiver_t;

static receiver_t receiver_open(cts_t *t)
{
    receiver_t receiver = {sleeper_open(cts_entity(t), UCT_EVENT_RECV),
                           {cts_inbox(t)}};

    for (uint8_t id = 1; id < UCT_AM_ID_MAX; ++id) {
        receiver.inboxes[id] = cts_inbox_open(cts_entity(t), id);
    }
    return receiver;
}

/* The receiver is armed and quiet before the message is sent. */
static void wake_once(cts_t *t, receiver_t *receiver, size_t length,
                      unsigned flags)
{
    size_t round            = receiver->round++;
    cts_transfer_params_t p = {.length = length,
                               .seed   = cts_seed(t) + round,
                               .id     = round % UCT_AM_ID_MAX,
                               .flags  = flags};
    uct_iface_h iface       = cts_entity(t)->iface;
    cts_inbox_t *inbox      = receiver->inboxes[p.id];

    if (cts_is(t, CTS_INITIATOR)) {
        cts_oob_recv(t, cts_peer(t), NULL, 0);
        cts_transfer_start(t, &p);
        return;
    }

    cts_context("message %zu, length %zu, events %#x", round, length,
                receiver->sleeper.events);
    sleeper_settle(&receiver->sleeper);
    /* UCP arms twice in a row, and also ifaces that it no longer progresses. */
    if (round % 5 == 4) {
        uct_iface_progress_disable(iface,
                                   UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
    }
    if (round % 5 >= 3) {
        cts_await(NULL, "await-rearm", "a second arming to succeed",
                  (uct_iface_progress(iface) == 0) &&
                          sleeper_arm(&receiver->sleeper));
    }
    cts_oob_send(t, cts_peer(t), NULL, 0);
    sleeper_await(&receiver->sleeper);
    uct_iface_progress_enable(iface, UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
    cts_inbox_await(inbox, p.length, p.seed);
}

static void wake_up(cts_t *t)
{
    receiver_t receiver = receiver_open(t);

    CTS_FOR_SIZES (t, length) {
        receiver.sleeper.events = (receiver.round % 3 == 2) ?
                                          sleeper_events(cts_entity(t)) :
                                          UCT_EVENT_RECV;
        wake_once(t, &receiver, length, 0);
    }
    sleeper_close(&receiver.sleeper);
}

CTS_CASE(wake_up,
         .about = "A message of any length and id wakes an armed receiver "
                  "that makes no progress.",
         .rules = "EVENT-03 EVENT-07", .each = CTS_EACH_AM_FORM,
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, RECEIVES);

static void signaled(cts_t *t)
{
    receiver_t receiver = receiver_open(t);

    if (sleeper_events(cts_entity(t)) & UCT_EVENT_RECV_SIG) {
        receiver.sleeper.events = UCT_EVENT_RECV_SIG;
    }
    CTS_FOR_SIZES (t, length) {
        wake_once(t, &receiver, length, UCT_SEND_FLAG_SIGNALED);
    }
    sleeper_close(&receiver.sleeper);
}

CTS_NEED("receive-events", "lacks EVENT_RECV and EVENT_RECV_SIG",
         resource->attr.cap.event_flags &(UCT_IFACE_FLAG_EVENT_RECV |
                                          UCT_IFACE_FLAG_EVENT_RECV_SIG));

CTS_CASE(signaled,
         .about = "A signaled message arrives intact and raises EVENT_RECV_SIG "
                  "or, where the iface lacks that, EVENT_RECV.",
         .rules = "EVENT-05",
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_BIT(CTS_AM_ZCOPY),
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, .needs.also = "receive-events",
         .prepare = sleeper_prepare);

/* The target starts to sleep once the first two messages of a burst are sent.
 */
static void unread(cts_t *t)
{
    /* The last ones are more than one progress delivers or a queue holds. */
    static const size_t bursts[] = {1, 1, 2, 3, 17, 64, 300};
    sleeper_t sleeper            = sleeper_open(cts_entity(t), UCT_EVENT_RECV);
    uint64_t seed                = cts_seed(t);
    size_t length                = cts_fit(t, cts_op(t), 40);

    for (size_t round = 0; round < CTS_COUNT(bursts); ++round) {
        cts_barrier(t);
        cts_barrier_idle(t);
        for (size_t i = 0; i < bursts[round]; ++i, ++seed) {
            cts_transfer_params_t p = {.length = length, .seed = seed};
            bool is_last_unread     = i == CTS_MIN(bursts[round] - 1, 1);

            if (cts_is(t, CTS_INITIATOR)) {
                cts_transfer_start(t, &p);
                if (is_last_unread) {
                    cts_oob_send(t, cts_peer(t), NULL, 0);
                }
                continue;
            }
            if (i == 0) {
                cts_oob_recv_idle(t, cts_peer(t), NULL, 0);
            }
            cts_context("message %zu of %zu", i, bursts[round]);
            SLEEP_UNTIL(&sleeper, "a message",
                        cts_inbox_take(cts_inbox(t), length, seed));
        }
    }
    sleeper_close(&sleeper);
}

CTS_CASE(unread,
         .about = "A receiver that arms while messages wait, and after each "
                  "single progress, never sleeps on one.",
         .rules = "EVENT-04", .each = CTS_EACH_AM_FORM,
         .flags = CTS_NEEDS_PEER | CTS_ANY_MODE, RECEIVES);

/* Counts a message once, however often it comes. */
static ucs_status_t on_number(void *arg, void *data, size_t length,
                              unsigned flags)
{
    uint64_t *highest = arg, number;

    cts_check_equal(NULL, "message-length", length, sizeof(number));
    memcpy(&number, data, sizeof(number));
    *highest = CTS_MAX(*highest, number);
    return UCS_OK;
}

static void receive_numbers(cts_entity_t *entity, uint64_t *highest)
{
    *highest = 0;
    cts_check_ok(NULL, uct_iface_set_am_handler(entity->iface, 1, on_number,
                                                highest, 0));
}

static ucs_status_t send_number(cts_t *t, uct_ep_h ep, uint64_t number)
{
    return cts_call(&(cts_call_t){
            .op    = cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM),
            .ep    = ep,
            .local = {&number, sizeof(number), .count = 1},
            .id    = 1});
}

static void race(cts_t *t)
{
    uint64_t rounds   = cts_instance(t)->full_tier ? 100000 : 500;
    uint64_t random   = cts_mix(cts_seed(t), cts_rank(t));
    sleeper_t sleeper = sleeper_open(cts_entity(t), UCT_EVENT_RECV);
    static CTS_PER_JOB uint64_t highest;

    receive_numbers(cts_entity(t), &highest);
    cts_barrier(t);
    for (uint64_t number = 1; number <= 2 * rounds; ++number) {
        if (number % 2 == cts_rank(t)) {
            cts_await_ok(NULL, "await-accepted", "a message to be accepted",
                         send_number(t, cts_ep(t), number));
            continue;
        }
        /* This moves the arming across the moment at which the answer comes. */
        for (double end = cts_now() + (1e-8 * cts_random_in(&random, 0, 1000));
             cts_now() < end;) {
        }
        sleeper.events = sleeper_events(cts_entity(t));
        SLEEP_UNTIL(&sleeper, "an answer", highest >= number);
    }
    sleeper_close(&sleeper);
}

CTS_CASE(race,
         .about = "Two sleepers answer each other, so that arming and arrival "
                  "coincide.",
         .rules = "EVENT-04 EVENT-03", .flags = CTS_NEEDS_PEER,
         .each = CTS_EACH_QUEUE_VARIANT, .needs.iface = UCT_IFACE_FLAG_CB_SYNC,
         RECEIVES);

/* Both ends are in one thread, which spares each wake-up two task switches. */
static void many_wake_ups(cts_t *t)
{
    uint64_t count       = cts_instance(t)->full_tier ? 300000 : 33000;
    cts_entity_t *sender = cts_entity_open(
            cts_resource(t), &(cts_entity_params_t){.unattended = true});
    sleeper_t sleeper = sleeper_open(cts_entity(t), UCT_EVENT_RECV);
    cts_address_t address;
    static CTS_PER_JOB uint64_t highest;
    uct_ep_h ep;

    receive_numbers(cts_entity(t), &highest);
    cts_address_get(cts_entity(t), NULL, &address);
    ep = cts_ep_open(sender, &address);
    cts_await(NULL, "await-connected", "the endpoint to connect",
              (uct_worker_progress(sender->worker) == 0) &&
                      (uct_ep_flush(ep, 0, NULL) == UCS_OK));
    for (uint64_t number = 1; number <= count; ++number) {
        cts_await("EVENT-02", "await-armed", "an idle iface to be armed",
                  sleeper_arm(&sleeper));
        /* Progress at the receiver would take its arming back. */
        if (send_number(t, ep, number) != UCS_OK) {
            cts_await(NULL, "await-accepted", "a message to be accepted",
                      (uct_worker_progress(sender->worker),
                       send_number(t, ep, number) == UCS_OK));
        } else {
            cts_await_idle(
                    NULL, "await-wake-up", "a message to wake its receiver",
                    sleeper_is_woken(&sleeper, 0) ||
                            (uct_worker_progress(sender->worker), false));
        }
        cts_await(NULL, "await-message", "a message",
                  (cts_progress(), highest == number) ||
                          (uct_worker_progress(sender->worker), false));
    }
    sleeper_close(&sleeper);
}

static cts_layout_t one_rank(const cts_instance_t *instance)
{
    return (cts_layout_t){1, 1};
}

CTS_CASE(many_wake_ups,
         .about = "None of tens of thousands of wake-ups is lost.",
         .rules = "EVENT-03", .setup = CTS_SETUP_IFACE, .layout = one_rank,
         .flags       = CTS_NEEDS_PEER,
         .needs.iface = UCT_IFACE_FLAG_CB_SYNC |
                        UCT_IFACE_FLAG_CONNECT_TO_IFACE,
         RECEIVES);

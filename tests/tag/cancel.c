/* Cancelling a posted receive. */
#include "tag.h"

#define LENGTH 40
#define RACES  200

static void cancel(cts_t *t, tag_receive_t *receive)
{
    cts_check_ok("TAG-10", uct_iface_tag_recv_cancel(cts_entity(t)->iface,
                                                     &receive->context, 0));
}

/* Cancels the older of two receives for one tag, or the newer. */
static void cancel_one_of_two(cts_t *t, bool force, size_t victim)
{
    tag_message_t message =
            tag_message(t, CTS_MIN(tag_max_length(t), LENGTH), victim);
    tag_receive_t *receives[2] = {NULL};

    cts_context("the %s receive is cancelled", victim ? "newer" : "older");
    if (cts_is(t, CTS_TARGET)) {
        receives[0] = tag_post(t, message.tag, TAG_ALL_BITS, LENGTH);
        receives[1] = tag_post(t, message.tag, TAG_ALL_BITS, LENGTH);
        if (force) {
            tag_withdraw(t, receives[victim]);
        } else {
            cancel(t, receives[victim]);
            tag_await_error(receives[victim], "TAG-10", UCS_ERR_CANCELED);
        }
    }
    tag_exchange(t, &message, receives[!victim]);
    tag_exchange(t, &message, NULL);
    tag_settle(t);
    if (receives[victim] != NULL) {
        tag_receive_free(receives[victim]);
    }
}

static void need_two_slots(cts_t *t)
{
    if (cts_entity(t)->attr.cap.tag.recv.max_outstanding < 2) {
        cts_skip("single-receive", "takes only one receive at a time");
    }
}

static void cancel_reported(cts_t *t)
{
    need_two_slots(t);
    cancel_one_of_two(t, false, 0);
    cancel_one_of_two(t, false, 1);
}

TAG_CASE(cancel_reported,
         .about = "A cancelled receive completes as cancelled and matches no "
                  "more; another with its tag still does.",
         .rules = "TAG-10");

static void cancel_forced(cts_t *t)
{
    need_two_slots(t);
    cancel_one_of_two(t, true, 0);
    cancel_one_of_two(t, true, 1);
}

TAG_CASE(cancel_forced,
         .about = "After a forced cancel a receive calls nothing and matches "
                  "no more; another with its tag still does.",
         .rules = "TAG-10");

static void judge_race(cts_t *t, tag_receive_t *receive,
                       const tag_message_t *message)
{
    if (!receive->done) {
        cancel(t, receive);
    }
    cts_await("TAG-10", "await-cancelled", "a cancelled receive to complete",
              receive->done);
    if (receive->status == UCS_OK) {
        tag_await(receive, message);
    } else {
        tag_await_unexpected(message);
        tag_await_error(receive, "TAG-10", UCS_ERR_CANCELED);
        tag_receive_free(receive);
    }
}

static void cancel_race(cts_t *t)
{
    for (size_t i = 0; i < RACES; ++i) {
        tag_message_t message =
                tag_message(t, CTS_MIN(tag_max_length(t), LENGTH), i);
        tag_receive_t *receive = NULL;
        tag_send_t *send       = NULL;

        cts_context("round %zu", i);
        if (cts_is(t, CTS_TARGET)) {
            receive = tag_post(t, message.tag, TAG_ALL_BITS, LENGTH);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            send = tag_send(t, &message);
        }
        /* In every other round the message is sure to be on its way. */
        if (i % 2 == 0) {
            cts_barrier_idle(t);
        }
        if (receive != NULL) {
            judge_race(t, receive, &message);
        }
        if (send != NULL) {
            tag_send_finish(send);
        }
    }
    tag_settle(t);
}

TAG_CASE(cancel_race,
         .about = "A message that races with a cancel arrives once: in the "
                  "receive, or as unexpected if that is cancelled.",
         .rules = "TAG-10", .params = "bcopy");

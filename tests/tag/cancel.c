/* Cancelling a posted receive. */
#include <uct-cts/tag.h>

#define LENGTH 40
#define RACES  200

static void cancel(cts_t *t, cts_tag_receive_t *receive)
{
    cts_check_ok("TAG-10", uct_iface_tag_recv_cancel(cts_entity(t)->iface,
                                                     &receive->context, 0));
}

/* Cancels the older of two receives for one tag, or the newer. */
static void cancel_one_of_two(cts_t *t, bool force, size_t victim)
{
    cts_tag_message_t message =
            cts_tag_message(t, CTS_MIN(cts_tag_max_length(t), LENGTH), victim);
    cts_tag_receive_t *receives[2];

    cts_context("the %s receive is cancelled", victim ? "newer" : "older");
    receives[0] = cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, LENGTH);
    receives[1] = cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, LENGTH);
    if (force) {
        cts_tag_force_cancel(t, receives[victim]);
    } else if (cts_is(t, CTS_TARGET)) {
        cancel(t, receives[victim]);
        cts_tag_await_error(receives[victim], "TAG-10", UCS_ERR_CANCELED);
    }
    cts_tag_exchange(t, &message, receives[!victim]);
    cts_tag_exchange(t, &message, NULL);
    cts_tag_check_drained(t);
    cts_tag_receive_free(receives[victim]);
}

static void cancel_each_of_two(cts_t *t, bool force)
{
    if (cts_entity(t)->attr.cap.tag.recv.max_outstanding < 2) {
        cts_skip("single-receive", "takes only one receive at a time");
    }
    cancel_one_of_two(t, force, 0);
    cancel_one_of_two(t, force, 1);
}

static void cancel_reported(cts_t *t)
{
    cancel_each_of_two(t, false);
}

CTS_TAG_CASE(
        cancel_reported,
        .about = "A cancelled receive completes as cancelled and matches no "
                 "more; another with its tag still does.",
        .rules = "TAG-10");

static void cancel_forced(cts_t *t)
{
    cancel_each_of_two(t, true);
}

CTS_TAG_CASE(
        cancel_forced,
        .about = "After a forced cancel a receive calls nothing and matches "
                 "no more; another with its tag still does.",
        .rules = "TAG-10");

static void cancel_and_check(cts_t *t, cts_tag_receive_t *receive,
                             const cts_tag_message_t *message)
{
    if (!receive->done) {
        cancel(t, receive);
    }
    cts_await("TAG-10", "await-cancelled", "a cancelled receive to complete",
              receive->done);
    if (receive->status == UCS_OK) {
        cts_tag_await(receive, message);
    } else {
        cts_tag_await_unexpected(message);
        cts_tag_await_error(receive, "TAG-10", UCS_ERR_CANCELED);
        cts_tag_receive_free(receive);
    }
}

static void cancel_race(cts_t *t)
{
    for (size_t i = 0; i < RACES; ++i) {
        cts_tag_message_t message =
                cts_tag_message(t, CTS_MIN(cts_tag_max_length(t), LENGTH), i);
        cts_tag_receive_t *receive;
        cts_tag_send_t *send;

        cts_context("round %zu", i);
        receive = cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, LENGTH);
        cts_barrier(t);
        send = cts_tag_send(t, &message);
        /* In every other round the message is sure to be on its way. */
        if (i % 2 == 0) {
            cts_barrier_idle(t);
        }
        if (receive != NULL) {
            cancel_and_check(t, receive, &message);
        }
        cts_tag_send_finish(send);
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(cancel_race,
             .about = "A message that races with a cancel arrives once: in the "
                      "receive, or as unexpected if that is cancelled.",
             .rules = "TAG-10", .params = "bcopy");

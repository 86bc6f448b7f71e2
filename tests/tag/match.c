/* Which receive a message goes to, and what happens if it does not fit. */
#include "tag.h"

#define LENGTH 40

static size_t usual_length(cts_t *t)
{
    return CTS_MIN(tag_max_length(t), LENGTH);
}

static void mask_bits(cts_t *t)
{
    for (unsigned bit = 0; bit < 64; ++bit) {
        tag_message_t message = tag_message(t, usual_length(t), bit);
        uct_tag_t near        = message.tag ^ CTS_BIT(bit);
        tag_receive_t *strict = NULL, *only = NULL, *loose = NULL;

        cts_context("the tags differ in bit %u", bit);
        if (cts_is(t, CTS_TARGET)) {
            strict = tag_post(t, near, TAG_ALL_BITS, LENGTH);
        }
        tag_exchange(t, &message, NULL);
        if (strict != NULL) {
            tag_withdraw(t, strict);
            only = tag_post(t, near, CTS_BIT(bit), LENGTH);
        }
        tag_exchange(t, &message, NULL);
        if (strict != NULL) {
            tag_withdraw(t, only);
            loose = tag_post(t, near, ~CTS_BIT(bit), LENGTH);
        }
        tag_exchange(t, &message, loose);
        if (strict != NULL) {
            tag_receive_free(strict);
            tag_receive_free(only);
        }
    }
    tag_settle(t);
}

TAG_CASE(mask_bits,
         .about = "Each of the 64 bits of a tag is compared if it is in the "
                  "mask, and only then.",
         .rules = "TAG-04", .params = TAG_DATA_FORMS " request");

static void oldest_wins(cts_t *t)
{
    const uct_tag_t masks[] = {0, TAG_ALL_BITS, UINT32_MAX, TAG_ALL_BITS, 0};
    size_t count = CTS_MIN(cts_entity(t)->attr.cap.tag.recv.max_outstanding,
                           CTS_COUNT(masks));

    /* A transport may keep exact and wildcard receives in separate lists. */
    for (size_t first = 0; first < CTS_COUNT(masks); ++first) {
        tag_receive_t *receives[CTS_COUNT(masks)] = {NULL};

        for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < count); ++i) {
            receives[i] =
                    tag_post(t, cts_seed(t),
                             masks[(first + i) % CTS_COUNT(masks)], LENGTH);
        }
        for (size_t i = 0; i <= count; ++i) {
            tag_message_t message =
                    tag_message(t, usual_length(t), cts_mix(first, i));

            cts_context("message %zu for %zu receives", i, count);
            message.tag = cts_seed(t);
            tag_exchange(t, &message, (i < count) ? receives[i] : NULL);
        }
    }
    tag_settle(t);
}

TAG_CASE(oldest_wins,
         .about = "Of several matching receives, exact or not, the oldest "
                  "takes the message, and takes only one.",
         .rules = "TAG-04", .params = TAG_DATA_FORMS);

static void any_order(cts_t *t)
{
    tag_receive_t *receives[LENGTH] = {NULL};
    size_t count =
            CTS_MIN(cts_entity(t)->attr.cap.tag.recv.max_outstanding, LENGTH);

    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < count); ++i) {
        receives[i] =
                tag_post(t, tag_message(t, 0, i).tag, TAG_ALL_BITS, LENGTH);
    }
    for (size_t i = count; i-- > 0;) {
        tag_message_t message = tag_message(t, usual_length(t), i);

        cts_context("receive %zu of %zu", i, count);
        tag_exchange(t, &message, receives[i]);
    }
    tag_settle(t);
}

TAG_CASE(any_order,
         .about = "A message passes by older receives that do not match it.",
         .rules = "TAG-04");

static void truncate_once(cts_t *t, size_t capacity, size_t length)
{
    tag_message_t message  = tag_message(t, length, capacity + length);
    tag_receive_t *receive = NULL;
    tag_send_t *send       = NULL;

    cts_context("%zu bytes for a receive of %zu", length, capacity);
    if (cts_is(t, CTS_TARGET)) {
        receive = tag_post(t, message.tag, TAG_ALL_BITS, capacity);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        send = tag_send(t, &message);
    }
    if (receive != NULL) {
        tag_await_error(receive, "TAG-06", UCS_ERR_MESSAGE_TRUNCATED);
        tag_receive_free(receive);
    }
    cts_barrier(t);
    if (send != NULL) {
        tag_send_finish(send);
    }
}

static void truncated(cts_t *t)
{
    size_t least = cts_entity(t)->attr.cap.tag.recv.min_recv;
    size_t most  = tag_max_length(t);

    if (least >= most) {
        cts_skip("never-truncates", "each message fits the smallest receive");
    }
    TAG_FOR_SIZES (most - 1, capacity) {
        if (capacity >= least) {
            truncate_once(t, capacity, capacity + 1);
        }
    }
    truncate_once(t, least, most);
    tag_settle(t);
}

TAG_CASE(truncated,
         .about = "A message that is too long, if only by a byte, completes "
                  "its receive as truncated and writes nothing.",
         .rules = "TAG-06", .params = TAG_EAGER_FORMS);

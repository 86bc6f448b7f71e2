/* Which receive a message goes to, and what happens if it does not fit. */
#include <uct-cts/tag.h>

#define LENGTH 40

static size_t usual_length(cts_t *t)
{
    return CTS_MIN(cts_tag_max_length(t), LENGTH);
}

static void mask_bits(cts_t *t)
{
    for (unsigned bit = 0; bit < 64; ++bit) {
        cts_tag_message_t message = cts_tag_message(t, usual_length(t), bit);
        uct_tag_t near            = message.tag ^ CTS_BIT(bit);
        cts_tag_receive_t *all_bits, *this_bit;

        /* Only the third receive masks the bit out, so only it matches. */
        cts_context("the tags differ in bit %u", bit);
        all_bits = cts_tag_post(t, near, CTS_TAG_ALL_BITS, LENGTH);
        cts_tag_exchange(t, &message, NULL);
        cts_tag_force_cancel(t, all_bits);
        this_bit = cts_tag_post(t, near, CTS_BIT(bit), LENGTH);
        cts_tag_exchange(t, &message, NULL);
        cts_tag_force_cancel(t, this_bit);
        cts_tag_exchange(t, &message,
                         cts_tag_post(t, near, ~CTS_BIT(bit), LENGTH));
        cts_tag_receive_free(all_bits);
        cts_tag_receive_free(this_bit);
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(mask_bits,
             .about =
                     "Each of the 64 bits of a tag is compared if it is in the "
                     "mask, and only then.",
             .rules = "TAG-04", .params = CTS_TAG_DATA_FORMS " request");

static void oldest_wins(cts_t *t)
{
    const uct_tag_t masks[] = {0, CTS_TAG_ALL_BITS, UINT32_MAX,
                               CTS_TAG_ALL_BITS, 0};
    size_t count = CTS_MIN(cts_entity(t)->attr.cap.tag.recv.max_outstanding,
                           CTS_COUNT(masks));

    /* A transport may keep exact and wildcard receives in separate lists. */
    for (size_t first = 0; first < CTS_COUNT(masks); ++first) {
        cts_tag_receive_t *receives[CTS_COUNT(masks)] = {NULL};

        for (size_t i = 0; i < count; ++i) {
            receives[i] =
                    cts_tag_post(t, cts_seed(t),
                                 masks[(first + i) % CTS_COUNT(masks)], LENGTH);
        }
        for (size_t i = 0; i <= count; ++i) {
            cts_tag_message_t message =
                    cts_tag_message(t, usual_length(t), cts_mix(first, i));

            cts_context("message %zu for %zu receives", i, count);
            message.tag = cts_seed(t);
            cts_tag_exchange(t, &message, (i < count) ? receives[i] : NULL);
        }
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(oldest_wins,
             .about = "Of several matching receives, exact or not, the oldest "
                      "takes the message, and takes only one.",
             .rules = "TAG-04", .params = CTS_TAG_DATA_FORMS);

static void any_order(cts_t *t)
{
    cts_tag_receive_t *receives[LENGTH] = {NULL};
    size_t count =
            CTS_MIN(cts_entity(t)->attr.cap.tag.recv.max_outstanding, LENGTH);

    for (size_t i = 0; i < count; ++i) {
        receives[i] = cts_tag_post(t, cts_tag_message(t, 0, i).tag,
                                   CTS_TAG_ALL_BITS, LENGTH);
    }
    for (size_t i = count; i-- > 0;) {
        cts_tag_message_t message = cts_tag_message(t, usual_length(t), i);

        cts_context("receive %zu of %zu", i, count);
        cts_tag_exchange(t, &message, receives[i]);
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(
        any_order,
        .about = "A message passes by older receives that do not match it.",
        .rules = "TAG-04");

static void truncate_once(cts_t *t, size_t capacity, size_t length)
{
    cts_tag_message_t message = cts_tag_message(t, length, capacity + length);
    cts_tag_receive_t *receive;
    cts_tag_send_t *send;

    cts_context("%zu bytes for a receive of %zu", length, capacity);
    receive = cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, capacity);
    cts_barrier(t);
    send = cts_tag_send(t, &message);
    if (receive != NULL) {
        cts_tag_await_error(receive, "TAG-06", UCS_ERR_MESSAGE_TRUNCATED);
        cts_tag_receive_free(receive);
    }
    cts_barrier(t);
    cts_tag_send_finish(send);
}

static void truncated(cts_t *t)
{
    size_t least = cts_entity(t)->attr.cap.tag.recv.min_recv;
    size_t most  = cts_tag_max_length(t);

    if (least >= most) {
        cts_skip("never-truncates", "each message fits the smallest receive");
    }
    CTS_TAG_FOR_SIZES (most - 1, capacity) {
        if (capacity >= least) {
            truncate_once(t, capacity, capacity + 1);
        }
    }
    truncate_once(t, least, most);
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(truncated,
             .about =
                     "A message that is too long, if only by a byte, completes "
                     "its receive as truncated and writes nothing.",
             .rules = "TAG-06", .params = CTS_TAG_EAGER_FORMS);

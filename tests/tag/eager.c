/* Eager messages arrive whole and in order, expected or not. */
#include <uct-cts/tag.h>

/* Past any counter of 16 bits, and any queue. */
#define STREAM_COUNT     70000
#define WINDOW_MAX       64
#define HELD_COUNT       200
#define FLOOD_COUNT      1000
#define FLOOD_LENGTH_MAX (8 * CTS_KIB)

static void eager_expected(cts_t *t)
{
    CTS_TAG_FOR_SIZES (cts_tag_max_length(t), length) {
        cts_tag_message_t message = cts_tag_message(t, length, length);
        size_t spare              = (length % 2) * (message.seed % 100);
        size_t capacity           = CTS_MIN(length + spare,
                                            cts_entity(t)->attr.cap.tag.recv.max_zcopy);

        cts_context("length %zu", length);
        cts_tag_exchange(
                t, &message,
                cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, capacity));
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(eager_expected,
             .about = "An eager message of each size fills its receive and no "
                      "other byte, and reports its tag, length and immediate.",
             .rules = "TAG-02 TAG-03", .params = CTS_TAG_EAGER_FORMS);

static void eager_unexpected(cts_t *t)
{
    CTS_TAG_FOR_SIZES (cts_tag_max_length(t), length) {
        cts_tag_message_t message = cts_tag_message(t, length, length);

        cts_context("length %zu", length);
        cts_tag_exchange(t, &message, NULL);
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(
        eager_unexpected,
        .about = "An unmatched eager message of each size reaches eager_cb, "
                 "in fragments that are marked and share a context.",
        .rules = "TAG-05", .params = CTS_TAG_EAGER_FORMS);

static void held_descriptors(cts_t *t)
{
    size_t held;

    cts_tag_hold_descriptors(true);
    for (size_t i = 0; i < HELD_COUNT; ++i) {
        cts_tag_message_t message =
                cts_tag_message(t, cts_tag_max_length(t) / (1 + i), i);

        cts_tag_exchange(t, &message, NULL);
    }
    held = cts_tag_hold_descriptors(false);
    cts_bcast(t, CTS_TARGET, &held, sizeof(held));
    if (held == 0) {
        cts_skip("no-descriptors", "delivers no descriptors");
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(
        held_descriptors,
        .about = "The descriptor of an unexpected message has headroom, and "
                 "keeps its data until it is released.",
        .rules = "TAG-05", .params = "bcopy");

static cts_tag_message_t numbered(cts_t *t, size_t number)
{
    cts_tag_message_t message = cts_tag_message(
            t, number % CTS_MIN(cts_tag_max_length(t) + 1, 50), number);

    message.tag = cts_seed(t);
    return message;
}

/* Half of each window finds a receive, and the rest is unexpected. */
static void stream_window(cts_t *t, size_t first, size_t window)
{
    cts_tag_receive_t *receives[WINDOW_MAX];
    cts_tag_send_t *sends[2 * WINDOW_MAX];

    for (size_t i = 0; i < window; ++i) {
        receives[i] = cts_tag_post(t, cts_seed(t), CTS_TAG_ALL_BITS,
                                   numbered(t, first + i).length);
    }
    cts_barrier(t);
    for (size_t i = 0; i < 2 * window; ++i) {
        cts_tag_message_t message = numbered(t, first + i);

        sends[i] = cts_tag_send(t, &message);
    }
    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < 2 * window); ++i) {
        cts_tag_message_t message = numbered(t, first + i);

        cts_context("message %zu", first + i);
        if (i < window) {
            cts_tag_await(receives[i], &message);
        } else {
            cts_tag_await_unexpected(&message);
        }
    }
    for (size_t i = 0; i < 2 * window; ++i) {
        cts_tag_send_finish(sends[i]);
    }
}

static void stream(cts_t *t)
{
    size_t window = CTS_MIN(cts_entity(t)->attr.cap.tag.recv.max_outstanding,
                            WINDOW_MAX);

    for (size_t first = 0; first < STREAM_COUNT; first += 2 * window) {
        stream_window(t, first, window);
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(stream,
             .about =
                     "Tens of thousands of messages with one tag take the "
                     "receives in order, and the rest are unexpected in order.",
             .rules = "TAG-13 TAG-04 TAG-11", .params = "bcopy");

static cts_tag_message_t flood_message(cts_t *t, size_t number)
{
    return cts_tag_message(t, CTS_MIN(cts_tag_max_length(t), FLOOD_LENGTH_MAX),
                           number);
}

static void back_pressure(cts_t *t)
{
    cts_tag_send_t *sends[FLOOD_COUNT];
    bool is_sender = cts_is(t, CTS_INITIATOR);
    size_t sent    = 0;

    /* Until the barrier, the receiver makes no room. */
    cts_barrier_idle(t);
    for (; is_sender && (sent < FLOOD_COUNT); ++sent) {
        cts_tag_message_t message = flood_message(t, sent);

        sends[sent] = cts_tag_send_try(t, &message);
        if (sends[sent] == NULL) {
            break;
        }
    }
    cts_barrier_idle(t);
    for (; is_sender && (sent < FLOOD_COUNT); ++sent) {
        cts_tag_message_t message = flood_message(t, sent);

        sends[sent] = cts_tag_send(t, &message);
    }
    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < FLOOD_COUNT); ++i) {
        cts_tag_message_t message = flood_message(t, i);

        cts_context("message %zu", i);
        cts_tag_await_unexpected(&message);
    }
    for (size_t i = 0; i < sent; ++i) {
        cts_tag_send_finish(sends[i]);
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(back_pressure,
             .about = "A tag send that is refused delivers nothing, and is "
                      "accepted once the receiver makes room.",
             .rules = "TAG-13", .params = CTS_TAG_EAGER_FORMS " request");

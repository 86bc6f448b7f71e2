/* Long streams of messages arrive once, in order and intact. */
#include <uct-cts/process.h>
#include <uct-cts/steps.h>
#include <uct-cts/sweep.h>

#include <string.h>
#include <unistd.h>

#define STREAM_ID 1
#define SENDERS   4
#define WINDOW    256
#define LONGEST   ((size_t)2500)

/* Where each poll is a system call, the receiver lets messages gather. */
#define GATHER_MICROSECONDS 300

/* A message is its stamp, and then the pattern that the stamp seeds. */
typedef struct stamp {
    uint64_t serial : 32;
    uint64_t length : 24;
    uint64_t sender : 8;
} stamp_t;

typedef struct stream {
    size_t count; /* From each sender */
    bool duplicates;
    bool progress_is_slow;
    _Atomic size_t arrived;
    struct {
        bool *seen;
        size_t next;
    } from[SENDERS];
    size_t early; /* The first message that overtook, plus 1 */
} stream_t;

static uint64_t seed_of(stamp_t stamp)
{
    return ((uint64_t)stamp.sender << 32) | stamp.serial;
}

static ucs_status_t receive(void *arg, void *data, size_t length,
                            unsigned flags)
{
    stream_t *stream = arg;
    uint8_t *payload = (uint8_t *)data + sizeof(stamp_t);
    size_t size      = length - sizeof(stamp_t);
    stamp_t stamp    = {0};

    memcpy(&stamp, data, CTS_MIN(length, sizeof(stamp)));
    cts_check(
            NULL, "message-length",
            (stamp.length == length) && (length >= sizeof(stamp)) &&
                    (stamp.sender < SENDERS) && (stamp.serial < stream->count),
            "after %zu messages, one of %zu bytes has a wrong length or start",
            (size_t)stream->arrived, length);
    cts_check(NULL, "wrong-data",
              cts_pattern_scan(payload, size, seed_of(stamp), 0) == size,
              "in message %u of rank %u, %s", (unsigned)stamp.serial,
              (unsigned)stamp.sender,
              cts_memory_diagnose(&cts_host_memory, payload, size,
                                  seed_of(stamp), 0));
    if (stream->from[stamp.sender].seen[stamp.serial]) {
        cts_check("AM-13", "message-repeated", stream->duplicates,
                  "message %u of rank %u arrived twice", (unsigned)stamp.serial,
                  (unsigned)stamp.sender);
        return UCS_OK;
    }
    if ((stamp.serial != stream->from[stamp.sender].next++) &&
        (stream->early == 0)) {
        stream->early = stamp.serial + 1;
    }
    stream->from[stamp.sender].seen[stamp.serial] = true;
    ++stream->arrived;
    return UCS_OK;
}

/* The handler may see duplicates after the body has returned. */
static stream_t *expect_stream(cts_t *t, size_t count)
{
    static CTS_PER_JOB bool seen[SENDERS][CTS_LONG_COUNT_MAX];
    static CTS_PER_JOB stream_t stream;

    stream.count            = count;
    stream.progress_is_slow = cts_long_count(t) < CTS_LONG_COUNT_MAX;
    stream.duplicates       = cts_has(cts_entity(t), UCT_IFACE_FLAG_AM_DUP);
    for (unsigned sender = 0; sender < SENDERS; ++sender) {
        stream.from[sender].seen = seen[sender];
    }
    cts_check_ok("AM-09", uct_iface_set_am_handler(
                                  cts_entity(t)->iface, STREAM_ID, receive,
                                  &stream, cts_handler_flags(cts_entity(t))));
    cts_barrier(t);
    return &stream;
}

/* A polled flush need not end while the peer sends too: each new call also
 * waits for what the transport has answered since. */
static void flush_once(uct_ep_h ep)
{
    uct_completion_t comp = cts_counter(1);
    ucs_status_t status;

    cts_await("FLUSH-03", "await-accepted", "a flush to be accepted",
              (status = uct_ep_flush(ep, 0, &comp)) != UCS_ERR_NO_RESOURCE);
    cts_await("FLUSH-03", "await-flush-completion", "a flush to complete",
              (status != UCS_INPROGRESS) || (comp.count == 0));
    cts_check_ok("FLUSH-03", (status == UCS_INPROGRESS) ? comp.status : status);
}

/* Mostly small messages, since it is their number that matters. */
static void send_stream(cts_t *t, size_t count, uint64_t forms)
{
    size_t slot        = CTS_MAX(LONGEST, cts_entity(t)->attr.cap.am.min_zcopy);
    cts_buffer_t *ring = cts_guarded_alloc(cts_entity(t), WINDOW * slot);
    cts_call_t call    = {.op = cts_op(t), .ep = cts_ep(t), .id = STREAM_ID};
    uint64_t random    = cts_mix(cts_seed(t), cts_rank(t));

    for (size_t serial = 0; serial < count; ++serial) {
        size_t longest = (serial % 61 == 0) ? LONGEST : 48;
        stamp_t stamp  = {.serial = serial, .sender = cts_rank(t)};

        if (forms != 0) {
            call.op = cts_op_draw(t, forms, &random);
        }
        stamp.length = cts_fit(t, call.op,
                               cts_random_in(&random, sizeof(stamp), longest));
        call.local   = cts_iov(ring, serial % WINDOW * slot, stamp.length);
        memcpy(call.local.buffer, &stamp, sizeof(stamp));
        cts_pattern_fill((uint8_t *)call.local.buffer + sizeof(stamp),
                         stamp.length - sizeof(stamp), seed_of(stamp), 0);
        cts_call_post(&call);
        if ((serial + 1) % WINDOW == 0) {
            flush_once(call.ep);
        }
    }
    flush_once(call.ep);
}

static void await_stream(stream_t *stream, size_t total)
{
    /* Each arrival renews the deadline. */
    for (size_t arrived; (arrived = stream->arrived) < total;) {
        cts_context("%zu of %zu messages arrived", arrived, total);
        cts_await("AM-13", "await-messages", "the rest",
                  stream->arrived > arrived);
        if (stream->progress_is_slow) {
            usleep(GATHER_MICROSECONDS);
        }
    }
    cts_context_clear();
    cts_check("AM-14", "message-order",
              stream->duplicates || (stream->early == 0),
              "message %zu overtook an earlier one", stream->early - 1);
}

static void stream(cts_t *t)
{
    stream_t *arrivals = expect_stream(t, cts_long_count(t));

    if (cts_is(t, CTS_INITIATOR)) {
        send_stream(t, arrivals->count, 0);
    }
    if (cts_is(t, CTS_TARGET)) {
        await_stream(arrivals, arrivals->count);
    }
}

CTS_CASE(stream,
         .about = "More than 2^16 messages of one form arrive once, in order "
                  "and intact.",
         .rules = "AM-01 AM-02 AM-04 AM-06 AM-13 AM-14",
         .each = CTS_EACH_AM_FORM, .flags = CTS_ANY_MODE, .slow = 4);

static void both_ways(cts_t *t)
{
    stream_t *arrivals = expect_stream(t, cts_long_count(t) / 32);

    send_stream(t, arrivals->count, CTS_EACH_AM_FORM);
    await_stream(arrivals, arrivals->count);
}

CTS_CASE(both_ways,
         .about = "Messages of mixed forms keep their order while both sides "
                  "send.",
         .rules = "AM-14 AM-13 AM-15", .each = CTS_EACH_QUEUE_VARIANT,
         .needs.any_op = CTS_EACH_AM_FORM);

static void many_senders(cts_t *t)
{
    stream_t *arrivals = expect_stream(t, cts_long_count(t) / 16);

    if (cts_is(t, CTS_INITIATOR)) {
        cts_race_enter(cts_rank(t));
        send_stream(t, arrivals->count, CTS_EACH_AM_FORM);
    }
    if (cts_is(t, CTS_TARGET)) {
        await_stream(arrivals, SENDERS * arrivals->count);
    }
}

CTS_CASE(many_senders,
         .about = "Four processes send to one iface at once, and each one's "
                  "messages arrive once, in order and intact.",
         .rules = "AM-21 AM-13 AM-14", .ranks = SENDERS + 1,
         .setup = CTS_SETUP_ONE_WAY, .flags = CTS_NEEDS_PEER | CTS_ALONE,
         .needs.any_op = CTS_EACH_AM_FORM, .slow = 2);

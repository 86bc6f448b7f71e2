/* Handlers that keep the receive descriptor. */
#include <uct-cts/steps.h>

#include <string.h>

#define KEPT_ID    1
#define PASSING_ID 2

#define PASSING_LENGTH 24

/* More than a pool starts with, so that it has to grow. */
#define MESSAGES 1000
#define ROUNDS   3

/* Rounds of progress on both sides without a send, which make a stall. */
#define STALL_ROUNDS 8

#define COPYING_FORMS CTS_OPS(CTS_AM_SHORT, CTS_AM_BCOPY)

typedef struct layout {
    const char *name;
    size_t headroom;
    size_t alignment;
    size_t offset;
} rx_layout_t;

static const rx_layout_t layouts[] = {
        {"headroom", 77}, {"aligned", 0, 256}, {"offset", 200, 128, 24}, {""}};

/* A message starts with its serial number, which seeds the rest. */
typedef struct kept {
    uint8_t *data;
    size_t length;
    uint64_t serial;
} kept_t;

/* Static, because duplicates may arrive after the body has returned. */
static CTS_PER_JOB struct {
    const rx_layout_t *layout;
    bool has_seen_descriptor;
    bool seen[ROUNDS * MESSAGES];
    size_t arrived;
    size_t passed;
    kept_t kept[ROUNDS * MESSAGES];
    size_t count;
    size_t most_kept;
} receiver;

static const char *diagnose(const kept_t *message)
{
    const uint64_t *serial = &message->serial;

    if (memcmp(message->data, serial, sizeof(*serial)) != 0) {
        return "the first bytes differ";
    }
    return cts_memory_diagnose(
            &cts_host_memory, message->data + sizeof(*serial),
            message->length - sizeof(*serial), *serial, sizeof(*serial));
}

static ucs_status_t keep(void *arg, void *data, size_t length, unsigned flags)
{
    const rx_layout_t *layout = receiver.layout;
    kept_t message            = {data, length, UINT64_MAX};

    memcpy(&message.serial, data, CTS_MIN(length, sizeof(message.serial)));
    cts_check(NULL, "message-unknown",
              (length >= sizeof(message.serial)) &&
                      (message.serial < CTS_COUNT(receiver.seen)),
              "a message of %zu bytes arrived that was not sent", length);
    cts_check(NULL, "wrong-data", diagnose(&message) == NULL,
              "in message %ju, %s", (uintmax_t)message.serial,
              diagnose(&message));
    if (receiver.seen[message.serial]) {
        cts_check("AM-13", "message-repeated",
                  cts_has(arg, UCT_IFACE_FLAG_AM_DUP),
                  "message %ju arrived twice", (uintmax_t)message.serial);
        return UCS_OK;
    }
    receiver.seen[message.serial] = true;
    ++receiver.arrived;
    if (!(flags & UCT_CB_PARAM_FLAG_DESC)) {
        return UCS_OK;
    }

    receiver.has_seen_descriptor = true;
    cts_check("AM-18", "misaligned",
              (layout->alignment == 0) ||
                      (((uintptr_t)data + layout->offset) % layout->alignment ==
                       0),
              "the data is at %p, for an alignment of %zu at offset %zu", data,
              layout->alignment, layout->offset);
    cts_pattern_fill(message.data - layout->headroom, layout->headroom,
                     ~message.serial, 0);
    receiver.kept[receiver.count++] = message;
    receiver.most_kept = CTS_MAX(receiver.most_kept, receiver.count);
    return UCS_INPROGRESS;
}

static void release_at_random(size_t count, uint64_t *random)
{
    size_t headroom = receiver.layout->headroom;

    while (count-- > 0) {
        kept_t *message = &receiver.kept[cts_random(random) % receiver.count];
        uint8_t *start  = message->data - headroom;

        cts_context("kept message %ju", (uintmax_t)message->serial);
        cts_check("AM-16", "descriptor-changed", diagnose(message) == NULL,
                  "%s", diagnose(message));
        cts_check("AM-17", "headroom-written",
                  cts_pattern_scan(start, headroom, ~message->serial, 0) ==
                          headroom,
                  "its headroom was overwritten");
        uct_iface_release_desc(start);
        *message = receiver.kept[--receiver.count];
    }
    cts_context_clear();
}

static void set_rx_layout(cts_t *t, cts_entity_params_t *params)
{
    const rx_layout_t *layout = layouts;

    while (!cts_param_is(t, layout->name)) {
        ++layout;
    }
    receiver.layout               = layout;
    params->iface.field_mask      = UCT_IFACE_PARAM_FIELD_RX_HEADROOM;
    params->iface.rx_headroom     = layout->headroom;
    params->iface.am_alignment    = layout->alignment;
    params->iface.am_align_offset = layout->offset;
    if (layout->alignment != 0) {
        params->iface.field_mask |= UCT_IFACE_PARAM_FIELD_AM_ALIGNMENT |
                                    UCT_IFACE_PARAM_FIELD_AM_ALIGN_OFFSET;
    }
}

/* One try, in a form that copies. A refused message is made again. */
static bool is_sent(cts_t *t, uint64_t serial)
{
    static CTS_PER_JOB uint8_t source[64 * CTS_KIB];
    uint64_t random = cts_mix(cts_seed(t), serial);
    /* A bcopy is the likeliest to come in a descriptor. */
    uint64_t forms =
            (serial % 2 == 0) ? cts_usable_ops(t, CTS_BIT(CTS_AM_BCOPY)) : 0;
    cts_call_t call = {.op = cts_op_draw(t, forms ?: COPYING_FORMS, &random),
                       .ep = cts_ep(t),
                       .id = KEPT_ID};
    size_t length   = (serial % 8 == 0) ? sizeof(source) - 1 :
                                          cts_random_in(&random, 8, 300);
    ucs_status_t status;

    call.local = (uct_iov_t){source, cts_fit(t, call.op, length), .count = 1};
    cts_pattern_fill(source, call.local.length, serial, 0);
    memcpy(source, &serial, sizeof(serial));
    status = cts_call(&call);
    cts_check(NULL, "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
              "%s gave %s", cts_op_info(call.op)->name,
              cts_status_fact(status));
    return status == UCS_OK;
}

static ucs_status_t count_passing(void *arg, void *data, size_t length,
                                  unsigned flags)
{
    ++receiver.passed;
    return UCS_OK;
}

static void start_keeping(cts_t *t)
{
    cts_check_ok("AM-09",
                 uct_iface_set_am_handler(cts_entity(t)->iface, KEPT_ID, keep,
                                          cts_entity(t), 0));
    cts_check_ok("AM-09",
                 uct_iface_set_am_handler(cts_entity(t)->iface, PASSING_ID,
                                          count_passing, NULL, 0));
    cts_barrier(t);
}

static void finish_keeping(cts_t *t, size_t sent, uint64_t *random)
{
    if (cts_is(t, CTS_TARGET)) {
        cts_await(NULL, "await-messages", "all messages",
                  receiver.arrived >= sent);
        if (!receiver.has_seen_descriptor) {
            cts_skip("no-descriptors", "delivers no descriptors");
        }
        release_at_random(receiver.count, random);
    }
}

static size_t pack_passing(void *destination, void *arg)
{
    memset(destination, cts_local_guard(), PASSING_LENGTH);
    return PASSING_LENGTH;
}

/* Messages that nobody keeps use each free descriptor many times over. */
static void let_traffic_pass(cts_t *t, size_t count)
{
    for (size_t i = 0; cts_is(t, CTS_INITIATOR) && (i < count); ++i) {
        cts_await("AM-15", "await-accepted", "a refused message to be accepted",
                  uct_ep_am_bcopy(cts_ep(t), PASSING_ID, pack_passing, NULL,
                                  0) != UCS_ERR_NO_RESOURCE);
    }
    for (size_t passed;
         cts_is(t, CTS_TARGET) && ((passed = receiver.passed) < count);) {
        cts_await("AM-13", "await-messages", "all messages",
                  receiver.passed > passed);
    }
}

static void descriptors(cts_t *t)
{
    uint64_t random = cts_seed(t);
    size_t sent     = 0;

    start_keeping(t);
    for (unsigned round = 0; round < ROUNDS; ++round) {
        for (; sent < (round + 1) * MESSAGES; ++sent) {
            cts_await("AM-15", "await-accepted",
                      "a refused message to be accepted",
                      !cts_is(t, CTS_INITIATOR) || is_sent(t, sent));
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_await(NULL, "await-messages", "all messages",
                      receiver.arrived >= sent);
            release_at_random(receiver.count * 3 / 4, &random);
        }
        cts_barrier(t);
    }
    cts_bcast(t, CTS_TARGET, &receiver.has_seen_descriptor, sizeof(bool));
    if (receiver.has_seen_descriptor &&
        cts_has(cts_entity(t), UCT_IFACE_FLAG_AM_BCOPY)) {
        let_traffic_pass(t, (receiver.layout == layouts) ? CTS_BIT(16) + 4096 :
                                                           4096);
    }
    finish_keeping(t, sent, &random);
}

CTS_CASE(descriptors,
         .about = "Kept descriptors are aligned as asked, and their data and "
                  "headroom outlast later traffic until released in any order.",
         .rules = "AM-16 AM-17 AM-18", .params = "headroom aligned offset",
         .prepare = set_rx_layout, .flags = CTS_ANY_MODE,
         .needs = {.iface = UCT_IFACE_FLAG_CB_SYNC, .any_op = COPYING_FORMS});

/* The target releases its descriptors until message `last` gets through. */
static void restart(cts_t *t, size_t last, uint64_t *random)
{
    if (cts_is(t, CTS_TARGET)) {
        release_at_random(receiver.count, random);
    }
    cts_barrier(t);
    cts_await("AM-19", "await-send-restart",
              "sending to restart after the release",
              !cts_is(t, CTS_INITIATOR) || is_sent(t, last));
    while (cts_is(t, CTS_TARGET) && !receiver.seen[last]) {
        release_at_random(receiver.count, random);
        cts_await("AM-19", "await-delivery-restart",
                  "delivery to restart after the release",
                  (receiver.count > 0) || receiver.seen[last]);
    }
}

static void all_descriptors_kept(cts_t *t)
{
    uint64_t random = cts_seed(t);
    size_t sent = 0, total = MESSAGES / 4;

    /* UCX may warn that the pool is empty. */
    cts_log_allow();
    start_keeping(t);
    for (unsigned refusals = 0; sent < total;) {
        size_t before = sent;

        while (cts_is(t, CTS_INITIATOR) && (sent < total) && is_sent(t, sent)) {
            ++sent;
        }
        cts_bcast(t, CTS_INITIATOR, &sent, sizeof(sent));
        cts_barrier(t);
        refusals = (sent == before) ? refusals + 1 : 0;
        if ((refusals == STALL_ROUNDS) || (sent == total)) {
            restart(t, sent++, &random);
        }
    }

    /* Without AM_DUP messages keep their order, so any before the last one are
     * lost. With it, they get time to be sent again. */
    if (cts_is(t, CTS_TARGET) && (receiver.arrived < sent) &&
        cts_has(cts_entity(t), UCT_IFACE_FLAG_AM_DUP)) {
        cts_progress_for(0.5);
    }
    cts_check("AM-19", "messages-lost",
              !cts_is(t, CTS_TARGET) || (receiver.arrived == sent),
              "%zu of %zu messages were lost, with %s descriptors kept at most",
              sent - receiver.arrived, sent,
              cts_fact("kept", "%zu", receiver.most_kept));
    finish_keeping(t, sent, &random);
}

CTS_CASE(all_descriptors_kept,
         .about = "A receiver that keeps each descriptor stalls the sender "
                  "without loss, and releasing them restarts it.",
         .rules = "AM-19 AM-16", .each = CTS_EACH_QUEUE_VARIANT,
         .prepare = set_rx_layout, .flags = CTS_ANY_MODE,
         .needs = {.iface = UCT_IFACE_FLAG_CB_SYNC, .any_op = COPYING_FORMS});

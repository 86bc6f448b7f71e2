#include "traffic/transfer.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <ucs/datastruct/khash.h>

/* No transport sends more in one message; a longer one has a corrupt length. */
#define MESSAGE_MAX (1024 * CTS_MIB)

typedef struct message {
    TAILQ_ENTRY(message) link;
    size_t length;
    uint8_t data[];
} message_t;

KHASH_SET_INIT_INT64(hashes)

struct cts_inbox {
    pthread_mutex_t lock;
    TAILQ_HEAD(, message) messages;
    size_t count;
    uint8_t id;
    bool duplicates;         /* AM_DUP: messages may repeat and overtake */
    khash_t(hashes) claimed; /* Kept only with duplicates */
    bool ignore_rest;
    bool pads; /* UCX's common code sends its short_iov messages */
};

static ucs_status_t on_message(void *arg, void *data, size_t length,
                               unsigned flags)
{
    cts_inbox_t *inbox = arg;
    message_t *message;

    cts_check(NULL, "message-length", length <= MESSAGE_MAX,
              "a message has the length %zu", length);
    message         = cts_alloc(sizeof(*message) + length);
    message->length = length;
    if (length > 0) {
        memcpy(message->data, data, length);
    }
    pthread_mutex_lock(&inbox->lock);
    TAILQ_INSERT_TAIL(&inbox->messages, message, link);
    ++inbox->count;
    pthread_mutex_unlock(&inbox->lock);
    return UCS_OK;
}

/* The set grows in large steps, which no case takes for a steady leak. */
static void remember(khash_t(hashes) * set, uint64_t hash)
{
    int result = 0;

    if (2 * kh_size(set) >= kh_n_buckets(set)) {
        kh_resize(hashes, set, CTS_MAX(8 * kh_n_buckets(set), 8192U));
    }
    kh_put(hashes, set, hash, &result);
    if (result < 0) {
        cts_broken("out of memory");
    }
}

static uint64_t hash_of(const message_t *message)
{
    return cts_hash(message->data, message->length);
}

static bool is_duplicate(cts_inbox_t *inbox, const message_t *message)
{
    return (kh_size(&inbox->claimed) > 0) &&
           (kh_get(hashes, &inbox->claimed, hash_of(message)) !=
            kh_end(&inbox->claimed));
}

static void claim(cts_inbox_t *inbox, message_t *message)
{
    if (inbox->duplicates) {
        remember(&inbox->claimed, hash_of(message));
    }
    pthread_mutex_lock(&inbox->lock);
    TAILQ_REMOVE(&inbox->messages, message, link);
    --inbox->count;
    pthread_mutex_unlock(&inbox->lock);
    free(message);
}

static void close_inbox(void *arg)
{
    cts_inbox_t *inbox = arg;
    size_t left        = cts_inbox_count(inbox);

    cts_expect("AM-13", "extra-messages", inbox->ignore_rest || (left == 0),
               "%zu more message%s arrived for id %u than were sent", left,
               (left == 1) ? "" : "s", inbox->id);
    for (message_t *m = TAILQ_FIRST(&inbox->messages), *next; m != NULL;
         m            = next) {
        next = TAILQ_NEXT(m, link);
        free(m);
    }
    kh_destroy_inplace(hashes, &inbox->claimed);
    free(inbox);
}

cts_inbox_t *cts_inbox_open(cts_entity_t *entity, uint8_t id)
{
    cts_inbox_t *inbox = cts_alloc(sizeof(*inbox));

    pthread_mutex_init(&inbox->lock, NULL);
    TAILQ_INIT(&inbox->messages);
    inbox->id   = id;
    inbox->pads = (void *)entity->iface->ops.ep_am_short_iov ==
                  dlsym(RTLD_DEFAULT, "uct_base_ep_am_short_iov");
    inbox->duplicates = cts_has(entity, UCT_IFACE_FLAG_AM_DUP);
    cts_check_retried("AM-09", uct_iface_set_am_handler(
                                       entity->iface, id, on_message, inbox,
                                       cts_handler_flags(entity)));
    cts_entity_defer(entity, close_inbox, inbox);
    return inbox;
}

size_t cts_inbox_count(cts_inbox_t *inbox)
{
    const message_t *message;
    size_t count;

    pthread_mutex_lock(&inbox->lock);
    count = inbox->count;
    if (inbox->duplicates) {
        TAILQ_FOREACH (message, &inbox->messages, link) {
            count -= is_duplicate(inbox, message);
        }
    }
    pthread_mutex_unlock(&inbox->lock);
    return count;
}

void cts_inbox_ignore_rest(cts_inbox_t *inbox)
{
    inbox->ignore_rest = true;
}

static bool is_pattern(const message_t *message, size_t length, uint64_t seed)
{
    return (message->length == length) &&
           (cts_pattern_scan(message->data, length, seed, 0) == length);
}

bool cts_inbox_take(cts_inbox_t *inbox, size_t length, uint64_t seed)
{
    message_t *message, *next;

    pthread_mutex_lock(&inbox->lock);
    for (message = TAILQ_FIRST(&inbox->messages);
         (message != NULL) && !is_pattern(message, length, seed);
         message = next) {
        next = TAILQ_NEXT(message, link);
        /* A shorter one may equal a message that is yet to be awaited. */
        if ((message->length >= sizeof(uint64_t)) &&
            is_duplicate(inbox, message)) {
            TAILQ_REMOVE(&inbox->messages, message, link);
            --inbox->count;
            free(message);
        }
    }
    pthread_mutex_unlock(&inbox->lock);
    if (message != NULL) {
        claim(inbox, message);
    }
    return message != NULL;
}

static message_t *oldest(cts_inbox_t *inbox)
{
    message_t *message;

    pthread_mutex_lock(&inbox->lock);
    message = TAILQ_FIRST(&inbox->messages);
    pthread_mutex_unlock(&inbox->lock);
    return message;
}

/* A length that lost its upper bits harms no later message, so the case goes
 * on. */
static void report_truncated(const char *rule, size_t length)
{
    cts_add_finding(rule, CTS_ID("length-16-bits"),
                    "a length was cut to 16 bits: %u bytes of %zu arrived",
                    (uint16_t)length, length);
}

/* Only the first is reported, since each short message will be padded. */
static void report_padded(const char *rule, size_t length)
{
    static CTS_PER_JOB atomic_flag reported = ATOMIC_FLAG_INIT;

    if (!atomic_flag_test_and_set(&reported)) {
        cts_add_finding(rule, CTS_ID("padded-to-header"),
                        "a message of %zu bytes arrived with 8", length);
    }
}

static bool take_truncated(cts_inbox_t *inbox, size_t length, uint64_t seed,
                           const char *rule)
{
    bool is_truncated = (length > UINT16_MAX) && (cts_inbox_count(inbox) > 0) &&
                        cts_inbox_take(inbox, (uint16_t)length, seed);

    if (is_truncated) {
        report_truncated(rule, length);
    }
    return is_truncated;
}

void cts_inbox_await_as(cts_inbox_t *inbox, size_t length, uint64_t seed,
                        const char *rule)
{
    message_t *message;
    const char *wrong;

    if (inbox->duplicates) {
        cts_await(rule, "await-message", "an active message",
                  cts_inbox_take(inbox, length, seed) ||
                          take_truncated(inbox, length, seed, rule));
        return;
    }

    cts_await(rule, "await-message", "an active message",
              (message = oldest(inbox)) != NULL);
    wrong = cts_memory_diagnose(&cts_host_memory, message->data,
                                CTS_MIN(length, message->length), seed, 0);
    if ((wrong == NULL) && (length > UINT16_MAX) &&
        (message->length == (uint16_t)length)) {
        report_truncated(rule, length);
        length = message->length;
    }
    if ((wrong == NULL) && inbox->pads && (length < sizeof(uint64_t)) &&
        (message->length == sizeof(uint64_t))) {
        report_padded(rule, length);
        length = message->length;
    }
    cts_check(rule, "message-length", message->length == length,
              "a message of %s bytes arrived in place of one of %zu%s%s",
              cts_fact("arrived", "%zu", message->length), length,
              (wrong != NULL) ? "; " : "", (wrong != NULL) ? wrong : "");
    cts_check(rule, "wrong-data", wrong == NULL,
              "in a message of %zu bytes, %s", length, wrong);
    claim(inbox, message);
}

void cts_inbox_await(cts_inbox_t *inbox, size_t length, uint64_t seed)
{
    cts_inbox_await_as(inbox, length, seed, NULL);
}

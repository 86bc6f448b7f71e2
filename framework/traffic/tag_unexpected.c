/* The callbacks for messages that match no receive. */
#include <uct-cts/tag.h>

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <uct-cts/process.h>

#define HEADROOM 24

typedef struct arrival {
    TAILQ_ENTRY(arrival) link;
    bool is_eager;
    uct_tag_t tag;
    uint64_t imm;
    char *bytes; /* The data, or the header of a rendezvous */
    size_t length;
    cts_key_t source;
} arrival_t;

typedef struct held {
    void *data;
    void *copy;
    size_t length;
} held_t;

/* A process has one rank, and so one iface with these callbacks. */
static TAILQ_HEAD(, arrival) arrivals = TAILQ_HEAD_INITIALIZER(arrivals);
static CTS_PER_JOB size_t arrival_count;
static CTS_PER_JOB arrival_t
        *unfinished; /* With one sender, there is at most one */
static CTS_PER_JOB cts_t *rank;
static CTS_PER_JOB bool holding;
static CTS_PER_JOB held_t *held;
static CTS_PER_JOB size_t held_count;
static CTS_PER_JOB char eager_arg, rndv_arg;

static arrival_t *arrive(uct_tag_t tag, uint64_t imm)
{
    arrival_t *arrival = cts_alloc(sizeof(*arrival));

    arrival->tag = tag;
    arrival->imm = imm;
    TAILQ_INSERT_TAIL(&arrivals, arrival, link);
    ++arrival_count;
    return arrival;
}

static void append(arrival_t *arrival, const void *data, size_t length)
{
    char *bytes = cts_alloc(arrival->length + length);

    if (arrival->length > 0) {
        memcpy(bytes, arrival->bytes, arrival->length);
    }
    if (length > 0) {
        memcpy(bytes + arrival->length, data, length);
    }
    free(arrival->bytes);
    arrival->bytes = bytes;
    arrival->length += length;
}

static ucs_status_t on_eager(void *arg, void *data, size_t length,
                             unsigned flags, uct_tag_t tag, uint64_t imm,
                             void **context)
{
    bool is_first = flags & UCT_CB_PARAM_FLAG_FIRST;

    cts_check("TAG-05", "callback-argument", arg == &eager_arg,
              "eager_cb has the wrong argument");
    cts_check("TAG-05", "fragment-flags", is_first == (unfinished == NULL),
              is_first ? "a message began before the last had ended" :
                         "the first fragment is not marked as first");
    if (is_first) {
        unfinished           = arrive(tag, imm);
        unfinished->is_eager = true;
        *context             = unfinished;
    }
    cts_check("TAG-05", "fragment-context", *context == unfinished,
              "a fragment lacks the context of its message");
    append(unfinished, data, length);
    if (!(flags & UCT_CB_PARAM_FLAG_MORE)) {
        /* A network card knows the immediate value only at the end. */
        unfinished->imm = imm;
        unfinished      = NULL;
    }

    if (!holding || !(flags & UCT_CB_PARAM_FLAG_DESC)) {
        return UCS_OK;
    }
    memset((char *)data - HEADROOM, CTS_POISON, HEADROOM);
    *CTS_APPEND(held, held_count) =
            (held_t){data, memcpy(cts_alloc(length), data, length), length};
    return UCS_INPROGRESS;
}

static ucs_status_t on_rendezvous(void *arg, unsigned flags, uint64_t tag,
                                  const void *header, unsigned header_length,
                                  uint64_t address, size_t length,
                                  const void *key)
{
    size_t key_size    = cts_entity(rank)->md_attr.rkey_packed_size;
    arrival_t *arrival = arrive(tag, 0);

    cts_expect("TAG-07", "callback-argument", arg == &rndv_arg,
               "rndv_cb has the wrong argument");
    append(arrival, header, header_length);
    arrival->source = (cts_key_t){address, length, key != NULL};
    if (key != NULL) {
        memcpy(arrival->source.packed, key, CTS_MIN(key_size, CTS_KEY_MAX));
    }
    return UCS_OK;
}

void cts_tag_prepare(cts_t *t, cts_entity_params_t *params)
{
    rank          = t;
    params->iface = (uct_iface_params_t){
            .field_mask = UCT_IFACE_PARAM_FIELD_RX_HEADROOM |
                          UCT_IFACE_PARAM_FIELD_HW_TM_EAGER_CB |
                          UCT_IFACE_PARAM_FIELD_HW_TM_EAGER_ARG |
                          UCT_IFACE_PARAM_FIELD_HW_TM_RNDV_CB |
                          UCT_IFACE_PARAM_FIELD_HW_TM_RNDV_ARG,
            .rx_headroom = HEADROOM,
            .eager_cb    = on_eager,
            .eager_arg   = &eager_arg,
            .rndv_cb     = on_rendezvous,
            .rndv_arg    = &rndv_arg};
}

size_t cts_tag_unexpected_count(void)
{
    return arrival_count;
}

bool cts_tag_is_unexpected(const cts_tag_message_t *message)
{
    const arrival_t *arrival = TAILQ_FIRST(&arrivals);
    uint64_t seed =
            (message->form < CTS_TAG_RNDV) ? message->seed : ~message->seed;

    /* Fewer bytes than this could be those of a later message. */
    return (arrival != NULL) && (arrival->tag == message->tag) &&
           (arrival->length >= sizeof(uint64_t)) &&
           (cts_pattern_scan(arrival->bytes, arrival->length, seed, 0) ==
            arrival->length);
}

cts_key_t cts_tag_await_unexpected(const cts_tag_message_t *message)
{
    bool is_eager = message->form < CTS_TAG_RNDV;
    arrival_t *arrival;
    const char *wrong;
    cts_key_t source;

    cts_await(NULL, "await-unexpected", "an unexpected message",
              ((arrival = TAILQ_FIRST(&arrivals)) != NULL) &&
                      (arrival != unfinished));
    cts_check(NULL, "wrong-tag", arrival->tag == message->tag,
              "an unexpected message has the tag 0x%jx, not 0x%jx",
              (uintmax_t)arrival->tag, (uintmax_t)message->tag);
    cts_check(NULL, "wrong-callback", arrival->is_eager == is_eager,
              "the message went to %s", is_eager ? "rndv_cb" : "eager_cb");
    cts_check_equal(NULL, "wrong-immediate", arrival->imm, message->imm);
    cts_check_equal(NULL, "message-length", arrival->length,
                    is_eager ? message->length : message->header);
    wrong = cts_memory_diagnose(&cts_host_memory, arrival->bytes,
                                arrival->length,
                                is_eager ? message->seed : ~message->seed, 0);
    cts_check(NULL, "wrong-data", wrong == NULL, "in the unexpected %s, %s",
              is_eager ? "message" : "header", wrong);
    if (!is_eager) {
        cts_check_equal(NULL, "rendezvous-length", arrival->source.length,
                        message->length);
    }

    source = arrival->source;
    TAILQ_REMOVE(&arrivals, arrival, link);
    --arrival_count;
    free(arrival->bytes);
    free(arrival);
    return source;
}

size_t cts_tag_hold_descriptors(bool hold)
{
    size_t count = held_count;

    holding = hold;
    while (held_count > 0) {
        held_t last = held[--held_count];

        cts_check("TAG-05", "descriptor-changed",
                  memcmp(last.data, last.copy, last.length) == 0,
                  "held descriptor %zu of %zu changed", held_count + 1, count);
        uct_iface_release_desc((char *)last.data - HEADROOM);
        free(last.copy);
    }
    free(held);
    held = NULL;
    return count;
}

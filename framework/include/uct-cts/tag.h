/*
 * Tag offload: sends and receives that check their status, callbacks and data.
 * Both ranks describe a message with the same cts_tag_message_t; the initiator
 * sends it and the target receives it.
 */
#ifndef UCT_CTS_TAG_H
#define UCT_CTS_TAG_H

#include <uct-cts/region.h>

CTS_EXPORT_BEGIN

#define CTS_TAG_ALL_BITS UINT64_MAX

/* The parameter of a case is the form of its sends. */
#define CTS_TAG_EAGER_FORMS "short bcopy zcopy"
#define CTS_TAG_DATA_FORMS  CTS_TAG_EAGER_FORMS " rndv"

/* CTS_CASE() for an iface that has the callbacks for unexpected messages. */
#define CTS_TAG_CASE(_body, ...) \
    CTS_CASE(_body, .prepare = cts_tag_prepare, .needs.also = "tag-form", \
             .flags = CTS_ANY_MODE, __VA_ARGS__)

typedef enum cts_tag_form {
    CTS_TAG_SHORT,
    CTS_TAG_BCOPY,
    CTS_TAG_ZCOPY,
    CTS_TAG_RNDV,
    CTS_TAG_REQUEST
} cts_tag_form_t;

typedef struct cts_tag_message {
    cts_tag_form_t form;
    uct_tag_t tag;
    uint64_t imm;
    size_t length;
    size_t header; /* Of a rendezvous or request; ~seed seeds it */
    uint64_t seed;
} cts_tag_message_t;

/* Without a parameter, a case needs any form. */
const char *cts_tag_unmet(const cts_instance_t *instance);
void cts_tag_prepare(cts_t *t, cts_entity_params_t *params);

/* A message of the instance's form; the number decides all but its length. */
cts_tag_message_t cts_tag_message(cts_t *t, size_t length, uint64_t number);

/* The longest message of the instance's form that a receive can take too. */
size_t cts_tag_max_length(cts_t *t);

/* Loops over the lengths up to a limit that lie at a boundary. */
#define CTS_TAG_FOR_SIZES(_limit, _length) \
    for (size_t _length = 0; _length <= (_limit); \
         _length        = cts_tag_next_size(_length, _limit))

size_t cts_tag_next_size(size_t length, size_t limit);

/* Entries of a seeded number and size, each in its own guarded buffer. */
typedef struct cts_tag_entries {
    cts_buffer_t *buffers[CTS_IOV_MAX];
    size_t count;
} cts_tag_entries_t;

typedef struct cts_tag_send cts_tag_send_t;

/* The first makes one call, and gives NULL if it is refused. The second
 * progresses until it is accepted, and gives NULL unless the rank is an
 * initiator. */
cts_tag_send_t *cts_tag_send_try(cts_t *t, const cts_tag_message_t *message);
cts_tag_send_t *cts_tag_send(cts_t *t, const cts_tag_message_t *message);

/* Waits for its completion, and frees it. Does nothing with NULL. */
void cts_tag_send_finish(cts_tag_send_t *send);

/* Cancels a rendezvous. It is freed only by cts_tag_send_free(), so that a
 * completion after the cancel shows. */
void cts_tag_send_cancel(cts_t *t, cts_tag_send_t *send);
void cts_tag_send_free(cts_tag_send_t *send);

typedef struct cts_tag_receive {
    uct_tag_context_t context;
    uint64_t guard; /* The transport's private bytes end here */
    cts_tag_entries_t entries;
    size_t capacity;
    bool force_cancelled;
    unsigned consumed;
    bool done;

    bool is_request;
    ucs_status_t status;
    uct_tag_t tag;
    uint64_t imm;
    size_t length;
    void *inline_data; /* A copy */
} cts_tag_receive_t;

/* The capacity is raised to tag.recv.min_recv. */
cts_tag_receive_t *cts_tag_receive_create(cts_t *t, size_t capacity,
                                          uint64_t seed);
ucs_status_t cts_tag_receive_try(cts_t *t, cts_tag_receive_t *receive,
                                 uct_tag_t tag, uct_tag_t mask);

/* Creates a receive, and progresses until it is posted. Gives NULL unless the
 * rank is the target. */
cts_tag_receive_t *cts_tag_post(cts_t *t, uct_tag_t tag, uct_tag_t mask,
                                size_t capacity);

/* Waits until the receive has this message, checks it, and frees it. */
void cts_tag_await(cts_tag_receive_t *receive,
                   const cts_tag_message_t *message);

/* Waits until it completes with this error. Its buffer must be untouched. */
void cts_tag_await_error(cts_tag_receive_t *receive, const char *rule,
                         ucs_status_t status);

/* A forced cancel; after it, any callback breaks TAG-10. Both do nothing with
 * NULL. */
void cts_tag_force_cancel(cts_t *t, cts_tag_receive_t *receive);
void cts_tag_receive_free(cts_tag_receive_t *receive);

/* Waits for the next unexpected message, which must be this one. For a
 * rendezvous, gives the address, length and key that rndv_cb got. */
cts_key_t cts_tag_await_unexpected(const cts_tag_message_t *message);

/* The unexpected messages that are not claimed. */
size_t cts_tag_unexpected_count(void);

/* Whether the oldest of them is this one. */
bool cts_tag_is_unexpected(const cts_tag_message_t *message);

/* While this is on, descriptors are held. Turning it off checks and releases
 * them, and gives their number. */
size_t cts_tag_hold_descriptors(bool hold);

/* Sends the message and awaits it: in the receive or, if that is NULL at the
 * target, as unexpected. All call it. */
void cts_tag_exchange(cts_t *t, const cts_tag_message_t *message,
                      cts_tag_receive_t *receive);

/* Ends a case: nothing else has arrived. All call it. */
void cts_tag_check_drained(cts_t *t);

#ifndef CTS_FRAMEWORK
#define cts_tag_send_try(...)     CTS_AT(cts_tag_send_try(__VA_ARGS__))
#define cts_tag_send(...)         CTS_AT(cts_tag_send(__VA_ARGS__))
#define cts_tag_send_finish(...)  CTS_AT(cts_tag_send_finish(__VA_ARGS__))
#define cts_tag_send_cancel(...)  CTS_AT(cts_tag_send_cancel(__VA_ARGS__))
#define cts_tag_send_free(...)    CTS_AT(cts_tag_send_free(__VA_ARGS__))
#define cts_tag_receive_try(...)  CTS_AT(cts_tag_receive_try(__VA_ARGS__))
#define cts_tag_post(...)         CTS_AT(cts_tag_post(__VA_ARGS__))
#define cts_tag_await(...)        CTS_AT(cts_tag_await(__VA_ARGS__))
#define cts_tag_await_error(...)  CTS_AT(cts_tag_await_error(__VA_ARGS__))
#define cts_tag_force_cancel(...) CTS_AT(cts_tag_force_cancel(__VA_ARGS__))
#define cts_tag_receive_free(...) CTS_AT(cts_tag_receive_free(__VA_ARGS__))
#define cts_tag_await_unexpected(...) \
    CTS_AT(cts_tag_await_unexpected(__VA_ARGS__))
#define cts_tag_hold_descriptors(...) \
    CTS_AT(cts_tag_hold_descriptors(__VA_ARGS__))
#define cts_tag_exchange(...)      CTS_AT(cts_tag_exchange(__VA_ARGS__))
#define cts_tag_check_drained(...) CTS_AT(cts_tag_check_drained(__VA_ARGS__))
#endif

CTS_EXPORT_END

#endif

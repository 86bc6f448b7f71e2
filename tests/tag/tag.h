/*
 * Checked tag sends and receives. Both sides describe a message with the same
 * tag_message_t, and each step checks what the contract says of it.
 */
#ifndef TESTS_TAG_H
#define TESTS_TAG_H

#include <uct-cts/region.h>

#define TAG_ALL_BITS UINT64_MAX

/* The parameter of a case is the form of its sends. */
#define TAG_EAGER_FORMS "short bcopy zcopy"
#define TAG_DATA_FORMS  TAG_EAGER_FORMS " rndv"

#define TAG_CASE(_body, ...) \
    CTS_CASE(_body, .prepare = tag_prepare, .unmet = tag_unmet, \
             .flags = CTS_ANY_MODE, __VA_ARGS__)

typedef enum tag_form {
    TAG_SHORT,
    TAG_BCOPY,
    TAG_ZCOPY,
    TAG_RNDV,
    TAG_REQUEST
} tag_form_t;

typedef struct tag_message {
    tag_form_t form;
    uct_tag_t tag;
    uint64_t imm;
    size_t length;
    size_t header; /* Of a rendezvous or request; its pattern is that of ~seed
                    */
    uint64_t seed;
} tag_message_t;

/* Without a parameter, a case needs any form. */
const char *tag_unmet(const cts_instance_t *instance);
void tag_prepare(cts_t *t, cts_entity_params_t *params);

/* A message of the instance's form; the number decides all but its length. */
tag_message_t tag_message(cts_t *t, size_t length, uint64_t number);

/* The limits of the instance's form that a receive can take too. */
size_t tag_max_length(cts_t *t);

/* Loops over the lengths up to a limit that lie at a boundary. */
#define TAG_FOR_SIZES(_limit, _length) \
    for (size_t _length = 0; _length <= (_limit); \
         _length        = tag_next_size(_length, _limit))

size_t tag_next_size(size_t length, size_t limit);

/* Entries of a seeded number and size, each in its own guarded buffer. */
typedef struct tag_entries {
    cts_buffer_t *buffers[CTS_IOV_MAX];
    size_t count;
} tag_entries_t;

void tag_entries_create(cts_t *t, tag_entries_t *entries, size_t length,
                        size_t max_iov, bool remote, uint64_t seed);
void tag_entries_list(const tag_entries_t *entries, uct_iov_t *iov);

typedef struct tag_send {
    uct_completion_t comp;
    tag_message_t message;
    tag_entries_t source;
    void *handle; /* Of a rendezvous */
    bool in_call;
    bool in_progress;
    unsigned packs;
    unsigned completions;
} tag_send_t;

/* The first gives NULL if the send is refused; the second progresses until it
 * is accepted. */
tag_send_t *tag_send_try(cts_t *t, const tag_message_t *message);
tag_send_t *tag_send(cts_t *t, const tag_message_t *message);

/* Waits for its completion, and frees it. */
void tag_send_finish(tag_send_t *send);

/* Cancels a rendezvous. It is freed only by tag_send_free(), so that a
 * completion after the cancel shows. */
void tag_send_cancel(cts_t *t, tag_send_t *send);
void tag_send_free(tag_send_t *send);

typedef struct tag_receive {
    uct_tag_context_t context;
    uint64_t guard; /* The transport's private bytes end here */
    tag_entries_t room;
    size_t capacity;
    bool withdrawn; /* By a forced cancel */
    unsigned consumed;
    bool done;

    bool is_request;
    ucs_status_t status;
    uct_tag_t tag;
    uint64_t imm;
    size_t length;
    void *inline_data; /* A copy */
} tag_receive_t;

/* The capacity is raised to tag.recv.min_recv. */
tag_receive_t *tag_receive_create(cts_t *t, size_t capacity, uint64_t seed);
ucs_status_t tag_receive_try(cts_t *t, tag_receive_t *receive, uct_tag_t tag,
                             uct_tag_t mask);

/* Creates a receive, and progresses until it is posted. */
tag_receive_t *tag_post(cts_t *t, uct_tag_t tag, uct_tag_t mask,
                        size_t capacity);

/* Waits until the receive has this message, checks it, and frees it. */
void tag_await(tag_receive_t *receive, const tag_message_t *message);

/* Waits until it completes with this error. Its buffer must be untouched. */
void tag_await_error(tag_receive_t *receive, const char *rule,
                     ucs_status_t status);

/* A forced cancel; after it, any callback breaks TAG-10. */
void tag_withdraw(cts_t *t, tag_receive_t *receive);
void tag_receive_free(tag_receive_t *receive);

/* Waits for the next unexpected message, which must be this one. Gives what a
 * rendezvous tells of its data. */
cts_key_t tag_await_unexpected(const tag_message_t *message);

/* The unexpected messages that are not claimed. */
size_t tag_unexpected_count(void);

/* Whether the oldest of them is this one. */
bool tag_is_unexpected(const tag_message_t *message);

/* While this is on, descriptors are held. Turning it off checks and releases
 * them, and gives their number. */
size_t tag_hold_descriptors(bool hold);

/* Sends the message and awaits it: in the receive or, if that is NULL at the
 * target, as unexpected. All call it. */
void tag_exchange(cts_t *t, const tag_message_t *message,
                  tag_receive_t *receive);

/* Ends a case: nothing else has arrived. All call it. */
void tag_settle(cts_t *t);

#endif

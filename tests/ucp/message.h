/*
 * Batches of UCP messages from the initiator to the target, in each of UCP's
 * three interfaces for messages.
 */
#ifndef TESTS_UCP_MESSAGE_H
#define TESTS_UCP_MESSAGE_H

#include "payload.h"

typedef enum message_api {
    MESSAGE_TAG,
    MESSAGE_AM,
    MESSAGE_STREAM
} message_api_t;

typedef struct message {
    payload_t source;
    payload_t destination;
    ucs_status_ptr_t send;
    ucs_status_ptr_t receive;
    size_t header;   /* Of an active message */
    size_t received; /* The length that UCP reports */
    bool arrived;
} message_t;

typedef struct batch {
    app_t *app;
    message_api_t api;
    message_t *messages;
    size_t count;
} batch_t;

/* Describes a message. Both ranks add the same ones. */
void batch_add(batch_t *batch, size_t length, bool is_iov);

/* The steps, each of which does nothing in the other role. The first posts the
 * receives, or sets the handler. The second starts the sends. */
void batch_receive(batch_t *batch);
void batch_send(batch_t *batch);

/* Waits until a tagged batch has arrived with no receive posted. */
void batch_await_unexpected(batch_t *batch);

/* Waits for all of the rank's requests, checks the data, and empties the batch.
 */
void batch_finish(batch_t *batch);

/* Both ranks: messages of each length and datatype must arrive. */
void batch_sweep(batch_t *batch);

/* Both ranks: a short, a medium and a long tagged message must arrive. */
void batch_ping(app_t *app);

#endif

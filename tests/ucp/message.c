#include "message.h"

#include <stdlib.h>
#include <string.h>

#define AM_ID 3

/* All messages have one tag, so that they must match in the order of sending.
 */
#define TAG      UINT64_C(0x8877665544332211)
#define TAG_MASK UINT64_MAX

/* It follows a batch, and so shows that the batch has arrived. */
#define LAST_TAG (TAG + 1)

void batch_add(batch_t *batch, size_t length, bool is_iov)
{
    static CTS_PER_JOB uint64_t serial;
    message_t *message = CTS_APPEND(batch->messages, batch->count);

    message->source = message->destination =
            (payload_t){.length = length,
                        .seed   = cts_mix(cts_seed(batch->app->t), ++serial),
                        .is_iov = is_iov};

    /* UCP 1.13 takes the count of a stream's iov for the length to receive. */
    message->destination.is_iov &= batch->api != MESSAGE_STREAM;
}

static void describe(const message_t *message)
{
    cts_context("%zu bytes%s", message->source.length,
                message->source.is_iov ? " in an iov" : "");
    payload_set_facts(&message->source);
}

static void on_tag(void *request, ucs_status_t status,
                   const ucp_tag_recv_info_t *info, void *arg)
{
    ((message_t *)arg)->received = info->length;
}

static void on_data(void *request, ucs_status_t status, size_t length,
                    void *arg)
{
    ((message_t *)arg)->received = length;
}

/* The callback is the only source of the length that all releases have. */
static ucp_request_param_t receive_params(message_t *message)
{
    ucp_request_param_t params = payload_params(&message->destination);

    params.op_attr_mask |= UCP_OP_ATTR_FIELD_CALLBACK |
                           UCP_OP_ATTR_FIELD_USER_DATA |
                           UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
    params.user_data = message;
    return params;
}

/* The header of an active message is its index in the batch. */
static ucs_status_t on_am(void *arg, const void *header, size_t header_length,
                          void *data, size_t length,
                          const ucp_am_recv_param_t *param)
{
    batch_t *batch = arg;
    ucp_request_param_t params;
    message_t *message;
    size_t index;

    cts_check_equal(NULL, "wrong-header", header_length, sizeof(index));
    memcpy(&index, header, sizeof(index));
    cts_check(NULL, "wrong-header",
              (index < batch->count) && !batch->messages[index].arrived,
              "the header 0x%zx is that of no message on its way", index);
    message           = &batch->messages[index];
    message->arrived  = true;
    message->received = length;
    if (length != message->destination.length) {
        return UCS_OK;
    }
    params            = receive_params(message);
    params.cb.recv_am = on_data;
    message->receive  = ucp_am_recv_data_nbx(
             batch->app->worker, data, payload_buffer(&message->destination),
             payload_count(&message->destination), &params);
    return UCS_INPROGRESS;
}

static void post_receive(batch_t *batch, message_t *message)
{
    ucp_request_param_t params = receive_params(message);
    void *buffer               = payload_buffer(&message->destination);
    size_t count               = payload_count(&message->destination);

    message->arrived = true;
    if (batch->api == MESSAGE_TAG) {
        params.cb.recv   = on_tag;
        message->receive = ucp_tag_recv_nbx(batch->app->worker, buffer, count,
                                            TAG, TAG_MASK, &params);
    } else {
        params.op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS;
        params.flags          = UCP_STREAM_RECV_FLAG_WAITALL;
        params.cb.recv_stream = on_data;
        message->receive = ucp_stream_recv_nbx(batch->app->ep, buffer, count,
                                               &message->received, &params);
    }
}

void batch_receive(batch_t *batch)
{
    cts_t *t = batch->app->t;

    for (size_t i = 0; cts_is(t, CTS_TARGET) && (i < batch->count); ++i) {
        message_t *message = &batch->messages[i];

        describe(message);
        payload_make_destination(t, &message->destination,
                                 cts_instance(t)->remote);
        if (batch->api != MESSAGE_AM) {
            post_receive(batch, message);
        }
    }
    if (cts_is(t, CTS_TARGET) && (batch->api == MESSAGE_AM)) {
        app_set_handler(batch->app, AM_ID, on_am, batch);
    }
}

static ucs_status_ptr_t post_send(batch_t *batch, message_t *message)
{
    ucp_request_param_t params = payload_params(&message->source);
    void *buffer               = payload_buffer(&message->source);
    size_t count               = payload_count(&message->source);
    ucp_ep_h ep                = batch->app->ep;

    switch (batch->api) {
    case MESSAGE_TAG:
        return ucp_tag_send_nbx(ep, buffer, count, TAG, &params);
    case MESSAGE_AM:
        message->header = message - batch->messages;
        return ucp_am_send_nbx(ep, AM_ID, &message->header,
                               sizeof(message->header), buffer, count, &params);
    default:
        return ucp_stream_send_nbx(ep, buffer, count, &params);
    }
}

void batch_send(batch_t *batch)
{
    cts_t *t = batch->app->t;

    for (size_t i = 0; cts_is(t, CTS_INITIATOR) && (i < batch->count); ++i) {
        message_t *message = &batch->messages[i];

        describe(message);
        payload_make_source(t, &message->source, cts_instance(t)->local);
        message->send = post_send(batch, message);
    }
}

void batch_await_unexpected(batch_t *batch)
{
    app_t *app = batch->app;

    describe(&batch->messages[0]);
    if (cts_is(app->t, CTS_INITIATOR)) {
        app_finish(ucp_tag_send_nbx(app->ep, NULL, 0, LAST_TAG, APP_PLAIN),
                   "a send");
    }
    if (cts_is(app->t, CTS_TARGET)) {
        app_finish(ucp_tag_recv_nbx(app->worker, NULL, 0, LAST_TAG, TAG_MASK,
                                    APP_PLAIN),
                   "a receive");
    }
}

static void finish_receive(message_t *message)
{
    cts_await(NULL, "await-message", "an active message", message->arrived);
    app_finish(message->receive, "a receive");
    cts_check(NULL, "wrong-length",
              message->received == message->destination.length,
              "a message of %zu bytes arrived with %s",
              message->destination.length,
              cts_fact("received", "%zu", message->received));
    payload_check_and_free(&message->destination);
}

void batch_finish(batch_t *batch)
{
    cts_t *t = batch->app->t;

    for (size_t i = 0; i < batch->count; ++i) {
        message_t *message = &batch->messages[i];

        describe(message);
        if (cts_is(t, CTS_INITIATOR)) {
            app_finish(message->send, "a send");
            payload_check_and_free(&message->source);
        }
        if (cts_is(t, CTS_TARGET)) {
            finish_receive(message);
        }
    }
    free(batch->messages);
    batch->messages = NULL;
    batch->count    = 0;
}

void batch_ping(app_t *app)
{
    batch_t batch = {app, MESSAGE_TAG};

    batch_add(&batch, 8, false);
    batch_add(&batch, 20000, false);
    batch_add(&batch, CTS_MIB, false);
    batch_receive(&batch);
    batch_send(&batch);
    batch_finish(&batch);
    cts_context_clear();
}

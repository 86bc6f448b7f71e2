/* Rendezvous sends and requests, expected and not. */
#include <uct-cts/tag.h>

#include <uct-cts/endpoint.h>

#define IN_FLIGHT 8

static void rndv_expected(cts_t *t)
{
    CTS_TAG_FOR_SIZES (cts_tag_max_length(t), length) {
        cts_tag_message_t message = cts_tag_message(t, length, length);

        cts_context("length %zu", length);
        cts_tag_exchange(
                t, &message,
                cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, length));
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(
        rndv_expected,
        .about = "A rendezvous of each size fills its receive, and completes "
                 "at the sender only once the source is free.",
        .rules = "TAG-07 TAG-03", .params = "rndv");

static void fetch(cts_t *t, const cts_key_t *source,
                  const cts_tag_message_t *message)
{
    cts_op_t op         = cts_op_first(&cts_entity(t)->attr,
                                       CTS_BIT(CTS_GET_BCOPY) | CTS_BIT(CTS_GET_ZCOPY));
    cts_limits_t limits = cts_op_limits(&cts_entity(t)->attr, op);
    cts_region_t *region;

    cts_check("TAG-07", "no-rndv-key", source->has_rkey,
              "rndv_cb was given no key");
    cts_check("TAG-07", "no-get-op", op != CTS_OP_NONE,
              "there is no get to use the key with");
    region = cts_region_open(cts_entity(t), NULL, source);
    if (message->length >= limits.min) {
        cts_transfer_run(t,
                         &(cts_transfer_params_t){
                                 .op     = op,
                                 .region = region,
                                 .length = CTS_MIN(message->length, limits.max),
                                 .seed   = message->seed});
    }
    cts_region_close(region);
}

static void rndv_unexpected(cts_t *t)
{
    size_t max_header = cts_entity(t)->attr.cap.tag.rndv.max_hdr;

    CTS_TAG_FOR_SIZES (cts_tag_max_length(t), length) {
        cts_tag_message_t message = cts_tag_message(t, length, length);
        cts_tag_send_t *send;

        message.header = CTS_MIN(length, max_header);
        cts_context("length %zu, header %zu", length, message.header);
        send = cts_tag_send(t, &message);
        if (cts_is(t, CTS_TARGET)) {
            cts_key_t source = cts_tag_await_unexpected(&message);

            fetch(t, &source, &message);
        }
        cts_barrier(t);
        if (send != NULL) {
            cts_tag_send_cancel(t, send);
            cts_tag_send_free(send);
        }
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(rndv_unexpected,
             .about =
                     "An unmatched rendezvous gives rndv_cb its header, and an "
                     "address, length and key that a get can use.",
             .rules = "TAG-07", .params = "rndv");

/* The odd ones find a receive, and the even ones are cancelled. */
static void cancel_among_others(cts_t *t, size_t round)
{
    size_t length = CTS_MIN(cts_tag_max_length(t), 4 * CTS_KIB);
    cts_tag_send_t *sends[IN_FLIGHT] = {NULL};

    for (size_t i = 0; i < IN_FLIGHT; ++i) {
        cts_tag_message_t message =
                cts_tag_message(t, length, cts_mix(round, i));
        cts_tag_receive_t *receive =
                (i % 2 == 1) ?
                        cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, length) :
                        NULL;

        cts_barrier(t);
        sends[i] = cts_tag_send(t, &message);
        if (receive != NULL) {
            cts_tag_await(receive, &message);
        } else if (cts_is(t, CTS_TARGET)) {
            cts_tag_await_unexpected(&message);
        }
        if ((sends[i] != NULL) && (i % 2 == 1)) {
            cts_tag_send_cancel(t, sends[i - 1]);
        }
    }
    for (size_t i = 1; i < IN_FLIGHT; i += 2) {
        cts_tag_send_finish(sends[i]);
    }
    cts_tag_check_drained(t);
    if ((round == 1) && (sends[0] != NULL)) {
        cts_disconnect(t, cts_ep(t));
        cts_progress();
    }
    for (size_t i = 0; (i < IN_FLIGHT) && (sends[i] != NULL); i += 2) {
        cts_tag_send_free(sends[i]);
    }
}

static void rndv_cancel(cts_t *t)
{
    /* The second round reuses the handles, and ends with the endpoint. */
    cancel_among_others(t, 0);
    cancel_among_others(t, 1);
}

CTS_TAG_CASE(rndv_cancel,
             .about = "A cancelled rendezvous never completes, even when its "
                      "endpoint goes, and those around it do.",
             .rules = "TAG-08", .params = "rndv");

static void requests(cts_t *t)
{
    CTS_TAG_FOR_SIZES (cts_tag_max_length(t), length) {
        cts_tag_message_t message = cts_tag_message(t, length, length);

        cts_context("unexpected, header %zu", length);
        cts_tag_exchange(t, &message, NULL);
        cts_context("expected, header %zu", length);
        cts_tag_exchange(
                t, &message,
                cts_tag_post(t, message.tag, CTS_TAG_ALL_BITS, length));
    }
    cts_tag_check_drained(t);
}

CTS_TAG_CASE(requests,
             .about =
                     "A rendezvous request brings a header of each size to the "
                     "matching receive, or else to the unexpected callback.",
             .rules = "TAG-09 TAG-03", .params = "request");

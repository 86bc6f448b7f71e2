/* Posted tag receives, and the exchange of one message. */
#include "traffic/tag.h"

#include "model/resource.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

#define CONTEXT_GUARD UINT64_C(0x6b6b6b6b6b6b6b6b)

#define SETTLE_ROUNDS  16
#define SETTLE_SECONDS 200e-6

static void on_consumed(uct_tag_context_t *context)
{
    cts_tag_receive_t *receive = (cts_tag_receive_t *)context;

    cts_check("TAG-10", "match-after-cancel", !receive->force_cancelled,
              "a receive matched after a forced cancel");
    cts_check("TAG-03", "consumed-late", !receive->done,
              "tag_consumed_cb ran after the receive had completed");
    cts_check("TAG-03", "consumed-repeated", ++receive->consumed == 1,
              "tag_consumed_cb ran twice");
}

static void on_completed(uct_tag_context_t *context, uct_tag_t tag,
                         uint64_t imm, size_t length, void *inline_data,
                         ucs_status_t status)
{
    cts_tag_receive_t *receive = (cts_tag_receive_t *)context;

    cts_check("TAG-10", "completed-after-cancel", !receive->force_cancelled,
              "a receive completed after a forced cancel");
    cts_check("TAG-03", "completion-repeated", !receive->done,
              "a receive completed twice");
    cts_check("TAG-03", "consumed-missing",
              (status != UCS_OK) || (receive->consumed == 1),
              "a receive completed before tag_consumed_cb had run");
    cts_check("TAG-06", "length-over-capacity",
              (status != UCS_OK) || (length <= receive->capacity),
              "a receive of %zu bytes completed with OK and %zu bytes",
              receive->capacity, length);
    if ((status == UCS_OK) && (inline_data != NULL)) {
        receive->inline_data = memcpy(cts_alloc(length), inline_data, length);
    }
    receive->status = status;
    receive->tag    = tag;
    receive->imm    = imm;
    receive->length = length;
    receive->done   = true;
}

static void on_request(uct_tag_context_t *context, uct_tag_t tag,
                       const void *header, unsigned length, ucs_status_t status,
                       unsigned flags)
{
    cts_tag_receive_t *receive = (cts_tag_receive_t *)context;
    bool is_inline             = flags & UCT_TAG_RECV_CB_INLINE_DATA;

    cts_check("TAG-09", "header-missing",
              is_inline || (status != UCS_OK) ||
                      (header == receive->entries.buffers[0]->data),
              "the header is neither marked as inline nor in the buffer");
    receive->is_request = true;
    on_completed(context, tag, 0, length, is_inline ? (void *)header : NULL,
                 status);
}

cts_tag_receive_t *cts_tag_receive_create(cts_t *t, size_t capacity,
                                          uint64_t seed)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    cts_tag_receive_t *receive   = cts_alloc(sizeof(*receive));

    receive->context =
            (uct_tag_context_t){on_consumed, on_completed, on_request};
    receive->guard    = CONTEXT_GUARD;
    receive->capacity = CTS_MAX(capacity, attr->cap.tag.recv.min_recv);
    memset(receive->context.priv, CTS_POISON, sizeof(receive->context.priv));
    cts_tag_entries_create(t, &receive->entries, receive->capacity,
                           attr->cap.tag.recv.max_iov, false, seed);
    return receive;
}

ucs_status_t cts_tag_receive_try(cts_t *t, cts_tag_receive_t *receive,
                                 uct_tag_t tag, uct_tag_t mask)
{
    uct_iov_t iov[CTS_IOV_MAX];
    ucs_status_t status;

    cts_tag_entries_list(&receive->entries, iov);
    cts_await("TAG-11", "await-accepted", "a refused receive to be accepted",
              (status = uct_iface_tag_recv_zcopy(
                       cts_entity(t)->iface, tag, mask, iov,
                       receive->entries.count, &receive->context)) !=
                      UCS_ERR_NO_RESOURCE);
    explicit_bzero(iov, receive->entries.count * sizeof(*iov));
    return status;
}

/* A card takes a posting or a forced cancel into its list a moment after the
 * call, and no call tells when. */
static void settle(const cts_t *t)
{
    for (unsigned round = 0; round < SETTLE_ROUNDS; ++round) {
        cts_progress();
    }
    if (!cts_resource_is_software(cts_resource(t))) {
        cts_progress_for(SETTLE_SECONDS);
    }
}

cts_tag_receive_t *cts_tag_post(cts_t *t, uct_tag_t tag, uct_tag_t mask,
                                size_t capacity)
{
    cts_tag_receive_t *receive;
    ucs_status_t status;

    if (!cts_is(t, CTS_TARGET)) {
        return NULL;
    }
    receive = cts_tag_receive_create(t, capacity, tag + capacity);

    /* A slot may come free only with a later progress. */
    cts_await("TAG-11", "await-slot",
              "the slot of an earlier receive to come free",
              (status = cts_tag_receive_try(t, receive, tag, mask)) !=
                      UCS_ERR_EXCEEDS_LIMIT);
    cts_check("TAG-11", "wrong-status", status == UCS_OK,
              "posting a receive gave %s", cts_status_fact(status));
    settle(t);
    return receive;
}

/* The first bytes must be the pattern, and all others untouched. */
static void check_entries(const cts_tag_receive_t *receive, const char *rule,
                          size_t length, uint64_t seed)
{
    size_t position = 0;

    for (size_t i = 0; i < receive->entries.count; ++i) {
        const cts_buffer_t *buffer = receive->entries.buffers[i];
        size_t part                = CTS_MIN(buffer->length, length - position);
        size_t rest                = buffer->length - part;
        const char *wrong = cts_memory_diagnose(buffer->memory, buffer->data,
                                                part, seed, position);

        cts_check(rule, "wrong-data", wrong == NULL,
                  "in entry %zu of the receive, %s", i, wrong);
        cts_check(rule, "receive-overrun",
                  cts_memory_scan_byte(buffer->memory,
                                       (char *)buffer->data + part, rest,
                                       buffer->guard) == rest,
                  "entry %zu of the receive was written beyond byte %zu", i,
                  part);
        cts_buffer_check(buffer, rule);
        position += part;
    }
}

void cts_tag_await(cts_tag_receive_t *receive, const cts_tag_message_t *message)
{
    bool is_request = message->form == CTS_TAG_REQUEST;
    size_t length   = is_request ? message->header : message->length;
    uint64_t seed   = is_request ? ~message->seed : message->seed;
    const char *wrong;

    cts_await(NULL, "await-match", "a posted receive to match",
              receive->done || cts_tag_is_unexpected(message));
    cts_check(NULL, "match-missed", receive->done,
              "a message was unexpected, though a posted receive matches it");
    cts_check_ok(NULL, receive->status);
    cts_check("TAG-09", "wrong-callback", receive->is_request == is_request,
              "the match went to %s", is_request ? "completed_cb" : "rndv_cb");
    cts_check(NULL, "wrong-tag", receive->tag == message->tag,
              "the receive reports the tag 0x%jx, not the sender's 0x%jx",
              (uintmax_t)receive->tag, (uintmax_t)message->tag);
    cts_check_equal(NULL, "wrong-immediate", receive->imm, message->imm);
    cts_check_equal(NULL, "message-length", receive->length, length);
    if (receive->inline_data != NULL) {
        wrong = cts_memory_diagnose(&cts_host_memory, receive->inline_data,
                                    length, seed, 0);
        cts_check("TAG-03", "wrong-data", wrong == NULL,
                  "in the inline data, %s", wrong);
    } else {
        check_entries(receive, NULL, length, seed);
    }
    cts_tag_receive_free(receive);
}

void cts_tag_await_error(cts_tag_receive_t *receive, const char *rule,
                         ucs_status_t status)
{
    cts_await(rule, "await-receive", "a receive to complete", receive->done);
    cts_check_status(rule, receive->status, status);
    check_entries(receive, rule, 0, 0);
}

void cts_tag_force_cancel(cts_t *t, cts_tag_receive_t *receive)
{
    if (receive != NULL) {
        receive->force_cancelled = true;
        cts_check_ok("TAG-10", uct_iface_tag_recv_cancel(cts_entity(t)->iface,
                                                         &receive->context, 1));
        settle(t);
    }
}

void cts_tag_receive_free(cts_tag_receive_t *receive)
{
    if (receive == NULL) {
        return;
    }
    cts_check("TAG-03", "context-overrun", receive->guard == CONTEXT_GUARD,
              "the transport wrote past the context's private bytes");
    if (receive->force_cancelled) {
        check_entries(receive, "TAG-10", 0, 0);
    }
    for (size_t i = 0; i < receive->entries.count; ++i) {
        cts_buffer_free(receive->entries.buffers[i]);
    }
    free(receive->inline_data);
    free(receive);
}

void cts_tag_exchange(cts_t *t, const cts_tag_message_t *message,
                      cts_tag_receive_t *receive)
{
    cts_tag_send_t *send;

    cts_barrier(t);
    send = cts_tag_send(t, message);
    if (receive != NULL) {
        cts_tag_await(receive, message);
    } else if (cts_is(t, CTS_TARGET)) {
        cts_tag_await_unexpected(message);
    }

    /* Nobody fetches the data of an unexpected rendezvous. */
    if (message->form == CTS_TAG_RNDV) {
        bool matched = receive != NULL;

        cts_bcast(t, CTS_TARGET, &matched, sizeof(matched));
        if ((send != NULL) && !matched) {
            cts_tag_send_cancel(t, send);
        }
    }
    cts_tag_send_finish(send);
}

void cts_tag_check_drained(cts_t *t)
{
    cts_context_clear();
    cts_transfer_flush(t);
    cts_barrier(t);
    cts_progress_for(0.001);
    cts_check(NULL, "extra-messages", cts_tag_unexpected_count() == 0,
              "%zu more messages arrived than were sent",
              cts_tag_unexpected_count());
}

/* Tag messages, and the initiator's side of sending them. */
#include "traffic/tag.h"

#include <stdlib.h>
#include <string.h>

#define QUICK_LENGTH_MAX (CTS_MIB + 1)
#define FULL_LENGTH_MAX  (64 * CTS_MIB)

/* Up to here, messages may travel inside headers and completions. */
#define EVERY_LENGTH_MAX 72

struct cts_tag_send {
    uct_completion_t comp;
    cts_tag_message_t message;
    cts_tag_entries_t source;
    void *handle; /* Of a rendezvous */
    bool in_call;
    bool in_progress;
    unsigned packs;
    unsigned completions;
};

static const struct {
    const char *name;
    uint64_t flag;
    const char *absent;
} forms[] = {
        {"short", UCT_IFACE_FLAG_TAG_EAGER_SHORT, "lacks TAG_EAGER_SHORT"},
        {"bcopy", UCT_IFACE_FLAG_TAG_EAGER_BCOPY, "lacks TAG_EAGER_BCOPY"},
        {"zcopy", UCT_IFACE_FLAG_TAG_EAGER_ZCOPY, "lacks TAG_EAGER_ZCOPY"},
        {"rndv", UCT_IFACE_FLAG_TAG_RNDV_ZCOPY, "lacks TAG_RNDV_ZCOPY"},
        {"request", UCT_IFACE_FLAG_TAG_RNDV_ZCOPY, "lacks TAG_RNDV_ZCOPY"}};

static cts_tag_form_t form_of(const cts_instance_t *instance)
{
    cts_tag_form_t form = CTS_TAG_SHORT;

    while ((form < CTS_TAG_REQUEST) &&
           ((instance->param[0] != '\0') ?
                    (strcmp(instance->param, forms[form].name) != 0) :
                    !(instance->resource->tag_flags & forms[form].flag))) {
        ++form;
    }
    return form;
}

const char *cts_tag_unmet(const cts_instance_t *instance)
{
    cts_tag_form_t form = form_of(instance);

    if (instance->resource->tag_flags == 0) {
        return "lacks tag offload";
    }
    return (instance->resource->tag_flags & forms[form].flag) ?
                   NULL :
                   forms[form].absent;
}

cts_tag_message_t cts_tag_message(cts_t *t, size_t length, uint64_t number)
{
    size_t max_header         = cts_entity(t)->attr.cap.tag.rndv.max_hdr;
    uint64_t seed             = cts_mix(cts_seed(t), number);
    cts_tag_message_t message = {.form   = form_of(cts_instance(t)),
                                 .tag    = cts_mix(seed, 1),
                                 .length = length,
                                 .seed   = seed};

    if ((message.form == CTS_TAG_BCOPY) || (message.form == CTS_TAG_ZCOPY)) {
        /* A transport may send an immediate value of 0 in another way. */
        message.imm = (seed % 4 == 0) ? 0 : cts_mix(seed, 2);
    } else if (message.form == CTS_TAG_RNDV) {
        message.header = cts_mix(seed, 2) % (max_header + 1);
    } else if (message.form == CTS_TAG_REQUEST) {
        message.header = length;
        message.length = 0;
    }
    return message;
}

size_t cts_tag_max_length(cts_t *t)
{
    const __typeof__(cts_entity(t)->attr.cap.tag) *tag =
            &cts_entity(t)->attr.cap.tag;
    const size_t limits[] = {tag->eager.max_short, tag->eager.max_bcopy,
                             tag->eager.max_zcopy, tag->rndv.max_zcopy,
                             tag->rndv.max_hdr};
    size_t tier =
            cts_instance(t)->full_tier ? FULL_LENGTH_MAX : QUICK_LENGTH_MAX;

    return CTS_MIN(limits[form_of(cts_instance(t))],
                   CTS_MIN(tag->recv.max_zcopy, tier));
}

size_t cts_tag_next_size(size_t length, size_t limit)
{
    size_t power = 1;

    while (power + 1 <= length) {
        power *= 2;
    }
    if ((length < EVERY_LENGTH_MAX) || (length + 1 >= CTS_MIN(power, limit))) {
        return length + 1;
    }
    return CTS_MIN(power, limit) - 1;
}

void cts_tag_entries_create(cts_t *t, cts_tag_entries_t *entries, size_t length,
                            size_t max_iov, bool remote, uint64_t seed)
{
    size_t most = CTS_MAX(CTS_MIN(CTS_MIN(max_iov, CTS_IOV_MAX), length), 1);

    entries->count = cts_random_in(&seed, 1, most);
    for (size_t i = 0; i < entries->count; ++i) {
        size_t later               = entries->count - i - 1;
        cts_buffer_params_t params = {
                .length = (later == 0) ?
                                  length :
                                  cts_random_in(&seed, 1, length - later),
                .remote = remote,
                .seed   = cts_random(&seed)};

        entries->buffers[i] = cts_buffer_create(cts_entity(t), &params);
        length -= params.length;
    }
}

void cts_tag_entries_list(const cts_tag_entries_t *entries, uct_iov_t *iov)
{
    for (size_t i = 0; i < entries->count; ++i) {
        iov[i] = cts_iov(entries->buffers[i], 0, entries->buffers[i]->length);
    }
}

static const char *rule_of(const cts_tag_send_t *send)
{
    if (send->message.form == CTS_TAG_REQUEST) {
        return "TAG-09";
    }
    return (send->message.form == CTS_TAG_RNDV) ? "TAG-07" : "TAG-02";
}

/* Overwrites the source at once, so that a completion too early shows. */
static void release_source(cts_tag_send_t *send)
{
    size_t position = 0;

    for (size_t i = 0; i < send->source.count; ++i) {
        cts_buffer_t *buffer = send->source.buffers[i];
        const char *wrong    = cts_memory_diagnose(buffer->memory, buffer->data,
                                                   buffer->length,
                                                   send->message.seed, position);

        cts_check(rule_of(send), "source-changed", wrong == NULL,
                  "the source changed: %s", wrong);
        position += buffer->length;
        memset(buffer->data, buffer->guard, buffer->length);
        cts_buffer_free(buffer);
    }
    send->source.count = 0;
}

static void on_completion(uct_completion_t *comp)
{
    cts_tag_send_t *send = (cts_tag_send_t *)comp;
    bool cancelled       = !send->in_progress && (send->handle != NULL);

    cts_check("TAG-08", "completed-after-cancel", !cancelled,
              "a cancelled rendezvous completed");
    cts_check(rule_of(send), "completion-repeated",
              send->in_progress && (++send->completions == 1),
              "the completion ran twice, or for a send that was not in "
              "progress");
    cts_check(rule_of(send), "completion-status", comp->status == UCS_OK,
              "the send completed with %s", cts_status_fact(comp->status));
    release_source(send);
}

static size_t pack(void *destination, void *arg)
{
    cts_tag_send_t *send = arg;

    cts_check("TAG-02", "pack-count", send->in_call && (++send->packs == 1),
              "the pack callback ran twice, or after the call");
    cts_pattern_fill(destination, send->message.length, send->message.seed, 0);
    return send->message.length;
}

static ucs_status_t call(uct_ep_h ep, cts_tag_send_t *send,
                         const uct_iov_t *iov, const void *header)
{
    const cts_tag_message_t *m = &send->message;
    ssize_t packed;

    switch (m->form) {
    case CTS_TAG_SHORT:
        return uct_ep_tag_eager_short(ep, m->tag, iov->buffer, m->length);
    case CTS_TAG_BCOPY:
        packed = uct_ep_tag_eager_bcopy(ep, m->tag, m->imm, pack, send, 0);
        cts_check("TAG-02", "packed-length",
                  (packed < 0) || ((size_t)packed == m->length),
                  "the call returned %zd, not the length packed", packed);
        return (packed < 0) ? (ucs_status_t)packed : UCS_OK;
    case CTS_TAG_ZCOPY:
        return uct_ep_tag_eager_zcopy(ep, m->tag, m->imm, iov,
                                      send->source.count, 0, &send->comp);
    case CTS_TAG_RNDV:
        send->handle =
                uct_ep_tag_rndv_zcopy(ep, m->tag, header, m->header, iov,
                                      send->source.count, 0, &send->comp);
        return UCS_PTR_IS_ERR(send->handle) ? UCS_PTR_RAW_STATUS(send->handle) :
                                              UCS_INPROGRESS;
    default:
        return uct_ep_tag_rndv_request(ep, m->tag, header, m->header, 0);
    }
}

static bool is_accepted(cts_t *t, cts_tag_send_t *send, cts_buffer_t *header)
{
    uct_iov_t iov[CTS_IOV_MAX] = {0};
    ucs_status_t status;

    cts_tag_entries_list(&send->source, iov);
    send->packs   = 0;
    send->in_call = true;
    status        = call(cts_ep(t), send, iov, header->data);
    send->in_call = false;
    explicit_bzero(iov, send->source.count * sizeof(*iov));

    send->in_progress = status == UCS_INPROGRESS;
    cts_check(rule_of(send), "wrong-status",
              (status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE) ||
                      (send->in_progress &&
                       (send->message.form >= CTS_TAG_ZCOPY) &&
                       (send->message.form <= CTS_TAG_RNDV)),
              "the send gave %s", cts_status_fact(status));
    return status != UCS_ERR_NO_RESOURCE;
}

cts_tag_send_t *cts_tag_send_try(cts_t *t, const cts_tag_message_t *message)
{
    const uct_iface_attr_t *attr = &cts_entity(t)->attr;
    cts_tag_send_t *send         = cts_alloc(sizeof(*send));
    cts_buffer_t *header = cts_guarded_alloc(cts_entity(t), message->header);
    bool is_rndv         = message->form == CTS_TAG_RNDV;
    size_t max_iov =
            (message->form == CTS_TAG_ZCOPY) ? attr->cap.tag.eager.max_iov : 1;
    size_t position = 0;
    bool accepted;

    send->comp    = (uct_completion_t){on_completion, 1, UCS_OK};
    send->message = *message;
    cts_tag_entries_create(t, &send->source, message->length,
                           is_rndv ? attr->cap.tag.rndv.max_iov : max_iov,
                           is_rndv, message->seed);
    for (size_t i = 0; i < send->source.count; ++i) {
        const cts_buffer_t *buffer = send->source.buffers[i];

        cts_pattern_fill(buffer->data, buffer->length, message->seed, position);
        position += buffer->length;
    }
    cts_pattern_fill(header->data, message->header, ~message->seed, 0);

    accepted = is_accepted(t, send, header);
    memset(header->data, header->guard, header->length);
    cts_buffer_free(header);
    if (!send->in_progress) {
        release_source(send);
    }
    if (!accepted) {
        free(send);
        return NULL;
    }
    return send;
}

cts_tag_send_t *cts_tag_send(cts_t *t, const cts_tag_message_t *message)
{
    cts_tag_send_t *send = NULL;

    cts_await("TAG-13", "await-accepted", "a refused send to be accepted",
              !cts_is(t, CTS_INITIATOR) ||
                      ((send = cts_tag_send_try(t, message)) != NULL));
    return send;
}

void cts_tag_send_free(cts_tag_send_t *send)
{
    cts_check((send->handle != NULL) && !send->in_progress ? "TAG-08" :
                                                             rule_of(send),
              "completion-count", send->comp.count == !send->in_progress,
              "the completion's count went from 1 to %d", send->comp.count);
    release_source(send);
    free(send);
}

void cts_tag_send_finish(cts_tag_send_t *send)
{
    if (send != NULL) {
        cts_await(rule_of(send), "await-completion",
                  "the completion of a tag send",
                  !send->in_progress || (send->completions > 0));
        cts_tag_send_free(send);
    }
}

void cts_tag_send_cancel(cts_t *t, cts_tag_send_t *send)
{
    cts_check("TAG-07", "rendezvous-early", send->completions == 0,
              "a rendezvous completed, though no receive took its data");
    send->in_progress = false;
    cts_check_ok("TAG-08", uct_ep_tag_rndv_cancel(cts_ep(t), send->handle));
}

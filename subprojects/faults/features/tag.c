/* The calls of tag offload. Each send is one bcopy active message. */
#include "features/tag.h"

#define SHORT_MAX 100

typedef struct tag_send {
    TAILQ_ENTRY(tag_send) link;
    uint64_t number;
    uct_completion_t *comp;
} tag_send_t;

typedef struct packet {
    tag_header_t header;
    const fault_op_t *payload;
} packet_t;

static tag_engine_t *engine_of(uct_iface_h iface)
{
    return FAULT_STATE(tag_engine_t, iface);
}

static size_t pack(void *destination, void *arg)
{
    const packet_t *packet = arg;

    return sizeof(packet->header) +
           fault_gather(packet->payload, mempcpy(destination, &packet->header,
                                                 sizeof(packet->header)));
}

ssize_t tag_send(const tag_engine_t *engine, uct_ep_h ep, tag_header_t header,
                 const fault_op_t *payload)
{
    packet_t packet = {header, payload};
    ssize_t result;

    packet.header.magic = TAG_MAGIC;
    result = engine->below->post(&(fault_op_t){.kind  = FAULT_AM_BCOPY,
                                               .ep    = ep,
                                               .id    = TAG_ID,
                                               .flags = payload->flags,
                                               .pack  = pack,
                                               .arg   = &packet});
    return (result < 0) ? result : result - (ssize_t)sizeof(header);
}

static ucs_status_t send_copied(uct_ep_h ep, tag_header_t header,
                                const fault_op_t *payload)
{
    ssize_t result = tag_send(engine_of(ep->iface), ep, header, payload);

    return (result < 0) ? result : UCS_OK;
}

static ucs_status_t eager_short(uct_ep_h ep, uct_tag_t tag, const void *data,
                                size_t length)
{
    return send_copied(ep, (tag_header_t){.type = TAG_EAGER, .tag = tag},
                       &(fault_op_t){.buffer = (void *)data, .length = length});
}

static ssize_t eager_bcopy(uct_ep_h ep, uct_tag_t tag, uint64_t imm,
                           uct_pack_callback_t callback, void *arg,
                           unsigned flags)
{
    return tag_send(engine_of(ep->iface), ep,
                    (tag_header_t){.type = TAG_EAGER, .tag = tag, .imm = imm},
                    &(fault_op_t){.kind  = FAULT_AM_BCOPY,
                                  .pack  = callback,
                                  .arg   = arg,
                                  .flags = flags});
}

static ucs_status_t eager_zcopy(uct_ep_h ep, uct_tag_t tag, uint64_t imm,
                                const uct_iov_t *iov, size_t iovcnt,
                                unsigned flags, uct_completion_t *comp)
{
    return send_copied(
            ep, (tag_header_t){.type = TAG_EAGER, .tag = tag, .imm = imm},
            &(fault_op_t){.iov = iov, .iovcnt = iovcnt, .flags = flags});
}

static ucs_status_t rndv_request(uct_ep_h ep, uct_tag_t tag, const void *header,
                                 unsigned header_length, unsigned flags)
{
    return send_copied(ep, (tag_header_t){.type = TAG_REQUEST, .tag = tag},
                       &(fault_op_t){.header        = header,
                                     .header_length = header_length,
                                     .flags         = flags});
}

static ucs_status_ptr_t rndv_zcopy(uct_ep_h ep, uct_tag_t tag,
                                   const void *header, unsigned header_length,
                                   const uct_iov_t *iov, size_t iovcnt,
                                   unsigned flags, uct_completion_t *comp)
{
    tag_engine_t *engine = engine_of(ep->iface);
    tag_send_t send   = {.number = ++engine->send_count, .comp = comp}, *kept;
    tag_offer_t offer = {(uintptr_t)iov->buffer, iov->length};
    ucs_status_t status;

    uct_iface_get_device_address(ep->iface, (void *)offer.device);
    uct_iface_get_address(ep->iface, (void *)offer.iface);
    status =
            (iov->memh != UCT_MEM_HANDLE_NULL) ?
                    uct_md_mkey_pack(engine->record->md, iov->memh, offer.key) :
                    UCS_OK;
    if (status == UCS_OK) {
        status = send_copied(
                ep, (tag_header_t){0, TAG_RENDEZVOUS, tag, send.number},
                &(fault_op_t){.header        = &offer,
                              .header_length = sizeof(offer),
                              .buffer        = (void *)header,
                              .length        = header_length,
                              .flags         = flags});
    }
    if (status != UCS_OK) {
        return UCS_STATUS_PTR(status);
    }
    kept = fault_copy(&send, sizeof(send));
    TAILQ_INSERT_TAIL(&engine->sends, kept, link);
    return (void *)(uintptr_t)send.number;
}

/* Forgets a rendezvous, and gives its completion. */
static uct_completion_t *take_send(tag_engine_t *engine, uint64_t number)
{
    tag_send_t *send;

    TAILQ_FOREACH (send, &engine->sends, link) {
        if (send->number == number) {
            uct_completion_t *comp = send->comp;

            TAILQ_REMOVE(&engine->sends, send, link);
            free(send);
            return comp;
        }
    }
    return NULL;
}

static ucs_status_t rndv_cancel(uct_ep_h ep, void *handle)
{
    take_send(engine_of(ep->iface), (uintptr_t)handle);
    return UCS_OK;
}

static ucs_status_t recv_zcopy(uct_iface_h iface, uct_tag_t tag, uct_tag_t mask,
                               const uct_iov_t *iov, size_t iovcnt,
                               uct_tag_context_t *context)
{
    tag_receive_t receive = {
            .tag = tag, .mask = mask, .iovcnt = iovcnt, .context = context};

    if (iovcnt > TAG_IOV_MAX) {
        return UCS_ERR_INVALID_PARAM;
    }
    memcpy(receive.iov, iov, iovcnt * sizeof(*iov));
    return tag_post(engine_of(iface), &receive);
}

static ucs_status_t recv_cancel(uct_iface_h iface, uct_tag_context_t *context,
                                int force)
{
    return tag_cancel(engine_of(iface), context, force != 0);
}

static ucs_status_t receive(fault_message_t *message)
{
    tag_engine_t *engine = engine_of(message->iface);
    tag_header_t header  = {0};

    if ((engine->record != NULL) && (message->id == TAG_ID) &&
        (message->length >= sizeof(header))) {
        memcpy(&header, message->data, sizeof(header));
    }
    if (header.magic != TAG_MAGIC) {
        return next.receive(message);
    }
    if (header.type == TAG_DONE) {
        fault_complete(take_send(engine, header.imm), UCS_OK);
    } else {
        tag_arrive(engine, &header, (char *)message->data + sizeof(header),
                   message->length - sizeof(header));
    }
    return UCS_OK;
}

static unsigned progress(uct_iface_h iface)
{
    tag_engine_t *engine = engine_of(iface);
    unsigned events      = next.iface_progress(iface);

    return events + tag_complete_cancelled(engine) + tag_pull_progress(engine);
}

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status             = next.iface_query(iface, attr);
    __typeof__(attr->cap.tag) *tags = &attr->cap.tag;

    if (engine_of(iface)->record == NULL) {
        return status;
    }
    attr->cap.flags |= UCT_IFACE_FLAG_TAG_EAGER_SHORT |
                       UCT_IFACE_FLAG_TAG_EAGER_BCOPY |
                       UCT_IFACE_FLAG_TAG_EAGER_ZCOPY;
    tags->recv.max_zcopy       = TAG_LENGTH_MAX;
    tags->recv.max_iov         = TAG_IOV_MAX;
    tags->recv.max_outstanding = TAG_POSTED_MAX;
    tags->eager.max_short      = SHORT_MAX;
    tags->eager.max_bcopy      = attr->cap.am.max_bcopy - sizeof(tag_header_t);
    tags->eager.max_zcopy      = tags->eager.max_bcopy;
    tags->eager.max_iov        = TAG_IOV_MAX;
    if ((attr->cap.flags & UCT_IFACE_FLAG_GET_BCOPY) &&
        (attr->cap.get.max_bcopy >= TAG_LENGTH_MAX)) {
        attr->cap.flags |= UCT_IFACE_FLAG_TAG_RNDV_ZCOPY;
        tags->rndv.max_zcopy = TAG_LENGTH_MAX;
        tags->rndv.max_hdr   = TAG_HEADER_MAX;
        tags->rndv.max_iov   = 1;
    }
    return status;
}

static ucs_status_t ignore(void *arg, void *data, size_t length, unsigned flags)
{
    return UCS_OK;
}

static ucs_status_t set_handler(uct_iface_h iface, uint8_t id,
                                uct_am_callback_t callback, void *arg,
                                uint32_t flags)
{
    bool keep = (id == TAG_ID) && (callback == NULL) &&
                (engine_of(iface)->record != NULL);

    return next.iface_set_am_handler(iface, id, keep ? ignore : callback, arg,
                                     flags);
}

/* As in UCX's own transports, only an iface with both callbacks has offload. */
static bool can_offload(const fault_iface_t *record)
{
    const uct_iface_attr_t *attr = &record->attr;

    return (record->params.eager_cb != NULL) &&
           (record->params.rndv_cb != NULL) &&
           (attr->cap.flags & UCT_IFACE_FLAG_AM_BCOPY) &&
           (attr->cap.am.max_bcopy >=
            sizeof(tag_header_t) + sizeof(tag_offer_t) + TAG_HEADER_MAX) &&
           (attr->device_addr_len <= TAG_ADDRESS_MAX) &&
           (attr->iface_addr_len <= TAG_ADDRESS_MAX);
}

static ucs_status_t open_iface(uct_md_h md, uct_worker_h worker,
                               const uct_iface_params_t *params,
                               const uct_iface_config_t *config,
                               uct_iface_h *iface)
{
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    if ((status == UCS_OK) && can_offload(fault_iface(*iface))) {
        tag_engine_t *engine = engine_of(*iface);

        engine->record = fault_iface(*iface);
        engine->below  = &next;
        TAILQ_INIT(&engine->posted);
        TAILQ_INIT(&engine->sends);
        TAILQ_INIT(&engine->pulls);
        set_handler(*iface, TAG_ID, NULL, NULL, 0);
    }
    return status;
}

static void close_iface(uct_iface_h iface)
{
    tag_engine_t *engine = engine_of(iface);

    tag_pull_abandon(engine);
    while (!TAILQ_EMPTY(&engine->posted)) {
        tag_cancel(engine, TAILQ_FIRST(&engine->posted)->context, true);
    }
    while (!TAILQ_EMPTY(&engine->sends)) {
        take_send(engine, TAILQ_FIRST(&engine->sends)->number);
    }
    next.iface_close(iface);
}

FAULT_FEATURE(tag, .on = "self,posix,tcp", .cases = "tag/*",
              .depth = FAULT_DEPTH_PROTOCOL,
              .about = "Active messages carry tag offload; rendezvous needs "
                       "shared memory.",
              .hooks = {.iface_open            = open_iface,
                        .iface_close           = close_iface,
                        .iface_query           = query,
                        .iface_set_am_handler  = set_handler,
                        .iface_progress        = progress,
                        .receive               = receive,
                        .ep_tag_eager_short    = eager_short,
                        .ep_tag_eager_bcopy    = eager_bcopy,
                        .ep_tag_eager_zcopy    = eager_zcopy,
                        .ep_tag_rndv_zcopy     = rndv_zcopy,
                        .ep_tag_rndv_cancel    = rndv_cancel,
                        .ep_tag_rndv_request   = rndv_request,
                        .iface_tag_recv_zcopy  = recv_zcopy,
                        .iface_tag_recv_cancel = recv_cancel});

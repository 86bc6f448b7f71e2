/* The list of posted receives, and what becomes of a message that arrives. */
#include "features/tag.h"

/* As on a network card, a few bytes come with the completion itself, and a long
 * unexpected message comes in pieces. */
#define INLINE_MAX   32
#define FRAGMENT_MAX 2000

static unsigned lag(void)
{
    return fault_is_active("late_tags") ? 6 : 0;
}

ucs_status_t tag_post(tag_engine_t *engine, const tag_receive_t *receive)
{
    tag_receive_t *other;

    if (engine->posted_count == TAG_POSTED_MAX) {
        return UCS_ERR_EXCEEDS_LIMIT;
    }
    TAILQ_FOREACH (other, &engine->posted, link) {
        if ((receive->iovcnt > 0) && (other->end == 0) &&
            (other->iov[0].buffer == receive->iov[0].buffer)) {
            return UCS_ERR_ALREADY_EXISTS;
        }
    }
    other        = fault_copy(receive, sizeof(*receive));
    other->start = engine->round + lag();
    TAILQ_INSERT_TAIL(&engine->posted, other, link);
    ++engine->posted_count;
    return UCS_OK;
}

static tag_receive_t unpost(tag_engine_t *engine, tag_receive_t *posted)
{
    tag_receive_t receive = *posted;

    TAILQ_REMOVE(&engine->posted, posted, link);
    --engine->posted_count;
    free(posted);
    return receive;
}

ucs_status_t tag_cancel(tag_engine_t *engine, uct_tag_context_t *context,
                        bool force)
{
    tag_receive_t *posted = TAILQ_FIRST(&engine->posted);

    while ((posted != NULL) && (posted->context != context)) {
        posted = TAILQ_NEXT(posted, link);
    }
    if ((posted != NULL) && force && (lag() > 0) && (context != NULL)) {
        posted->context   = NULL;
        posted->cancelled = false;
        posted->end       = engine->round + lag();
    } else if ((posted != NULL) && force) {
        unpost(engine, posted);
    } else if (posted != NULL) {
        posted->cancelled = true;
    }
    return UCS_OK;
}

unsigned tag_complete_cancelled(tag_engine_t *engine)
{
    tag_receive_t *posted;

    ++engine->round;
    TAILQ_FOREACH (posted, &engine->posted, link) {
        if ((posted->end != 0) && (posted->end <= engine->round)) {
            unpost(engine, posted);
            return 1;
        }
        if (posted->cancelled) {
            tag_receive_t receive = unpost(engine, posted);

            /* One at a time, since the callback may change the list. */
            receive.context->completed_cb(receive.context, receive.tag, 0, 0,
                                          NULL, UCS_ERR_CANCELED);
            return 1;
        }
    }
    return 0;
}

void tag_scatter(const tag_receive_t *receive, const void *data, size_t length)
{
    for (const uct_iov_t *entry = receive->iov; length > 0; ++entry) {
        size_t part = (length < entry->length) ? length : entry->length;

        memcpy(entry->buffer, data, part);
        data = (const char *)data + part;
        length -= part;
    }
}

static void arrive_expected(tag_engine_t *engine, const tag_header_t *header,
                            const tag_receive_t *receive, void *data,
                            size_t length)
{
    uct_tag_context_t *context = receive->context;
    uint64_t imm               = (header->type == TAG_EAGER) ? header->imm : 0;
    tag_offer_t offer;

    context->tag_consumed_cb(context);
    if (header->type == TAG_REQUEST) {
        context->rndv_cb(context, header->tag, data, length, UCS_OK,
                         UCT_TAG_RECV_CB_INLINE_DATA);
        return;
    }
    if (header->type == TAG_RENDEZVOUS) {
        memcpy(&offer, data, sizeof(offer));
        length = offer.length;
    }

    if (length > fault_iov_length(receive->iov, receive->iovcnt)) {
        context->completed_cb(context, header->tag, imm, length, NULL,
                              UCS_ERR_MESSAGE_TRUNCATED);
    } else if (header->type == TAG_RENDEZVOUS) {
        tag_pull_start(engine, header, &offer, receive);
    } else if (length <= INLINE_MAX) {
        context->completed_cb(context, header->tag, imm, length, data, UCS_OK);
    } else {
        tag_scatter(receive, data, length);
        context->completed_cb(context, header->tag, imm, length, NULL, UCS_OK);
    }
}

static void free_descriptor(uct_recv_desc_t *self, void *descriptor)
{
    free((uct_recv_desc_t **)descriptor - 1);
}

static void arrive_unexpected_eager(const uct_iface_params_t *params,
                                    const tag_header_t *header,
                                    const char *data, size_t length)
{
    static uct_recv_desc_t release = {free_descriptor};
    unsigned flags                 = UCT_CB_PARAM_FLAG_FIRST;
    void *context                  = NULL;

    do {
        size_t part = (length < FRAGMENT_MAX) ? length : FRAGMENT_MAX;
        uct_recv_desc_t **block =
                fault_alloc(sizeof(*block) + params->rx_headroom + part);
        char *copy = (char *)(block + 1) + params->rx_headroom;

        *block = &release;
        memcpy(copy, data, part);
        data += part;
        length -= part;
        flags |= UCT_CB_PARAM_FLAG_DESC |
                 ((length > 0) ? UCT_CB_PARAM_FLAG_MORE : 0);
        if (params->eager_cb(params->eager_arg, copy, part, flags, header->tag,
                             header->imm, &context) != UCS_INPROGRESS) {
            free(block);
        }
        flags = 0;
    } while (length > 0);
}

void tag_arrive(tag_engine_t *engine, const tag_header_t *header, void *data,
                size_t length)
{
    const uct_iface_params_t *params = &engine->record->params;
    tag_receive_t *posted;
    tag_offer_t offer;

    TAILQ_FOREACH (posted, &engine->posted, link) {
        if ((((posted->tag ^ header->tag) & posted->mask) == 0) &&
            (posted->start <= engine->round)) {
            tag_receive_t receive = unpost(engine, posted);

            if (receive.context != NULL) {
                arrive_expected(engine, header, &receive, data, length);
            }
            return;
        }
    }
    if (header->type == TAG_EAGER) {
        arrive_unexpected_eager(params, header, data, length);
    } else if (header->type == TAG_REQUEST) {
        params->rndv_cb(params->rndv_arg, 0, header->tag, data, length, 0, 0,
                        NULL);
    } else {
        memcpy(&offer, data, sizeof(offer));
        params->rndv_cb(params->rndv_arg, 0, header->tag,
                        (char *)data + sizeof(offer), length - sizeof(offer),
                        offer.address, offer.length, offer.key);
    }
}

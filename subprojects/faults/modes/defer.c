/*
 * Gives each endpoint a send queue like that of a network card: operations are
 * accepted at once, and reach the transport from a later progress.
 */
#include "modes/work.h"

#include <sys/queue.h>

/* Fences and flushes come on top, since they cannot be refused. */
#define DEPTH 32

typedef struct queue {
    TAILQ_ENTRY(queue) link; /* Listed while it has work */
    work_t **works;
    size_t count;
    size_t operations;
    bool closed; /* Failed or cancelled: the transport answers for itself */
} queue_t;

typedef struct card {
    TAILQ_HEAD(, queue) busy;
    size_t count;
    bool draining;
    queue_t *issuing; /* NULL once its endpoint is destroyed */
    void *room;
} card_t;

static void insert(card_t *card, queue_t *queue, size_t index, work_t *work)
{
    work_t **works = fault_alloc((queue->count + 1) * sizeof(*works));

    for (size_t i = 0; i < queue->count; ++i) {
        works[i + (i >= index)] = queue->works[i];
    }
    works[index] = work;
    free(queue->works);
    queue->works = works;
    queue->operations += work->type == WORK_OPERATION;
    if (queue->count++ == 0) {
        if (card->count++ == 0) {
            TAILQ_INIT(&card->busy);
        }
        TAILQ_INSERT_TAIL(&card->busy, queue, link);
    }
}

static work_t *take(card_t *card, queue_t *queue, size_t index)
{
    work_t *work = queue->works[index];

    memmove(&queue->works[index], &queue->works[index + 1],
            (--queue->count - index) * sizeof(work));
    queue->operations -= work->type == WORK_OPERATION;
    if (queue->count == 0) {
        TAILQ_REMOVE(&card->busy, queue, link);
        --card->count;
        free(queue->works);
        queue->works = NULL;
    }
    return work;
}

static work_t *append(work_type_t type, const fault_op_t *op)
{
    card_t *card   = FAULT_STATE(card_t, op->ep->iface);
    queue_t *queue = FAULT_STATE(queue_t, op->ep);
    work_t *work;

    if ((op->kind & FAULT_PACKED) && (card->room == NULL)) {
        card->room = fault_alloc(FAULT_PACK_MAX);
    }
    work = work_create(type, op, card->room);
    insert(card, queue, queue->count, work);
    return work;
}

static bool is_idle(uct_ep_h ep)
{
    const queue_t *queue = FAULT_STATE(queue_t, ep);

    return (queue->count == 0) &&
           (FAULT_STATE(card_t, ep->iface)->issuing != queue);
}

static ssize_t post(fault_op_t *op)
{
    const queue_t *queue = FAULT_STATE(queue_t, op->ep);
    const work_t *work;

    if (queue->closed) {
        return next.post(op);
    }
    if (!work_can_wait(op)) {
        return is_idle(op->ep) ? next.post(op) : UCS_ERR_NO_RESOURCE;
    }
    if (queue->operations >= DEPTH) {
        return UCS_ERR_NO_RESOURCE;
    }
    work = append(WORK_OPERATION, op);
    return (op->kind & FAULT_TAKES_COMPLETION) ? UCS_INPROGRESS :
                                                 (ssize_t)work->packed;
}

/* Any operation before the first fence or flush may be next, except that active
 * messages keep their order. */
static size_t choose(const queue_t *queue)
{
    size_t free_count = 0, index, first = 0;

    while ((free_count < queue->count) &&
           (queue->works[free_count]->type == WORK_OPERATION)) {
        ++free_count;
    }
    if ((free_count == 0) || !fault_is_active("reorder")) {
        return 0;
    }
    index = fault_random() % free_count;
    if (!(queue->works[index]->op.kind & FAULT_AM)) {
        return index;
    }
    while (!(queue->works[first]->op.kind & FAULT_AM)) {
        ++first;
    }
    return first;
}

static unsigned drain(card_t *card, queue_t *queue)
{
    size_t batch = (fault_random() % 2 == 0) ? 1 : 1 + (fault_random() % DEPTH);
    unsigned issued = 0;

    card->issuing = queue;
    while ((card->issuing != NULL) && (queue->count > 0) && (issued < batch)) {
        size_t index        = choose(queue);
        work_t *work        = take(card, queue, index);
        ucs_status_t status = work_issue(work, &next);

        if (status == UCS_ERR_NO_RESOURCE) {
            insert(card, queue, index, work);
            break;
        }
        work_finish(work, status);
        ++issued;
    }
    card->issuing = NULL;
    return issued;
}

/* Moves the first queue to the end, and gives it. */
static queue_t *rotate(card_t *card)
{
    queue_t *queue = TAILQ_FIRST(&card->busy);

    TAILQ_REMOVE(&card->busy, queue, link);
    TAILQ_INSERT_TAIL(&card->busy, queue, link);
    return queue;
}

static unsigned progress(uct_iface_h iface)
{
    card_t *card    = FAULT_STATE(card_t, iface);
    unsigned events = next.iface_progress(iface);
    unsigned issued = 0;

    if (card->draining) {
        return events;
    }
    card->draining = true;
    for (size_t turns = card->count; (turns > 0) && (card->count > 0);
         --turns) {
        issued += drain(card, rotate(card));
    }
    /* The first queue may have taken all the room, so another starts next. */
    if ((issued > 0) && (card->count > 0)) {
        rotate(card);
    }
    card->draining = false;
    return events + issued;
}

static void close_queue(uct_ep_h ep, ucs_status_t status)
{
    queue_t *queue = FAULT_STATE(queue_t, ep);

    queue->closed = true;
    while (queue->count > 0) {
        work_finish(take(FAULT_STATE(card_t, ep->iface), queue, 0), status);
    }
}

static ucs_status_t flush(uct_ep_h ep, unsigned flags, uct_completion_t *comp)
{
    if (flags & UCT_FLUSH_FLAG_CANCEL) {
        close_queue(ep, UCS_ERR_CANCELED);
    }
    if (FAULT_STATE(queue_t, ep)->closed || is_idle(ep)) {
        return next.ep_flush(ep, flags, comp);
    }
    if (comp != NULL) {
        append(WORK_FLUSH,
               &(fault_op_t){.ep = ep, .flags = flags, .comp = comp});
    }
    return UCS_INPROGRESS;
}

static ucs_status_t flush_iface(uct_iface_h iface, unsigned flags,
                                uct_completion_t *comp);

typedef struct iface_flush {
    uct_iface_h iface;
    uct_completion_t *comp;
} iface_flush_t;

static void retry_iface_flush(void *arg)
{
    iface_flush_t flush = *(iface_flush_t *)arg;
    ucs_status_t status = flush_iface(flush.iface, 0, NULL);

    if (status == UCS_INPROGRESS) {
        fault_later(flush.iface, 1, retry_iface_flush, arg);
    } else {
        free(arg);
        fault_complete(flush.comp, status);
    }
}

static ucs_status_t flush_iface(uct_iface_h iface, unsigned flags,
                                uct_completion_t *comp)
{
    const card_t *card  = FAULT_STATE(card_t, iface);
    iface_flush_t flush = {iface, comp};

    if ((card->count == 0) && (card->issuing == NULL)) {
        return next.iface_flush(iface, flags, comp);
    }
    if (comp != NULL) {
        fault_later(iface, 1, retry_iface_flush,
                    fault_copy(&flush, sizeof(flush)));
    }
    return UCS_INPROGRESS;
}

static ucs_status_t fence(uct_ep_h ep, unsigned flags)
{
    if (is_idle(ep)) {
        return next.ep_fence(ep, flags);
    }
    append(WORK_FENCE, &(fault_op_t){.ep = ep, .flags = flags});
    return UCS_OK;
}

static ucs_status_t fence_iface(uct_iface_h iface, unsigned flags)
{
    const queue_t *queue;

    TAILQ_FOREACH (queue, &FAULT_STATE(card_t, iface)->busy, link) {
        fence(queue->works[0]->op.ep, flags);
    }
    return next.iface_fence(iface, flags);
}

static ucs_status_t on_error(uct_iface_h iface, uct_ep_h ep,
                             ucs_status_t status)
{
    close_queue(ep, status);
    return next.error(iface, ep, status);
}

static ucs_status_t arm(uct_iface_h iface, unsigned events)
{
    return (FAULT_STATE(card_t, iface)->count > 0) ?
                   UCS_ERR_BUSY :
                   next.iface_event_arm(iface, events);
}

static void destroy(uct_ep_h ep)
{
    if (fault_iface(ep->iface) != NULL) {
        card_t *card = FAULT_STATE(card_t, ep->iface);

        close_queue(ep, UCS_ERR_CANCELED);
        if (card->issuing == FAULT_STATE(queue_t, ep)) {
            card->issuing = NULL;
        }
    }
    next.ep_destroy(ep);
}

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    if (attr->cap.put.max_bcopy > FAULT_PACK_MAX) {
        attr->cap.put.max_bcopy = FAULT_PACK_MAX;
    }
    return status;
}

static void close_iface(uct_iface_h iface)
{
    free(FAULT_STATE(card_t, iface)->room);
    next.iface_close(iface);
}

FAULT_MODE(defer, .needs = "poll_pending", .depth = FAULT_DEPTH_QUEUE,
           .about = "Operations wait in a send queue of 32 until a later "
                    "progress, and complete asynchronously.",
           .hooks = {.post            = post,
                     .iface_progress  = progress,
                     .ep_flush        = flush,
                     .iface_flush     = flush_iface,
                     .ep_fence        = fence,
                     .iface_fence     = fence_iface,
                     .error           = on_error,
                     .iface_event_arm = arm,
                     .ep_destroy      = destroy,
                     .iface_query     = query,
                     .iface_close     = close_iface});

/*
 * Keeps the pending queues in place of the transport, which would not know when
 * a layer that refused an operation has room again.
 */
#include "fault.h"

#include <sys/queue.h>

/* Lives in the private part of a request. */
typedef struct node {
    STAILQ_ENTRY(node) link;
} node_t;

typedef struct queue {
    STAILQ_HEAD(, node) requests;
    TAILQ_ENTRY(queue) link;
    bool listed;
    bool full; /* The last operation was refused */
} queue_t;

typedef struct arbiter {
    TAILQ_HEAD(, queue) waiting;
    size_t count;
    queue_t *running; /* Whose request runs; NULL once it is destroyed */
    bool dispatching;
} arbiter_t;

static uct_pending_req_t *request_of(node_t *node)
{
    return ucs_container_of(node, uct_pending_req_t, priv);
}

static void enlist(arbiter_t *arbiter, queue_t *queue)
{
    if (arbiter->count == 0) {
        TAILQ_INIT(&arbiter->waiting);
    }
    TAILQ_INSERT_TAIL(&arbiter->waiting, queue, link);
    queue->listed = true;
    ++arbiter->count;
}

static void delist(arbiter_t *arbiter, queue_t *queue)
{
    if (queue->listed) {
        TAILQ_REMOVE(&arbiter->waiting, queue, link);
        queue->listed = false;
        --arbiter->count;
    }
}

static bool must_wait(uct_ep_h ep, const queue_t *queue)
{
    return !STAILQ_EMPTY(&queue->requests) &&
           (FAULT_STATE(arbiter_t, ep->iface)->running != queue);
}

/* A send that asks for it checks the peer even if it is refused. */
static void check_peer(const fault_op_t *op)
{
#if FAULT_SINCE(1, 13)
    if ((op->flags & UCT_SEND_FLAG_PEER_CHECK) &&
        (fault_iface(op->ep->iface)->attr.cap.flags &
         UCT_IFACE_FLAG_EP_CHECK)) {
        next.ep_check(op->ep, 0, NULL);
    }
#endif
}

static ssize_t post(fault_op_t *op)
{
    queue_t *queue = FAULT_STATE(queue_t, op->ep);
    ssize_t result;

    if (must_wait(op->ep, queue)) {
        check_peer(op);
        return UCS_ERR_NO_RESOURCE;
    }
    /* A callback may destroy the endpoint, but not within a refusal. */
    queue->full = false;
    result      = next.post(op);
    if (result == UCS_ERR_NO_RESOURCE) {
        queue->full = true;
    }
    return result;
}

static ucs_status_t flush(uct_ep_h ep, unsigned flags, uct_completion_t *comp)
{
    queue_t *queue = FAULT_STATE(queue_t, ep);
    ucs_status_t status;

    if (!(flags & UCT_FLUSH_FLAG_CANCEL) && must_wait(ep, queue)) {
        return UCS_ERR_NO_RESOURCE;
    }
    status = next.ep_flush(ep, flags, comp);
    if ((status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE)) {
        queue->full = status != UCS_OK;
    }
    return status;
}

static ucs_status_t add(uct_ep_h ep, uct_pending_req_t *request, unsigned flags)
{
    queue_t *queue = FAULT_STATE(queue_t, ep);

    if (STAILQ_EMPTY(&queue->requests)) {
        if (!queue->full) {
            return UCS_ERR_BUSY;
        }
        STAILQ_INIT(&queue->requests);
    }
    STAILQ_INSERT_TAIL(&queue->requests, (node_t *)request->priv, link);
    if (!queue->listed) {
        enlist(FAULT_STATE(arbiter_t, ep->iface), queue);
    }
    return UCS_OK;
}

static void purge(uct_ep_h ep, uct_pending_purge_callback_t callback, void *arg)
{
    queue_t *queue = FAULT_STATE(queue_t, ep);
    node_t *node;

    while ((node = STAILQ_FIRST(&queue->requests)) != NULL) {
        STAILQ_REMOVE_HEAD(&queue->requests, link);
        if (callback != NULL) {
            callback(request_of(node), arg);
        }
    }
    delist(FAULT_STATE(arbiter_t, ep->iface), queue);
    next.ep_pending_purge(ep, callback, arg);
}

/* Gives 1 if the endpoint's first request got somewhere. */
static unsigned run_first(arbiter_t *arbiter, queue_t *queue)
{
    node_t *node = STAILQ_FIRST(&queue->requests);
    ucs_status_t status;

    /* It is off the queue while it runs, since it may free itself. */
    STAILQ_REMOVE_HEAD(&queue->requests, link);
    arbiter->running = queue;
    status           = request_of(node)->func(request_of(node));
    if (arbiter->running == NULL) {
        return 1;
    }
    arbiter->running = NULL;

    if (status != UCS_OK) {
        STAILQ_INSERT_HEAD(&queue->requests, node, link);
    }
    delist(arbiter, queue);
    if (!STAILQ_EMPTY(&queue->requests)) {
        enlist(arbiter, queue);
    }
    return status != UCS_ERR_NO_RESOURCE;
}

static unsigned progress(uct_iface_h iface)
{
    arbiter_t *arbiter = FAULT_STATE(arbiter_t, iface);
    unsigned events    = next.iface_progress(iface);

    if (!arbiter->dispatching) {
        arbiter->dispatching = true;
        for (size_t turns = arbiter->count; (turns > 0) && (arbiter->count > 0);
             --turns) {
            events += run_first(arbiter, TAILQ_FIRST(&arbiter->waiting));
        }
        arbiter->dispatching = false;
    }
    return events;
}

static ucs_status_t arm(uct_iface_h iface, unsigned events)
{
    return (FAULT_STATE(arbiter_t, iface)->count > 0) ?
                   UCS_ERR_BUSY :
                   next.iface_event_arm(iface, events);
}

static void destroy(uct_ep_h ep)
{
    if (fault_iface(ep->iface) != NULL) {
        arbiter_t *arbiter = FAULT_STATE(arbiter_t, ep->iface);
        queue_t *queue     = FAULT_STATE(queue_t, ep);

        delist(arbiter, queue);
        if (arbiter->running == queue) {
            arbiter->running = NULL;
        }
    }
    next.ep_destroy(ep);
}

FAULT_MODE(poll_pending, .depth = FAULT_DEPTH_PENDING,
           .about = "Each progress tries the first pending request of each "
                    "endpoint, whether or not there is room.",
           .hooks = {.post             = post,
                     .ep_flush         = flush,
                     .ep_pending_add   = add,
                     .ep_pending_purge = purge,
                     .iface_progress   = progress,
                     .iface_event_arm  = arm,
                     .ep_destroy       = destroy});

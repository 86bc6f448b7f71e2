/*
 * Adds CB_ASYNC to shared memory. While an iface has an asynchronous handler, a
 * thread polls it, and keeps the messages of other handlers for the program's
 * own progress. Nothing else calls back from such a transport's progress, once
 * poll_pending has the pending queues. A handler on that thread must not send,
 * as UCP's do, since the thread cannot take the worker's lock.
 */
#include "fault.h"

#include <pthread.h>
#include <sys/queue.h>
#include <unistd.h>

#define POLL_MICROSECONDS 500

typedef struct kept {
    STAILQ_ENTRY(kept) link;
    fault_message_t message;
} kept_t;

typedef struct poller {
    uct_iface_h iface;
    pthread_mutex_t lock;
    pthread_t thread;
    _Atomic bool running;
    STAILQ_HEAD(, kept) kept;
} poller_t;

static __thread bool is_poller;

static bool is_emulated(uct_iface_h iface)
{
    const uct_iface_attr_t *attr = &fault_iface(iface)->attr;

    return (attr->cap.flags & UCT_IFACE_FLAG_ATOMIC_CPU) &&
           (attr->cap.event_flags & UCT_IFACE_FLAG_EVENT_RECV) &&
           !(attr->cap.flags & UCT_IFACE_FLAG_CB_ASYNC);
}

#define LOCKED(_iface, _call) \
    ({ \
        pthread_mutex_t *lock_ = &FAULT_STATE(poller_t, _iface)->lock; \
        __typeof__(_call) result_; \
        pthread_mutex_lock(lock_); \
        result_ = (_call); \
        pthread_mutex_unlock(lock_); \
        result_; \
    })

static void *poll_iface(void *arg)
{
    poller_t *poller = arg;

    is_poller = true;
    while (poller->running) {
        if (LOCKED(poller->iface, next.iface_progress(poller->iface)) == 0) {
            usleep(POLL_MICROSECONDS);
        }
    }
    return NULL;
}

static ucs_status_t receive(fault_message_t *message)
{
    poller_t *poller = FAULT_STATE(poller_t, message->iface);
    uint32_t flags   = fault_iface(message->iface)->handlers[message->id].flags;
    kept_t *kept;

    /* Releasing a descriptor is inline, so it could not take the lock. */
    if (poller->running) {
        message->flags &= ~UCT_CB_PARAM_FLAG_DESC;
    }
    if (!is_poller || (flags & UCT_CB_FLAG_ASYNC)) {
        return next.receive(message);
    }
    kept               = fault_alloc(sizeof(*kept));
    kept->message      = *message;
    kept->message.data = fault_copy(message->data, message->length);
    STAILQ_INSERT_TAIL(&poller->kept, kept, link);
    return UCS_OK;
}

static unsigned release_kept(poller_t *poller, bool deliver)
{
    unsigned count = 0;

    for (kept_t *kept; (kept = STAILQ_FIRST(&poller->kept)) != NULL; ++count) {
        STAILQ_REMOVE_HEAD(&poller->kept, link);
        if (deliver) {
            next.receive(&kept->message);
        }
        free(kept->message.data);
        free(kept);
    }
    return count;
}

static unsigned progress_locked(uct_iface_h iface)
{
    unsigned events = release_kept(FAULT_STATE(poller_t, iface), true);

    return events + next.iface_progress(iface);
}

static unsigned progress(uct_iface_h iface)
{
    return LOCKED(iface, progress_locked(iface));
}

static ucs_status_t set_handler(uct_iface_h iface, uint8_t id,
                                uct_am_callback_t callback, void *arg,
                                uint32_t flags)
{
    poller_t *poller    = FAULT_STATE(poller_t, iface);
    ucs_status_t status = LOCKED(
            iface, next.iface_set_am_handler(iface, id, callback, arg, flags));

    if ((status == UCS_OK) && (flags & UCT_CB_FLAG_ASYNC) &&
        is_emulated(iface) && !poller->running) {
        poller->running = true;
        if (pthread_create(&poller->thread, NULL, poll_iface, poller) != 0) {
            poller->running = false;
            return UCS_ERR_NO_MEMORY;
        }
    }
    return status;
}

static ssize_t post(fault_op_t *op)
{
    return LOCKED(op->ep->iface, next.post(op));
}

static ucs_status_t flush(uct_ep_h ep, unsigned flags, uct_completion_t *comp)
{
    return LOCKED(ep->iface, next.ep_flush(ep, flags, comp));
}

static ucs_status_t arm(uct_iface_h iface, unsigned events)
{
    return LOCKED(iface, STAILQ_EMPTY(&FAULT_STATE(poller_t, iface)->kept) ?
                                 next.iface_event_arm(iface, events) :
                                 UCS_ERR_BUSY);
}

static ucs_status_t query(uct_iface_h iface, uct_iface_attr_t *attr)
{
    ucs_status_t status = next.iface_query(iface, attr);

    attr->cap.flags |= is_emulated(iface) ? UCT_IFACE_FLAG_CB_ASYNC : 0;
    return status;
}

static ucs_status_t open_iface(uct_md_h md, uct_worker_h worker,
                               const uct_iface_params_t *params,
                               const uct_iface_config_t *config,
                               uct_iface_h *iface)
{
    ucs_status_t status = next.iface_open(md, worker, params, config, iface);

    if (status == UCS_OK) {
        poller_t *poller = FAULT_STATE(poller_t, *iface);

        poller->iface = *iface;
        poller->lock  = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
        STAILQ_INIT(&poller->kept);
    }
    return status;
}

static void close_iface(uct_iface_h iface)
{
    poller_t *poller = FAULT_STATE(poller_t, iface);

    if (atomic_exchange(&poller->running, false)) {
        pthread_join(poller->thread, NULL);
    }
    release_kept(poller, false);
    next.iface_close(iface);
}

FAULT_FEATURE(async, .on = "posix", .needs = "poll_pending",
              .cases = "am/* ep/* error/* event/* flush/* iface/* lifecycle/* "
                       "pending/* progress/* thread/*",
              .depth = FAULT_DEPTH_DEVICE,
              .about = "Shared memory gains CB_ASYNC.",
              .hooks = {.iface_open           = open_iface,
                        .iface_close          = close_iface,
                        .iface_query          = query,
                        .iface_set_am_handler = set_handler,
                        .iface_progress       = progress,
                        .iface_event_arm      = arm,
                        .ep_flush             = flush,
                        .post                 = post,
                        .receive              = receive});

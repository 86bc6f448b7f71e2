/* In which calls, and on which thread, a handler runs. */
#include <uct-cts/pair.h>

#include <pthread.h>

static __thread bool in_progress;

typedef struct watch {
    _Atomic unsigned calls;
    _Atomic unsigned outside; /* Calls that came outside progress */
    uct_worker_h worker;
} watch_t;

static ucs_status_t record_context(void *arg, void *data, size_t length,
                                   unsigned flags)
{
    watch_t *watch = arg;

    watch->outside += !in_progress;
    ++watch->calls;
    return UCS_OK;
}

static void *progress_until_delivered(void *arg)
{
    watch_t *watch = arg;

    in_progress = true;
    cts_await_idle("PROG-06", "await-messages", "the messages",
                   (uct_worker_progress(watch->worker), watch->calls >= 4));
    return NULL;
}

static void serialized(cts_t *t, cts_entity_params_t *params)
{
    params->thread_mode = UCS_THREAD_MODE_SERIALIZED;
}

static void handler_context(cts_t *t)
{
    static CTS_PER_JOB watch_t watch;
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));
    cts_pair_t back = cts_pair_prepare(t, cts_entity(t), 1, 0);
    uint32_t flags  = cts_param_is(t, "async") ? UCT_CB_FLAG_ASYNC : 0;
    pthread_t thread;

    cts_pair_connect(&back);
    cts_ping(&back, 0);
    cts_ping(&pair, 0);
    if (pair.receives) {
        cts_check_ok("PROG-06",
                     uct_iface_set_am_handler(pair.entity->iface, pair.id,
                                              record_context, &watch, flags));
    }
    cts_barrier_idle(t);
    if (pair.sends) {
        for (uint64_t number = 0; number < 4; ++number) {
            cts_ping_send(&pair, number);
        }
        uct_ep_flush(pair.ep, 0, NULL);
        cts_inbox_ignore_rest(back.inbox);
        cts_oob_send(t, pair.peer, NULL, 0);
        cts_ep_flush(pair.ep);
        return;
    }

    /* With messages waiting, no other call may run the handler. */
    cts_oob_recv_idle(t, pair.peer, NULL, 0);
    cts_ping_try_send(&back, 1);
    uct_ep_fence(back.ep, 0);
    uct_ep_flush(back.ep, 0, NULL);
    uct_iface_flush(pair.entity->iface, 0, NULL);
    uct_iface_progress_enable(pair.entity->iface,
                              UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
    watch.worker = pair.entity->worker;
    if (pthread_create(&thread, NULL, progress_until_delivered, &watch) != 0) {
        cts_broken("cannot start a thread; raise `ulimit -u`");
    }
    pthread_join(thread, NULL);
    cts_check("PROG-06", "handler-context", watch.outside == 0,
              "the handler ran outside progress, or on another thread");
}

CTS_NEED("sync-handler", "has cb_async, so such a handler may run anywhere",
         (instance->param[0] != 'a') ||
                 !(resource->attr.cap.flags & UCT_IFACE_FLAG_CB_ASYNC));

CTS_CASE(handler_context,
         .about = "A handler runs only inside progress, on the thread that "
                  "calls it.",
         .rules = "PROG-06", .params = "sync async", .prepare = serialized,
         .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER,
         .needs = {.iface  = UCT_IFACE_FLAG_CB_SYNC,
                   .any_op = CTS_EACH_AM_FORM,
                   .also   = "sync-handler"});

static void async_handler(cts_t *t)
{
    static CTS_PER_JOB watch_t watch;
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));

    cts_ping(&pair, 0);
    if (pair.receives) {
        cts_check_ok("PROG-07",
                     uct_iface_set_am_handler(pair.entity->iface, pair.id,
                                              record_context, &watch,
                                              UCT_CB_FLAG_ASYNC));
    }
    cts_barrier_idle(t);
    for (unsigned number = 1; number <= 3; ++number) {
        if (pair.sends) {
            cts_ping_send(&pair, number);
            uct_ep_flush(pair.ep, 0, NULL);
            cts_oob_recv(t, pair.peer, NULL, 0);
        } else {
            cts_await_idle("PROG-07", "await-async-handler",
                           "the handler to run without progress",
                           watch.calls >= number);
            cts_oob_send(t, pair.peer, NULL, 0);
        }
    }
}

CTS_CASE(async_handler,
         .about = "An asynchronous handler runs although the receiver makes no "
                  "call.",
         .rules = "PROG-07", .setup = CTS_SETUP_IFACE, .flags = CTS_NEEDS_PEER,
         .needs = {.iface  = UCT_IFACE_FLAG_CB_ASYNC,
                   .any_op = CTS_EACH_AM_FORM});

/* Threads on one worker. */
#include "group.h"

#include <uct-cts/process.h>

#define BOTH (UCT_PROGRESS_SEND | UCT_PROGRESS_RECV)

/* An iface that lacks a lock gets through about half of these rounds. */
#define RACES 16

static bool send_and_progress(const thread_group_t *group, uint64_t number)
{
    bool accepted;

    if (group->lock != NULL) {
        pthread_mutex_lock(group->lock);
    }
    accepted = cts_ping_try_send(group->pair, number);
    uct_worker_progress(group->pair->entity->worker);
    if (group->lock != NULL) {
        pthread_mutex_unlock(group->lock);
    }
    return accepted;
}

static void *send_share(void *arg)
{
    thread_group_t *group = arg;

    for (uint64_t i = await_all_threads(group); i < CTS_PING_WINDOW;
         i += THREADS) {
        cts_await_idle(NULL, "await-accepted", "a ping to be accepted",
                       send_and_progress(group, i));
    }
    return NULL;
}

typedef struct overlap {
    uct_completion_t comp;
    const cts_pair_t *pair;
    pthread_t thread;
    _Atomic bool returned;
} overlap_t;

static void *send_meanwhile(void *arg)
{
    overlap_t *overlap = arg;

    cts_await_idle(
            NULL, "await-accepted", "a ping to be accepted",
            send_and_progress(&(thread_group_t){.pair = overlap->pair}, 1));
    overlap->returned = true;
    return NULL;
}

/* Runs inside uct_worker_progress(). If the worker has a lock, the second
 * thread blocks until this returns, so the wait ends by the clock. */
static void start_second_thread(uct_completion_t *comp)
{
    overlap_t *overlap = (overlap_t *)comp;
    double end         = cts_now() + (0.5 * cts_time_scale());

    start_thread(&overlap->thread, send_meanwhile, overlap);
    cts_await_idle(NULL, "await-thread", "the other thread",
                   overlap->returned || (cts_now() > end));
}

/* Leaves no room for luck: one thread sends and progresses while the other is
 * inside progress. */
static void force_overlap(cts_t *t, const cts_pair_t *pair)
{
    overlap_t overlap = {{start_second_thread, 1, UCS_OK}, pair};
    cts_call_t call   = {
              .op     = CTS_PUT_ZCOPY,
              .ep     = pair->ep,
              .local  = cts_iov(pair->source, 0, cts_fit(t, CTS_PUT_ZCOPY, 8)),
              .region = pair->region,
              .comp   = &overlap.comp};

    if ((cts_usable_ops(t, CTS_BIT(call.op)) != 0) &&
        (cts_call_post(&call) == UCS_INPROGRESS)) {
        cts_await(NULL, "await-completion", "a completion",
                  overlap.comp.count == 0);
        pthread_join(overlap.thread, NULL);
        cts_ep_flush(pair->ep);
        cts_ping_recv(pair, 1);
    }
}

static void shared_worker(cts_t *t)
{
    pthread_mutex_t lock       = PTHREAD_MUTEX_INITIALIZER;
    bool multi                 = cts_param_is(t, "multi");
    ucs_status_t status        = UCS_OK;
    cts_entity_params_t params = {.thread_mode =
                                          multi ? UCS_THREAD_MODE_MULTI :
                                                  UCS_THREAD_MODE_SERIALIZED,
                                  .open_status = &status};
    cts_entity_t *entity;
    cts_pair_t pair;
    thread_group_t group = {
            .t = t, .pair = &pair, .lock = multi ? NULL : &lock};

    cts_log_allow();
    entity = cts_entity_open(cts_resource(t), &params);
    cts_log_forbid();
    cts_set_rule(multi ? "MT-05" : "MT-03");
    cts_check(NULL, "wrong-status", multi || (status == UCS_OK),
              "uct_iface_open gave %s", cts_status_fact(status));
    for (unsigned race = 0; (status == UCS_OK) && (race < (multi ? RACES : 1));
         ++race) {
        pair = cts_pair_open(t, entity);
        if (multi && (race == 0)) {
            force_overlap(t, &pair);
        }
        run_thread_group(&group, send_share);
        cts_await_ok(NULL, "await-ep-flush", "the endpoint to be flushed",
                     uct_ep_flush(pair.ep, 0, NULL));
        for (uint64_t i = 0; i < CTS_PING_WINDOW; ++i) {
            cts_ping_recv(&pair, i);
        }
    }
}

CTS_CASE(shared_worker,
         .about = "Threads share a serialized worker under a lock, and a "
                  "multi-threaded one without, if an iface opens on it.",
         .rules = "MT-03 MT-05", .params = "serialized multi",
         .setup = CTS_SETUP_NOTHING, .ranks = 1);

static unsigned count_call(void *calls)
{
    ++*(_Atomic unsigned *)calls;
    return 0;
}

static CTS_PER_JOB _Atomic unsigned all_calls[THREADS];

/* Thread 0 progresses, while the others make the thread-safe calls. */
static void *race_with_progress(void *arg)
{
    thread_group_t *group      = arg;
    const cts_entity_t *entity = cts_entity(group->t);
    unsigned index             = await_all_threads(group);
    _Atomic unsigned *calls    = &all_calls[index];

    if (index == 0) {
        cts_await_idle("MT-04", "await-thread", "the other threads",
                       (uct_worker_progress(entity->worker),
                        group->finished == THREADS - 1));
        return NULL;
    }
    for (unsigned round = 0; round < 400; ++round) {
        uct_worker_cb_id_t id = UCS_CALLBACKQ_ID_NULL;
        unsigned before       = *calls;

        uct_iface_progress_disable(entity->iface,
                                   BOTH | UCT_PROGRESS_THREAD_SAFE);
        uct_worker_progress_register_safe(entity->worker, count_call,
                                          (void *)calls, 0, &id);
        uct_iface_progress_enable(entity->iface,
                                  BOTH | UCT_PROGRESS_THREAD_SAFE);
        if (round % 7 == 0) {
            cts_await_idle("MT-04", "await-added-callback",
                           "a callback that another thread added",
                           *calls > before + 2);
        }
        uct_worker_progress_unregister_safe(entity->worker, &id);
    }
    ++group->finished;
    return NULL;
}

static unsigned total_calls(void)
{
    unsigned total = 0;

    for (size_t i = 0; i < THREADS; ++i) {
        total += all_calls[i];
    }
    return total;
}

static void safe_calls(cts_t *t)
{
    cts_pair_t pair      = cts_pair_open(t, cts_entity(t));
    thread_group_t group = {.t = t};
    unsigned calls;

    cts_ping(&pair, 0);
    run_thread_group(&group, race_with_progress);
    cts_progress();
    calls = total_calls();

    /* Each thread's last call enabled the iface, and removed its callback. */
    exchange_pings(&pair, 1, 16);
    cts_progress();
    cts_check("MT-04", "removed-runs", total_calls() == calls,
              "a removed callback still runs");
}

static void serialized(cts_t *t, cts_entity_params_t *params)
{
    params->thread_mode = UCS_THREAD_MODE_SERIALIZED;
}

CTS_CASE(safe_calls,
         .about = "The thread-safe calls race with progress, and all take "
                  "effect.",
         .rules = "MT-04", .setup = CTS_SETUP_IFACE, .ranks = 1,
         .prepare = serialized);

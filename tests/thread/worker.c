/* Threads on one worker. */
#include "crew.h"

#include <uct-cts/process.h>

#define BOTH (UCT_PROGRESS_SEND | UCT_PROGRESS_RECV)

/* An iface without a lock survives about half of them. */
#define RACES 16

static bool take_turn(const crew_t *crew, uint64_t number)
{
    bool accepted;

    if (crew->lock != NULL) {
        pthread_mutex_lock(crew->lock);
    }
    accepted = cts_ping_try_send(crew->path, number);
    uct_worker_progress(crew->path->entity->worker);
    if (crew->lock != NULL) {
        pthread_mutex_unlock(crew->lock);
    }
    return accepted;
}

static void *send_share(void *arg)
{
    crew_t *crew = arg;

    for (uint64_t i = line_up(crew); i < CTS_PING_WINDOW; i += THREADS) {
        cts_await_idle("MT-03", "await-accepted", "a probe to be accepted",
                       take_turn(crew, i));
    }
    return NULL;
}

typedef struct overlap {
    uct_completion_t comp;
    const cts_pair_t *path;
    pthread_t thread;
    _Atomic bool returned;
} overlap_t;

static void *intrude(void *arg)
{
    overlap_t *overlap = arg;

    cts_await_idle("MT-03", "await-accepted", "a probe to be accepted",
                   take_turn(&(crew_t){.path = overlap->path}, 1));
    overlap->returned = true;
    return NULL;
}

/* A worker with a lock keeps the other thread out until this gives up. */
static void admit_intruder(uct_completion_t *comp)
{
    overlap_t *overlap = (overlap_t *)comp;
    double end         = cts_now() + (0.5 * cts_time_scale());

    start_thread(&overlap->thread, intrude, overlap);
    cts_await_idle("MT-03", "await-thread", "the other thread",
                   overlap->returned || (cts_now() > end));
}

/* Leaves no room for luck: one thread sends and progresses while the other is
 * inside progress. */
static void force_overlap(cts_t *t, const cts_pair_t *path)
{
    overlap_t overlap = {{admit_intruder, 1, UCS_OK}, path};
    cts_call_t call   = {.op     = CTS_PUT_ZCOPY,
                         .ep     = path->ep,
                         .local  = cts_iov(path->source, 0, 8),
                         .region = path->region,
                         .comp   = &overlap.comp};

    if ((cts_usable_ops(t, CTS_BIT(call.op)) != 0) &&
        (cts_call_post(&call) == UCS_INPROGRESS)) {
        cts_await("MT-03", "await-completion", "a completion",
                  overlap.comp.count == 0);
        pthread_join(overlap.thread, NULL);
        cts_ep_flush(path->ep);
        cts_ping_recv(path, 1);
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
    cts_pair_t path;
    crew_t crew = {.t = t, .path = &path, .lock = multi ? NULL : &lock};

    cts_log_allow();
    entity = cts_entity_open(cts_resource(t), &params);
    cts_log_forbid();
    cts_check("MT-03", "wrong-status", multi || (status == UCS_OK),
              "uct_iface_open gave %s", cts_status_fact(status));
    for (unsigned race = 0; (status == UCS_OK) && (race < (multi ? RACES : 1));
         ++race) {
        path = cts_pair_open(t, entity);
        if (multi && (race == 0)) {
            force_overlap(t, &path);
        }
        run_crew(&crew, send_share);
        cts_await("MT-03", "await-ep-flush", "the endpoint to be flushed",
                  uct_ep_flush(path.ep, 0, NULL) == UCS_OK);
        for (uint64_t i = 0; i < CTS_PING_WINDOW; ++i) {
            cts_ping_recv(&path, i);
        }
    }
}

CTS_CASE(shared_worker,
         .about = "Threads share a serialized worker under a lock, and a "
                  "multi-threaded one without, if an iface opens on it.",
         .rules = "MT-03", .params = "serialized multi",
         .setup = CTS_SETUP_NOTHING, .ranks = 1);

static unsigned count_call(void *calls)
{
    ++*(_Atomic unsigned *)calls;
    return 0;
}

static void *race_with_progress(void *arg)
{
    static _Atomic unsigned all_calls[THREADS];
    crew_t *crew               = arg;
    const cts_entity_t *entity = cts_entity(crew->t);
    unsigned index             = line_up(crew);
    _Atomic unsigned *calls    = &all_calls[index];

    if (index == 0) {
        cts_await_idle("MT-04", "await-thread", "the other threads",
                       (uct_worker_progress(entity->worker),
                        crew->finished == THREADS - 1));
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
    crew->memory = (void *)all_calls;
    ++crew->finished;
    return NULL;
}

static unsigned total_calls(const _Atomic unsigned *calls)
{
    unsigned total = 0;

    for (size_t i = 0; i < THREADS; ++i) {
        total += calls[i];
    }
    return total;
}

static void safe_calls(cts_t *t)
{
    cts_pair_t path = cts_pair_open(t, cts_entity(t));
    crew_t crew     = {.t = t};
    unsigned calls;

    cts_ping(&path, 0);
    run_crew(&crew, race_with_progress);
    cts_progress();
    calls = total_calls(crew.memory);

    /* Each thread's last call enabled the iface, and removed its callback. */
    stream_probes(&path, 1, 16);
    cts_progress();
    cts_check("MT-04", "removed-runs", total_calls(crew.memory) == calls,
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

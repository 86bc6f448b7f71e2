/* Workers, and the callbacks that a program adds to their progress. */
#include <uct-cts/process.h>

#define CALLBACKS 40

static unsigned count_call(void *calls)
{
    ++*(unsigned *)calls;
    return 0;
}

static void worker_round(cts_t *t, void *arg)
{
    static const ucs_thread_mode_t modes[] = {UCS_THREAD_MODE_SINGLE,
                                              UCS_THREAD_MODE_SERIALIZED,
                                              UCS_THREAD_MODE_MULTI};

    for (size_t i = 0; i < CTS_COUNT(modes); ++i) {
        uct_worker_h worker = NULL;

        cts_context("thread mode %d", modes[i]);
        cts_check_ok("PROG-01", uct_worker_create(cts_entity(t)->async,
                                                  modes[i], &worker));
        cts_check("PROG-02", "false-events", uct_worker_progress(worker) == 0,
                  "an empty worker reports events");
        uct_worker_destroy(worker);
    }
}

static void workers(cts_t *t)
{
    cts_check_steady(t, "PROG-01", 4, worker_round, NULL);
}

CTS_CASE(workers,
         .about = "Workers of each thread mode come and go, and leave nothing.",
         .rules = "PROG-01 PROG-02", .setup = CTS_SETUP_MD, .ranks = 1);

/* Every `step`-th callback must run in each progress, and no other. With a step
 * of 0, none may. */
static void expect_calls(unsigned *calls, size_t step)
{
    /* A change takes effect within a progress or two. */
    for (unsigned i = 0; i < 4; ++i) {
        cts_progress();
    }
    for (size_t i = 0; i < CALLBACKS; ++i) {
        calls[i] = 0;
    }
    for (unsigned round = 0; round < 300; ++round) {
        cts_progress();
    }
    for (size_t i = 0; i < CALLBACKS; ++i) {
        cts_check("PROG-08", "callback-runs",
                  calls[i] == (((step > 0) && (i % step == 0)) ? 300 : 0),
                  "callback %zu ran %u times in 300 calls of progress", i,
                  calls[i]);
    }
}

static void callbacks(cts_t *t)
{
    uct_worker_h worker = cts_entity(t)->worker;
    unsigned calls[CALLBACKS], strays = 0;
    uct_worker_cb_id_t ids[CALLBACKS], id;

    for (size_t i = 0; i < CALLBACKS; ++i) {
        calls[i] = 0;
        ids[i]   = UCS_CALLBACKQ_ID_NULL;
        uct_worker_progress_unregister_safe(worker, &ids[i]);
        uct_worker_progress_register_safe(worker, count_call, &calls[i],
                                          (i % 2) ? UCS_CALLBACKQ_FLAG_FAST : 0,
                                          &ids[i]);
        cts_check("PROG-08", "id-unset", ids[i] != UCS_CALLBACKQ_ID_NULL,
                  "the id was not set");
        id = ids[i];
        uct_worker_progress_register_safe(worker, count_call, &strays, 0,
                                          &ids[i]);
        cts_check("PROG-08", "id-replaced", ids[i] == id,
                  "an id that was in use was replaced");
    }
    expect_calls(calls, 1);

    /* First two of every three are removed, and then all. */
    for (size_t keep = 3, pass = 0; pass < 2; keep = 0, ++pass) {
        for (size_t i = 0; i < CALLBACKS; ++i) {
            if ((keep == 0) || (i % keep != 0)) {
                uct_worker_progress_unregister_safe(worker, &ids[i]);
                cts_check("PROG-08", "id-not-reset",
                          ids[i] == UCS_CALLBACKQ_ID_NULL,
                          "the id was not reset");
            }
        }
        expect_calls(calls, keep);
    }
    cts_check("PROG-08", "id-reused", strays == 0,
              "a callback was added under an id in use");
}

CTS_CASE(callbacks,
         .about = "Each added callback runs once in each progress, until it is "
                  "removed.",
         .rules = "PROG-08", .setup = CTS_SETUP_IFACE, .ranks = 1);

typedef struct callback {
    uct_worker_h worker;
    uct_worker_cb_id_t id;
    unsigned calls;
} callback_t;

static unsigned remove_itself(void *arg)
{
    callback_t *callback = arg;

    ++callback->calls;
    uct_worker_progress_unregister_safe(callback->worker, &callback->id);
    return 1;
}

static void once_round(cts_t *t, void *arg)
{
    uct_worker_h worker       = cts_entity(t)->worker;
    uct_worker_cb_id_t ids[2] = {UCS_CALLBACKQ_ID_NULL, UCS_CALLBACKQ_ID_NULL};
    callback_t callback       = {worker, UCS_CALLBACKQ_ID_NULL};
    unsigned once = 0, cancelled = 0, events = 0;

    uct_worker_progress_register_safe(worker, count_call, &once,
                                      UCS_CALLBACKQ_FLAG_ONESHOT, &ids[0]);
    uct_worker_progress_register_safe(worker, count_call, &cancelled,
                                      UCS_CALLBACKQ_FLAG_ONESHOT, &ids[1]);
    uct_worker_progress_register_safe(worker, remove_itself, &callback, 0,
                                      &callback.id);
    uct_worker_progress_unregister_safe(worker, &ids[1]);
    for (unsigned i = 0; i < 8; ++i) {
        events += uct_worker_progress(worker);
    }
    cts_check_equal("PROG-08", "oneshot-runs", once, 1);
    cts_check_equal("PROG-08", "cancelled-runs", cancelled, 0);
    cts_check_equal("PROG-08", "removed-runs", callback.calls, 1);
    cts_check("PROG-02", "event-uncounted", events > 0,
              "progress hides the event of a callback");
}

static void short_lived(cts_t *t)
{
    cts_check_steady(t, "PROG-08", 16, once_round, NULL);
}

CTS_CASE(short_lived,
         .about = "A one-shot callback, or one that removes itself, runs once; "
                  "a cancelled one, never.",
         .rules = "PROG-08 PROG-02", .setup = CTS_SETUP_MD, .ranks = 1);

/* UCP's puts and gets, and how flush and fence order them. */
#include "payload.h"
#include "window.h"

#include <stdlib.h>

#define FENCE_ROUNDS 50

/* A put or a get, and its place in the window. */
typedef struct access {
    payload_t payload;
    size_t offset;
    ucs_status_ptr_t request;
} access_t;

typedef struct plan {
    window_t window;
    access_t *accesses;
    size_t count;
} plan_t;

/* One access of each length, at any alignment, with guard bytes between. */
static plan_t plan_accesses(app_t *app, payload_size_t size)
{
    plan_t plan     = {0};
    size_t *lengths = payload_lengths(app->t, CTS_EACH_OP, size, &plan.count);
    size_t end      = CTS_GUARD_SIZE;

    plan.accesses = cts_alloc(plan.count * sizeof(*plan.accesses));
    for (size_t i = 0; i < plan.count; ++i) {
        plan.accesses[i] = (access_t){
                .payload = {lengths[i], cts_mix(cts_seed(app->t), i)},
                .offset  = end};
        end += lengths[i] + CTS_GUARD_SIZE;
    }
    free(lengths);
    plan.window = window_open(app, end);
    return plan;
}

static access_t *describe(const plan_t *plan, size_t index, const char *verb)
{
    access_t *access = &plan->accesses[index];

    cts_context("a %s of %zu bytes", verb, access->payload.length);
    cts_context_fact("op", "%s", verb);
    payload_set_facts(&access->payload);
    return access;
}

static void check_window(const plan_t *plan)
{
    const window_t *window = &plan->window;

    window_check_guard(window, 0, CTS_GUARD_SIZE);
    for (size_t i = 0; i < plan->count; ++i) {
        const access_t *put = describe(plan, i, "put");
        size_t length       = put->payload.length;
        const char *wrong   = cts_memory_diagnose(window->memory,
                                                  window_at(window, put->offset),
                                                  length, put->payload.seed, 0);

        cts_check(NULL, "wrong-data", wrong == NULL, "%s", wrong);
        window_check_guard(window, put->offset + length, CTS_GUARD_SIZE);
    }
}

static void finish_all(plan_t *plan, const char *verb)
{
    for (size_t i = 0; i < plan->count; ++i) {
        access_t *access = describe(plan, i, verb);

        app_finish(access->request, "an operation");
        payload_check_and_free(&access->payload);
    }
}

/* Once the flush has returned, the initiator makes no more progress. */
static void put_all(plan_t *plan)
{
    window_t *window = &plan->window;
    app_t *app       = window->app;

    describe(plan, 0, "put");
    if (cts_is(app->t, CTS_INITIATOR)) {
        for (size_t i = 0; i < plan->count; ++i) {
            access_t *put = describe(plan, i, "put");

            payload_make_source(app->t, &put->payload,
                                cts_instance(app->t)->local);
            put->request = ucp_put_nbx(
                    app->ep, payload_buffer(&put->payload), put->payload.length,
                    window->address + put->offset, window->rkey, APP_PLAIN);
        }
        finish_all(plan, "put");
        app_finish(ucp_ep_flush_nbx(app->ep, APP_PLAIN), "a flush");
    }
    cts_barrier(app->t);
    if (cts_is(app->t, CTS_TARGET)) {
        check_window(plan);
    }
    cts_barrier_idle(app->t);
}

static void get_all(plan_t *plan)
{
    window_t *window = &plan->window;
    app_t *app       = window->app;

    describe(plan, 0, "get");
    if (cts_is(app->t, CTS_INITIATOR)) {
        for (size_t i = 0; i < plan->count; ++i) {
            access_t *get = describe(plan, i, "get");

            payload_make_destination(app->t, &get->payload,
                                     cts_instance(app->t)->local);
            get->request = ucp_get_nbx(
                    app->ep, payload_buffer(&get->payload), get->payload.length,
                    window->address + get->offset, window->rkey, APP_PLAIN);
        }
        finish_all(plan, "get");
    }
    cts_barrier(app->t);
}

void window_sweep_rma(app_t *app)
{
    cts_set_rule("UCP-06");
    for (payload_size_t size = PAYLOAD_SHORT; size <= PAYLOAD_LONG; ++size) {
        plan_t plan = plan_accesses(app, size);

        put_all(&plan);
        get_all(&plan);
        window_close(&plan.window);
        free(plan.accesses);
    }
}

static void put_get(cts_t *t)
{
    app_t *app = app_connect(t, &(app_params_t){UCP_FEATURE_RMA});
    bool used;

    window_sweep_rma(app);
    used = app_has_carried(app, 1);
    app_close(app);
    if (!used) {
        cts_skip(
                "unused-for-rma",
                "this UCP puts and gets such memory over the helper transport");
    }
}

APP_CASE(put_get,
         .about = "Puts of each length are in place after a flush, and gets "
                  "bring them back.",
         .rules = "UCP-06", .params = WINDOW_PARAMS,
         .each = CTS_EACH_MEMORY | CTS_EACH_SIZE_VARIANT |
                 CTS_EACH_QUEUE_VARIANT,
         .needs.also = "ucp-rma ucp-helper ucp-no-duplicates");

/* The window holds two words and then data. The put before the fence writes
 * from the second word on. The one after it sets both words to the round. */
#define WORD sizeof(uint64_t)

static void put_round(const window_t *window, uint64_t round, size_t length)
{
    app_t *app       = window->app;
    payload_t data   = {WORD + length, cts_mix(cts_seed(app->t), round)};
    uint64_t words[] = {round, round};
    ucs_status_ptr_t first, second;

    payload_make_source(app->t, &data, &cts_host_memory);
    first = ucp_put_nbx(app->ep, payload_buffer(&data), data.length,
                        window->address + WORD, window->rkey, APP_PLAIN);
    cts_check_ok("UCP-08", ucp_worker_fence(app->worker));
    second = ucp_put_nbx(app->ep, words, sizeof(words), window->address,
                         window->rkey, APP_PLAIN);
    app_finish(first, "a put");
    app_finish(second, "a put");
    payload_check_and_free(&data);
    app_finish(ucp_worker_flush_nbx(app->worker, APP_PLAIN), "a flush");
}

static void await_round(const window_t *window, uint64_t round, size_t length)
{
    _Atomic uint64_t *words = window_at(window, 0);
    const char *wrong;

    cts_await("UCP-08", "await-data", "the put after the fence",
              words[0] == round);
    wrong = cts_memory_diagnose(window->memory, window_at(window, 2 * WORD),
                                length,
                                cts_mix(cts_seed(window->app->t), round), WORD);
    cts_check("UCP-08", "overtaken", wrong == NULL,
              "a put overtook the one before the fence: %s", wrong);
}

static void check_last_writer(const window_t *window, uint64_t round)
{
    const uint64_t *words = window_at(window, 0);

    cts_check("UCP-08", "overtaken", words[1] == round,
              "the put before the fence overwrote the one after it");
}

static void fenced_puts(cts_t *t)
{
    app_t *app    = app_connect(t, &(app_params_t){UCP_FEATURE_RMA});
    size_t most   = 60000;
    uint64_t dice = cts_seed(t);
    window_t window;

    cts_set_rule("UCP-08");
    window = window_open(app, (2 * WORD) + most);
    for (uint64_t round = 1; round <= FENCE_ROUNDS; ++round) {
        size_t length = cts_random_in(&dice, 1, (round % 2 == 0) ? most : 64);

        cts_context("%zu bytes", length);
        if (cts_is(t, CTS_INITIATOR)) {
            put_round(&window, round, length);
        }
        if (cts_is(t, CTS_TARGET)) {
            await_round(&window, round, length);
        }
        cts_barrier(t);
        if (cts_is(t, CTS_TARGET)) {
            check_last_writer(&window, round);
        }
        cts_barrier(t);
    }
    window_close(&window);
    app_close(app);
}

APP_CASE(fenced_puts,
         .about = "A put after a fence does not overtake one before it.",
         .rules = "UCP-08", .params = WINDOW_PARAMS,
         .needs.also = "active-messages ucp-no-duplicates");

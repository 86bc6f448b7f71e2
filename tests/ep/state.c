/* Checking an endpoint, and destroying one that is in use. */
#include "../flow_helpers.h"

#include <uct-cts/endpoint.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>
#include <uct-cts/ranks.h>

#define IN_FLIGHT_MAX 4096

typedef struct counted {
    uct_completion_t comp;
    _Atomic unsigned calls;
} counted_t;

static void count_call(uct_completion_t *comp)
{
    ++((counted_t *)comp)->calls;
}

/* Gives how many returned INPROGRESS. */
static size_t fill_with_zcopy(const cts_pair_t *pair, counted_t *counters)
{
    size_t length = CTS_MIN(
            cts_op_limits(&pair->entity->attr, CTS_AM_ZCOPY).max, 64 * CTS_KIB);
    cts_buffer_t *source = cts_buffer_create(
            pair->entity, &(cts_buffer_params_t){.length = length});
    cts_call_t call     = {.op    = CTS_AM_ZCOPY,
                           .ep    = pair->ep,
                           .local = cts_iov(source, 0, length),
                           .id    = pair->id};
    ucs_status_t status = UCS_OK;
    size_t count        = 0;

    for (size_t i = 0; (i < IN_FLIGHT_MAX) && (status >= UCS_OK); ++i) {
        counters[count].comp = (uct_completion_t){count_call, 1, UCS_OK};
        call.comp            = &counters[count].comp;
        status               = cts_call(&call);
        count += status == UCS_INPROGRESS;
    }
    return count;
}

static void destroy_in_flight(cts_t *t)
{
    static CTS_PER_JOB counted_t counters[IN_FLIGHT_MAX];
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));
    size_t count    = 0;

    cts_ping(&pair, 0);
    count_messages(pair.entity, pair.id, NULL);
    pair.entity->errors.expected = true;
    cts_abandon_traffic(t);
    cts_log_allow();
    cts_barrier_idle(t);
    if (pair.sends) {
        count = fill_with_zcopy(&pair, counters);
    }
    cts_barrier_idle(t);
    if (pair.sends) {
        cts_ep_close(pair.entity, pair.ep);
    }
    for (unsigned pass = 0; pass < 2; ++pass) {
        for (size_t i = 0; i < count; ++i) {
            cts_check("EP-10", "completion-runs",
                      (counters[i].calls == 1) && (counters[i].comp.count == 0),
                      "%s, completion %zu of %zu has run %u times",
                      (pass == 0) ? "when uct_ep_destroy returns" : "later",
                      i + 1, count, counters[i].calls);
        }
        cts_progress_for(0.001);
        cts_barrier(t);
    }
}

CTS_CASE(destroy_in_flight,
         .about = "Destroying an endpoint completes its zero-copy messages "
                  "then, and not later.",
         .rules = "EP-10", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .needs.any_op = CTS_BIT(CTS_AM_ZCOPY));

static void check_once(const cts_pair_t *pair, counted_t *counter)
{
    ucs_status_t status;

    if (counter != NULL) {
        *counter = (counted_t){{count_call, 1, UCS_OK}};
        cts_log_allow();
    }
    cts_await(
            NULL, "await-check-accepted", "uct_ep_check to be accepted",
            (status = uct_ep_check(pair->ep, 0, (uct_completion_t *)counter)) !=
                    UCS_ERR_NO_RESOURCE);
    cts_check(NULL, "wrong-status", status >= UCS_OK, "uct_ep_check gave %s",
              cts_status_fact(status));
    if (counter != NULL) {
        cts_log_forbid();
        cts_await(NULL, "await-check", "the check to complete",
                  (status == UCS_OK) || (counter->calls > 0));
        cts_ep_flush(pair->ep);
        cts_check_equal(NULL, "completion-runs", counter->calls,
                        status == UCS_INPROGRESS);
        cts_check_equal(NULL, "completion-count", counter->comp.count,
                        status == UCS_OK);
        cts_check_ok(NULL, counter->comp.status);
    }
}

static void check_live_peer(cts_t *t)
{
    cts_pair_t pair = cts_pair_open(t, cts_entity(t));
    counted_t counter;

    /* A check that shows as a message of any id is left in one of these. */
    for (uint8_t id = pair.id + 1; (pair.inbox != NULL) && (id < UCT_AM_ID_MAX);
         ++id) {
        cts_inbox_open(pair.entity, id);
    }
    pair.entity->errors.expected = true;
    cts_set_rule(cts_param_is(t, "completion") ? "EP-12" : "EP-11");
    for (uint64_t round = 0; round < 8; ++round) {
        /* The first check comes while the connection may still be forming. */
        if (round > 0) {
            cts_ping(&pair, round);
        }
        for (uint64_t i = 0; pair.sends && (i <= round); ++i) {
            check_once(&pair, cts_param_is(t, "completion") ? &counter : NULL);
        }
    }
    cts_ping(&pair, 8);
    cts_progress_for(0.001);
    cts_check("EP-11", "healthy-peer-error", pair.entity->errors.count == 0,
              "the error handler was called with %s",
              cts_status_fact(pair.entity->errors.status));
    cts_check("EP-11", "check-delivered",
              (pair.inbox == NULL) || (cts_inbox_count(cts_inbox(t)) +
                                               cts_inbox_count(pair.inbox) ==
                                       0),
              "a check reached an active message handler");
}

CTS_CASE(check_live_peer,
         .about = "Checking a live peer succeeds, and disturbs neither side.",
         .rules = "EP-11 EP-12", .params = "plain completion",
         .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .each        = CTS_EACH_FAILURE_VARIANT,
         .needs.iface = UCT_IFACE_FLAG_EP_CHECK);

static void check_and_destroy(cts_t *t, void *arg)
{
    cts_pair_t pair   = *(cts_pair_t *)arg;
    counted_t counter = {{count_call, 1, UCS_OK}};

    cts_pair_connect(&pair);
    if (pair.sends) {
        ucs_status_t status = uct_ep_check(pair.ep, 0, &counter.comp);

        cts_ep_close(pair.entity, pair.ep);
        cts_check_equal(NULL, "completion-runs", counter.calls,
                        status == UCS_INPROGRESS);
    }
    cts_barrier_idle(t);
    if (!pair.sends && (pair.ep != NULL)) {
        cts_ep_close(pair.entity, pair.ep);
    }
    cts_progress_for(0.001);
    cts_barrier(t);
}

static void check_while_connecting(cts_t *t)
{
    cts_pair_t pair = cts_pair_prepare(t, cts_entity(t), 0, cts_ranks(t) - 1);

    cts_entity(t)->errors.expected = true;
    cts_abandon_traffic(t);
    cts_log_allow();
    cts_check_steady(t, "EP-10", 2, check_and_destroy, &pair);
}

CTS_CASE(check_while_connecting,
         .about = "Destroying a new endpoint completes its check, and leaks "
                  "nothing.",
         .rules = "EP-10", .setup = CTS_SETUP_IFACE, .flags = CTS_CONNECTS,
         .each        = CTS_EACH_FAILURE_VARIANT,
         .needs.iface = UCT_IFACE_FLAG_EP_CHECK);

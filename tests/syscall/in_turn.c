/*
 * Counts the calls that UCX makes to the C library in the scenario, and then
 * makes each fail in turn. A trial is RANK:FUNCTION:NUMBER:ERROR.
 */
#include "calls.h"

#include <uct-cts/config.h>
#include <uct-cts/scenario.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FUNCTIONS_MAX 64
#define POLLS_MAX     4

#define IN_TURN(_flags) CTS_SCENARIO(_flags), .needs.also = "scenario one-host"

/* The calls that are counted, and which of their errors the case takes. */
static CTS_PER_JOB const call_t *calls;
static CTS_PER_JOB bool harmless;

static CTS_PER_JOB atomic_bool is_counting;
static CTS_PER_JOB atomic_uint counts[FUNCTIONS_MAX];

static CTS_PER_JOB struct {
    const call_t *call;
    unsigned number;
    int error;
    atomic_bool has_failed;
    atomic_bool is_relieved;
} victim;

int call_error(const char *name)
{
    for (const call_t *call = calls;
         is_counting && (call->intercept.name != NULL); ++call) {
        if ((strcmp(call->intercept.name, name) == 0) &&
            (++counts[call - calls] == victim.number) &&
            (call == victim.call)) {
            victim.has_failed = true;
            errno             = victim.error;
            return victim.error;
        }
    }
    return 0;
}

static const char *error_name(int error)
{
#define NAME(_error) [_error]        = #_error
    static const char *const names[] = {
            NAME(EADDRINUSE),   NAME(EADDRNOTAVAIL), NAME(EAGAIN),
            NAME(ECONNABORTED), NAME(ECONNREFUSED),  NAME(ECONNRESET),
            NAME(EINTR),        NAME(EMFILE),        NAME(ENETUNREACH),
            NAME(ENOBUFS),      NAME(ENODEV),        NAME(ENOMEM),
            NAME(ENOSPC),       NAME(ENOTCONN),      NAME(ETIMEDOUT)};

    return (error == PARTIAL) ? "partial" : names[error];
}

static const int *errors_of(const call_t *call)
{
    return harmless ? call->harmless : call->errors;
}

static const char *role_name(const cts_t *t)
{
    return cts_is(t, CTS_INITIATOR) ? "initiator" : "target";
}

static void count_until_close(cts_t *t, cts_scenario_step_t step,
                              cts_entity_t *entity)
{
    is_counting = step < CTS_SCENARIO_RECOVER;
}

static void intercept_all(const call_t *list)
{
    cts_intercept_t intercepts[FUNCTIONS_MAX] = {0};

    for (size_t i = 0; list[i].intercept.name != NULL; ++i) {
        intercepts[i] = list[i].intercept;
    }
    cts_intercept(intercepts);
}

/* A first run makes UCX allocate what it keeps for good. */
static void prepare(cts_t *t, const call_t *list, bool only_harmless)
{
    calls    = list;
    harmless = only_harmless;

    /* This loads the transport's module. */
    cts_component(cts_resource(t)->component);
    intercept_all(system_calls);
    intercept_all(allocations);
    heap_watch();
    cts_scenario_run(t, &(cts_scenario_t){.lists_resources = true});
}

static void list_trials(cts_t *t, const call_t *list, bool only_harmless)
{
    unsigned total = 0, of_target;

    prepare(t, list, only_harmless);
    cts_scenario_run(t, &(cts_scenario_t){.on_step         = count_until_close,
                                          .lists_resources = true});
    for (const call_t *call = calls; call->intercept.name != NULL; ++call) {
        unsigned count = counts[call - calls];

        count = call->is_polled ? CTS_MIN(count, (unsigned)POLLS_MAX) : count;
        for (const int *error = errors_of(call); *error != 0; ++error) {
            for (unsigned number = 1; number <= count; ++number, ++total) {
                cts_trial_add(t, "%s:%s:%u:%s", role_name(t),
                              call->intercept.name, number, error_name(*error));
            }
        }
    }
    of_target = total;
    cts_bcast(t, CTS_TARGET, &of_target, sizeof(of_target));
    if ((cts_rank(t) == 0) && (total + of_target == 0)) {
        cts_skip("not-used", "makes none of these calls");
    }
}

static void choose_victim(cts_t *t)
{
    char *words = cts_format("%s", cts_trial(t)), *rest = words;
    bool is_mine         = strcmp(strsep(&rest, ":"), role_name(t)) == 0;
    const char *function = strsep(&rest, ":");
    const call_t *call   = calls;

    victim.number = strtoul(strsep(&rest, ":"), NULL, 10);
    while (strcmp(call->intercept.name, function) != 0) {
        ++call;
    }
    for (const int *error = errors_of(call); *error != 0; ++error) {
        victim.error =
                (strcmp(error_name(*error), rest) == 0) ? *error : victim.error;
    }
    victim.call = is_mine ? call : NULL;
    free(words);
}

/* One call fails once, so it excuses one call of UCT. */
static bool relieve(void)
{
    return victim.has_failed && !atomic_exchange(&victim.is_relieved, true);
}

/* Gives how many more heap blocks UCX holds afterwards. */
static size_t run_with_victim(cts_t *t)
{
    size_t blocks = heap_blocks();

    for (size_t i = 0; i < FUNCTIONS_MAX; ++i) {
        counts[i] = 0;
    }
    victim.has_failed = victim.is_relieved = false;
    cts_scenario_run(t,
                     &(cts_scenario_t){.may_be_unreachable = !harmless,
                                       .lists_resources    = true,
                                       .on_step            = count_until_close,
                                       .relieve = harmless ? NULL : relieve});
    cts_barrier_idle(t);
    return heap_blocks() - CTS_MIN(blocks, heap_blocks());
}

static void run_trial(cts_t *t, const call_t *list, bool only_harmless)
{
    size_t leaked, of_peer;

    prepare(t, list, only_harmless);
    choose_victim(t);
    leaked = run_with_victim(t);

    /* A table that replaces a block from before the count does so only once. */
    cts_oob_send(t, cts_peer(t), &leaked, sizeof(leaked));
    cts_oob_recv(t, cts_peer(t), &of_peer, sizeof(of_peer));
    if (leaked + of_peer > 0) {
        size_t again = run_with_victim(t);

        leaked = CTS_MIN(leaked, again);
    }
    cts_expect(NULL, "leak", leaked == 0, "leaked %s %s",
               cts_fact("blocks", "%zu", leaked),
               cts_fact("leaked", "heap blocks"));
    if ((victim.call != NULL) && !victim.has_failed) {
        cts_skip("not-reached", "did not make that call this time");
    }
}

#define IN_TURN_CASE(_name, _calls, _harmless, ...) \
    static void list_##_name(cts_t *t) \
    { \
        list_trials(t, _calls, _harmless); \
    } \
    static void _name(cts_t *t) \
    { \
        run_trial(t, _calls, _harmless); \
    } \
    CTS_CASE_ON_BOTH(_name, .trials = list_##_name, __VA_ARGS__)

IN_TURN_CASE(
        fails, system_calls, false,
        .about = "Each system call fails in turn, with no crash, hang, leak "
                 "or false success.",
        .rules = "HOST-07", .sample = 6, IN_TURN(CTS_CONNECTS));

IN_TURN_CASE(falls_short, system_calls, true,
             .about = "Each system call in turn is interrupted or does only a "
                      "part of its work, and all goes on.",
             .rules = "HOST-12", .sample = 6, IN_TURN(CTS_CONNECTS));

IN_TURN_CASE(allocation_fails, allocations, false,
             .about =
                     "Each allocation fails in turn, with no crash, hang, leak "
                     "or false success.",
             .rules = "HOST-08", .sample = 4, IN_TURN(CTS_ANY_MODE));

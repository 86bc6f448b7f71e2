/*
 * The host runs short of something as a step of the scenario begins. A trial is
 * STEP:RANK:SPARE, where SPARE is how much is left then. The shortage lasts
 * until a call fails, or until the scenario has made no headway for a moment.
 */
#include "limits.h"

#include <uct-cts/namespace.h>
#include <uct-cts/scenario.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Into how many parts the trials cut what a step takes. */
#define PARTS 8

static CTS_PER_JOB const limit_t *limit;
static CTS_PER_JOB atomic_bool is_short;

static char *trial_prefix(const cts_t *t, cts_scenario_step_t step)
{
    return cts_format("%s:%s:", cts_scenario_step_name(step),
                      limit->is_shared         ? "both" :
                      cts_is(t, CTS_INITIATOR) ? "initiator" :
                                                 "target");
}

static void add_trials(cts_t *t, cts_scenario_step_t step, size_t taken)
{
    char *prefix  = trial_prefix(t, step);
    size_t stride = (taken + PARTS - 1) / PARTS;

    for (size_t spare = 0; spare < taken; spare += stride) {
        cts_trial_add(t, "%s%zu", prefix, spare);
    }
    /* All but the end of it. */
    if (stride > 1) {
        cts_trial_add(t, "%s%zu", prefix, taken - CTS_MAX(stride / 256, 1UL));
    }
    free(prefix);
}

static CTS_PER_JOB size_t trial_count;

static void measure_step(cts_t *t, cts_scenario_step_t step,
                         cts_entity_t *entity)
{
    static CTS_PER_JOB size_t before;
    size_t now   = limit->used();
    size_t taken = (now - CTS_MIN(before, now)) + limit->used_briefly;

    cts_barrier_idle(t);
    if ((step > CTS_SCENARIO_OPEN) &&
        (!limit->is_shared || (cts_rank(t) == 0))) {
        add_trials(t, CTS_MIN(step - 1, CTS_SCENARIO_TRAFFIC), taken);
        trial_count += taken;
    }
    before = now;
}

static void list_trials(cts_t *t)
{
    size_t of_target;

    limit = limit_of(t);
    cts_scenario_run(t, &(cts_scenario_t){.on_step = measure_step});
    of_target = trial_count;
    cts_bcast(t, CTS_TARGET, &of_target, sizeof(of_target));
    if ((cts_rank(t) == 0) && (trial_count + of_target == 0)) {
        cts_skip("not-used", "takes nothing that this limit bounds");
    }
}

static void begin_shortage(cts_t *t, cts_scenario_step_t step,
                           cts_entity_t *entity)
{
    char *prefix  = trial_prefix(t, step);
    size_t length = strlen(prefix);
    bool begins   = strncmp(cts_trial(t), prefix, length) == 0;

    free(prefix);
    if (begins && (!limit->is_shared || (cts_rank(t) == 0))) {
        limit->impose(strtoul(cts_trial(t) + length, NULL, 10));
    }
    is_short |= begins;
    cts_barrier_idle(t);
}

static bool end_shortage(void)
{
    bool was_short = atomic_exchange(&is_short, false);

    if (was_short) {
        limit->lift();
    }
    return was_short;
}

static void runs_short(cts_t *t)
{
    limit = limit_of(t);
    cts_scenario_run(t, &(cts_scenario_t){.may_be_unreachable = true,
                                          .lists_resources    = true,
                                          .on_step            = begin_shortage,
                                          .relieve            = end_shortage,
                                          .patience           = 0.01});
    end_shortage();
    cts_barrier_idle(t);
    cts_check(NULL, "leak", !limit->is_shared || (limit->used() == 0),
              "leaked %s: %zu are still in use",
              cts_fact("leaked", "%s", limit->name), limit->used());
}

CTS_CASE_ON_BOTH(runs_short,
                 .about = "A shortage makes calls fail cleanly, and all works "
                          "once it is over.",
                 .rules = "HOST-05", .params = LIMIT_NAMES,
                 .enter = limit_enter, .trials = list_trials, .sample = 6,
                 CTS_SCENARIO(CTS_ANY_MODE), .needs.also = "scenario one-host");

static void enter_small_shm(cts_t *t)
{
    cts_unshare_together(t, CLONE_NEWNS);
    cts_mount("tmpfs", "/dev/shm", "size=1m");
}

static void offered_opens(cts_t *t)
{
    size_t count;
    cts_resource_t *offered;

    cts_log_allow();
    offered = cts_resources_like(cts_resource(t), &count);
    for (size_t i = 0; i < count; ++i) {
        if (strcmp(offered[i].device, cts_resource(t)->device) == 0) {
            cts_entity_close(cts_entity_open(&offered[i], NULL));
        }
    }
    free(offered);
}

CTS_CASE(offered_opens,
         .about = "With a /dev/shm of 1 MiB, a transport opens or is not "
                  "offered.",
         .rules = "HOST-06", .ranks = 1, .enter = enter_small_shm,
         CTS_SCENARIO(0));

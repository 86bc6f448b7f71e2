#include "rank/rank.h"

#include <sched.h>
#include <uct-cts/process.h>

#define CLASHES 4096

/* On one core the two sides clash only when one is preempted, so one clash is
 * enough there. */
#define MIN_CLASHES  256
#define CPU_SECONDS  0.02
#define WALL_SECONDS 0.5
#define CLOCK_STEPS  256

/* On a loaded host, the other side may wait this long for a CPU. */
#define FIRST_CLASH_SECONDS 3

static CTS_PER_JOB cpu_set_t allowed;

/* The scheduler would leave two short-lived threads on one core. */
void cts_race_enter(unsigned index)
{
    cpu_set_t own;

    /* Kept, because a later thread inherits the narrowed set. */
    if ((CPU_COUNT(&allowed) == 0) &&
        (sched_getaffinity(0, sizeof(allowed), &allowed) != 0)) {
        return;
    }
    index %= CPU_COUNT(&allowed);
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &allowed) && (index-- == 0)) {
            CPU_ZERO(&own);
            CPU_SET(cpu, &own);
            sched_setaffinity(0, sizeof(own), &own);
            return;
        }
    }
}

bool cts_race_is_over(cts_race_t *race)
{
    double seconds;

    /* What the first step finds may have been done before the race began. */
    if (race->steps++ <= 1) {
        *race = (cts_race_t){0, race->steps, cts_now(), cts_cpu_time()};
    }
    if (race->clashes >= CLASHES) {
        return true;
    }
    if (race->steps % CLOCK_STEPS != 0) {
        return false;
    }
    seconds = (cts_now() - race->start) / cts_time_scale();
    if ((race->clashes == 0) && (seconds > FIRST_CLASH_SECONDS)) {
        cts_skip("no-race", "the two sides never ran at the same moment");
    }
    if ((race->clashes > 0) && (seconds > WALL_SECONDS)) {
        return true;
    }
    return (race->clashes >= ((CPU_COUNT(&allowed) < 2) ? 1 : MIN_CLASHES)) &&
           (cts_cpu_time() >
            race->cpu_start + (CPU_SECONDS * cts_time_scale()));
}

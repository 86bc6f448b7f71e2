#include "entity/entity.h"

#include "testbed/process.h"

#include <fnmatch.h>
#include <sched.h>
#include <string.h>

#define HURRY_SECONDS 0.1
#define HURRY_STEPS   100

/* Yielding is the quickest way to let a peer on the same core answer. But it
 * hands a whole time slice to any process that computes, whereas a sleeper gets
 * its core back at once. So after a slow yield, waits sleep for a while. */
#define YIELD_STEPS        200
#define SLOW_YIELD_SECONDS 1e-3
#define SLEEPY_SECONDS     50e-3
#define SLEEPY_SPIN_STEPS  8
#define MIN_PAUSE_SECONDS  10e-6
#define MAX_PAUSE_SECONDS  1e-3

static cts_pace_t pace = {.scale = 1.0, .hurry = ""};
static __thread double sleepy_until;

void cts_wait_set_pace(const cts_pace_t *new_pace)
{
    pace = *new_pace;
}

double cts_time_scale(void)
{
    return pace.scale;
}

static void give_way(const cts_wait_t *wait, double now)
{
    bool sleepy = now < sleepy_until;

    if (wait->idle_steps > (sleepy ? SLEEPY_SPIN_STEPS : YIELD_STEPS)) {
        double pause = MIN_PAUSE_SECONDS + ((now - wait->idle_since) / 8);

        cts_oob_sleep(CTS_MIN(pause, MAX_PAUSE_SECONDS));
    } else if (!sleepy) {
        sched_yield();
        if (cts_now() > now + SLOW_YIELD_SECONDS) {
            sleepy_until = now + SLEEPY_SECONDS;
        }
    }
}

static bool is_known_to_hang(const char *what)
{
    const char *context = cts_rank_state()->context;
    char message[CTS_MESSAGE_MAX], glob[CTS_MESSAGE_MAX];

    snprintf(message, sizeof(message), "%s%sgave up waiting for %s", context,
             (context[0] != '\0') ? ": " : "", what);
    for (const char *line = pace.hurry; *line != '\0';) {
        size_t length = strcspn(line, "\n");

        cts_copy(glob, CTS_MIN(length + 1, sizeof(glob)), line);
        if (fnmatch(glob, message, 0) == 0) {
            return true;
        }
        line += length + (line[length] == '\n');
    }
    return false;
}

bool cts_wait_has_expired(cts_wait_t *wait)
{
    double waited;

    if (wait->endless || (pace.patience == 0)) {
        return false;
    }
    if (wait->start == 0) {
        wait->start = cts_now();
    }
    waited = cts_now() - wait->start;

    /* The steps show that the rank itself was not starved of the CPU. */
    if (!wait->hurry_checked && (waited > HURRY_SECONDS * pace.scale) &&
        (wait->idle_steps > HURRY_STEPS)) {
        wait->hurry_checked = true;
        if (is_known_to_hang(wait->what)) {
            return true;
        }
    }
    return waited > pace.patience;
}

void cts_wait_turn(cts_wait_t *wait)
{
    double now;

    if (wait->progress && (cts_progress() != 0)) {
        wait->idle_steps = 0;
        return;
    }
    now = cts_now();
    if (wait->idle_steps++ == 0) {
        wait->idle_since = now;
    }
    give_way(wait, now);
}

void cts_wait_step(cts_wait_t *wait)
{
    if (cts_wait_has_expired(wait)) {
        cts_end(CTS_TIMEOUT, wait->rule, "gave up waiting for %s", wait->what);
    }
    cts_wait_turn(wait);
}

void cts_progress_for(double seconds)
{
    double end = cts_now() + (seconds * pace.scale);

    cts_progress();
    CTS_WAIT_UNTIL(cts_now() > end, .progress = true, .endless = true);
    cts_progress();
}

#include "model/defects.h"
#include "rank/rank.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

/* A wait that is known to hang gives up after this long. The idle steps show
 * that the rank itself was not starved of the CPU. */
#define EARLY_TIMEOUT_SECONDS 0.1
#define EARLY_TIMEOUT_STEPS   100

/* No step of a wait takes this long, unless the job was suspended. */
#define SUSPENDED_SECONDS 3.0

#define SPIN_SECONDS    20e-3
#define SPINS_PER_CLOCK 1024

/* Yielding is the quickest way to let a peer on the same core answer. But it
 * hands a whole time slice to any process that computes, whereas a sleeper gets
 * its core back at once. So after a slow yield, waits sleep for a while. */
#define YIELD_STEPS        200
#define SLOW_YIELD_SECONDS 1e-3
#define SLEEPY_SECONDS     50e-3
#define SLEEPY_SPIN_STEPS  8
#define MIN_PAUSE_SECONDS  10e-6
#define MAX_PAUSE_SECONDS  1e-3

static const cts_task_t no_task = {.time_scale = 1.0};
static const cts_task_t *task   = &no_task;

static __thread double sleepy_until;
static __thread uct_worker_h *workers;
static __thread size_t worker_count;
static __thread unsigned progress_depth;
static __thread unsigned long progress_rounds;
static __thread cts_progress_hook_t hook;
static __thread void *hook_arg;

void cts_wait_configure(const cts_task_t *new_task)
{
    task = new_task;
    hook = NULL;
}

double cts_time_scale(void)
{
    return task->time_scale;
}

void cts_progress_add(uct_worker_h worker)
{
    *CTS_APPEND(workers, worker_count) = worker;
}

void cts_progress_remove(uct_worker_h worker)
{
    size_t kept = 0;

    for (size_t i = 0; i < worker_count; ++i) {
        if (workers[i] != worker) {
            workers[kept++] = workers[i];
        }
    }
    worker_count = kept;
    if (kept == 0) {
        free(workers);
        workers = NULL;
    }
}

void cts_progress_hook(cts_progress_hook_t function, void *arg)
{
    hook     = function;
    hook_arg = arg;
}

unsigned cts_progress(void)
{
    unsigned events = 0;

    ++progress_rounds;
    ++progress_depth;
    for (size_t i = 0; i < worker_count; ++i) {
        events += uct_worker_progress(workers[i]);
    }
    if (hook != NULL) {
        events += hook(hook_arg);
    }
    --progress_depth;
    return events;
}

unsigned long cts_progress_rounds(void)
{
    return progress_rounds;
}

bool cts_is_progressing(void)
{
    return progress_depth > 0;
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

static bool is_known_to_hang(const cts_wait_t *wait)
{
    const cts_registry_t *registry = cts_registry();
    cts_finding_t finding = cts_finding_here(CTS_TIMEOUT, wait->rule, wait->id);

    snprintf(finding.message, sizeof(finding.message), "gave up waiting for %s",
             wait->what);
    for (size_t i = 0; i < registry->defect_count; ++i) {
        if ((task->known_hangs[i / 8] & (1 << (i % 8))) &&
            cts_defect_describes(registry->defects[i], &finding)) {
            return true;
        }
    }
    return false;
}

static double waited(cts_wait_t *wait)
{
    static __thread double last;
    double now = cts_now();

    if (wait->start == 0) {
        wait->start = now;
    } else if (now > last + SUSPENDED_SECONDS) {
        wait->start += now - last;
    }
    last = now;
    return now - wait->start;
}

static bool has_expired(cts_wait_t *wait)
{
    double seconds;

    if (wait->endless || (task->wait_timeout == 0)) {
        return false;
    }
    seconds = waited(wait);
    if (!wait->defects_checked &&
        (seconds > EARLY_TIMEOUT_SECONDS * task->time_scale) &&
        (wait->idle_steps > EARLY_TIMEOUT_STEPS)) {
        wait->defects_checked = true;
        if (is_known_to_hang(wait)) {
            return true;
        }
    }
    return seconds > task->wait_timeout / (wait->brief ? task->slow : 1);
}

/* Reading the clock would slow a timed loop, so spinning does it seldom. */
static bool keeps_spinning(cts_wait_t *wait)
{
    if (wait->spin && (wait->spins != UINT_MAX) &&
        (++wait->spins % SPINS_PER_CLOCK == 0) &&
        (waited(wait) > SPIN_SECONDS)) {
        wait->spins = UINT_MAX;
    }
    return wait->spin && (wait->spins != UINT_MAX);
}

bool cts_wait_continue(cts_wait_t *wait)
{
    bool spins = keeps_spinning(wait);

    if (!spins && has_expired(wait)) {
        cts_fact("waited", "%.1fs", waited(wait));
        return false;
    }
    if (wait->progress && (cts_progress() != 0)) {
        wait->idle_steps = 0;
    } else if (!spins) {
        double now = cts_now();

        if (wait->idle_steps++ == 0) {
            wait->idle_since = now;
        }
        give_way(wait, now);
    }
    return true;
}

void cts_wait_step(cts_wait_t *wait)
{
    if (!cts_wait_continue(wait)) {
        cts_stack_write(cts_finding_here(CTS_PASS, NULL, NULL).state.rank,
                        __builtin_return_address(0), NULL);
        cts_end_case(CTS_TIMEOUT, wait->rule, wait->id,
                     "gave up waiting for %s", wait->what);
    }
}

void cts_progress_for(double seconds)
{
    double end = cts_now() + (seconds * task->time_scale);

    cts_progress();
    CTS_WAIT_UNTIL(cts_now() > end, .progress = true, .endless = true);
    cts_progress();
}

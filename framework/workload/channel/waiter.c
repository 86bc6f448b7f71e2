#include "workload/channel/waiter.h"

#include <stdatomic.h>

#define SPIN_SECONDS    20e-3
#define SPINS_PER_CLOCK 1024

static atomic_bool spins;

void cts_waiter_set_spinning(bool spinning)
{
    spins = spinning;
}

static bool keeps_spinning(cts_waiter_t *waiter)
{
    if (!spins || waiter->tired) {
        return false;
    }
    if (++waiter->spins == SPINS_PER_CLOCK) {
        waiter->spinning_since = cts_now();
    } else if (waiter->spins % SPINS_PER_CLOCK == 0) {
        waiter->tired = cts_now() > waiter->spinning_since + SPIN_SECONDS;
    }
    return true;
}

bool cts_waiter_turn(cts_waiter_t *waiter, bool moved)
{
    if (moved) {
        *waiter = (cts_waiter_t){0};
    }
    if (moved || keeps_spinning(waiter)) {
        cts_progress();
        return true;
    }
    waiter->wait.what     = "the traffic of a workload";
    waiter->wait.progress = true;
    return cts_wait_continue(&waiter->wait);
}

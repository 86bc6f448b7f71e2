/*
 * How a workload waits. Its deadline starts again whenever something moves and,
 * where it is being timed, it spins for a while before it gives its core away.
 */
#ifndef CTS_WAITER_H
#define CTS_WAITER_H

#include "entity/entity.h"

typedef struct cts_waiter {
    cts_wait_t wait;
    unsigned spins;
    double spinning_since;
    bool tired;
} cts_waiter_t;

/* Whether the waits of this process spin. Only for ranks with a core each. */
void cts_waiter_set_spinning(bool spinning);

/* One round: progresses, and pauses unless something has moved. False once the
 * deadline has passed. A waiter starts as zeros. */
bool cts_waiter_turn(cts_waiter_t *waiter, bool moved);

#endif

/*
 * A sleeper waits as UCP does: it arms its iface, and then makes no UCT call
 * until the descriptor or the callback wakes it.
 */
#ifndef CTS_SLEEPER_H
#define CTS_SLEEPER_H

#include <uct-cts/core.h>

typedef struct sleeper {
    cts_entity_t *entity;
    unsigned events; /* What it arms for; a case may change them */
    int epoll;       /* -1 if the iface calls back instead */
    unsigned calls_seen;
} sleeper_t;

/* For a case's `prepare`: passes the callback. */
void sleeper_prepare(cts_t *t, cts_entity_params_t *params);

/* The UCT_EVENT_ bits that the entity's iface supports. */
unsigned sleeper_events(const cts_entity_t *entity);

sleeper_t sleeper_open(cts_entity_t *entity, unsigned events);
void sleeper_close(sleeper_t *sleeper);

/* One uct_iface_event_arm(): true for OK and false for BUSY. */
bool sleeper_arm(sleeper_t *sleeper);

/* Whether there is a wake-up since the last arming, within this time. */
bool sleeper_is_woken(const sleeper_t *sleeper, int milliseconds);
void sleeper_await(const sleeper_t *sleeper);

/* Progresses until the iface is armed and quiet. */
void sleeper_settle(sleeper_t *sleeper);

/* Arms, sleeps unless that gave BUSY, and progresses once. */
void sleeper_turn(sleeper_t *sleeper, cts_wait_t *wait);

#define SLEEP_UNTIL(_sleeper, _what, _condition) \
    for (cts_wait_t wait_ = {.what = (_what)}; !CTS_AT(_condition);) \
    sleeper_turn(_sleeper, &wait_)

#endif

/*
 * The state of one run of the scenario. A round is one connection with its
 * traffic.
 */
#ifndef CTS_SCENARIO_H
#define CTS_SCENARIO_H

#include "entity/entity.h"

#include <uct-cts/scenario.h>
#include <uct-cts/sockaddr.h>

typedef struct cts_play {
    cts_t *t;
    const cts_scenario_t *scenario;
    cts_entity_t *entity;
    cts_listener_t *listener;
    bool sends;
    bool receives;
    bool recovers; /* This is the round after the trouble */
    bool may_fail;
    double relief_time; /* 0 if none is due */
} cts_play_t;

/* Begins a step on both ranks. */
void cts_play_step(cts_play_t *play, cts_scenario_step_t step);

/* Whether the condition holds on both ranks, which both call this. */
bool cts_play_agree(cts_play_t *play, bool condition);

/* Gives whether the status is no error. One that the round does not allow ends
 * the case. */
bool cts_play_check(const cts_play_t *play, const char *call,
                    ucs_status_t status);

void cts_iface_round(cts_play_t *play);
void cts_sockaddr_round(cts_play_t *play);

#endif

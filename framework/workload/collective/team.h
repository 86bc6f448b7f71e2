/*
 * What a team and a collective are inside.
 */
#ifndef CTS_TEAM_H
#define CTS_TEAM_H

#include "workload/channel/channel.h"
#include "workload/collective/number.h"
#include "workload/collective/shape.h"

typedef enum cts_step {
    CTS_STEP_OVER,
    CTS_STEP_SPREAD,
    CTS_STEP_DELIVER
} cts_step_t;

/* One rank's part in a collective. */
typedef struct cts_part {
    cts_rank_ctx_t *ctx;
    cts_span_t input;
    cts_span_t output;
    cts_span_t rows;     /* This rank's slice of each rank's input */
    cts_span_t staging;  /* What is delivered, unless that is the input */
    cts_span_t taken[4]; /* From the heap */
    unsigned taken_count;
    cts_extent_t *sources; /* By peer */
    cts_extent_t *destinations;

    cts_step_t step;
    cts_msg_t **msgs; /* Those of the step that are not over */
    size_t msg_count;
} cts_part_t;

struct cts_coll {
    cts_team_t *team;
    cts_shape_t shape;
    unsigned slot;
    uint64_t seed; /* Of the inputs */
    char name[128];
    cts_part_t *parts; /* By local rank */
    unsigned running;  /* Parts */
};

struct cts_team {
    cts_t *t;
    cts_channel_t *channel;
    cts_heap_t *empty; /* By local rank: its heap without collectives */
    cts_coll_t *colls;
    unsigned coll_count;
};

/* Selects a local rank and sets its phase and context, for any finding. */
cts_part_t *cts_coll_enter(cts_coll_t *coll, unsigned local, const char *phase);

/* cts_coll_start() without naming the phase, for a loop that is timed. */
void cts_coll_launch(cts_coll_t *coll);

/* How many elements of the local ranks' results are wrong. */
size_t cts_coll_count_wrong(cts_coll_t *coll);

#endif

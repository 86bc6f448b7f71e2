/*
 * What a set of rails is inside: a channel for each rail, all on one heap, and
 * a slot of each for every message of the window.
 */
#ifndef CTS_RAILS_H
#define CTS_RAILS_H

#include "workload/channel/channel.h"

#include <uct-cts/rail.h>

/* A place in the window. Arrays of two are by direction. */
typedef struct cts_slot {
    cts_message_t message;
    cts_span_t room[2];
    cts_span_t spans[2];
    cts_msg_t *msgs[CTS_RAILS_MAX][2]; /* By stripe; NULL at the other end */
} cts_slot_t;

struct cts_rails {
    cts_t *t;
    cts_rails_params_t params;
    cts_channel_t *channels[CTS_RAILS_MAX];
    cts_scheduler_t scheduler; /* Of the rails that are left */
    unsigned left[CTS_RAILS_MAX];
    cts_slot_t *slots;
    size_t started;
    size_t delivered;
};

/* Opens and connects the channels alone, with this room for spans. */
void cts_rails_connect(cts_t *t, const cts_rails_params_t *params, size_t room,
                       cts_channel_t **channels);

#endif

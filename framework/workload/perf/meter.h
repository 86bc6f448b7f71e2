/*
 * Times a loop as a whole, and samples its turns. Turns that take less time
 * than a few readings of the clock are sampled in groups.
 */
#ifndef CTS_METER_H
#define CTS_METER_H

#include "util/util.h"

#include <uct-cts/gpu.h>

/* The latest ones are kept. */
#define CTS_METER_SAMPLES ((size_t)16384)

typedef struct cts_meter {
    size_t group; /* Turns to a sample; set by the caller */

    /* If the caller sets it, events on this idle stream time the whole loop. */
    cts_gpu_stream_t *stream;
    cts_gpu_event_t *started;

    size_t left;
    size_t count;
    double start;
    double last;
    double seconds;
    float samples[CTS_METER_SAMPLES];
} cts_meter_t;

void cts_meter_start(cts_meter_t *meter);
void cts_meter_sample(cts_meter_t *meter, double now);
void cts_meter_stop(cts_meter_t *meter);
void cts_meter_close(cts_meter_t *meter);

static inline void cts_meter_tick(cts_meter_t *meter)
{
    if (--meter->left == 0) {
        cts_meter_sample(meter, cts_now());
    }
}

/* The seconds that this percentage of the turns took at most. */
double cts_meter_percentile(cts_meter_t *meter, unsigned percent);

#endif

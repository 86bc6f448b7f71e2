#include "workload/perf/meter.h"

#include <stdlib.h>

static void drop_event(cts_meter_t *meter)
{
    if (meter->started != NULL) {
        cts_gpu_event_destroy(meter->started);
    }
}

void cts_meter_start(cts_meter_t *meter)
{
    if (meter->stream != NULL) {
        drop_event(meter);
        meter->started = cts_gpu_event_record(meter->stream);
        cts_gpu_stream_wait(meter->stream);
    }
    meter->left  = meter->group;
    meter->count = 0;
    meter->start = meter->last = cts_now();
}

void cts_meter_sample(cts_meter_t *meter, double now)
{
    meter->samples[meter->count++ % CTS_METER_SAMPLES] =
            (float)(now - meter->last);
    meter->last = now;
    meter->left = meter->group;
}

void cts_meter_stop(cts_meter_t *meter)
{
    cts_gpu_event_t *stopped;

    if (meter->started == NULL) {
        meter->seconds = cts_now() - meter->start;
        return;
    }
    stopped        = cts_gpu_event_record(meter->stream);
    meter->seconds = cts_gpu_event_seconds(meter->started, stopped);
    cts_gpu_event_destroy(stopped);
}

void cts_meter_close(cts_meter_t *meter)
{
    if (meter->stream != NULL) {
        drop_event(meter);
        cts_gpu_stream_destroy(meter->stream);
    }
}

static int compare(const void *a, const void *b)
{
    float left = *(const float *)a, right = *(const float *)b;

    return (left > right) - (left < right);
}

double cts_meter_percentile(cts_meter_t *meter, unsigned percent)
{
    size_t count = CTS_MIN(meter->count, CTS_METER_SAMPLES);
    size_t rank  = ((count * percent) + 99) / 100;

    if (rank == 0) {
        return 0;
    }
    qsort(meter->samples, count, sizeof(*meter->samples), compare);
    return meter->samples[rank - 1] / (double)meter->group;
}

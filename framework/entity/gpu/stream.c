/* Streams, events and graphs: each is a runtime's handle with its calls. */
#include "entity/gpu/gpu.h"

#include <stdlib.h>
#include <uct-cts/gpu.h>

typedef struct object {
    const cts_gpu_calls_t *calls;
    void *handle;
} object_t;

struct cts_gpu_stream {
    object_t own;
};

struct cts_gpu_event {
    object_t own;
};

struct cts_gpu_graph {
    object_t own;
};

static void *wrap(const cts_gpu_calls_t *calls, void *handle)
{
    object_t *object = cts_alloc(sizeof(*object));

    *object = (object_t){calls, handle};
    return object;
}

cts_gpu_stream_t *cts_gpu_stream_create(cts_gpu_t *gpu)
{
    const cts_gpu_calls_t *calls = cts_gpu_start(gpu);

    return wrap(calls, calls->stream_create());
}

void *cts_gpu_stream_handle(const cts_gpu_stream_t *stream)
{
    return stream->own.handle;
}

void cts_gpu_stream_destroy(cts_gpu_stream_t *stream)
{
    stream->own.calls->stream_destroy(stream->own.handle);
    free(stream);
}

void cts_gpu_stream_copy(cts_gpu_stream_t *stream, void *destination,
                         const void *source, size_t length)
{
    stream->own.calls->stream_copy(stream->own.handle, destination, source,
                                   length);
}

void cts_gpu_stream_call(cts_gpu_stream_t *stream, void (*function)(void *),
                         void *arg)
{
    stream->own.calls->stream_call(stream->own.handle, function, arg);
}

void cts_gpu_stream_wait(cts_gpu_stream_t *stream)
{
    stream->own.calls->stream_wait(stream->own.handle);
}

cts_gpu_event_t *cts_gpu_event_record(cts_gpu_stream_t *stream)
{
    return wrap(stream->own.calls,
                stream->own.calls->event_record(stream->own.handle));
}

bool cts_gpu_event_is_reached(cts_gpu_event_t *event)
{
    return event->own.calls->event_is_reached(event->own.handle);
}

double cts_gpu_event_seconds(cts_gpu_event_t *start, cts_gpu_event_t *stop)
{
    return start->own.calls->event_seconds(start->own.handle, stop->own.handle);
}

void cts_gpu_event_destroy(cts_gpu_event_t *event)
{
    event->own.calls->event_destroy(event->own.handle);
    free(event);
}

void cts_gpu_capture_begin(cts_gpu_stream_t *stream)
{
    stream->own.calls->capture_begin(stream->own.handle);
}

cts_gpu_graph_t *cts_gpu_capture_end(cts_gpu_stream_t *stream)
{
    return wrap(stream->own.calls,
                stream->own.calls->capture_end(stream->own.handle));
}

void cts_gpu_graph_launch(cts_gpu_graph_t *graph, cts_gpu_stream_t *stream)
{
    graph->own.calls->graph_launch(graph->own.handle, stream->own.handle);
}

void cts_gpu_graph_destroy(cts_gpu_graph_t *graph)
{
    graph->own.calls->graph_destroy(graph->own.handle);
    free(graph);
}

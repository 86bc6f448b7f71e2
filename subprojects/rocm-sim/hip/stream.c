/*
 * Streams and events. Work waits in its stream until somebody asks about it,
 * and each query does one piece, so whoever does not wait sees old data.
 */
#include "sim.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

struct ihipEvent_t {
    hipStream_t stream;
    atomic_uint pending;
    struct timespec time;
};

hipError_t sim_queue_push(sim_queue_t *queue, const sim_work_t *work)
{
    sim_work_t *copy = malloc(sizeof(*copy));

    if (copy == NULL) {
        return hipErrorOutOfMemory;
    }
    *copy                                                          = *work;
    copy->next                                                     = NULL;
    *((queue->first == NULL) ? &queue->first : &queue->last->next) = copy;
    queue->last                                                    = copy;
    return hipSuccess;
}

/* False if there was no work. The caller holds `running`. */
static bool step(hipStream_t stream)
{
    sim_work_t *work;

    pthread_mutex_lock(&stream->lock);
    work = stream->queue.first;
    if (work != NULL) {
        stream->queue.first = work->next;
    }
    pthread_mutex_unlock(&stream->lock);
    if (work == NULL) {
        return false;
    }

    if (work->function != NULL) {
        work->function(work->arg);
    } else if (work->event != NULL) {
        clock_gettime(CLOCK_MONOTONIC, &work->event->time);
        --work->event->pending;
    } else {
        hsa_memory_copy(work->destination, work->source, work->length);
    }
    free(work);
    return true;
}

static void *help(void *arg)
{
    hipStream_t stream = arg;

    hipStreamSynchronize(stream);
    --stream->helpers;
    return NULL;
}

hipError_t sim_stream_push(hipStream_t stream, const sim_work_t *work)
{
    pthread_t thread;
    hipError_t error;

    if (stream == NULL) {
        return hipErrorInvalidHandle;
    }
    if (stream->capture != NULL) {
        return sim_queue_push(&stream->capture->nodes, work);
    }
    pthread_mutex_lock(&stream->lock);
    error = sim_queue_push(&stream->queue, work);
    pthread_mutex_unlock(&stream->lock);

    /* A host function runs unasked, and may wait for the caller. */
    if ((error == hipSuccess) && (work->function != NULL)) {
        ++stream->helpers;
        if (pthread_create(&thread, NULL, help, stream) != 0) {
            --stream->helpers;
            return hipErrorOutOfMemory;
        }
        pthread_detach(thread);
    }
    return error;
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags)
{
    *stream = calloc(1, sizeof(**stream));
    if (*stream == NULL) {
        return hipErrorOutOfMemory;
    }
    pthread_mutex_init(&(*stream)->lock, NULL);
    pthread_mutex_init(&(*stream)->running, NULL);
    return hipSuccess;
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    pthread_mutex_lock(&stream->running);
    while (step(stream)) {
    }
    pthread_mutex_unlock(&stream->running);
    return hipSuccess;
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    hipStreamSynchronize(stream);
    while (stream->helpers > 0) {
        sched_yield();
    }
    free(stream);
    return hipSuccess;
}

hipError_t hipMemcpyAsync(void *destination, const void *source, size_t length,
                          hipMemcpyKind kind, hipStream_t stream)
{
    return sim_stream_push(stream, &(sim_work_t){.destination = destination,
                                                 .source      = source,
                                                 .length      = length});
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function,
                             void *arg)
{
    return sim_stream_push(stream,
                           &(sim_work_t){.function = function, .arg = arg});
}

hipError_t hipEventCreate(hipEvent_t *event)
{
    *event = calloc(1, sizeof(**event));
    return (*event != NULL) ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    if ((stream == NULL) || (stream->capture != NULL)) {
        return hipErrorNotSupported;
    }
    event->stream = stream;
    ++event->pending;
    return sim_stream_push(stream, &(sim_work_t){.event = event});
}

hipError_t hipEventQuery(hipEvent_t event)
{
    if (event->pending == 0) {
        return hipSuccess;
    }
    if ((event->stream->helpers == 0) &&
        (pthread_mutex_trylock(&event->stream->running) == 0)) {
        step(event->stream);
        pthread_mutex_unlock(&event->stream->running);
    }
    return hipErrorNotReady;
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return (event->pending > 0) ? hipStreamSynchronize(event->stream) :
                                  hipSuccess;
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start,
                               hipEvent_t stop)
{
    if ((start->pending > 0) || (stop->pending > 0)) {
        return hipErrorNotReady;
    }
    *milliseconds = ((stop->time.tv_sec - start->time.tv_sec) * 1e3) +
                    ((stop->time.tv_nsec - start->time.tv_nsec) / 1e6);
    return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    hipEventSynchronize(event);
    free(event);
    return hipSuccess;
}

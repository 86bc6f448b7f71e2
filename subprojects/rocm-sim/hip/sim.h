/*
 * A stand-in for the HIP runtime, as far as uct-cts uses it, on top of the HSA
 * calls. It runs no kernels.
 */
#ifndef ROCM_SIM_HIP_H
#define ROCM_SIM_HIP_H

#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <pthread.h>
#include <stdatomic.h>

/* A copy, a call or the recording of an event. */
typedef struct sim_work {
    void *destination;
    const void *source;
    size_t length;
    hipHostFn_t function;
    void *arg;
    hipEvent_t event;
    struct sim_work *next;
} sim_work_t;

typedef struct sim_queue {
    sim_work_t *first;
    sim_work_t *last;
} sim_queue_t;

struct ihipStream_t {
    pthread_mutex_t lock;    /* Of the queue */
    pthread_mutex_t running; /* Held by the thread that does the work */
    sim_queue_t queue;
    hipGraph_t capture;
    atomic_uint helpers; /* Threads that still use the stream */
};

struct ihipGraph {
    sim_queue_t nodes;
};

hipError_t sim_queue_push(sim_queue_t *queue, const sim_work_t *work);

/* Adds work to the stream, or to the graph that it is capturing. */
hipError_t sim_stream_push(hipStream_t stream, const sim_work_t *work);

#endif

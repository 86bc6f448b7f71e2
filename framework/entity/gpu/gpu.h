/*
 * The GPU runtimes. Each is loaded when its memory is first asked for, so one
 * binary runs on hosts with and without them.
 */
#ifndef CTS_GPU_H
#define CTS_GPU_H

#include "entity/gpu/kernels.h"
#include "util/util.h"

#include <pthread.h>
#include <uct-cts/gpu.h>

typedef enum cts_gpu_pool {
    CTS_POOL_DEVICE,
    CTS_POOL_MANAGED,
    CTS_POOL_FINE_GRAINED,
    CTS_POOL_PINNED
} cts_gpu_pool_t;

/* The runtime's calls; the handles are its own. */
typedef struct cts_gpu_calls {
    /* Each gives NULL, or the missing symbol or the runtime's error. */
    const char *(*bind)(void *library);
    const char *(*count_devices)(int *count);

    bool (*has_graphs)(void);
    bool (*reaches)(int device, int peer);
    void (*set_device)(int device);
    void *(*alloc)(cts_gpu_pool_t pool, size_t size);
    void (*free)(cts_gpu_pool_t pool, void *data);

    void *(*stream_create)(void);
    void (*stream_copy)(void *stream, void *to, const void *from, size_t size);
    void (*stream_call)(void *stream, void (*function)(void *), void *arg);
    void (*stream_wait)(void *stream);
    void (*stream_destroy)(void *stream);

    void *(*event_record)(void *stream);
    bool (*event_is_reached)(void *event);
    double (*event_seconds)(void *start, void *stop);
    void (*event_destroy)(void *event);

    void (*capture_begin)(void *stream);
    void *(*capture_end)(void *stream);
    void (*graph_launch)(void *graph, void *stream);
    void (*graph_destroy)(void *graph);
} cts_gpu_calls_t;

struct cts_gpu {
    const char *name;   /* As meson's options spell it */
    const char *family; /* Of its memory kinds and of UCX's module */
    const char
            *exporter; /* The component that exports its memory as a dmabuf */
    const char *nodes; /* A host with such a GPU has one of these files */
    const char *libraries; /* To try, in this order */
    const char *folder;    /* To look in before the loader's own */
    const char *variable;  /* Names a library, in place of the last three */
    const cts_gpu_calls_t *calls; /* NULL if built without the headers */

    pthread_mutex_t lock; /* Of what follows */
    bool probed;
    char *absent;
    int device;
    void *stream; /* For the framework's copies and kernels, once started */
    const cts_kernels_t *kernels;
    char *no_kernels;
    uint64_t *scratch; /* A word of device memory, for a kernel's result */
};

extern cts_gpu_t cts_hip, cts_cuda;

/* NULL if the host has such a GPU and UCX can use it, else why not. */
const char *cts_gpu_absent(cts_gpu_t *gpu);

/* Readies the runtime for the calling thread, and gives its calls. */
const cts_gpu_calls_t *cts_gpu_start(cts_gpu_t *gpu);

/* Whether the process has started any runtime. */
bool cts_gpu_in_use(void);

void *cts_gpu_stream_handle(const cts_gpu_stream_t *stream);

/* Complete on return. */
void cts_gpu_copy(cts_gpu_t *gpu, void *destination, const void *source,
                  size_t length);

/* Both are false, and do nothing, where no kernel is to be used. */
bool cts_gpu_fill(cts_gpu_t *gpu, void *data, size_t length,
                  const cts_content_t *content);
bool cts_gpu_scan(cts_gpu_t *gpu, const void *data, size_t length,
                  const cts_content_t *content, size_t *first_other);

#endif

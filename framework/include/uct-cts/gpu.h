/*
 * One interface to HIP and CUDA: devices, streams, events and graphs. A case
 * gets the runtime from a memory kind. A call that fails ends it as broken.
 */
#ifndef UCT_CTS_GPU_H
#define UCT_CTS_GPU_H

#include <uct-cts/core.h>

CTS_EXPORT_BEGIN

typedef struct cts_gpu_stream cts_gpu_stream_t;
typedef struct cts_gpu_event cts_gpu_event_t;
typedef struct cts_gpu_graph cts_gpu_graph_t;

/* Whether the transport is a GPU's own: not for host memory, nor a NIC. */
bool cts_resource_is_gpu(const cts_resource_t *resource);

/* Whether a kernel can issue operations on the transport's endpoints. */
bool cts_resource_has_device_ep(const cts_resource_t *resource);

/* The runtime of the instance's memory, or NULL if all of it is the host's. */
cts_gpu_t *cts_gpu(const cts_t *t);

/* Whether a sweep of thousands of transfers takes only a sample of them: in the
 * quick tier, where each check of a buffer is a round trip to the GPU. */
bool cts_gpu_samples(const cts_t *t);

/* The memory of the runtime's devices, and its pinned host memory. */
const cts_memory_t *cts_gpu_device_memory(const cts_gpu_t *gpu);
const cts_memory_t *cts_gpu_pinned_memory(const cts_gpu_t *gpu);

/* Sets the handle of a range that the case has allocated. A network card gets
 * GPU memory as a dmabuf where UCP would give it one. */
void cts_range_register(cts_entity_t *entity, unsigned access,
                        cts_buffer_t *range);

/* How many GPUs, from the first on, can all access each other. */
unsigned cts_gpu_count(cts_gpu_t *gpu);

/* The GPU that the process allocates on from now on. */
void cts_gpu_select(cts_gpu_t *gpu, unsigned index);

/* NULL if GPU kernels can fill and scan the runtime's memory, else why not.
 * Without them, and for short ranges, the bytes are copied through the host. */
const char *cts_gpu_lacks_kernels(cts_gpu_t *gpu);
#define CTS_KERNEL_MIN_LENGTH (16 * CTS_KIB)

/* NULL if the runtime has all that the graph verbs need, else why not. */
const char *cts_gpu_lacks_graphs(cts_gpu_t *gpu);

/* A non-blocking GPU stream, so that no implicit synchronisation hides an
 * unfinished transfer. */
cts_gpu_stream_t *cts_gpu_stream_create(cts_gpu_t *gpu);
void cts_gpu_stream_destroy(cts_gpu_stream_t *stream);

/* Each only adds work to the stream. The function runs on a thread of the
 * runtime, and must call neither the runtime nor UCT. */
void cts_gpu_stream_copy(cts_gpu_stream_t *stream, void *destination,
                         const void *source, size_t length);
void cts_gpu_stream_call(cts_gpu_stream_t *stream, void (*function)(void *),
                         void *arg);

/* Blocks, and makes no UCT call. */
void cts_gpu_stream_wait(cts_gpu_stream_t *stream);

/* A new event, which is reached when the stream's earlier work is done. */
cts_gpu_event_t *cts_gpu_event_record(cts_gpu_stream_t *stream);
bool cts_gpu_event_is_reached(cts_gpu_event_t *event);
void cts_gpu_event_destroy(cts_gpu_event_t *event);

/* Waits for both, and gives the time between them by the GPU's clock. */
double cts_gpu_event_seconds(cts_gpu_event_t *start, cts_gpu_event_t *stop);

/* Work added between the first two calls goes into a graph and is not run. */
void cts_gpu_capture_begin(cts_gpu_stream_t *stream);
cts_gpu_graph_t *cts_gpu_capture_end(cts_gpu_stream_t *stream);
void cts_gpu_graph_launch(cts_gpu_graph_t *graph, cts_gpu_stream_t *stream);
void cts_gpu_graph_destroy(cts_gpu_graph_t *graph);

/* The transport through which UCP packs and unpacks memory of this kind: one
 * that has short puts and gets on it, and reaches itself. Opens an entity on it
 * and gives the endpoint, or NULL if there is no such transport. */
uct_ep_h cts_copier_open(const cts_memory_t *memory, cts_entity_t **entity);

CTS_EXPORT_END
#endif

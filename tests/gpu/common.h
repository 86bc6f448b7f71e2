/*
 * What the GPU cases share. They use only the GPU interface, so they run on
 * CUDA as they do on ROCm.
 */
#ifndef CTS_TESTS_GPU_COMMON_H
#define CTS_TESTS_GPU_COMMON_H

#include <uct-cts/gpu.h>

/* The names of these cases were released with this area. */
#define GPU_AREA "rocm"

#define EACH_RMA_ZCOPY (CTS_BIT(CTS_PUT_ZCOPY) | CTS_BIT(CTS_GET_ZCOPY))

/* A whole allocation, outside the entity's pool, that holds the remote guard.
 * It has no handle. */
cts_buffer_t gpu_allocate(const cts_memory_t *memory, size_t length);
void gpu_free(const cts_buffer_t *allocation);

/* A part of an allocation, registered with the rank's memory domain. */
cts_buffer_t gpu_register(cts_t *t, const cts_buffer_t *allocation,
                          size_t offset, size_t length);
void gpu_deregister(cts_t *t, const cts_buffer_t *part);

/* Fails unless the whole buffer holds the pattern now. */
void gpu_check(const char *rule, const cts_buffer_t *buffer, uint64_t seed);

/* Progresses until it does. */
void gpu_await(const char *rule, const cts_buffer_t *buffer, uint64_t seed);

/* The two ends of a put or a get, for cases that make the call themselves. A
 * rank has only the ends of its role; the others are NULL. */
typedef struct gpu_link {
    cts_call_t call;
    cts_buffer_t *source;
    cts_buffer_t *destination;
} gpu_link_t;

/* For the instance's operation and kinds; all call it. */
gpu_link_t gpu_link(cts_t *t, size_t length);

/* Fills the source with the pattern, at the rank that has it. */
void gpu_link_fill(const gpu_link_t *link, uint64_t seed);

/* Whether the destination holds the data as soon as the initiator is done. A
 * NIC may still be writing a put into the GPU. */
bool gpu_lands_at_once(const cts_t *t);

/* gpu_check() if gpu_lands_at_once(), and otherwise gpu_await(). */
void gpu_check_landed(const cts_t *t, const char *rule,
                      const cts_buffer_t *buffer, uint64_t seed);

/* The length, or the nearest one that the instance's operation allows. */
size_t gpu_length(const cts_t *t, size_t length);

/* Skips the case unless the runtime has graphs that can call the host. */
void gpu_require_graphs(cts_t *t);

/* Work for a GPU stream that tells the rank how far it has come. It does not
 * wait for the rank, which both runtimes forbid. */
typedef _Atomic bool gpu_bell_t;

void gpu_bell_add(gpu_bell_t *bell, cts_gpu_stream_t *stream);
void gpu_bell_await(gpu_bell_t *bell);

#endif

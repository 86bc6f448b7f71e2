/* The kinds of memory that a GPU runtime allocates. */
#include "entity/gpu/gpu.h"
#include "entity/memory/memory.h"

#include <string.h>

#include <uct-cts/gpu.h>

#define RUNTIME(_gpu) \
    static const char *_gpu##_absent(void) \
    { \
        return cts_gpu_absent(&(_gpu)); \
    } \
    static void _gpu##_copy(void *to, const void *from, size_t length) \
    { \
        cts_gpu_copy(&(_gpu), to, from, length); \
    }

#define KIND(_kind, _name, _gpu, _pool, _type) \
    static void *_kind##_alloc(size_t size) \
    { \
        return cts_gpu_start(&(_gpu))->alloc(_pool, size); \
    } \
    static void _kind##_free(void *data, size_t size) \
    { \
        cts_gpu_start(&(_gpu))->free(_pool, data); \
    } \
    static const cts_memory_t _kind = {.name = (_name), \
                                       .type = UCS_MEMORY_TYPE_##_type, \
                                       .host_access = \
                                               (_pool) == CTS_POOL_PINNED, \
                                       .absent = _gpu##_absent, \
                                       .alloc  = _kind##_alloc, \
                                       .free   = _kind##_free, \
                                       .copy   = _gpu##_copy, \
                                       .gpu    = &(_gpu)}

RUNTIME(cts_hip)
RUNTIME(cts_cuda)

/* UCX takes pinned memory for host memory, and ROCm's managed memory too: no
 * memory domain lists ROCM_MANAGED. Managed memory is checked on the GPU all
 * the same, which makes its pages move. */
KIND(cts_rocm, "rocm", cts_hip, CTS_POOL_DEVICE, ROCM);
KIND(cts_rocm_managed, "rocm-managed", cts_hip, CTS_POOL_MANAGED, HOST);
KIND(cts_rocm_fine, "rocm-fine", cts_hip, CTS_POOL_FINE_GRAINED, ROCM);
KIND(cts_rocm_pinned, "rocm-pinned", cts_hip, CTS_POOL_PINNED, HOST);
KIND(cts_cuda_device, "cuda", cts_cuda, CTS_POOL_DEVICE, CUDA);
KIND(cts_cuda_managed, "cuda-managed", cts_cuda, CTS_POOL_MANAGED,
     CUDA_MANAGED);
KIND(cts_cuda_pinned, "cuda-pinned", cts_cuda, CTS_POOL_PINNED, HOST);

const cts_memory_t *const cts_memory_kinds[] = {
        &cts_host_memory,  &cts_rocm,        &cts_rocm_managed,
        &cts_rocm_fine,    &cts_rocm_pinned, &cts_cuda_device,
        &cts_cuda_managed, &cts_cuda_pinned, NULL};

const cts_memory_t *cts_gpu_device_memory(const cts_gpu_t *gpu)
{
    return (gpu == &cts_hip) ? &cts_rocm : &cts_cuda_device;
}

const cts_memory_t *cts_gpu_pinned_memory(const cts_gpu_t *gpu)
{
    return (gpu == &cts_hip) ? &cts_rocm_pinned : &cts_cuda_pinned;
}

char *cts_gpu_library(const cts_gpu_t *gpu)
{
    return cts_format("%.*s", (int)strcspn(gpu->libraries, " "),
                      gpu->libraries);
}

const char *cts_gpu_prefix(const cts_gpu_t *gpu)
{
    return gpu->name;
}

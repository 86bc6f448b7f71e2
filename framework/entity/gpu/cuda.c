/* NVIDIA GPUs, through the runtime library of CUDA 11.4 or later. */
#include "entity/gpu/gpu.h"

#ifdef CTS_HAVE_CUDA
#include <cuda_runtime_api.h>

#define API(_name)     cuda##_name
#define OWN_SYMBOLS(_) _(MallocHost) _(FreeHost)
#include "entity/gpu/calls.h"

static void *alloc(cts_gpu_pool_t pool, size_t size)
{
    cudaError_t error;
    void *data;

    switch (pool) {
    case CTS_POOL_MANAGED:
        error = api.MallocManaged(&data, size, cudaMemAttachGlobal);
        break;
    case CTS_POOL_PINNED:
        error = api.MallocHost(&data, size);
        break;
    default:
        error = api.Malloc(&data, size);
    }
    return allocated(error) ? data : NULL;
}

static void release(cts_gpu_pool_t pool, void *data)
{
    if (pool == CTS_POOL_PINNED) {
        CALL(FreeHost, data);
    } else {
        CALL(Free, data);
    }
}
#endif

cts_gpu_t cts_cuda = {.name      = "cuda",
                      .family    = "cuda",
                      .exporter  = "cuda_cpy",
                      .nodes     = "/dev/nvidiactl /dev/dxg",
                      .libraries = "libcudart.so libcudart.so.13 "
                                   "libcudart.so.12 libcudart.so.11.0",
                      .folder    = CTS_PREFIX_CUDA "/lib64",
                      .variable  = "UCT_CTS_CUDA_LIBRARY",
#ifdef CTS_HAVE_CUDA
                      .calls = &calls,
#endif
                      .lock = PTHREAD_MUTEX_INITIALIZER};

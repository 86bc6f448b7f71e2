/*
 * AMD GPUs, through HIP. No structure that changed between ROCm 5, 6 and 7 is
 * used, so a build with the headers of one runs on the library of any.
 */
#include "entity/gpu/gpu.h"

#ifdef CTS_HAVE_HIP
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#define API(_name)     hip##_name
#define OWN_SYMBOLS(_) _(HostMalloc) _(HostFree) _(ExtMallocWithFlags)
#include "entity/gpu/calls.h"

static void *alloc(cts_gpu_pool_t pool, size_t size)
{
    hipError_t error;
    void *data;

    switch (pool) {
    case CTS_POOL_MANAGED:
        error = api.MallocManaged(&data, size, hipMemAttachGlobal);
        break;
    case CTS_POOL_FINE_GRAINED:
        error = api.ExtMallocWithFlags(&data, size, hipDeviceMallocFinegrained);
        break;
    case CTS_POOL_PINNED:
        error = api.HostMalloc(&data, size, hipHostMallocDefault);
        break;
    default:
        error = api.Malloc(&data, size);
    }
    return allocated(error) ? data : NULL;
}

static void release(cts_gpu_pool_t pool, void *data)
{
    if (pool == CTS_POOL_PINNED) {
        CALL(HostFree, data);
    } else {
        CALL(Free, data);
    }
}
#endif

cts_gpu_t cts_hip = {.name      = "hip",
                     .family    = "rocm",
                     .exporter  = "rocm_cpy",
                     .nodes     = "/dev/kfd",
                     .libraries = "libamdhip64.so libamdhip64.so.7 "
                                  "libamdhip64.so.6 libamdhip64.so.5",
                     .folder    = CTS_PREFIX_ROCM "/lib",
                     .variable  = "UCT_CTS_HIP_LIBRARY",
#ifdef CTS_HAVE_HIP
                     .calls = &calls,
#endif
                     .lock = PTHREAD_MUTEX_INITIALIZER};

/* Devices and memory. */
#include "sim.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#define MAX_AGENTS 8

/* The CPU, then the GPUs. */
static hsa_amd_memory_pool_t pools[MAX_AGENTS];
static int pool_count;
static __thread int current;

static hsa_status_t add_pool(hsa_amd_memory_pool_t pool, void *arg)
{
    pools[pool_count++] = pool;
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t add_agent(hsa_agent_t agent, void *arg)
{
    return hsa_amd_agent_iterate_memory_pools(agent, add_pool, NULL);
}

static void find_pools(void)
{
    hsa_init();
    hsa_iterate_agents(add_agent, NULL);
}

static int device_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_pools);
    return pool_count - 1;
}

const char *hipGetErrorString(hipError_t error)
{
    switch (error) {
    case hipErrorNoDevice:
        return "hipErrorNoDevice";
    case hipErrorInvalidDevice:
        return "hipErrorInvalidDevice";
    case hipErrorOutOfMemory:
        return "hipErrorOutOfMemory";
    default:
        return "hipErrorInvalidValue";
    }
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = device_count();
    return (*count > 0) ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipSetDevice(int device)
{
    if ((device < 0) || (device >= device_count())) {
        return hipErrorInvalidDevice;
    }
    current = device;
    return hipSuccess;
}

static hipError_t allocate(int pool, void **ptr, size_t size)
{
    if (device_count() == 0) {
        return hipErrorNoDevice;
    }
    return (hsa_amd_memory_pool_allocate(pools[pool], size, 0, ptr) ==
            HSA_STATUS_SUCCESS) ?
                   hipSuccess :
                   hipErrorOutOfMemory;
}

hipError_t hipMalloc(void **ptr, size_t size)
{
    return allocate(1 + current, ptr, size);
}

hipError_t hipExtMallocWithFlags(void **ptr, size_t size, unsigned flags)
{
    const char *fine = getenv("ROCM_SIM_FINE");

    /* As on a GPU without XGMI. */
    return ((fine != NULL) && (strcasecmp(fine, "n") == 0)) ?
                   hipErrorOutOfMemory :
                   hipMalloc(ptr, size);
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned flags)
{
    return allocate(0, ptr, size);
}

/* As with a kernel that has HMM, the HSA runtime does not know this memory. */
hipError_t hipMallocManaged(void **ptr, size_t size, unsigned flags)
{
    return (posix_memalign(ptr, getpagesize(), size) == 0) ?
                   hipSuccess :
                   hipErrorOutOfMemory;
}

hipError_t hipHostFree(void *ptr)
{
    return (hsa_amd_memory_pool_free(ptr) == HSA_STATUS_SUCCESS) ?
                   hipSuccess :
                   hipErrorInvalidValue;
}

hipError_t hipFree(void *ptr)
{
    hsa_amd_pointer_info_t info = {.size = sizeof(info)};

    hsa_amd_pointer_info(ptr, &info, NULL, NULL, NULL);
    if (info.type == HSA_EXT_POINTER_TYPE_HSA) {
        return hipHostFree(ptr);
    }
    free(ptr);
    return hipSuccess;
}

hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer)
{
    *can = device != peer;
    return hipSuccess;
}

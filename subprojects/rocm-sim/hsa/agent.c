/* The CPU, the GPUs and their memory pools. */
#include "sim.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static void *await_events(void *unused)
{
    for (;;) {
        pause();
    }
    return NULL;
}

/* ROCr keeps /dev/kfd, a render node and a thread until hsa_shut_down(), which
 * UCX never calls. */
static void start_runtime(void)
{
    sigset_t all, former;
    pthread_t thread;

    eventfd(0, EFD_CLOEXEC);
    eventfd(0, EFD_CLOEXEC);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    pthread_create(&thread, NULL, await_events, NULL);
    pthread_sigmask(SIG_SETMASK, &former, NULL);
}

hsa_status_t hsa_init(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (sim_settings()->gpus == 0) {
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    pthread_once(&once, start_runtime);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_iterate_agents(hsa_status_t (*callback)(hsa_agent_t, void *),
                                void *data)
{
    uint64_t end        = SIM_FIRST_GPU + sim_settings()->gpus;
    hsa_status_t status = HSA_STATUS_SUCCESS;

    for (uint64_t handle = SIM_CPU;
         (handle < end) && (status == HSA_STATUS_SUCCESS); ++handle) {
        status = callback((hsa_agent_t){handle}, data);
    }
    return status;
}

hsa_status_t hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t attribute,
                                void *value)
{
    static const char name[] = "rocm-sim";

    if (agent.handle == 0) {
        return HSA_STATUS_ERROR_INVALID_AGENT;
    }
    switch ((int)attribute) {
    case HSA_AGENT_INFO_DEVICE:
        *(hsa_device_type_t *)value = (agent.handle == SIM_CPU) ?
                                              HSA_DEVICE_TYPE_CPU :
                                              HSA_DEVICE_TYPE_GPU;
        return HSA_STATUS_SUCCESS;
    case HSA_AGENT_INFO_NAME:
    case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
        memcpy(value, name, sizeof(name));
        return HSA_STATUS_SUCCESS;
    default:
        /* Among them the bus address: there is no PCI device. */
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_amd_agent_iterate_memory_pools(
        hsa_agent_t agent,
        hsa_status_t (*callback)(hsa_amd_memory_pool_t, void *), void *data)
{
    return callback((hsa_amd_memory_pool_t){agent.handle}, data);
}

hsa_status_t hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool,
                                          hsa_amd_memory_pool_info_t attribute,
                                          void *value)
{
    switch (attribute) {
    case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED:
        *(bool *)value = true;
        return HSA_STATUS_SUCCESS;
    case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
        *(hsa_amd_segment_t *)value = HSA_AMD_SEGMENT_GLOBAL;
        return HSA_STATUS_SUCCESS;
    case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
        *(uint32_t *)value =
                (pool.handle == SIM_CPU) ?
                        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED :
                        HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
        return HSA_STATUS_SUCCESS;
    default:
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
}

hsa_status_t hsa_amd_agent_memory_pool_get_info(
        hsa_agent_t agent, hsa_amd_memory_pool_t pool,
        hsa_amd_agent_memory_pool_info_t attribute, void *value)
{
    if (attribute != HSA_AMD_AGENT_MEMORY_POOL_INFO_LINK_INFO) {
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    *(hsa_amd_memory_pool_link_info_t *)value =
            (hsa_amd_memory_pool_link_info_t){
                    .link_type = HSA_AMD_LINK_INFO_TYPE_PCIE};
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_agents_allow_access(uint32_t count,
                                         const hsa_agent_t *agents,
                                         const uint32_t *flags, const void *ptr)
{
    return (sim_reach(ptr, 1) != NULL) ? HSA_STATUS_SUCCESS :
                                         HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

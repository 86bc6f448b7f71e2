/* Starting a runtime, and the framework's own copies and kernels. */
#include "entity/gpu/gpu.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <uct-cts/gpu.h>

static void load_kernels(cts_gpu_t *gpu)
{
    char *path   = cts_format("$ORIGIN/libuct-cts-%s.so", gpu->name);
    void *module = dlopen(path, RTLD_LAZY);

    free(path);
    if (module == NULL) {
        gpu->no_kernels = cts_format(
                "needs kernels; configure uct-cts with -Dkernels=%s (%s)",
                gpu->name, dlerror());
        return;
    }
    gpu->kernels = dlsym(module, CTS_KERNELS_SYMBOL);
    gpu->scratch = gpu->calls->alloc(CTS_POOL_DEVICE, sizeof(*gpu->scratch));
    if (gpu->scratch == NULL) {
        cts_broken("GPU %d has no free memory", gpu->device);
    }
}

static const cts_gpu_calls_t *calls_of(cts_gpu_t *gpu)
{
    if (cts_gpu_absent(gpu) != NULL) {
        cts_broken("this host has no %s memory: %s", gpu->family, gpu->absent);
    }
    return gpu->calls;
}

const cts_gpu_calls_t *cts_gpu_start(cts_gpu_t *gpu)
{
    calls_of(gpu)->set_device(gpu->device);
    pthread_mutex_lock(&gpu->lock);
    if (gpu->stream == NULL) {
        gpu->stream = gpu->calls->stream_create();
        load_kernels(gpu);
    }
    pthread_mutex_unlock(&gpu->lock);
    return gpu->calls;
}

bool cts_gpu_in_use(void)
{
    return (cts_hip.stream != NULL) || (cts_cuda.stream != NULL);
}

unsigned cts_gpu_count(cts_gpu_t *gpu)
{
    const cts_gpu_calls_t *calls = calls_of(gpu);
    int count;

    calls->count_devices(&count);
    for (int device = 1; device < count; ++device) {
        for (int peer = 0; peer < device; ++peer) {
            if (!calls->reaches(device, peer) ||
                !calls->reaches(peer, device)) {
                return device;
            }
        }
    }
    return count;
}

void cts_gpu_select(cts_gpu_t *gpu, unsigned index)
{
    /* A copy finds the owner of an address by itself, and a kernel does not. */
    if ((gpu->kernels != NULL) && (gpu->device != (int)index)) {
        gpu->kernels    = NULL;
        gpu->no_kernels = cts_format("the process has memory on several GPUs");
    }
    gpu->device = index;
    cts_gpu_start(gpu);
}

const char *cts_gpu_lacks_kernels(cts_gpu_t *gpu)
{
    cts_gpu_start(gpu);
    return gpu->no_kernels;
}

const char *cts_gpu_lacks_graphs(cts_gpu_t *gpu)
{
    return calls_of(gpu)->has_graphs() ?
                   NULL :
                   "the runtime is too old for graphs that call the host";
}

void cts_gpu_copy(cts_gpu_t *gpu, void *destination, const void *source,
                  size_t length)
{
    if (length > 0) {
        const cts_gpu_calls_t *calls = cts_gpu_start(gpu);

        calls->stream_copy(gpu->stream, destination, source, length);
        calls->stream_wait(gpu->stream);
    }
}

static bool takes_kernel(cts_gpu_t *gpu, size_t length)
{
    return (length >= CTS_KERNEL_MIN_LENGTH) &&
           (cts_gpu_lacks_kernels(gpu) == NULL);
}

static void check_launch(const char *error)
{
    if (error != NULL) {
        cts_broken("cannot launch a kernel: %s; build the kernels for this GPU "
                   "with -Dkernel_args, or leave them out",
                   error);
    }
}

bool cts_gpu_fill(cts_gpu_t *gpu, void *data, size_t length,
                  const cts_content_t *content)
{
    if (!takes_kernel(gpu, length)) {
        return false;
    }
    check_launch(gpu->kernels->fill(gpu->stream, data, length, content));
    gpu->calls->stream_wait(gpu->stream);
    return true;
}

bool cts_gpu_scan(cts_gpu_t *gpu, const void *data, size_t length,
                  const cts_content_t *content, size_t *first_other)
{
    uint64_t found;

    if (!takes_kernel(gpu, length)) {
        return false;
    }
    pthread_mutex_lock(&gpu->lock);
    check_launch(gpu->kernels->scan(gpu->stream, data, length, content,
                                    gpu->scratch));
    gpu->calls->stream_copy(gpu->stream, &found, gpu->scratch, sizeof(found));
    gpu->calls->stream_wait(gpu->stream);
    pthread_mutex_unlock(&gpu->lock);
    *first_other = CTS_MIN(found, length);
    return true;
}

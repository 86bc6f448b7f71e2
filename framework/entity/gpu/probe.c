/*
 * Whether a runtime can be used, and if not, why. Loading one is slow, so on a
 * host without its driver the answer costs only a look at a few paths.
 */
#include "entity/gpu/gpu.h"
#include "model/resource.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *lacks_module(const cts_gpu_t *gpu)
{
    char *path   = cts_module_path(gpu->family);
    bool present = access(path, F_OK) == 0;

    free(path);
    return present ? NULL :
                     cts_format("UCX was built without its %s module",
                                gpu->family);
}

static bool has_driver(const cts_gpu_t *gpu)
{
    CTS_FOR_WORDS (node, gpu->nodes) {
        if (access(node, F_OK) == 0) {
            return true;
        }
    }
    return false;
}

/* If none loads, `error` is that of the first which exists. */
static void *find_library(const cts_gpu_t *gpu, char **error)
{
    const char *folders[] = {gpu->folder, ""};
    void *library         = NULL;

    for (size_t i = 0; i < CTS_COUNT(folders); ++i) {
        CTS_FOR_WORDS (name, gpu->libraries) {
            char *path =
                    cts_format("%s%s%s", folders[i], (i == 0) ? "/" : "", name);
            char *absent =
                    cts_format("%s: cannot open shared object file", path);
            const char *why;

            library = (library != NULL) ? library : dlopen(path, RTLD_LAZY);
            why     = dlerror();
            if ((*error == NULL) && (why != NULL) &&
                (strstr(why, absent) != why)) {
                *error = cts_format("%s", why);
            }
            free(absent);
            free(path);
        }
    }
    return library;
}

static char *load(const cts_gpu_t *gpu)
{
    const char *named = getenv(gpu->variable), *problem;
    bool is_named     = (named != NULL) && (named[0] != '\0');
    char *error       = NULL;
    void *library;
    int count;

    if (!is_named && !has_driver(gpu)) {
        return cts_format("no device (%.*s does not exist)",
                          (int)strcspn(gpu->nodes, " "), gpu->nodes);
    }
    if (gpu->calls == NULL) {
        return cts_format("uct-cts was built without %s's headers; install "
                          "them, and configure with -D%s=enabled",
                          gpu->name, gpu->name);
    }

    library = is_named ? dlopen(named, RTLD_LAZY) : find_library(gpu, &error);
    if (library == NULL) {
        return cts_format("no runtime (%s); install it, or name it in %s",
                          is_named        ? dlerror() :
                          (error != NULL) ? error :
                                            "its library was not found",
                          gpu->variable);
    }
    free(error);
    problem = gpu->calls->bind(library);
    if (problem != NULL) {
        return cts_format("no runtime (the library lacks %s)", problem);
    }
    problem = gpu->calls->count_devices(&count);
    return (problem != NULL) ? cts_format("no device (%s)", problem) : NULL;
}

static char *why_absent(const cts_gpu_t *gpu)
{
    char *runtime = load(gpu), *module = lacks_module(gpu), *both;

    if ((runtime == NULL) || (module == NULL)) {
        return (runtime != NULL) ? runtime : module;
    }
    both = cts_format("%s, and %s", runtime, module);
    free(runtime);
    free(module);
    return both;
}

const char *cts_gpu_absent(cts_gpu_t *gpu)
{
    pthread_mutex_lock(&gpu->lock);
    if (!gpu->probed) {
        gpu->absent = why_absent(gpu);
        gpu->probed = true;
    }
    pthread_mutex_unlock(&gpu->lock);
    return gpu->absent;
}

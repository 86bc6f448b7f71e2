/*
 * rdmacm serves only the network interfaces that belong to an RDMA port. The
 * kernel tells which they are, so this needs no libibverbs.
 */
#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/catalog.h>

static bool read_word(const char *path, char word[CTS_NAME_MAX])
{
    FILE *file = fopen(path, "re");
    bool found = (file != NULL) && (fscanf(file, "%63s", word) == 1);

    if (file != NULL) {
        fclose(file);
    }
    return found;
}

/* The first GID of a RoCE port names its interface, and those of the VLANs on
 * it follow. */
static bool find_roce_port(cts_resource_t *resource)
{
    char interface[CTS_NAME_MAX], device[32], number[8];
    bool found = false;
    glob_t gids;

    if (glob("/sys/class/infiniband/*/ports/*/gid_attrs/ndevs/{?,??}",
             GLOB_BRACE, NULL, &gids) != 0) {
        return false;
    }
    for (size_t i = 0; (i < gids.gl_pathc) && !found; ++i) {
        found = read_word(gids.gl_pathv[i], interface) &&
                (strcmp(interface, resource->device) == 0) &&
                (sscanf(gids.gl_pathv[i],
                        "/sys/class/infiniband/%31[^/]/ports/%7[0-9]", device,
                        number) == 2);
    }
    if (found) {
        snprintf(resource->port, sizeof(resource->port), "%s:%s", device,
                 number);
    }
    globfree(&gids);
    return found;
}

static bool find_ipoib_port(cts_resource_t *resource)
{
    char *devices = cts_format("/sys/class/net/%s/device/infiniband/*",
                               resource->device);
    char *port    = cts_format("/sys/class/net/%s/dev_port", resource->device);
    char index[CTS_NAME_MAX];
    glob_t device;
    bool found =
            read_word(port, index) && (glob(devices, 0, NULL, &device) == 0);

    if (found) {
        snprintf(resource->port, sizeof(resource->port), "%s:%ld",
                 strrchr(device.gl_pathv[0], '/') + 1,
                 strtol(index, NULL, 10) + 1);
        globfree(&device);
    }
    free(devices);
    free(port);
    return found;
}

static void survey(cts_resource_t **resources, size_t *count)
{
    size_t kept = 0;

    for (size_t i = 0; i < *count; ++i) {
        cts_resource_t resource = (*resources)[i];

        if ((resource.resource_type == CTS_RESOURCE_CM) &&
            (strcmp(resource.tl, "rdmacm") == 0)) {
            if (!find_roce_port(&resource) && !find_ipoib_port(&resource)) {
                continue;
            }
            /* It goes where the port's transports go, and is chosen as they
             * are. */
            resource.leaves_host = false;
        }
        (*resources)[kept++] = resource;
    }
    *count = kept;
}

/* librdmacm keeps each device open from its first use. UCX has loaded it. */
static void open_devices(void)
{
    void *library = dlopen("librdmacm.so.1", RTLD_LAZY | RTLD_NOLOAD);

    if (library != NULL) {
        void *(*get)(int *)     = dlsym(library, "rdma_get_devices");
        void (*release)(void *) = dlsym(library, "rdma_free_devices");

        release(get(NULL));
        dlclose(library);
    }
}

CTS_TRANSPORT(rdmacm, .warm_up = open_devices, .names = "rdmacm",
              .resource_type = CTS_RESOURCE_CM, .survey = survey);

#include "util/room.h"

#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>

#define CGROUP_LIST "/proc/self/cgroup"
#define CGROUP_ROOT "/sys/fs/cgroup"

/* The files of a controller in one version of cgroups. */
typedef struct controller {
    const char *name; /* "" in version 2, which has one tree for all */
    const char *limit;
    const char *usage;
    const char *cache; /* In memory.stat: what the kernel frees on demand */
} controller_t;

static const controller_t memory[] = {
        {"", "memory.max", "memory.current", "inactive_file "},
        {"memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
         "total_inactive_file "},
        {0}};

static const controller_t pids[] = {{"", "pids.max", "pids.current"},
                                    {"pids", "pids.max", "pids.current"},
                                    {0}};

size_t cts_read_number(const char *path, const char *prefix)
{
    FILE *file    = fopen(path, "re");
    size_t number = SIZE_MAX, skip = strlen(prefix);
    char line[256], *end;

    while ((file != NULL) && (number == SIZE_MAX) &&
           (fgets(line, sizeof(line), file) != NULL)) {
        if (strncmp(line, prefix, skip) == 0) {
            size_t found = strtoull(line + skip, &end, 10);

            number = (end != line + skip) ? found : SIZE_MAX;
        }
    }
    if (file != NULL) {
        fclose(file);
    }
    return number;
}

static size_t read_in(const char *folder, const char *name, const char *prefix,
                      size_t if_absent)
{
    char *path    = cts_format("%s/%s", folder, name);
    size_t number = cts_read_number(path, prefix);

    free(path);
    return (number == SIZE_MAX) ? if_absent : number;
}

static size_t room_in(const char *folder, const controller_t *controller)
{
    size_t limit = read_in(folder, controller->limit, "", SIZE_MAX), used;

    if (limit == SIZE_MAX) {
        return limit;
    }
    used = read_in(folder, controller->usage, "", 0);
    if (controller->cache != NULL) {
        used -= CTS_MIN(used,
                        read_in(folder, "memory.stat", controller->cache, 0));
    }
    return limit - CTS_MIN(limit, used);
}

/* A container may see its own cgroup as the root, so a folder on the way up
 * need not exist. */
static size_t room_along(const char *root, const controller_t *controller,
                         const char *cgroup)
{
    char *folder = cts_format("%s/%s/%s", root, controller->name, cgroup);
    char *below  = folder + strlen(root) + 1 + strlen(controller->name), *slash;
    size_t least = SIZE_MAX;

    while ((slash = strrchr(below, '/')) != NULL) {
        least  = CTS_MIN(least, room_in(folder, controller));
        *slash = '\0';
    }
    free(folder);
    return least;
}

static size_t cgroup_room(const char *list, const char *root,
                          const controller_t *controllers)
{
    FILE *file   = fopen(list, "re");
    size_t least = SIZE_MAX;
    char line[4096];

    while ((file != NULL) && (fgets(line, sizeof(line), file) != NULL)) {
        char *rest = line, *names;

        strsep(&rest, ":");
        names = strsep(&rest, ":");
        for (const controller_t *c = controllers;
             (rest != NULL) && (c->name != NULL); ++c) {
            rest[strcspn(rest, "\n")] = '\0';
            if (strcmp(names, c->name) == 0) {
                least = CTS_MIN(least, room_along(root, c, rest));
            }
        }
    }
    if (file != NULL) {
        fclose(file);
    }
    return least;
}

size_t cts_cgroup_memory_room(const char *list, const char *root)
{
    return cgroup_room(list, root, memory);
}

size_t cts_memory_room(void)
{
    size_t kib = cts_read_number("/proc/meminfo", "MemAvailable:");

    return CTS_MIN((kib == SIZE_MAX) ? kib : kib * CTS_KIB,
                   cts_cgroup_memory_room(CGROUP_LIST, CGROUP_ROOT));
}

size_t cts_process_room(void)
{
    return cgroup_room(CGROUP_LIST, CGROUP_ROOT, pids);
}

size_t cts_shm_room(void)
{
    struct statfs shm;

    if (statfs("/dev/shm", &shm) != 0) {
        return 0;
    }
    return (shm.f_blocks == 0) ? SIZE_MAX : shm.f_bavail * shm.f_bsize;
}

#include "runner/scope.h"

#include "entity/memory/memory.h"
#include "model/registry.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* An empty list admits everything. */
static bool admits(const cts_list_t *globs, const char *text)
{
    for (size_t i = 0; i < globs->count; ++i) {
        if ((strcmp(globs->items[i], text) == 0) ||
            (fnmatch(globs->items[i], text, 0) == 0)) {
            return true;
        }
    }
    return globs->count == 0;
}

static bool is_named(const cts_resource_t *resource, const char *tl,
                     const char *device)
{
    return (strcmp(resource->tl, tl) == 0) &&
           ((strcmp(device, "*") == 0) ||
            (strcmp(resource->device, device) == 0));
}

static bool covers_resource(const cts_inventory_t *inventory, const char *tl,
                            const char *device)
{
    const cts_options_t *options = inventory->options;

    for (size_t i = 0; i < inventory->target_count; ++i) {
        if (is_named(&inventory->targets[i].resource, tl, device)) {
            return true;
        }
    }
    for (size_t i = 0; i < inventory->resource_count; ++i) {
        if (is_named(&inventory->resources[i], tl, device)) {
            return false;
        }
    }
    /* It is gone, and so is the name of its component. */
    return (options->component == NULL) && admits(&options->transports, tl) &&
           admits(&options->devices, device);
}

/* As cts_select_memory(), but by name: the kind may be gone. */
static bool covers_memory(const cts_list_t *wanted, char *parameters)
{
    const char *local = cts_host_memory.name, *remote = local;

    for (char *word; (word = strsep(&parameters, "/")) != NULL;) {
        char *middle = strstr(word, "_to_");

        if (middle != NULL) {
            *middle = '\0';
            if (cts_memory_find(word) != NULL) {
                local  = word;
                remote = middle + strlen("_to_");
            }
        }
    }
    return (admits(wanted, local) || admits(wanted, remote)) &&
           (admits(wanted, local) ||
            (strcmp(local, cts_host_memory.name) == 0)) &&
           (admits(wanted, remote) ||
            (strcmp(remote, cts_host_memory.name) == 0));
}

bool cts_scope_covers(const cts_inventory_t *inventory, const char *name)
{
    const cts_options_t *options = inventory->options;
    char *copy = cts_format("%s////", name), *rest = copy;
    const char *tl = strsep(&rest, "/"), *device = strsep(&rest, "/");
    const char *area            = strsep(&rest, "/");
    const cts_case_t *test_case = cts_case_find(area, strsep(&rest, "/"));
    bool covered                = admits(&options->filters, name) &&
                   covers_resource(inventory, tl, device) &&
                   covers_memory(&options->memories, rest) &&
                   (options->full_tier || (test_case == NULL) ||
                    !(test_case->flags & CTS_FULL_TIER));

    free(copy);
    return covered;
}

#include "runner/inventory.h"

#include "entity/memory/kinds.h"
#include "model/name.h"
#include "model/registry.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool is_or_matches(const char *glob, const char *name)
{
    return (strcmp(glob, name) == 0) || cts_matches(glob, name);
}

static bool list_matches(const cts_list_t *list, const char *name)
{
    for (size_t i = 0; i < list->count; ++i) {
        if (is_or_matches(list->items[i], name)) {
            return true;
        }
    }
    return false;
}

bool cts_select_admits_any(const cts_options_t *options, const char *names)
{
    CTS_FOR_WORDS (name, names) {
        if (list_matches(&options->transports, name)) {
            return true;
        }
    }
    return options->transports.count == 0;
}

static bool manages(const cts_resource_t *manager, const cts_resource_t *iface)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->transport_count; ++i) {
        const cts_transport_t *transport = registry->transports[i];

        if ((transport->manager != NULL) &&
            cts_transport_covers(transport, iface)) {
            return strcmp(transport->manager, manager->tl) == 0;
        }
    }
    return strcmp(manager->component, iface->component) == 0;
}

static bool has_transport(const cts_inventory_t *inventory,
                          const cts_resource_t *resource)
{
    const cts_options_t *options = inventory->options;

    if ((options->component != NULL) &&
        !is_or_matches(options->component, resource->component)) {
        return false;
    }
    if ((options->transports.count == 0) ||
        list_matches(&options->transports, resource->tl)) {
        return true;
    }
    for (size_t i = 0; (resource->resource_type == CTS_RESOURCE_CM) &&
                       (i < inventory->resource_count);
         ++i) {
        const cts_resource_t *iface = &inventory->resources[i];

        if ((iface->resource_type == CTS_RESOURCE_IFACE) &&
            manages(resource, iface) &&
            list_matches(&options->transports, iface->tl)) {
            return true;
        }
    }
    return false;
}

static bool has_device(const cts_inventory_t *inventory,
                       const cts_resource_t *resource)
{
    const cts_options_t *options = inventory->options;

    if ((options->devices.count == 0) && (inventory->cluster != NULL)) {
        return resource->crosses_hosts ||
               (resource->device_type != UCT_DEVICE_TYPE_NET);
    }
    if (options->devices.count == 0) {
        return !resource->leaves_host;
    }
    return list_matches(&options->devices, resource->device) ||
           ((resource->port[0] != '\0') &&
            list_matches(&options->devices, resource->port));
}

/* Dies unless the glob matches the field of some resource. */
static void require_match(const cts_inventory_t *inventory, const char *what,
                          const char *glob, size_t field, bool of_selected)
{
    char *choices = NULL;

    for (size_t i = 0; i < inventory->resource_count; ++i) {
        const cts_resource_t *resource = &inventory->resources[i];
        const char *name               = (const char *)resource + field;

        if (of_selected && !has_transport(inventory, resource)) {
            continue;
        }
        if (is_or_matches(glob, name)) {
            free(choices);
            return;
        }
        cts_add_word(&choices, ", ", name);
    }
    /* UCX names a GPU's transports after its memory. */
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        const char *kind = cts_memory_kinds[i]->name;

        if ((inventory->memory_absent[i] != NULL) &&
            (strncmp(glob, kind, strlen(kind)) == 0)) {
            cts_die("no %s matches '%s', because this host has no %s memory: "
                    "%s",
                    what, glob, kind, inventory->memory_absent[i]);
        }
    }
    for (size_t i = 0; i < inventory->absence_count; ++i) {
        CTS_FOR_WORDS (name, inventory->absences[i].subject) {
            if (is_or_matches(glob, name)) {
                cts_die("no %s matches '%s': %s. The choices are: %s", what,
                        glob, inventory->absences[i].text,
                        (choices != NULL) ? choices : "none");
            }
        }
    }
    cts_die("no %s matches '%s'; the choices are: %s", what, glob,
            (choices != NULL) ? choices : "none");
}

static void check_names(const cts_inventory_t *inventory)
{
    const cts_options_t *options = inventory->options;

    if (options->component != NULL) {
        require_match(inventory, "component", options->component,
                      offsetof(cts_resource_t, component), false);
    }
    for (size_t i = 0; i < options->transports.count; ++i) {
        require_match(inventory, "transport", options->transports.items[i],
                      offsetof(cts_resource_t, tl), false);
    }
    /* Hosts may name their devices differently. */
    if (inventory->cluster != NULL) {
        return;
    }
    for (size_t i = 0; i < options->devices.count; ++i) {
        require_match(inventory, "device", options->devices.items[i],
                      offsetof(cts_resource_t, device), true);
    }
    if (options->peer_device != NULL) {
        require_match(inventory, "peer device", options->peer_device,
                      offsetof(cts_resource_t, device), true);
    }
}

size_t *cts_select_resources(const cts_inventory_t *inventory, size_t *count)
{
    size_t *selected = NULL;
    char *held_back  = NULL;

    check_names(inventory);
    *count = 0;
    for (size_t i = 0; i < inventory->resource_count; ++i) {
        const cts_resource_t *resource = &inventory->resources[i];

        if (!has_transport(inventory, resource)) {
            continue;
        }
        if (has_device(inventory, resource)) {
            *CTS_APPEND(selected, *count) = i;
        } else {
            cts_add_word(&held_back, ", ", resource->device);
        }
    }
    if ((*count == 0) && (held_back != NULL) && (inventory->cluster != NULL)) {
        cts_die("none of the selected transports' devices is chosen; name one "
                "of these with --device: %s",
                held_back);
    }
    if ((*count == 0) && (held_back != NULL)) {
        cts_die("the selected transports have no loopback device that is up; "
                "name one of these with --device: %s",
                held_back);
    }
    if (*count == 0) {
        cts_die("the options select no resource; `uct-cts devices` lists them");
    }
    free(held_back);
    return selected;
}

const cts_resource_t *cts_select_peer(const cts_inventory_t *inventory,
                                      const cts_resource_t *resource)
{
    const char *device = (inventory->cluster == NULL) ?
                                 inventory->options->peer_device :
                                 NULL;

    for (size_t i = 0; (device != NULL) && (i < inventory->resource_count);
         ++i) {
        const cts_resource_t *peer = &inventory->resources[i];

        if ((peer->resource_type == resource->resource_type) &&
            (strcmp(peer->tl, resource->tl) == 0) &&
            is_or_matches(device, peer->device)) {
            return peer;
        }
    }
    return NULL;
}

static const char *why_absent(const cts_inventory_t *inventory,
                              const cts_memory_t *memory)
{
    size_t i = 0;

    while (cts_memory_kinds[i] != memory) {
        ++i;
    }
    return inventory->memory_absent[i];
}

/* An empty list admits everything. Each item is one glob. */
static bool admits(const cts_list_t *globs, const char *text)
{
    for (size_t i = 0; i < globs->count; ++i) {
        if (fnmatch(globs->items[i], text, 0) == 0) {
            return true;
        }
    }
    return (globs->count == 0) || cts_list_has(globs, text);
}

/* Host memory may be the other side of any kind that --mem names. */
static bool admits_memory(const cts_list_t *wanted, const char *local,
                          const char *remote)
{
    return (admits(wanted, local) && admits(wanted, remote)) ||
           (admits(wanted, local) &&
            (strcmp(remote, cts_host_memory.name) == 0)) ||
           (admits(wanted, remote) &&
            (strcmp(local, cts_host_memory.name) == 0));
}

bool cts_select_memory(const cts_inventory_t *inventory,
                       const cts_memory_t *local, const cts_memory_t *remote)
{
    return (why_absent(inventory, local) == NULL) &&
           (why_absent(inventory, remote) == NULL) &&
           admits_memory(&inventory->options->memories, local->name,
                         remote->name);
}

void cts_select_check_memory(const cts_inventory_t *inventory)
{
    const cts_list_t *wanted = &inventory->options->memories;

    for (size_t i = 0; i < wanted->count; ++i) {
        const cts_memory_t *memory = cts_memory_find(wanted->items[i]);
        char *choices              = NULL;

        if (memory == NULL) {
            for (size_t k = 0; cts_memory_kinds[k] != NULL; ++k) {
                cts_add_word(&choices, ", ", cts_memory_kinds[k]->name);
            }
            cts_die("there is no memory kind '%s'; the choices are: %s",
                    wanted->items[i], choices);
        }
        if (why_absent(inventory, memory) != NULL) {
            cts_die("this host has no %s memory: %s", memory->name,
                    why_absent(inventory, memory));
        }
    }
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

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        if (is_named(&inventory->duts[i].resource, tl, device)) {
            return true;
        }
    }
    for (size_t i = 0; i < inventory->resource_count; ++i) {
        if (is_named(&inventory->resources[i], tl, device)) {
            return false;
        }
    }
    /* This host no longer has the resource, so its component is unknown and
     * only --tl and --device can select it. */
    return (options->component == NULL) && admits(&options->transports, tl) &&
           admits(&options->devices, device);
}

bool cts_select_excludes(const cts_options_t *options, const char *name)
{
    return (options->exclusions.count > 0) &&
           admits(&options->exclusions, name);
}

bool cts_select_keeps(const cts_options_t *options, const char *name)
{
    return !cts_select_excludes(options, name) &&
           cts_shard_has(options->shard, name) &&
           ((options->red_names == NULL) ||
            (json_object_get(options->red_names, name) != NULL));
}

bool cts_select_covers(const cts_inventory_t *inventory, const char *name)
{
    const cts_options_t *options = inventory->options;
    const char *host             = cts_host_memory.name;
    const cts_case_t *test_case;
    cts_name_t parts;

    cts_name_parse(name, cts_memory_find, &parts);
    test_case = cts_case_find(parts.area, parts.test_case);
    return admits(&options->filters, name) && cts_select_keeps(options, name) &&
           covers_resource(inventory, parts.tl, parts.device) &&
           admits_memory(&options->memories,
                         (parts.memory != NULL) ? parts.local_memory : host,
                         (parts.memory != NULL) ? parts.remote_memory : host) &&
           (options->full_tier || (test_case == NULL) ||
            !(test_case->flags & CTS_FULL_TIER));
}

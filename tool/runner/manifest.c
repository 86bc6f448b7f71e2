#include "runner/manifest.h"

#include "entity/memory/kinds.h"
#include "results/results.h"
#include "runner/placement.h"

#include <stdlib.h>
#include <sys/utsname.h>

static json_t *describe_library(const cts_library_t *library)
{
    return json_pack("{so so so sb}", "version",
                     cts_json_text(library->version), "path",
                     cts_json_text(library->path), "build_id",
                     cts_json_text(library->build_id), "checks_parameters",
                     library->checks_parameters);
}

static json_t *describe_memory(const cts_inventory_t *inventory)
{
    json_t *kinds = json_object();

    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        const char *absent = inventory->memory_absent[i];

        cts_json_set_text(kinds, cts_memory_kinds[i]->name, "%s",
                          (absent != NULL) ? absent : "present");
    }
    return kinds;
}

static json_t *describe_parts(void)
{
    static const struct {
        const char *name;
        bool built_in;
    } parts[]     = {CTS_OPTIONAL_PARTS};
    json_t *names = json_object();

    for (size_t i = 0; i < CTS_COUNT(parts); ++i) {
        json_object_set_new(names, parts[i].name,
                            json_boolean(parts[i].built_in));
    }
    return names;
}

json_t *cts_manifest(const cts_inventory_t *inventory)
{
    const char *emulation = getenv("UCT_CTS_EMULATION");
    json_t *command = json_array(), *resources = json_array();
    struct utsname system;
    json_t *manifest;

    for (char **word = inventory->options->command_line; *word != NULL;
         ++word) {
        json_array_append_new(command, cts_json_text(*word));
    }
    for (size_t i = 0; i < inventory->resource_count; ++i) {
        json_array_append_new(
                resources,
                cts_describe_resource(inventory, &inventory->resources[i]));
    }
    uname(&system);
    manifest = json_pack("{ss so ss so so so so so so so so}", "suite",
                         cts_version, "command", command, "tier",
                         inventory->options->full_tier ? "full" : "quick",
                         "ucx", describe_library(&inventory->library), "host",
                         cts_json_text(system.nodename), "kernel",
                         cts_json_text(system.release), "machine",
                         cts_json_text(system.machine), "emulation",
                         (emulation != NULL) ? cts_json_text(emulation) :
                                               json_null(),
                         "built_with", describe_parts(), "memory",
                         describe_memory(inventory), "resources", resources);
    cts_describe_system(manifest, inventory);
    if (inventory->cluster != NULL) {
        cts_describe_hosts(inventory->cluster, manifest);
    }
    return manifest;
}

#include "cli.h"

#include "report/terminal.h"
#include "report/tree.h"
#include "runner/manifest.h"

#include <string.h>

static bool as_json;

static void print_library(const json_t *manifest)
{
    const json_t *ucx = json_object_get(manifest, "ucx");
    const char *kind;
    json_t *state;

    printf("UCX %s: %s\n", cts_json_get_text(ucx, "version"),
           cts_json_get_text(ucx, "path"));
    printf("%22s: %s\n", "build id", cts_json_get_text(ucx, "build_id"));
    printf("%22s: %s\n", "parameter checks",
           json_is_true(json_object_get(ucx, "checks_parameters")) ? "on" :
                                                                     "off");
    if (json_is_string(json_object_get(manifest, "emulation"))) {
        printf("%22s: %s\n", "EMULATED",
               cts_json_get_text(manifest, "emulation"));
    }
    puts("\nOptional parts of uct-cts");
    json_object_foreach (json_object_get(manifest, "built_with"), kind, state) {
        printf("%22s: %s\n", kind,
               json_is_true(state) ? "built in" : "left out");
    }
    puts("\nMemory kinds");
    json_object_foreach (json_object_get(manifest, "memory"), kind, state) {
        printf("%22s: %s\n", kind, json_string_value(state));
    }
}

/* Without a selection, those that are not opened are listed too. */
static void drop_unselected(json_t *resources)
{
    if ((cts_options.transports.count == 0) &&
        (cts_options.devices.count == 0) && (cts_options.component == NULL)) {
        return;
    }
    for (size_t i = json_array_size(resources); i-- > 0;) {
        if (json_is_false(json_object_get(json_array_get(resources, i),
                                          "selected"))) {
            json_array_remove(resources, i);
        }
    }
}

static int devices(char **operands)
{
    cts_inventory_t *inventory = cts_inventory_take(&cts_options);
    json_t *manifest           = cts_manifest(inventory);

    drop_unselected(json_object_get(manifest, "resources"));
    if (as_json) {
        json_dumpf(manifest, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        putchar('\n');
    } else {
        print_library(manifest);
        cts_print_resources(json_object_get(manifest, "resources"));
        cts_print_notices("", json_object_get(manifest, "notices"));
    }
    json_decref(manifest);
    cts_inventory_free(inventory);
    return CTS_EXIT_GREEN;
}

static const cts_option_t devices_options[] = {
        {"json", NULL, "print JSON, as in the manifest of results.json",
         cts_set_flag, &as_json},
        {0}};

CTS_COMMAND(devices,
            .summary = "Show the resources, with their capabilities and limits",
            .options = {cts_resource_options, cts_launcher_options,
                        cts_plugin_options, devices_options},
            .run     = devices);

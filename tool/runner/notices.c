/* What a report says of the hosts: their manifests, and where they differ. */
#include "runner/placement.h"

#include "runner/manifest.h"

#include <stdlib.h>

/* `groups` has the names of the hosts by the value that they have. */
static void add_to_group(json_t *groups, const char *value, const char *host)
{
    const char *others = cts_json_get_text(groups, value);

    if (value[0] != '\0') {
        cts_json_set_text(groups, value, "%s%s%s", others,
                          (others[0] != '\0') ? ", " : "", host);
    }
}

static void notice_groups(cts_cluster_t *cluster, const char *what,
                          json_t *groups)
{
    char *text = cts_format("%s differs between the hosts:", what), *shorter;
    const char *value, *separator = " ";
    json_t *hosts;

    json_object_foreach (groups, value, hosts) {
        shorter   = text;
        text      = cts_format("%s%s%s on %s", shorter, separator, value,
                               json_string_value(hosts));
        separator = "; ";
        free(shorter);
    }
    if ((json_object_size(groups) > 1) &&
        !cts_json_has_string(cluster->notices, text)) {
        json_array_append_new(cluster->notices, cts_json_text(text));
    }
    free(text);
    json_decref(groups);
}

static void compare_libraries(cts_cluster_t *cluster)
{
    json_t *groups = json_object();

    for (unsigned host = 0; host < cluster->count; ++host) {
        const cts_library_t *library = &cluster->hosts[host].library;
        char *build = cts_format("%s (build %.8s)", library->version,
                                 library->build_id);

        add_to_group(groups, build, cluster->hosts[host].name);
        free(build);
    }
    notice_groups(cluster, "UCX", groups);
}

static void compare_firmware(cts_cluster_t *cluster, const cts_dut_t *dut)
{
    char *what     = cts_format("The firmware of %s", dut->resource.device);
    json_t *groups = json_object();

    for (unsigned host = 0; host < cluster->count; ++host) {
        json_t *details = cts_describe_details(&dut->placements[host].resource);

        add_to_group(groups, cts_json_get_text(details, "firmware"),
                     cluster->hosts[host].name);
        json_decref(details);
    }
    notice_groups(cluster, what, groups);
    free(what);
}

void cts_compare_hosts(const cts_inventory_t *inventory)
{
    compare_libraries(inventory->cluster);
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        compare_firmware(inventory->cluster, &inventory->duts[i]);
    }
}

void cts_describe_hosts(const cts_cluster_t *cluster, json_t *manifest)
{
    json_t *hosts;

    /* The hosts have no manifests yet while each agent makes its own. */
    if (cluster->hosts[0].manifest == NULL) {
        return;
    }
    hosts = json_array();
    for (unsigned host = 0; host < cluster->count; ++host) {
        json_array_append(hosts, cluster->hosts[host].manifest);
    }
    json_object_set_new(manifest, "hosts", hosts);
    json_object_set(manifest, "notices", cluster->notices);
}

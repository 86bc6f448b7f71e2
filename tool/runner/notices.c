/* What a report says of the hosts: their manifests, and where they differ. */
#include "runner/placement.h"

#include "runner/manifest.h"
#include "runner/site.h"

#include <stdarg.h>
#include <stdlib.h>

#define HOSTS_NAMED 4

void cts_notice(json_t *notices, const char *format, ...)
{
    char text[4096];
    json_t *notice;
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof(text), format, args);
    va_end(args);
    notice = cts_json_text(text);
    if (!cts_json_has_string(notices, json_string_value(notice))) {
        json_array_append(notices, notice);
    }
    json_decref(notice);
}

void cts_names_add(json_t *groups, const char *value, const char *name)
{
    if ((value[0] != '\0') && (json_object_get(groups, value) == NULL)) {
        json_object_set_new(groups, value, json_array());
    }
    json_array_append_new(json_object_get(groups, value), cts_json_text(name));
}

char *cts_names_text(const json_t *names)
{
    size_t count = json_array_size(names), size;
    size_t named = (count > HOSTS_NAMED) ? HOSTS_NAMED - 1 : count;
    char *list;
    FILE *text = open_memstream(&list, &size);

    for (size_t i = 0; i < named; ++i) {
        fprintf(text, "%s%s", (i > 0) ? ", " : "",
                json_string_value(json_array_get(names, i)));
    }
    if (named < count) {
        fprintf(text, " and %zu more", count - named);
    }
    fclose(text);
    return list;
}

static void notice_groups(cts_cluster_t *cluster, const char *what,
                          json_t *groups)
{
    char *text = cts_format("%s differs between the hosts:", what), *shorter;
    const char *value, *separator = " ";
    json_t *hosts;

    json_object_foreach (groups, value, hosts) {
        char *names = cts_names_text(hosts);

        shorter = text;
        text    = cts_format("%s%s%s on %s", shorter, separator, value, names);
        separator = "; ";
        free(shorter);
        free(names);
    }
    if (json_object_size(groups) > 1) {
        cts_notice(cluster->notices, "%s", text);
    }
    free(text);
    json_decref(groups);
}

static void gather_notices(cts_cluster_t *cluster)
{
    json_t *groups = json_object(), *item;
    const char *notice;
    size_t i;

    for (const cts_host_t *host = cluster->hosts;
         host < cluster->hosts + cluster->count; ++host) {
        json_array_foreach (json_object_get(host->manifest, "notices"), i,
                            item) {
            cts_names_add(groups, json_string_value(item), host->name);
        }
    }
    json_object_foreach (groups, notice, item) {
        char *names = cts_names_text(item);

        cts_notice(cluster->notices, "on %s: %s",
                   (json_array_size(item) == cluster->count) ? "each host" :
                                                               names,
                   notice);
        free(names);
    }
    json_decref(groups);
}

static void compare_settings(cts_cluster_t *cluster)
{
    json_t *by_host = json_array(), *all = json_object(), *settings, *value;
    const char *name;
    size_t host;

    for (host = 0; host < cluster->count; ++host) {
        settings = cts_site_settings(
                json_object_get(cluster->hosts[host].manifest, "ucx"));
        json_object_update(all, settings);
        json_array_append_new(by_host, settings);
    }
    json_object_foreach (all, name, value) {
        json_t *groups = json_object();

        json_array_foreach (by_host, host, settings) {
            const char *text = cts_json_get_text(settings, name);

            cts_names_add(groups, (text[0] != '\0') ? text : "unset",
                          cluster->hosts[host].name);
        }
        notice_groups(cluster, name, groups);
    }
    json_decref(all);
    json_decref(by_host);
}

static void compare_libraries(cts_cluster_t *cluster)
{
    json_t *groups = json_object();

    for (unsigned host = 0; host < cluster->count; ++host) {
        const cts_library_t *library = &cluster->hosts[host].library;
        char *build = cts_format("%s (build %.8s)", library->version,
                                 library->build_id);

        cts_names_add(groups, build, cluster->hosts[host].name);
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

        cts_names_add(groups, cts_json_get_text(details, "firmware"),
                      cluster->hosts[host].name);
        json_decref(details);
    }
    notice_groups(cluster, what, groups);
    free(what);
}

void cts_compare_hosts(const cts_inventory_t *inventory)
{
    gather_notices(inventory->cluster);
    compare_libraries(inventory->cluster);
    compare_settings(inventory->cluster);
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

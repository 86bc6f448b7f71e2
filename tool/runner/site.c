#include "runner/site.h"

#include "runner/libraries.h"
#include "runner/limits.h"
#include "runner/manifest.h"
#include "runner/probe.h"
#include "runner/variables.h"

#include <stdlib.h>
#include <string.h>

/* UCX reads these by itself, and has them in no table. */
#define UNLISTED_VARIABLES "UCX_CONFIG_DIR UCX_PLUGIN_PATH"

/* These choose among transports, which only UCP does. */
#define UCP_CHOICES "UCX_TLS UCX_NET_DEVICES UCX_SHM_DEVICES UCX_ACC_DEVICES"

static void add_file(json_t *settings, const json_t *lines)
{
    bool has_condition = false;
    json_t *line;
    size_t i;

    json_array_foreach (lines, i, line) {
        char name[CTS_WORD_MAX] = "", value[CTS_WORD_MAX] = "";
        const char *text = json_string_value(line);

        /* UCX takes a colon for the sign too, and a BOM for nothing. */
        text += (strncmp(text, "\xef\xbb\xbf", 3) == 0) ? 3 : 0;
        sscanf(text, "%511[^=: \t]%*[=: \t]%511[^\n]", name, value);
        *strchrnul(value, ';') = '\0';
        for (size_t end = strlen(value);
             (end > 0) && (strchr(" \t", value[end - 1]) != NULL);) {
            value[--end] = '\0';
        }
        if (name[0] == '[') {
            has_condition = false;
        } else if (strncasecmp(name, "UCX_", strlen("UCX_")) != 0) {
            has_condition = true;
        } else if (!has_condition) {
            json_object_set_new(settings, name, json_string(value));
        }
    }
}

json_t *cts_site_settings(const json_t *ucx)
{
    json_t *settings = json_object(), *value;
    const char *name;

    json_object_foreach (json_object_get(ucx, "config_files"), name, value) {
        add_file(settings, value);
    }
    json_object_foreach (json_object_get(ucx, "settings"), name, value) {
        char *assignment = cts_format("%s=%s", name, json_string_value(value));

        if (cts_matches("UCX_*", name) && !cts_is_own_variable(assignment)) {
            json_object_set(settings, name, value);
        }
        free(assignment);
    }
    return settings;
}

static json_t *own_settings(const cts_inventory_t *inventory)
{
    json_t *ucx = json_object(), *settings;

    cts_describe_configuration(ucx, inventory);
    settings = cts_site_settings(ucx);
    json_decref(ucx);
    return settings;
}

static void check_variables(cts_inventory_t *inventory, json_t *settings)
{
    cts_remark_t remark;
    const char *name;
    cts_job_t *job;
    json_t *value;
    char *lines;
    size_t size;
    FILE *text = open_memstream(&lines, &size);

    json_object_foreach (settings, name, value) {
        const char *content = json_string_value(value);

        if (!cts_has_word(UNLISTED_VARIABLES, name)) {
            fprintf(text, "%s=%.*s\n", name, (int)strcspn(content, "\n"),
                    content);
        }
    }
    fclose(text);
    job = cts_probe_run(inventory,
                        cts_probe_prepare(inventory, "site", NULL, lines));
    for (size_t i = 0; cts_probe_read(job, i, &remark, sizeof(remark)); ++i) {
        const char *place =
                (getenv(remark.subject) == NULL) ? "in a ucx.conf: " : "";

        cts_notice(inventory->notices, "%s%s", place, remark.text);
        if (remark.is_serious) {
            const char *earlier =
                    cts_json_get_text(inventory->problems, CTS_HOST_SETTING);

            cts_json_set_text(inventory->problems, CTS_HOST_SETTING, "%s%s%s%s",
                              earlier, (earlier[0] != '\0') ? ". " : "", place,
                              remark.text);
        }
    }
    cts_job_free(job);
    free(lines);
}

static void notice_ignored_choices(cts_inventory_t *inventory,
                                   const json_t *settings)
{
    CTS_FOR_WORDS (name, UCP_CHOICES) {
        if (json_object_get(settings, name) != NULL) {
            cts_notice(inventory->notices,
                       "this command ignores %s; choose with --tl and "
                       "--device, or check a job's choice with `uct-cts "
                       "doctor`",
                       name);
        }
    }
}

static void find_absences(cts_inventory_t *inventory)
{
    char *offered = NULL;
    cts_remark_t remark;
    cts_job_t *job;

    for (size_t i = 0; i < inventory->resource_count; ++i) {
        const cts_resource_t *resource = &inventory->resources[i];

        if ((resource->resource_type == CTS_RESOURCE_IFACE) &&
            !resource->leaves_host) {
            cts_add_word(&offered, " ", resource->tl);
        }
    }
    job = cts_probe_run(inventory,
                        cts_probe_prepare(inventory, "absences", NULL,
                                          (offered != NULL) ? offered : ""));
    for (size_t i = 0; cts_probe_read(job, i, &remark, sizeof(remark)); ++i) {
        *CTS_APPEND(inventory->absences, inventory->absence_count) = remark;
        if (remark.is_serious &&
            cts_select_admits_any(inventory->options, remark.subject)) {
            cts_notice(inventory->notices, "UCX does not offer %s: %s",
                       remark.subject, remark.text);
        }
    }
    cts_job_free(job);
    free(offered);
}

void cts_site_examine(cts_inventory_t *inventory)
{
    json_t *settings = own_settings(inventory);

    if (json_object_size(settings) > 0) {
        check_variables(inventory, settings);
    }
    if (!inventory->options->as_application) {
        notice_ignored_choices(inventory, settings);
    }
    find_absences(inventory);
    cts_libraries_notice(inventory->notices);
    json_decref(settings);
}

/* Whether the DUT opens without the suspects from `first` to before `end`. Each
 * is a variable's name, or the KEY=VALUE of a --config. */
static bool opens_without(const cts_inventory_t *inventory,
                          const cts_dut_t *dut, const cts_list_t *suspects,
                          size_t first, size_t end)
{
    cts_job_t *job   = cts_probe_prepare(inventory, "query", dut, "");
    cts_task_t *task = job->task;
    size_t count     = 0;
    bool opens;

    memset(task->settings, 0, sizeof(task->settings));
    for (size_t i = 0; (i < suspects->count) && (count < CTS_SETTINGS_MAX);
         ++i) {
        bool is_variable = strchr(suspects->items[i], '=') == NULL;

        if (((i >= first) && (i < end)) == is_variable) {
            CTS_COPY(task->settings[count], suspects->items[i]);
            ++count;
        }
    }
    opens = !cts_probe_has_failed(cts_probe_run(inventory, job));
    cts_job_free(job);
    return opens;
}

static void blame(const cts_inventory_t *inventory, const cts_dut_t *dut,
                  const cts_list_t *suspects, const json_t *settings)
{
    cts_finding_t *finding = &dut->problem->findings[0];
    size_t first = 0, end = suspects->count;
    char *names = NULL;

    for (size_t i = 0; (end - first > 1) && (i < suspects->count); ++i) {
        if (opens_without(inventory, dut, suspects, i, i + 1)) {
            first = i;
            end   = i + 1;
        }
    }
    for (size_t i = first; i < end; ++i) {
        const char *suspect = suspects->items[i];
        char *name          = (strchr(suspect, '=') != NULL) ?
                                      cts_format("--config %s", suspect) :
                                      cts_format("%s=%s", suspect,
                                                 cts_json_get_text(settings, suspect));

        cts_add_word(&names, ", ", name);
        free(name);
    }
    dut->problem->finding_count = 1;
    finding->status             = CTS_BROKEN;
    CTS_COPY(finding->id, CTS_HOST_SETTING);
    snprintf(finding->message, sizeof(finding->message),
             "%s refuses to open with %s, and opens without; correct or remove "
             "that",
             dut->resource.tl, names);
    free(names);
}

void cts_site_blame_settings(const cts_inventory_t *inventory)
{
    const cts_list_t *configured = &inventory->options->settings;
    json_t *settings             = own_settings(inventory), *value;
    cts_list_t suspects          = {0};
    const char *name;

    for (size_t i = 0; i < configured->count; ++i) {
        *CTS_APPEND(suspects.items, suspects.count) = configured->items[i];
    }
    json_object_foreach (settings, name, value) {
        if (!cts_has_word(UNLISTED_VARIABLES " " UCP_CHOICES, name)) {
            *CTS_APPEND(suspects.items, suspects.count) = name;
        }
    }
    for (size_t i = 0; (suspects.count > 0) && (i < inventory->dut_count);
         ++i) {
        const cts_dut_t *dut = &inventory->duts[i];

        /* A transport may refuse a setting, but not crash or hang of it. */
        if ((dut->problem != NULL) &&
            (dut->problem->findings[0].status == CTS_FAIL) &&
            opens_without(inventory, dut, &suspects, 0, suspects.count)) {
            blame(inventory, dut, &suspects, settings);
        }
    }
    free(suspects.items);
    json_decref(settings);
}

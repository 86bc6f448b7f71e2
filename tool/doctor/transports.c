/* Which transports UCP picks, and why not the others. */
#include "doctor/doctor.h"

#include "entity/memory/kinds.h"
#include "runner/placement.h"
#include "runner/site.h"

#include <stdlib.h>
#include <string.h>
#include <uct-cts/gpu.h>

static char *name_of(const cts_resource_t *resource)
{
    return cts_format("%s/%s", resource->tl, resource->device);
}

/* Whether a lane, or a GPU's copy transport, moves this kind of memory. */
static bool takes(const cts_inventory_t *inventory, const char *lane,
                  const cts_memory_t *memory)
{
    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_resource_t *resource = &inventory->duts[i].resource;

        if (strncmp(lane, resource->tl, strcspn(lane, "/")) == 0) {
            return (memory->gpu == NULL) ? !cts_resource_is_gpu(resource) :
                                           cts_memory_applies(resource, memory);
        }
    }
    return memory->gpu == NULL;
}

static void print_lanes(FILE *text, const cts_inventory_t *inventory,
                        const cts_reading_t *reading)
{
    const char *lane, *separator = "";
    json_t *value;
    size_t i;

    json_object_foreach (json_object_get(reading->choice, "lanes"), lane,
                         value) {
        if (takes(inventory, lane, reading->memory)) {
            fprintf(text, "%s%s (%s)", separator, lane,
                    json_string_value(value));
            separator = ", ";
        }
    }
    json_array_foreach (json_object_get(reading->choice, "offered"), i, value) {
        lane = json_string_value(value);
        if ((reading->memory->gpu != NULL) && cts_matches("*_copy/*", lane) &&
            takes(inventory, lane, reading->memory)) {
            fprintf(text, "%s%s (copies through host memory)", separator, lane);
            separator = ", ";
        }
    }
}

/* One line for each kind of memory, within a host and between hosts. */
static void say_picked(cts_doctor_t *doctor, const cts_readings_t *exchanges)
{
    json_t *said = json_object();
    bool has_gpu = false;

    for (const cts_reading_t *r = exchanges->items;
         r < exchanges->items + exchanges->count; ++r) {
        char *line, *title = cts_format(
                            "%s memory %s", r->memory->name,
                            cts_host_pair_is_local(doctor->inventory, r->pair) ?
                                    "within a host" :
                                    "between hosts");
        bool lacks = strcmp(r->result->finding, "ucp-lacks-memory") == 0;
        size_t size;
        FILE *text;

        has_gpu |= r->memory->gpu != NULL;
        if (((r->choice != NULL) || lacks) &&
            (cts_json_count(said, title) == 1)) {
            text = open_memstream(&line, &size);
            print_lanes(text, doctor->inventory, r);
            fclose(text);
            cts_doctor_say(doctor, "  %s: %s", title,
                           lacks ? r->result->reason : line);
            free(line);
        }
        free(title);
    }
    if (json_object_size(said) == 0) {
        cts_doctor_say(doctor, "  nothing, for no endpoint could be made");
    } else if (!has_gpu) {
        cts_doctor_say(doctor, "  GPU memory: %s",
                       (doctor->inventory->options->memories.count > 0) ?
                               "left out by --mem" :
                               "there is none that this build can use");
    }
    json_decref(said);
}

static const char *why_not_picked(const cts_resource_t *resource,
                                  const cts_readings_t *exchanges)
{
    char *name      = name_of(resource);
    bool is_offered = false, is_picked = false, has_choice = false;

    for (size_t i = 0; i < exchanges->count; ++i) {
        const json_t *choice = exchanges->items[i].choice;

        has_choice |= choice != NULL;
        is_offered |=
                cts_json_has_string(json_object_get(choice, "offered"), name);
        is_picked |=
                json_object_get(json_object_get(choice, "lanes"), name) != NULL;
    }
    free(name);
    if (is_picked || !has_choice ||
        (is_offered && resource->in_process && cts_resource_is_gpu(resource))) {
        return NULL;
    }
    if (!is_offered) {
        return "UCX_TLS or a list of devices leaves it out";
    }
    return resource->in_process ? "it reaches only its own process" :
                                  "UCP rates the others higher here";
}

static void say_not_picked(cts_doctor_t *doctor,
                           const cts_readings_t *exchanges)
{
    const cts_inventory_t *inventory = doctor->inventory;
    json_t *groups                   = json_object(), *names;
    char *without_hardware           = NULL;
    const char *reason;

    for (size_t i = 0; i < inventory->dut_count; ++i) {
        const cts_dut_t *dut = &inventory->duts[i];
        char *name           = name_of(&dut->resource);

        reason = why_not_picked(&dut->resource, exchanges);
        if ((reason != NULL) && (dut->problem == NULL) &&
            (dut->resource.resource_type == CTS_RESOURCE_IFACE)) {
            cts_names_add(groups, reason, name);
        }
        free(name);
    }
    for (size_t i = 0; i < inventory->absence_count; ++i) {
        CTS_FOR_WORDS (name, inventory->absences[i].is_serious ?
                                     NULL :
                                     inventory->absences[i].subject) {
            cts_add_word(&without_hardware, ", ", name);
        }
    }
    cts_doctor_say(doctor, "It does not pick");
    json_object_foreach (groups, reason, names) {
        char *list = cts_names_text(names);

        cts_doctor_say(doctor, "  %s: %s", list, reason);
        free(list);
    }
    if (without_hardware != NULL) {
        cts_doctor_say(doctor, "  %s: no such hardware or driver",
                       without_hardware);
    }
    free(without_hardware);
    json_decref(groups);
}

static void say_settings(cts_doctor_t *doctor)
{
    json_t *settings =
            cts_site_settings(json_object_get(doctor->session.manifest, "ucx"));
    const char *name;
    json_t *value;
    char *line;
    size_t size;
    FILE *text = open_memstream(&line, &size);

    json_object_foreach (settings, name, value) {
        fprintf(text, " %s=%s", name, json_string_value(value));
    }
    fclose(text);
    cts_doctor_say(doctor, "Settings:%s",
                   (size > 0) ? line : " UCX's defaults");
    free(line);
    json_decref(settings);
}

void cts_say_transports(cts_doctor_t *doctor, const cts_readings_t *exchanges)
{
    say_settings(doctor);
    cts_doctor_say(doctor, "%s", "");
    cts_doctor_say(doctor, "UCP picks");
    say_picked(doctor, exchanges);
    say_not_picked(doctor, exchanges);
}

#include "results/devices.h"

#include <stdlib.h>
#include <string.h>

/* By transport: its selected device, or null if there are several. */
static json_t *sole_devices(const json_t *manifest)
{
    json_t *devices = json_object(), *resource;
    size_t i;

    json_array_foreach (json_object_get(manifest, "resources"), i, resource) {
        const char *tl = cts_json_get_text(resource, "transport");
        json_t *device = json_object_get(resource, "device");
        json_t *other  = json_object_get(devices, tl);

        if (json_is_true(json_object_get(resource, "selected"))) {
            json_object_set(devices, tl,
                            ((other == NULL) || json_equal(other, device)) ?
                                    device :
                                    json_null());
        }
    }
    return devices;
}

json_t *cts_devices_pair(const json_t *from, const json_t *to)
{
    json_t *ours = sole_devices(from), *theirs = sole_devices(to);
    json_t *pairs = json_object(), *device;
    const char *tl;

    json_object_foreach (ours, tl, device) {
        const json_t *other = json_object_get(theirs, tl);

        if (json_is_string(device) && json_is_string(other) &&
            !json_equal(device, other)) {
            char *key = cts_format("%s/%s", tl, json_string_value(device));

            cts_json_set_text(pairs, key, "%s/%s", tl,
                              json_string_value(other));
            free(key);
        }
    }
    json_decref(ours);
    json_decref(theirs);
    return pairs;
}

char *cts_devices_rename(const json_t *pairs, const char *name)
{
    const char *from;
    json_t *to;

    json_object_foreach ((json_t *)pairs, from, to) {
        size_t length = strlen(from);

        if ((strncmp(name, from, length) == 0) &&
            ((name[length] == '/') || (name[length] == '\0'))) {
            return cts_format("%s%s", json_string_value(to), name + length);
        }
    }
    return cts_format("%s", name);
}

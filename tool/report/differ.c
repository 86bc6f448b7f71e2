/*
 * The differences between two manifests, and between two sets of figures.
 */
#include "report/compare.h"

#include "results/devices.h"
#include "results/folder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void differ(json_t *lines, const char *path, const json_t *before,
                   const json_t *after, const char *ignored);

static char *spell(const json_t *value)
{
    if ((value == NULL) || json_is_null(value)) {
        return cts_format("(none)");
    }
    return json_is_string(value) ?
                   cts_format("%s", json_string_value(value)) :
                   json_dumps(value, CTS_JSON_FLAGS | JSON_ENCODE_ANY);
}

static void differ_member(json_t *lines, const char *path, const char *key,
                          const json_t *before, const json_t *after)
{
    char *longer =
            cts_format("%s%s%s", path, (path[0] != '\0') ? " " : "", key);

    differ(lines, longer, json_object_get(before, key),
           json_object_get(after, key), NULL);
    free(longer);
}

static void differ_objects(json_t *lines, const char *path,
                           const json_t *before, const json_t *after,
                           const char *ignored)
{
    const char *key;
    json_t *value;

    json_object_foreach ((json_t *)before, key, value) {
        if (!cts_has_word(ignored, key)) {
            differ_member(lines, path, key, before, after);
        }
    }
    json_object_foreach ((json_t *)after, key, value) {
        if (!cts_has_word(ignored, key) &&
            (json_object_get(before, key) == NULL)) {
            differ_member(lines, path, key, before, after);
        }
    }
}

static void list_extras(json_t *lines, const char *path, const char *verb,
                        const json_t *words, const json_t *others)
{
    json_t *word;
    size_t i;

    json_array_foreach (words, i, word) {
        if (json_is_string(word) &&
            !cts_json_has_string(others, json_string_value(word))) {
            json_array_append_new(lines, json_sprintf("%s: %s %s", path, verb,
                                                      json_string_value(word)));
        }
    }
}

static void differ_lists(json_t *lines, const char *path, const json_t *before,
                         const json_t *after)
{
    size_t count = CTS_MAX(json_array_size(before), json_array_size(after));

    if (json_is_string(json_array_get(before, 0)) ||
        json_is_string(json_array_get(after, 0))) {
        list_extras(lines, path, "lost", before, after);
        list_extras(lines, path, "gained", after, before);
        return;
    }
    for (size_t i = 0; i < count; ++i) {
        char *longer = cts_format("%s %zu", path, i);

        differ(lines, longer, json_array_get(before, i),
               json_array_get(after, i), "date");
        free(longer);
    }
}

static void differ(json_t *lines, const char *path, const json_t *before,
                   const json_t *after, const char *ignored)
{
    if (json_is_object(before) && json_is_object(after)) {
        differ_objects(lines, path, before, after, ignored);
    } else if (json_is_array(before) && json_is_array(after)) {
        differ_lists(lines, path, before, after);
    } else if ((before != after) && !json_equal(before, after)) {
        char *old = spell(before), *new = spell(after);

        json_array_append_new(lines,
                              json_sprintf("%s: %s -> %s", path, old, new));
        free(old);
        free(new);
    }
}

void cts_compare_manifests(json_t *lines, const json_t *before,
                           const json_t *after)
{
    differ_objects(lines, "", before, after, "date command resources");
}

/* The resources that were opened, by name. */
static json_t *index_resources(const json_t *manifest, const json_t *pairs)
{
    json_t *index = json_object(), *resource;
    size_t i;

    json_array_foreach (json_object_get(manifest, "resources"), i, resource) {
        bool is_cm = strcmp(cts_json_get_text(resource, "kind"), "cm") == 0;
        char *own =
                cts_format("%s/%s", cts_json_get_text(resource, "transport"),
                           cts_json_get_text(resource, "device"));
        char *paired = cts_devices_rename(pairs, own);
        char *name   = cts_format("%s%s", paired, is_cm ? " (manager)" : "");

        if (json_is_true(json_object_get(resource, "selected"))) {
            json_object_set(index, name, resource);
        }
        free(name);
        free(paired);
        free(own);
    }
    return index;
}

void cts_compare_resources(json_t *lines, const json_t *before,
                           const json_t *after, const json_t *pairs)
{
    json_t *old = index_resources(before, pairs);
    json_t *new = index_resources(after, NULL), *resource;
    const char *name;

    json_object_foreach (old, name, resource) {
        if (json_object_get(new, name) == NULL) {
            json_array_append_new(
                    lines, json_sprintf("%s: only in the first run", name));
        } else {
            differ(lines, name, resource, json_object_get(new, name), NULL);
        }
    }
    json_object_foreach (new, name, resource) {
        if (json_object_get(old, name) == NULL) {
            json_array_append_new(
                    lines, json_sprintf("%s: only in the second run", name));
        }
    }
    json_decref(old);
    json_decref(new);
}

/* For free(): all that tells a row from the others of its file. */
static char *name_row(const json_t *row, const json_t *pairs)
{
    static const char *const axes[] = {"form",  "memory",      "ranks",
                                       "rails", "work_groups", "size"};
    char *own  = cts_format("%s/%s", cts_json_get_text(row, "transport"),
                            cts_json_get_text(row, "device"));
    char *name = cts_devices_rename(pairs, own), *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    fprintf(out, "%s %s", name, cts_json_get_text(row, "test"));
    for (size_t i = 0; i < CTS_COUNT(axes); ++i) {
        if (json_object_get(row, axes[i]) != NULL) {
            char *value = spell(json_object_get(row, axes[i]));

            fprintf(out, ", %s %s", axes[i], value);
            free(value);
        }
    }
    fclose(out);
    free(name);
    free(own);
    return text;
}

static double figure(const json_t *row, const char *key)
{
    return json_number_value(json_object_get(row, key));
}

static double change(const json_t *before, const json_t *after, const char *key)
{
    return (figure(before, key) > 0) ?
                   100 * ((figure(after, key) / figure(before, key)) - 1) :
                   0;
}

static void differ_rows(json_t *lines, const char *name, const json_t *before,
                        const json_t *after, double tolerance_percent)
{
    double latency   = change(before, after, "latency_us");
    double bandwidth = change(before, after, "bandwidth_gbs");
    bool slower =
            (latency > tolerance_percent) || (bandwidth < -tolerance_percent);

    if (fmax(fabs(latency), fabs(bandwidth)) > tolerance_percent) {
        json_array_append_new(
                lines, json_sprintf("%s %s: %.4g -> %.4g us (%+.0f%%), %.4g -> "
                                    "%.4g GB/s (%+.0f%%)",
                                    slower ? "slower" : "faster", name,
                                    figure(before, "latency_us"),
                                    figure(after, "latency_us"), latency,
                                    figure(before, "bandwidth_gbs"),
                                    figure(after, "bandwidth_gbs"), bandwidth));
    }
}

void cts_compare_perf(json_t *lines, const json_t *before, const json_t *after,
                      double tolerance_percent)
{
    json_t *pairs = cts_devices_pair(json_object_get(before, "manifest"),
                                     json_object_get(after, "manifest"));
    json_t *old   = json_object(), *row;
    size_t i, added = 0;

    json_array_foreach (json_object_get(before, "rows"), i, row) {
        char *name = name_row(row, pairs);

        json_object_set(old, name, row);
        free(name);
    }
    json_array_foreach (json_object_get(after, "rows"), i, row) {
        char *name = name_row(row, NULL);

        differ_rows(lines, name, json_object_get(old, name), row,
                    tolerance_percent);
        added += json_object_del(old, name) != 0;
        free(name);
    }
    if (json_object_size(old) + added > 0) {
        json_array_append_new(
                lines, json_sprintf("rows only in the first run: %zu; only in "
                                    "the second: %zu",
                                    json_object_size(old), added));
    }
    json_decref(old);
    json_decref(pairs);
}

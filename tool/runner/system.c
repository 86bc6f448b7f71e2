#include "runner/manifest.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LINES_MAX 4096

/* The lines of a file that are neither blank nor comments; NULL without it. */
static json_t *read_lines(const char *path)
{
    FILE *file = fopen(path, "re");
    char line[1024];
    json_t *lines;

    if (file == NULL) {
        return NULL;
    }
    lines = json_array();
    for (size_t i = 0;
         (i < LINES_MAX) && (fgets(line, sizeof(line), file) != NULL); ++i) {
        const char *text = line + strspn(line, " \t");

        line[strcspn(line, "\r\n")] = '\0';
        if (strchr("#;", text[0]) == NULL) {
            json_array_append_new(lines, cts_json_text(text));
        }
    }
    fclose(file);
    return lines;
}

/* The value of the first of these keys that a file of `key: value` or
 * `key="value"` lines has; NULL if it has none. */
static json_t *look_up(const char *path, const char *const *keys)
{
    json_t *lines = read_lines(path), *found = NULL, *line;
    size_t i;

    for (; (*keys != NULL) && (found == NULL); ++keys) {
        json_array_foreach (lines, i, line) {
            const char *text = json_string_value(line);

            if ((found == NULL) && (strncmp(text, *keys, strlen(*keys)) == 0)) {
                text += strlen(*keys);
                text += strspn(text, " \t:=\"");
                found = json_stringn(text, strcspn(text, "\""));
            }
        }
    }
    json_decref(lines);
    return found;
}

static json_t *describe_cpu(void)
{
    /* As x86, POWER, RISC-V and Arm name their processors. */
    static const char *const keys[] = {"model name", "cpu\t", "uarch",
                                       "CPU part", NULL};

    return json_pack("{so* si sI}", "model", look_up("/proc/cpuinfo", keys),
                     "count", (int)sysconf(_SC_NPROCESSORS_ONLN), "page_size",
                     (json_int_t)cts_page_size());
}

static json_t *describe_preloads(void)
{
    const char *variable = getenv("LD_PRELOAD");
    json_t *libraries    = read_lines("/etc/ld.so.preload");
    char *copy           = cts_format("%s", (variable != NULL) ? variable : ""),
         *rest           = copy;

    libraries = (libraries != NULL) ? libraries : json_array();
    for (char *word; (word = strsep(&rest, ": ")) != NULL;) {
        if (word[0] != '\0') {
            json_array_append_new(libraries, cts_json_text(word));
        }
    }
    free(copy);
    return libraries;
}

static void add_setting(json_t *settings, const char *assignment)
{
    char *key = cts_printable(assignment, strcspn(assignment, "="));

    cts_json_set_text(settings, key, "%s", strchr(assignment, '=') + 1);
    free(key);
}

static json_t *describe_settings(const cts_list_t *configured)
{
    json_t *settings = json_object();

    for (char **variable = environ; *variable != NULL; ++variable) {
        if (cts_matches("UCX_*=*", *variable)) {
            add_setting(settings, *variable);
        }
    }
    for (size_t i = 0; i < configured->count; ++i) {
        add_setting(settings, configured->items[i]);
    }
    return settings;
}

static void add_config_file(json_t *files, const char *folder)
{
    char *path = cts_format("%s/ucx.conf", (folder != NULL) ? folder : "");
    char *real = (folder != NULL) ? realpath(path, NULL) : NULL;

    if (real != NULL) {
        char *key = cts_printable(real, strlen(real));

        json_object_set_new(files, key, read_lines(real));
        free(key);
    }
    free(real);
    free(path);
}

/* UCX does not tell what it took from its files, so they are quoted. */
static json_t *describe_config_files(const char *libuct)
{
    const char *slash = strrchr(libuct, '/');
    int length        = (slash != NULL) ? (int)(slash - libuct) : 0;
    char *old_place   = cts_format("%.*s/../etc", length, libuct);
    char *new_place   = cts_format("%s/ucx", old_place);
    json_t *files     = json_object();

    add_config_file(files, "/etc/ucx");
    add_config_file(files, old_place);
    add_config_file(files, new_place);
    add_config_file(files, getenv("HOME"));
    add_config_file(files, getenv("UCX_CONFIG_DIR"));
    add_config_file(files, ".");
    free(old_place);
    free(new_place);
    return files;
}

void cts_describe_configuration(json_t *ucx, const cts_inventory_t *inventory)
{
    json_object_set_new(ucx, "settings",
                        describe_settings(&inventory->options->settings));
    json_object_set_new(ucx, "config_files",
                        describe_config_files(inventory->library.path));
}

void cts_describe_system(json_t *manifest, const cts_inventory_t *inventory)
{
    static const char *const os_keys[] = {"PRETTY_NAME", NULL};
    const cts_options_t *options       = inventory->options;
    json_t *ucx = json_object_get(manifest, "ucx"), *plugins = json_array();
    time_t now = time(NULL);
    char date[32];

    strftime(date, sizeof(date), "%FT%TZ", gmtime(&now));
    for (size_t i = 0; i < options->plugins.count; ++i) {
        json_array_append_new(plugins,
                              cts_json_text(options->plugins.items[i]));
    }
    cts_describe_configuration(ucx, inventory);
    json_object_set_new(manifest, "date", json_string(date));
    json_object_set_new(manifest, "os", look_up("/etc/os-release", os_keys));
    json_object_set_new(manifest, "cpu", describe_cpu());
    json_object_set_new(manifest, "preloaded", describe_preloads());
    json_object_set_new(manifest, "plugins", plugins);
    if (json_object_size(inventory->problems) > 0) {
        json_object_set(manifest, "host_problems", inventory->problems);
    }
    if (json_array_size(inventory->notices) > 0) {
        json_object_set(manifest, "notices", inventory->notices);
    }
}

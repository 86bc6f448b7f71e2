/*
 * The conditions of a qualification: its settings, preloads and soak, and what
 * it did not test.
 */
#include "qualify/judge.h"

#include "runner/variables.h"

#include <stdlib.h>

static json_t *list_settings(const json_t *ucx)
{
    json_t *settings = json_array(), *value;
    const char *key;

    json_object_foreach (json_object_get(ucx, "settings"), key, value) {
        char *assignment = cts_format(
                "%s=%s", key,
                json_is_string(value) ? json_string_value(value) : "");

        if (!cts_is_own_variable(assignment)) {
            json_array_append_new(settings, cts_json_text(assignment));
        }
        free(assignment);
    }
    json_object_foreach (json_object_get(ucx, "config_files"), key, value) {
        json_array_append_new(settings, cts_json_text(key));
    }
    return settings;
}

json_t *cts_conditions(const json_t *head)
{
    const json_t *manifest = json_object_get(head, "manifest");

    return json_pack("{so sO* sb}", "settings",
                     list_settings(json_object_get(manifest, "ucx")),
                     "preloaded", json_object_get(manifest, "preloaded"),
                     "resumed", json_is_true(json_object_get(head, "resumed")));
}

static void print_list(const char *title, const json_t *words,
                       const char *if_none)
{
    json_t *word;
    size_t i;

    printf("  %s:", title);
    json_array_foreach (words, i, word) {
        printf("%s %s", (i > 0) ? "," : "",
               json_is_string(word) ? json_string_value(word) : "?");
    }
    printf("%s%s\n", (i == 0) ? " " : "", (i == 0) ? if_none : "");
}

void cts_print_conditions(const json_t *qualification)
{
    const json_t *conditions = json_object_get(qualification, "conditions");
    const json_t *untested   = json_object_get(qualification, "not_tested");

    puts("Conditions:");
    print_list("settings", json_object_get(conditions, "settings"),
               "the defaults");
    print_list("preloaded", json_object_get(conditions, "preloaded"),
               "nothing");
    printf("  soak: %g s\n",
           json_number_value(json_object_get(
                   json_object_get(qualification, "soak"), "seconds")));
    printf("  resumed: %s\n",
           json_is_true(json_object_get(conditions, "resumed")) ? "yes" : "no");
    print_list("areas that were not tested", json_object_get(untested, "areas"),
               "none");
    printf("  rules that were not tested: %zu, which report.html lists\n",
           json_array_size(json_object_get(untested, "rules")));
}

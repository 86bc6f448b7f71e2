#include "qualify/list.h"

#include "results/csv.h"
#include "results/embedded.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define SKIP_ROW "skip "

/* Named "VERSION.csv", the latest last. */
extern const cts_embedded_t cts_case_lists[];

static void add_row(void *arg, const cts_row_t *row)
{
    cts_case_list_t *list = arg;
    const char *key       = row->key;

    list->digest = cts_mix(cts_mix(list->digest, cts_hash(key, strlen(key))),
                           cts_hash(row->value, strlen(row->value)));
    if (strncmp(key, SKIP_ROW, strlen(SKIP_ROW)) != 0) {
        json_object_set_new(list->needs, key, json_string(row->value));
        return;
    }
    key += strlen(SKIP_ROW);
    if (json_object_get(list->skips, key) == NULL) {
        json_object_set_new(list->skips, key, json_array());
    }
    json_array_append_new(json_object_get(list->skips, key),
                          json_string(row->value));
}

static cts_input_t open_official(cts_case_list_t *list, const char *name)
{
    const cts_embedded_t *found = NULL;
    char *choices               = NULL;

    for (const cts_embedded_t *file = cts_case_lists; file->name != NULL;
         ++file) {
        char *version = cts_printable(file->name, strcspn(file->name, "."));

        cts_add_word(&choices, ", ", version);
        if ((name == NULL) || (strcmp(name, version) == 0)) {
            free(list->version);
            list->version = cts_format("%s", version);
            found         = file;
        }
        free(version);
    }
    if (found == NULL) {
        cts_die("uct-cts %s has no case list %s, only: %s; a later list needs "
                "a later release",
                CTS_VERSION, name, choices);
    }
    free(choices);
    return cts_input_from_text(found->name, found->text);
}

cts_case_list_t cts_case_list_load(const char *name)
{
    cts_case_list_t list = {.official =
                                    (name == NULL) ||
                                    (name[strspn(name, "0123456789")] == '\0'),
                            .needs = json_object(),
                            .skips = json_object()};
    cts_input_t input    = list.official ? open_official(&list, name) :
                                           cts_input_open(name, CTS_CSV_MAX);

    if (!list.official && (name != NULL)) {
        list.version = cts_printable(basename(name), strlen(basename(name)));
    }
    cts_csv_read(&input, &(cts_csv_t){.form         = "case,needs",
                                      .key_titles   = "case",
                                      .value_titles = "needs",
                                      .prose        = true,
                                      .on_row       = add_row,
                                      .arg          = &list});
    cts_input_close(&input);
    return list;
}

void cts_case_list_free(cts_case_list_t *list)
{
    free(list->version);
    json_decref(list->needs);
    json_decref(list->skips);
}

/* The member for the name, or for the longest start of it that has one. */
static json_t *find_by_start(const json_t *object, const char *name)
{
    char *start = cts_format("%s", name), *slash;
    json_t *found;

    while (((found = json_object_get(object, start)) == NULL) &&
           ((slash = strrchr(start, '/')) != NULL)) {
        *slash = '\0';
    }
    free(start);
    return found;
}

const char *cts_case_list_find(const cts_case_list_t *list, const char *rest)
{
    return json_string_value(find_by_start(list->needs, rest));
}

bool cts_case_list_allows(const cts_case_list_t *list, const char *rest,
                          const char *reason)
{
    json_t *glob;
    size_t i;

    json_array_foreach (find_by_start(list->skips, rest), i, glob) {
        const char *text = json_string_value(glob);

        /* A case that may skip for any reason may not be absent. */
        if ((strcmp(reason, CTS_NOT_BUILT) == 0) ?
                    (strcmp(text, reason) == 0) :
                    (fnmatch(text, reason, 0) == 0)) {
            return true;
        }
    }
    return false;
}

static bool has_address(const json_t *resource, const char *glob)
{
    json_t *address;
    size_t i;

    json_array_foreach (json_object_get(resource, "addresses"), i, address) {
        if (json_is_string(address) &&
            cts_matches(glob, json_string_value(address))) {
            return true;
        }
    }
    return false;
}

/* Whether a GPU is there and, unless it is NULL, the domain takes its memory.
 */
static bool has_gpu(const json_t *manifest, const json_t *domain)
{
    CTS_FOR_WORDS (kind, "rocm cuda") {
        bool taken = domain == NULL;

        CTS_FOR_WORDS (use, "access alloc reg") {
            taken |= cts_json_has_string(json_object_get(domain, use), kind);
        }
        if (taken && (strcmp(cts_json_get_text(
                                     json_object_get(manifest, "memory"), kind),
                             "present") == 0)) {
            return true;
        }
    }
    return false;
}

/* A maximum of 0 breaks a rule of its own, and leaves nothing to run. */
static bool has_operation(const json_t *resource, const char *name)
{
    const json_t *max = json_object_get(
            json_object_get(json_object_get(resource, "operations"), name),
            "max");

    return json_is_string(max) || (json_integer_value(max) > 0);
}

static bool has(const char *need, const json_t *manifest,
                const json_t *resource)
{
    if (strcmp(need, "peer") == 0) {
        return !json_is_true(json_object_get(resource, "loopback"));
    }
    if (strcmp(need, "checked_build") == 0) {
        return json_is_true(json_object_get(json_object_get(manifest, "ucx"),
                                            "checks_parameters"));
    }
    if (strcmp(need, "gpu") == 0) {
        return has_gpu(manifest, NULL);
    }
    if (strcmp(need, "gpu_memory") == 0) {
        return has_gpu(manifest, json_object_get(resource, "memory_domain"));
    }
    if (cts_has_word("ipv4 ipv6", need)) {
        return has_address(resource, (need[3] == '4') ? "*.*.*.*" : "*:*");
    }
    return has_operation(resource, need) ||
           cts_json_has_string(json_object_get(resource, "capabilities"), need);
}

/* A word with '=' says what the row is for; `choices` follows the '='. */
static bool is_for(const char *word, const char *choices,
                   const json_t *manifest, const json_t *resource)
{
    if (cts_matches("tier=*", word)) {
        return cts_matches(choices, cts_json_get_text(manifest, "tier"));
    }
    if (cts_matches("hosts=*", word)) {
        size_t hosts = json_array_size(json_object_get(manifest, "hosts"));

        return cts_matches(choices, (hosts > 1) ? "several" : "one");
    }
    return cts_matches(choices,
                       cts_json_get_text(resource, cts_matches("kind=*", word) ?
                                                           "kind" :
                                                           "transport"));
}

/* Turns "a|b" into a list of words. */
static char *split_choices(char *choices)
{
    for (char *bar = choices; (bar = strchr(bar, '|')) != NULL;) {
        *bar = ',';
    }
    return choices;
}

bool cts_needs_apply(const char *needs, const json_t *manifest,
                     const json_t *resource)
{
    CTS_FOR_WORDS (word, needs) {
        char *sign = strchr(word, '=');

        if ((sign != NULL) &&
            !is_for(word, split_choices(sign + 1), manifest, resource)) {
            return false;
        }
    }
    return true;
}

bool cts_needs_excuse(const char *needs, const json_t *manifest,
                      const json_t *resource)
{
    CTS_FOR_WORDS (word, needs) {
        bool met = strchr(word, '=') != NULL;

        CTS_FOR_WORDS (choice, split_choices(word)) {
            met = met || has(choice, manifest, resource);
        }
        if (!met) {
            return true;
        }
    }
    return false;
}

#include "qualify/list.h"

#include "entity/memory/kinds.h"
#include "model/name.h"
#include "model/needs.h"
#include "results/csv.h"
#include "results/embedded.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/gpu.h>

#define SKIP_ROW "skip "

/* Named "VERSION.csv", the latest last. */
extern const cts_embedded_t cts_case_lists[];
extern const cts_embedded_t cts_list_1_skips[];

static void append_to(json_t *object, const char *key, const char *text)
{
    if (json_object_get(object, key) == NULL) {
        json_object_set_new(object, key, json_array());
    }
    json_array_append_new(json_object_get(object, key), json_string(text));
}

static void add_text(void *arg, const cts_row_t *row)
{
    append_to(((cts_case_list_t *)arg)->texts, row->key, row->value);
}

static void add_row(void *arg, const cts_row_t *row)
{
    cts_case_list_t *list = arg;
    const char *key       = row->key;

    list->digest = cts_mix(cts_mix(list->digest, cts_hash(key, strlen(key))),
                           cts_hash(row->value, strlen(row->value)));
    if (strncmp(key, SKIP_ROW, strlen(SKIP_ROW)) != 0) {
        json_object_set_new(list->needs, key, json_string(row->value));
    } else {
        append_to(list->skips, key + strlen(SKIP_ROW), row->value);
    }
}

static void read_rows(cts_case_list_t *list, cts_input_t input,
                      void (*on_row)(void *arg, const cts_row_t *row))
{
    cts_csv_read(&input, &(cts_csv_t){.form         = "case,needs",
                                      .key_titles   = "case",
                                      .value_titles = "needs",
                                      .prose        = true,
                                      .on_row       = on_row,
                                      .arg          = list});
    cts_input_close(&input);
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
                            .skips = json_object(),
                            .texts = json_object()};

    if (list.official) {
        read_rows(&list, open_official(&list, name), add_row);
    } else {
        read_rows(&list, cts_input_open(name, CTS_CSV_MAX), add_row);
        list.version = cts_printable(basename(name), strlen(basename(name)));
    }
    read_rows(
            &list,
            cts_input_from_text(cts_list_1_skips->name, cts_list_1_skips->text),
            add_text);
    return list;
}

void cts_case_list_free(cts_case_list_t *list)
{
    free(list->version);
    json_decref(list->needs);
    json_decref(list->skips);
    json_decref(list->texts);
}

bool cts_case_list_has_claims(const cts_case_list_t *list)
{
    return !list->official || (strcmp(list->version, "1") != 0);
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

static bool any_matches(const json_t *globs, const char *text)
{
    json_t *glob;
    size_t i;

    json_array_foreach (globs, i, glob) {
        if (fnmatch(json_string_value(glob), text, 0) == 0) {
            return true;
        }
    }
    return false;
}

bool cts_case_list_allows(const cts_case_list_t *list, const cts_result_t *skip)
{
    const json_t *rows = find_by_start(list->skips, cts_name_rest(skip->name));
    const char *id     = skip->finding;
    bool allowed       = ((id[0] != '\0') && any_matches(rows, id)) ||
                   cts_json_has_string(json_object_get(list->skips, "*"), id);
    json_t *text;
    size_t i;

    /* The rows of list 1 are globs of reasons. A skip is judged by the reason
     * that its id had then. */
    json_array_foreach (json_object_get(list->texts, id), i, text) {
        allowed = allowed || any_matches(rows, json_string_value(text));
    }
    /* An older release wrote no ids, and a user's list may name reasons. */
    return allowed || (((id[0] == '\0') || !list->official) &&
                       any_matches(rows, skip->reason));
}

bool cts_case_list_allows_absence(const cts_case_list_t *list, const char *rest)
{
    return cts_json_has_string(find_by_start(list->skips, rest), CTS_NOT_BUILT);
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

/* Whether the host has a GPU whose memory the domain takes. A NULL domain takes
 * any. */
static bool has_gpu(const json_t *manifest, const json_t *domain)
{
    const json_t *states = json_object_get(manifest, "memory");

    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        const cts_memory_t *kind = cts_memory_kinds[i];
        bool taken               = domain == NULL;

        CTS_FOR_WORDS (use, "access alloc reg") {
            taken |= cts_json_has_string(json_object_get(domain, use),
                                         ucs_memory_type_names[kind->type]);
        }
        if (taken && (kind->gpu != NULL) &&
            (kind == cts_gpu_device_memory(kind->gpu)) &&
            (strcmp(cts_json_get_text(states, kind->name), "present") == 0)) {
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

/* `arg` is the manifest and one of its resources. */
static bool has(const void *arg, const char *need)
{
    const json_t *const *both = arg, *manifest = both[0], *resource = both[1];

    if (strchr(need, '=') != NULL) {
        return true; /* It is for cts_row_applies() */
    }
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

/* What a row's "KEY=GLOB|GLOB" is compared with. */
static const char *value_of(const char *key, const json_t *manifest,
                            const json_t *resource)
{
    if (strcmp(key, "hosts") == 0) {
        return (json_array_size(json_object_get(manifest, key)) > 1) ?
                       "several" :
                       "one";
    }
    return cts_json_get_text((strcmp(key, "tier") == 0) ? manifest : resource,
                             key);
}

static bool glob_matches(const void *text, const char *glob)
{
    return cts_matches(glob, text);
}

bool cts_row_applies(const char *needs, const json_t *manifest,
                     const json_t *resource)
{
    char unmet[CTS_WORD_MAX];

    CTS_FOR_WORDS (word, needs) {
        char *globs = word, *key = strsep(&globs, "=");

        if ((globs != NULL) &&
            cts_needs_find_unmet(globs, glob_matches,
                                 value_of(key, manifest, resource), unmet)) {
            return false;
        }
    }
    return true;
}

bool cts_row_is_unmet(const char *needs, const json_t *manifest,
                      const json_t *resource)
{
    char unmet[CTS_WORD_MAX];

    return cts_needs_find_unmet(needs, has,
                                (const json_t *[]){manifest, resource}, unmet);
}

#include "results/seal.h"

#include "results/folder.h"

#include <stdlib.h>
#include <string.h>

#define PAGE_SEAL "<!-- seal %016jx -->\n"

uint64_t cts_digest(const json_t *value)
{
    uint64_t digest = (uint64_t)json_integer_value(value) + json_is_true(value);
    const char *key;
    json_t *member;
    size_t i;

    if (json_is_string(value)) {
        return cts_hash(json_string_value(value), json_string_length(value));
    }
    json_array_foreach (value, i, member) {
        digest = cts_mix(digest, cts_digest(member));
    }
    json_object_foreach ((json_t *)value, key, member) {
        digest += cts_mix(cts_hash(key, strlen(key)), cts_digest(member));
    }
    return digest;
}

void cts_seal(json_t *object)
{
    json_object_del(object, "seal");
    cts_json_set_text(object, "seal", "%016jx", (uintmax_t)cts_digest(object));
}

bool cts_is_sealed(json_t *object)
{
    json_t *copy = json_copy(object);
    bool is_whole;

    cts_seal(copy);
    is_whole = json_equal(json_object_get(copy, "seal"),
                          json_object_get(object, "seal"));
    json_decref(copy);
    return is_whole;
}

/* Gives whether the last line is the seal of the lines before it. */
static bool hash_lines(FILE *file, uint64_t *hash)
{
    char *line        = NULL, seal[64];
    size_t room       = 0;
    bool ends_in_seal = false;

    for (ssize_t length; (length = getline(&line, &room, file)) > 0;) {
        snprintf(seal, sizeof(seal), PAGE_SEAL, (uintmax_t)*hash);
        ends_in_seal = strcmp(line, seal) == 0;
        *hash        = cts_mix(*hash, cts_hash(line, length));
    }
    free(line);
    return ends_in_seal;
}

void cts_seal_page(const char *path)
{
    FILE *file    = fopen(path, "r+e");
    uint64_t hash = 0;

    cts_require_written(file != NULL, path);
    hash_lines(file, &hash);
    cts_require_written((fprintf(file, PAGE_SEAL, (uintmax_t)hash) > 0) &&
                                (fclose(file) == 0),
                        path);
}

bool cts_page_is_sealed(const char *path)
{
    FILE *file    = fopen(path, "re");
    uint64_t hash = 0;
    bool is_whole = (file != NULL) && hash_lines(file, &hash);

    if (file != NULL) {
        fclose(file);
    }
    return is_whole;
}

/*
 * The settings that a site gives UCX, as variables or in a ucx.conf. They are
 * looked up in the tables of all that is loaded, UCP's included.
 */
#include "entity/entity.h"

#include <stdlib.h>
#include <string.h>
#include <ucs/config/parser.h>

#define NAME_SIZE 128

/* A name that is this few edits from a known one is taken for a slip, if a
 * third of it stays. */
#define SLIP_EDITS 3

typedef struct search {
    const char *name;
    const ucs_config_field_t *field; /* With the nearest name so far */
    char nearest[NAME_SIZE];
    size_t edits;
} search_t;

/* Levenshtein's distance, whatever the letter case. `b` fits NAME_SIZE. */
static size_t count_edits(const char *a, const char *b)
{
    size_t row[NAME_SIZE], length = strlen(b);

    for (size_t j = 0; j <= length; ++j) {
        row[j] = j;
    }
    for (; *a != '\0'; ++a) {
        size_t diagonal = row[0]++;

        for (size_t j = 1; j <= length; ++j) {
            size_t replaced = diagonal + (strncasecmp(a, &b[j - 1], 1) != 0);

            diagonal = row[j];
            row[j]   = CTS_MIN(replaced, CTS_MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static bool is_table(const ucs_config_field_t *field)
{
    return field->parser.read == ucs_config_sscanf_table;
}

/* The keys of an inner table go by its own prefix, and by each outer one. */
static void search_fields(search_t *search, const ucs_config_field_t *field,
                          const char *prefix)
{
    char name[NAME_SIZE];

    for (; (field != NULL) && (field->name != NULL); ++field) {
        size_t edits;

        if (is_table(field)) {
            search_fields(search, field->parser.arg, prefix);
            search_fields(search, field->parser.arg, field->name);
            continue;
        }
        snprintf(name, sizeof(name), "UCX_%s%s", prefix, field->name);
        edits = (strcmp(name, search->name) == 0) ?
                        0 :
                (search->edits == 0) ?
                        SIZE_MAX :
                        CTS_MAX(count_edits(search->name, name), 1);
        if (edits < search->edits) {
            search->edits = edits;
            search->field = field;
            CTS_COPY(search->nearest, name);
        }
    }
}

static search_t look_up(const char *name)
{
    search_t search = {.name = name, .edits = SIZE_MAX};
    ucs_config_global_list_entry_t *table;

    ucs_list_for_each (table, &ucs_config_global_list, list) {
        search_fields(&search, table->table,
                      (table->prefix != NULL) ? table->prefix : "");
    }
    return search;
}

static bool takes_value(const ucs_config_field_t *field, const char *value)
{
    max_align_t parsed[256] = {0};

    if (field->parser.read(value, parsed, field->parser.arg) != 1) {
        return false;
    }
    field->parser.release(parsed, field->parser.arg);
    return true;
}

char *cts_site_check(const char *name, const char *value, bool *is_refused)
{
    search_t search  = look_up(name);
    char syntax[256] = "";

    *is_refused = false;
    if (search.edits >
        CTS_MIN((size_t)SLIP_EDITS, 2 * (strlen(name) - strlen("UCX_")) / 3)) {
        return cts_format("UCX ignores %s: nothing that it has loaded reads it",
                          name);
    }
    if (search.edits > 0) {
        return cts_format("UCX ignores %s; did you mean %s?", name,
                          search.nearest);
    }
    if (search.field->offset == UCS_CONFIG_DEPRECATED_FIELD_OFFSET) {
        return cts_format("UCX ignores %s, which is deprecated", name);
    }
    if (takes_value(search.field, value)) {
        return NULL;
    }
    *is_refused = true;
    search.field->parser.help(syntax, sizeof(syntax) - 1,
                              search.field->parser.arg);
    return cts_format("%s=%.80s is invalid; it takes: %s", name, value, syntax);
}

void cts_site_reset(const char *name)
{
    search_t search = look_up(name);

    /* An alias has no default of its own. */
    if ((search.edits == 0) && (search.field->dfl_value != NULL)) {
        setenv(name, search.field->dfl_value, true);
    } else {
        unsetenv(name);
    }
}

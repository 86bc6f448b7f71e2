#include "results/result.h"

#include "model/name.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef enum type {
    TEXT,
    STATUS,
    LIST,
    FACTS,
    FLAG,
    COUNT,
    REAL
} type_t;

typedef struct member {
    const char *key;
    size_t offset;
    type_t type;
} member_t;

#define MEMBER(_field, _type) \
    { \
        (#_field), offsetof(cts_result_t, _field), _type \
    }

static const member_t members[] = {
        MEMBER(name, TEXT),       MEMBER(status, STATUS),
        MEMBER(rules, LIST),      MEMBER(seconds, REAL),
        MEMBER(transport, TEXT),  MEMBER(device, TEXT),
        MEMBER(area, TEXT),       MEMBER(reason, TEXT),
        MEMBER(rule, TEXT),       MEMBER(finding, TEXT),
        MEMBER(facts, FACTS),     MEMBER(where, TEXT),
        MEMBER(defects, LIST),    MEMBER(again, TEXT),
        MEMBER(log, TEXT),        MEMBER(hosts, LIST),
        MEMBER(probe, FLAG),      MEMBER(retries, COUNT),
        MEMBER(flaky, FLAG),      MEMBER(interrupted, FLAG),
        MEMBER(baseline, STATUS), MEMBER(failed_as, STATUS),
        MEMBER(stack, LIST),      MEMBER(after_others, TEXT)};

bool cts_list_has(const cts_list_t *list, const char *text)
{
    for (size_t i = 0; i < list->count; ++i) {
        if (strcmp(list->items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

const char *cts_result_text(cts_result_t *result, const char *format, ...)
{
    char *text, *printable;
    va_list args;
    int length;

    va_start(args, format);
    length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0) {
        cts_die("out of memory");
    }
    printable = cts_printable(text, length);
    free(text);
    *CTS_APPEND(result->owned.items, result->owned.count) = printable;
    return printable;
}

void cts_result_add(cts_result_t *result, cts_list_t *list, const char *text)
{
    if (!cts_list_has(list, text)) {
        *CTS_APPEND(list->items, list->count) =
                cts_result_text(result, "%s", text);
    }
}

cts_result_t *cts_result_create(const char *name, cts_status_t status)
{
    cts_result_t *result = cts_alloc(sizeof(*result));
    cts_name_t parts;

    cts_name_parse(name, NULL, &parts);
    result->name      = cts_result_text(result, "%s", name);
    result->transport = cts_result_text(result, "%s", parts.tl);
    result->device    = cts_result_text(result, "%s", parts.device);
    result->area      = cts_result_text(result, "%s", parts.area);
    result->status    = status;
    result->extra     = json_object();

    result->reason = result->rule = result->finding = result->facts = "";
    result->where = result->again = result->log = result->after_others = "";
    result->baseline = result->failed_as = CTS_STATUS_LAST;
    return result;
}

void cts_result_free(cts_result_t *result)
{
    for (size_t i = 0; i < result->owned.count; ++i) {
        free((char *)result->owned.items[i]);
    }
    free(result->owned.items);
    free(result->rules.items);
    free(result->defects.items);
    free(result->hosts.items);
    free(result->stack.items);
    json_decref(result->extra);
    free(result);
}

static json_t *list_to_json(const cts_list_t *list)
{
    json_t *array = json_array();

    for (size_t i = 0; i < list->count; ++i) {
        json_array_append_new(array, json_string(list->items[i]));
    }
    return array;
}

static json_t *facts_to_json(const char *facts)
{
    json_t *object = json_object();
    char *copy = cts_format("%s", facts), *rest = copy;

    for (char *value; (value = strsep(&rest, " ")) != NULL;) {
        const char *key = strsep(&value, "=");

        if (key[0] != '\0') {
            json_object_set_new(object, key,
                                json_string((value != NULL) ? value : ""));
        }
    }
    free(copy);
    return object;
}

/* NULL if the member is left out of the file. */
static json_t *write_member(const cts_result_t *result, const member_t *member)
{
    const void *field          = (const char *)result + member->offset;
    const char *const *text    = field;
    const cts_status_t *status = field;
    const cts_list_t *list     = field;
    const unsigned *count      = field;
    const bool *flag           = field;

    switch (member->type) {
    case TEXT:
        return (**text != '\0') ? json_string(*text) : NULL;
    case FACTS:
        return (**text != '\0') ? facts_to_json(*text) : NULL;
    case STATUS:
        return (*status != CTS_STATUS_LAST) ?
                       json_string(cts_status_name(*status)) :
                       NULL;
    case LIST:
        return ((list->count > 0) || (list == &result->rules)) ?
                       list_to_json(list) :
                       NULL;
    case FLAG:
        return (*flag || ((flag == &result->flaky) && (result->retries > 0))) ?
                       json_boolean(*flag) :
                       NULL;
    case COUNT:
        return (*count > 0) ? json_integer(*count) : NULL;
    default:
        return json_real(*(const double *)field);
    }
}

json_t *cts_result_to_json(const cts_result_t *result)
{
    json_t *json = json_object();

    for (size_t i = 0; i < CTS_COUNT(members); ++i) {
        json_t *value = write_member(result, &members[i]);

        if (value != NULL) {
            json_object_set_new(json, members[i].key, value);
        }
    }
    json_object_update_missing(json, result->extra);
    return json;
}

static cts_status_t status_from_json(const json_t *value)
{
    const char *name    = json_is_string(value) ? json_string_value(value) : "";
    cts_status_t status = CTS_PASS;

    while ((status < CTS_STATUS_LAST) &&
           (strcmp(cts_status_name(status), name) != 0)) {
        ++status;
    }
    return status;
}

static bool is_list_of_texts(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); ++i) {
        if (!json_is_string(json_array_get(list, i))) {
            return false;
        }
    }
    return (list == NULL) || json_is_array(list);
}

static bool read_facts(cts_result_t *result, json_t *facts)
{
    const char *key;
    json_t *value;

    json_object_foreach (facts, key, value) {
        result->facts = cts_result_text(result, "%s%s%s=%s", result->facts,
                                        (result->facts[0] != '\0') ? " " : "",
                                        key, cts_json_get_text(facts, key));
    }
    return result->facts[0] != '\0';
}

/* False if the value is empty or of another type. It then stays in `extra`, so
 * that the result is written as it was read. */
static bool read_member(cts_result_t *result, const member_t *member,
                        json_t *value)
{
    void *field = (char *)result + member->offset;

    switch (member->type) {
    case TEXT:
        if (json_is_string(value)) {
            *(const char **)field =
                    cts_result_text(result, "%s", json_string_value(value));
        }
        return json_string_length(value) > 0;
    case FACTS:
        return read_facts(result, value);
    case STATUS:
        *(cts_status_t *)field = status_from_json(value);
        return *(cts_status_t *)field != CTS_STATUS_LAST;
    case LIST:
        if (!is_list_of_texts(value)) {
            return false;
        }
        for (size_t i = 0; i < json_array_size(value); ++i) {
            cts_list_t *list = field;

            *CTS_APPEND(list->items, list->count) = cts_result_text(
                    result, "%s", json_string_value(json_array_get(value, i)));
        }
        return json_array_size(value) > 0;
    case FLAG:
        *(bool *)field = json_is_true(value);
        return json_is_true(value);
    case COUNT:
        *(unsigned *)field = (unsigned)json_integer_value(value);
        return *(unsigned *)field > 0;
    default:
        *(double *)field = json_number_value(value);
        return true;
    }
}

static const char *find_flaw(const json_t *json)
{
    if (cts_json_get_text(json, "name")[0] == '\0') {
        return "a case has no \"name\"";
    }
    if (status_from_json(json_object_get(json, "status")) == CTS_STATUS_LAST) {
        return "a case's \"status\" is none of pass, skip, warn, known, fail, "
               "crash, timeout and broken";
    }
    if (!is_list_of_texts(json_object_get(json, "rules")) ||
        !is_list_of_texts(json_object_get(json, "defects"))) {
        return "a case's \"rules\" or \"defects\" is not a list of ids";
    }
    return NULL;
}

cts_result_t *cts_result_from_json(const json_t *json, const char **flaw)
{
    const char *cause = find_flaw(json);
    cts_result_t *result;

    if (cause != NULL) {
        if (flaw != NULL) {
            *flaw = cause;
        }
        return NULL;
    }
    result = cts_result_create(cts_json_get_text(json, "name"), CTS_PASS);
    json_object_update(result->extra, (json_t *)json);
    for (size_t i = 0; i < CTS_COUNT(members); ++i) {
        if (read_member(result, &members[i],
                        json_object_get(json, members[i].key))) {
            json_object_del(result->extra, members[i].key);
        }
    }
    return result;
}

bool cts_status_is_red(cts_status_t status, bool strict)
{
    return (status >= CTS_FAIL) || (strict && (status == CTS_KNOWN));
}

bool cts_result_fact(const cts_result_t *result, const char *key,
                     char value[CTS_WORD_MAX])
{
    size_t length = strlen(key);

    CTS_FOR_WORDS (fact, result->facts) {
        if ((strncmp(fact, key, length) == 0) && (fact[length] == '=')) {
            snprintf(value, CTS_WORD_MAX, "%s", fact + length + 1);
            return true;
        }
    }
    return false;
}

char *cts_result_resource(const cts_result_t *result)
{
    return cts_format("%s/%s", result->transport, result->device);
}

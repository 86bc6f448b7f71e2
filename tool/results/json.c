#include "results/json.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

json_t *cts_json_text(const char *text)
{
    char *printable = cts_printable(text, strlen(text));
    json_t *string  = json_string(printable);

    free(printable);
    return string;
}

void cts_json_set_text(json_t *object, const char *key, const char *format, ...)
{
    va_list args;
    char *text;
    int length;

    va_start(args, format);
    length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0) {
        cts_die("out of memory");
    }
    json_object_set_new(object, key, cts_json_text(text));
    free(text);
}

bool cts_json_has_string(const json_t *array, const char *text)
{
    json_t *element;
    size_t i;

    json_array_foreach (array, i, element) {
        if (json_is_string(element) &&
            (strcmp(json_string_value(element), text) == 0)) {
            return true;
        }
    }
    return false;
}

json_int_t cts_json_count(json_t *object, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(object, key));

    json_object_set_new(object, key, json_integer(count + 1));
    return count + 1;
}

const char *cts_json_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return (text != NULL) ? text : "";
}

json_t *cts_json_at(const json_t *object, const char *path)
{
    json_t *member = NULL;

    CTS_FOR_WORDS (key, path) {
        object = member = json_object_get(object, key);
    }
    return (member != NULL) ? member : json_null();
}

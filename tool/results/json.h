/* Small helpers for texts and counters in jansson's values. */
#ifndef CTS_JSON_H
#define CTS_JSON_H

#include "util/util.h"

#include <jansson.h>

/* A string in which whatever is not printable UTF-8 is escaped. */
json_t *cts_json_text(const char *text);
void cts_json_set_text(json_t *object, const char *key, const char *format, ...)
        CTS_PRINTF(3, 4);
bool cts_json_has_string(const json_t *array, const char *text);

/* Adds one to a member, which starts at zero, and gives the sum. */
json_int_t cts_json_count(json_t *object, const char *key);

/* The member's text, or "" if there is none. */
const char *cts_json_get_text(const json_t *object, const char *key);

/* Borrowed: the member at a path of keys, such as "manifest tier", or null. */
json_t *cts_json_at(const json_t *object, const char *path);

#endif

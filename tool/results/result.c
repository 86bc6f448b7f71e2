#include "results/result.h"

#include "model/registry.h"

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

void cts_json_count(json_t *object, const char *key)
{
    json_int_t count = json_integer_value(json_object_get(object, key));

    json_object_set_new(object, key, json_integer(count + 1));
}

const char *cts_json_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return (text != NULL) ? text : "";
}

cts_status_t cts_result_status(const json_t *result)
{
    const char *name    = cts_json_get_text(result, "status");
    cts_status_t status = CTS_PASS;

    while ((status < CTS_STATUS_LAST) &&
           (strcmp(cts_status_name(status), name) != 0)) {
        ++status;
    }
    return status;
}

bool cts_status_is_red(cts_status_t status, bool strict)
{
    return (status >= CTS_FAIL) || (strict && (status == CTS_KNOWN));
}

static cts_cell_t *find_cell(cts_tally_t *tally, const json_t *result)
{
    const char *area = cts_json_get_text(result, "area");
    char *resource = cts_format("%s/%s", cts_json_get_text(result, "transport"),
                                cts_json_get_text(result, "device"));
    cts_cell_t *cell;

    for (size_t i = tally->cell_count; i-- > 0;) {
        cell = &tally->cells[i];
        if ((strcmp(cell->resource, resource) == 0) &&
            (strcmp(cell->area, area) == 0)) {
            free(resource);
            return cell;
        }
    }
    cell           = CTS_APPEND(tally->cells, tally->cell_count);
    cell->resource = resource;
    cell->area     = cts_format("%s", area);
    return cell;
}

void cts_tally_add(cts_tally_t *tally, const json_t *result)
{
    cts_status_t status = cts_result_status(result);
    json_t *id;
    size_t i;

    ++tally->total.of[status];
    ++find_cell(tally, result)->counts.of[status];

    if (tally->defect_hits == NULL) {
        tally->defect_hits = json_object();
    }
    json_array_foreach (json_object_get(result, "defects"), i, id) {
        cts_json_count(tally->defect_hits, json_string_value(id));
    }
}

void cts_tally_free(cts_tally_t *tally)
{
    for (size_t i = 0; i < tally->cell_count; ++i) {
        free(tally->cells[i].resource);
        free(tally->cells[i].area);
    }
    free(tally->cells);
    json_decref(tally->defect_hits);
}

size_t cts_counts_passed(const cts_counts_t *counts)
{
    return counts->of[CTS_PASS] + counts->of[CTS_WARN];
}

size_t cts_counts_failed(const cts_counts_t *counts, bool strict)
{
    size_t failed = 0;

    for (cts_status_t status = CTS_PASS; status < CTS_STATUS_LAST; ++status) {
        failed += cts_status_is_red(status, strict) ? counts->of[status] : 0;
    }
    return failed;
}

size_t cts_counts_skipped(const cts_counts_t *counts, bool strict)
{
    return counts->of[CTS_SKIP] + (strict ? 0 : counts->of[CTS_KNOWN]);
}

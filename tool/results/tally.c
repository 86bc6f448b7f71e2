#include "results/tally.h"

#include <stdlib.h>
#include <string.h>

static cts_cell_t *find_cell(cts_tally_t *tally, const cts_result_t *result)
{
    const char *area = result->area;
    char *resource   = cts_result_resource(result);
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

void cts_tally_add(cts_tally_t *tally, const cts_result_t *result)
{
    cts_status_t status = result->status;

    ++tally->total.of[status];
    ++find_cell(tally, result)->counts.of[status];

    if (tally->defect_hits == NULL) {
        tally->defect_hits = json_object();
    }
    for (size_t i = 0; i < result->defects.count; ++i) {
        cts_json_count(tally->defect_hits, result->defects.items[i]);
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

char *cts_counts_text(const cts_counts_t *counts, bool strict)
{
    size_t warnings = counts->of[CTS_WARN],
           known    = strict ? 0 : counts->of[CTS_KNOWN];

    return cts_format("%zu passed, %zu failed, %zu skipped, %zu known "
                      "failure%s, %zu warning%s",
                      counts->of[CTS_PASS], cts_counts_failed(counts, strict),
                      counts->of[CTS_SKIP], known, (known == 1) ? "" : "s",
                      warnings, (warnings == 1) ? "" : "s");
}

void cts_counts_require_run(const cts_counts_t *counts)
{
    if (cts_counts_passed(counts) + counts->of[CTS_KNOWN] == 0) {
        cts_die("no case could run: all that were selected are skipped");
    }
}

#include "qualify/waivers.h"

#include "results/csv.h"
#include "results/former.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

static void add_row(void *waivers, const cts_row_t *row)
{
    if (strchr(row->key, '/') == NULL && strpbrk(row->key, " \t\n*") != NULL) {
        cts_input_refuse(row->path, row->line,
                         "'%s' is no defect id, rule id or case name; a line "
                         "is `what,reason`, and a comment starts with #",
                         row->key);
    }
    if (json_array_size(waivers) == CTS_WAIVERS_MAX) {
        cts_input_refuse(row->path, row->line,
                         "there may be at most %d waivers; a glob covers many "
                         "cases",
                         CTS_WAIVERS_MAX);
    }
    json_array_append_new(waivers,
                          json_pack("{ss ss sI}", "what", row->key, "reason",
                                    row->value, "line", (json_int_t)row->line));
}

json_t *cts_waivers_load(const char *path)
{
    cts_input_t input = cts_input_open(path, CTS_CSV_MAX);
    json_t *waivers   = json_array();

    cts_csv_read(&input,
                 &(cts_csv_t){.form         = "what,reason",
                              .key_titles   = "what defect waiver name case "
                                              "rule id",
                              .value_titles = "reason why justification",
                              .prose        = true,
                              .on_row       = add_row,
                              .arg          = waivers});
    cts_input_close(&input);
    return waivers;
}

static bool covers(const char *what, const cts_result_t *result,
                   const char *defect)
{
    const cts_former_defect_t *former = cts_former_defect(what);
    const char *name                  = result->name;

    if (strchr(what, '/') != NULL) {
        return (strcmp(what, name) == 0) ||
               (fnmatch(what, name, FNM_CASEFOLD) == 0);
    }
    if ((defect != NULL) && (former != NULL) && (former->now != NULL) &&
        (strcmp(former->now, defect) == 0)) {
        return true;
    }
    return ((defect != NULL) && (strcasecmp(what, defect) == 0)) ||
           (strcasecmp(what, result->rule) == 0);
}

bool cts_waivers_apply(json_t *waivers, const cts_result_t *result,
                       const char *defect)
{
    bool waived = false;
    json_t *waiver;
    size_t i;

    json_array_foreach (waivers, i, waiver) {
        if (covers(cts_json_get_text(waiver, "what"), result, defect)) {
            cts_json_count(waiver, "cases");
            waived = true;
        }
    }
    return waived;
}

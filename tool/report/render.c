#include "report/render.h"

#include "results/catalog.h"
#include "results/causes.h"
#include "results/csv.h"
#include "results/folder.h"
#include "results/results.h"
#include "results/seal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LOG_NAME_MAX 200

typedef struct failure {
    char *name;
    cts_status_t status;
} failure_t;

typedef struct renderer {
    const char *folder;
    cts_summary_t summary;
    FILE *junit;
    FILE *html;
    failure_t *failures;
    size_t failure_count;
    cts_causes_t causes;
    json_t *defect_hits;
} renderer_t;

static void count(void *arg, cts_result_t *result)
{
    cts_summary_t *summary = arg;

    ++summary->total;
    ++summary->counts.of[result->status];
    summary->seconds += result->seconds;
}

cts_summary_t cts_summary_read(const char *folder)
{
    cts_summary_t summary = {
            .perf = cts_results_read_other(folder, CTS_PERF_FILE),
            .qualification =
                    cts_results_read_other(folder, CTS_QUALIFICATION_FILE)};

    if ((summary.perf != NULL) && (summary.qualification == NULL) &&
        !cts_folder_has(folder, CTS_RESULTS_FILE)) {
        summary.head     = json_object();
        summary.manifest = json_object_get(summary.perf, "manifest");
    } else {
        summary.head     = cts_results_read_folder(folder, count, &summary);
        summary.manifest = json_object_get(summary.head, "manifest");
    }
    summary.strict = json_is_true(json_object_get(summary.head, "strict"));
    return summary;
}

void cts_summary_free(cts_summary_t *summary)
{
    json_decref(summary->head);
    json_decref(summary->perf);
    json_decref(summary->qualification);
}

static const char *outcome(const cts_summary_t *summary)
{
    const cts_counts_t *counts = &summary->counts;

    if (summary->qualification != NULL) {
        return cts_json_get_text(summary->qualification, "verdict");
    }
    if (json_object_size(summary->head) == 0) {
        return "performance only";
    }
    if (cts_counts_failed(counts, summary->strict) > 0) {
        return "failed";
    }
    if (json_is_false(json_object_get(summary->head, "complete"))) {
        return "incomplete";
    }
    if (counts->of[CTS_KNOWN] > 0) {
        return "passed, with known failures";
    }
    return (cts_counts_passed(counts) > 0) ? "passed" : "no case ran";
}

char *cts_summary_verdict(const cts_summary_t *summary)
{
    const char *emulation = cts_json_get_text(summary->manifest, "emulation");

    return (emulation[0] == '\0') ?
                   cts_format("%s", outcome(summary)) :
                   cts_format("%s (EMULATED: %s)", outcome(summary), emulation);
}

void cts_write_markup(FILE *file, const char *text)
{
    while (*text != '\0') {
        size_t length = strcspn(text, "<>&\"'\n\t");

        fwrite(text, 1, length, file);
        text += length;
        if (*text != '\0') {
            fprintf(file, "&#%d;", *text++);
        }
    }
}

static void explain_line(FILE *text, const char *label, const char *value)
{
    if (value[0] != '\0') {
        fprintf(text, "%s%s\n", label, value);
    }
}

char *cts_result_explain(const cts_summary_t *summary,
                         const cts_result_t *result)
{
    const char *id      = result->rule;
    const json_t *rules = json_object_get(summary->head, "rules");
    char *explanation;
    size_t size;
    FILE *text = open_memstream(&explanation, &size);

    if (id[0] != '\0') {
        fprintf(text, "%s: %s\n", id,
                cts_json_get_text(json_object_get(rules, id), "text"));
    }
    explain_line(text, "", result->reason);
    explain_line(text, "finding: ", result->finding);
    explain_line(text, "facts: ", result->facts);
    for (size_t i = 0; i < result->defects.count; ++i) {
        explain_line(text, "known defect: ", result->defects.items[i]);
    }
    for (size_t i = 0; i < result->stack.count; ++i) {
        explain_line(text, "", result->stack.items[i]);
    }
    explain_line(text, "at: ", result->where);
    explain_line(text, "again: ", result->again);
    fclose(text);
    return explanation;
}

/* Each '/' becomes a '+'. If other characters had to be replaced, a hash is
 * added so that two cases never share a file. */
static char *log_file_name(const char *name)
{
    char safe[LOG_NAME_MAX];
    bool changed = strlen(name) >= sizeof(safe);

    CTS_COPY(safe, name);
    for (char *c = safe; *c != '\0'; ++c) {
        if (*c == '/') {
            *c = '+';
        } else if (!isalnum((unsigned char)*c) && (strchr("_-.", *c) == NULL)) {
            *c      = '_';
            changed = true;
        }
    }
    return changed ? cts_format(CTS_LOGS_FOLDER "/%s.%08x.log", safe,
                                (unsigned)cts_hash(name, strlen(name))) :
                     cts_format(CTS_LOGS_FOLDER "/%s.log", safe);
}

static char *write_log(const renderer_t *renderer, const cts_result_t *result)
{
    const char *name  = result->name;
    char *log_file    = log_file_name(name);
    char *path        = cts_format("%s/%s", renderer->folder, log_file);
    char *explanation = cts_result_explain(&renderer->summary, result);
    FILE *file        = fopen(path, "we");

    cts_require_written((file != NULL) &&
                                (fprintf(file, "%s: %s\n%s\n%s", name,
                                         cts_status_name(result->status),
                                         explanation, result->log) > 0) &&
                                (fclose(file) == 0),
                        path);
    free(explanation);
    free(path);
    return log_file;
}

static void render_case(void *arg, cts_result_t *result)
{
    renderer_t *renderer = arg;
    cts_status_t status  = result->status;
    bool in_baseline     = result->failed_as != CTS_STATUS_LAST;
    char *log_file = (status > CTS_SKIP) ? write_log(renderer, result) : NULL;

    /* A failure that the baseline expects is listed too, so that this file can
     * serve as the next baseline. */
    if (in_baseline || cts_status_is_red(status, renderer->summary.strict)) {
        *CTS_APPEND(renderer->failures, renderer->failure_count) =
                (failure_t){cts_format("%s", result->name),
                            in_baseline ? result->failed_as : status};
    }
    cts_causes_add(&renderer->causes, result, renderer->summary.strict);
    for (size_t i = 0; i < result->defects.count; ++i) {
        cts_json_count(renderer->defect_hits, result->defects.items[i]);
    }
    cts_junit_add(renderer->junit, &renderer->summary, result);
    cts_html_add(renderer->html, result, log_file);
    free(log_file);
}

static int compare_failures(const void *left, const void *right)
{
    return strcmp(((const failure_t *)left)->name,
                  ((const failure_t *)right)->name);
}

static void write_failures(renderer_t *renderer)
{
    const cts_summary_t *summary = &renderer->summary;
    FILE *file = cts_folder_begin(renderer->folder, CTS_FAILURES_FILE);

    if (cts_json_get_text(summary->manifest, "emulation")[0] != '\0') {
        fputs("# EMULATED: these results say nothing about hardware\n", file);
    }
    if (json_is_false(json_object_get(summary->head, "complete"))) {
        fputs("# The run stopped before its last case\n", file);
    }
    if (renderer->failure_count > 0) {
        qsort(renderer->failures, renderer->failure_count, sizeof(failure_t),
              compare_failures);
    }
    for (size_t i = 0; i < renderer->failure_count; ++i) {
        failure_t *failure = &renderer->failures[i];

        cts_csv_write(file, failure->name, cts_status_name(failure->status));
        free(failure->name);
    }
    free(renderer->failures);
    cts_folder_commit(renderer->folder, CTS_FAILURES_FILE, file);
}

static void render_cases(renderer_t *renderer)
{
    const char *folder = renderer->folder;
    char *logs         = cts_format("%s/" CTS_LOGS_FOLDER, folder);

    cts_folder_make(logs);
    renderer->junit = cts_folder_begin(folder, CTS_JUNIT_FILE);
    cts_junit_begin(renderer->junit, &renderer->summary);
    json_decref(cts_results_read_folder(folder, render_case, renderer));
    cts_junit_end(renderer->junit);
    cts_folder_commit(folder, CTS_JUNIT_FILE, renderer->junit);
    write_failures(renderer);
    free(logs);
}

void cts_render(const char *folder, bool for_jenkins)
{
    renderer_t renderer          = {.folder      = folder,
                                    .summary     = cts_summary_read(folder),
                                    .defect_hits = json_object()};
    const cts_summary_t *summary = &renderer.summary;
    json_t *closing;

    renderer.summary.for_jenkins = for_jenkins;
    renderer.html                = cts_folder_begin(folder, CTS_HTML_FILE);
    cts_html_begin(renderer.html, &renderer.summary);
    if (json_object_size(renderer.summary.head) > 0) {
        render_cases(&renderer);
    }
    closing = json_pack(
            "{so so}", "causes", cts_causes_finish(&renderer.causes), "harmful",
            cts_catalog_harmful(json_object_get(summary->head, "defects"),
                                renderer.defect_hits, summary->manifest));
    cts_html_end(renderer.html, closing);
    cts_folder_commit(folder, CTS_HTML_FILE, renderer.html);
    if (summary->qualification != NULL) {
        char *path = cts_format("%s/" CTS_HTML_FILE, folder);

        cts_seal_page(path);
        free(path);
    }
    json_decref(closing);
    json_decref(renderer.defect_hits);
    cts_summary_free(&renderer.summary);
}

/*
 * junit.xml: one test suite, in which a case's class is "tl/device/area". For
 * Jenkins it is "tl/device.area", since that takes what precedes the last dot
 * for the package.
 */
#include "report/render.h"

#include <stdlib.h>

static void write_attribute(FILE *file, const char *name, const char *value)
{
    fprintf(file, " %s=\"", name);
    cts_write_markup(file, value);
    fputc('"', file);
}

static void write_property(FILE *file, const char *name, const char *value)
{
    if (value[0] != '\0') {
        fprintf(file, "<property name=\"%s\"", name);
        write_attribute(file, "value", value);
        fputs("/>\n", file);
    }
}

/* A run that stopped early gets an extra error, or its results would read as a
 * pass. */
static bool is_cut_short(const cts_summary_t *summary)
{
    return json_is_false(json_object_get(summary->head, "complete"));
}

static void write_counts(FILE *file, const cts_summary_t *summary)
{
    const cts_counts_t *counts = &summary->counts;

    fprintf(file,
            " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" "
            "time=\"%.3f\">\n",
            summary->total + is_cut_short(summary),
            cts_counts_failed(counts, summary->strict) - counts->of[CTS_BROKEN],
            counts->of[CTS_BROKEN] + is_cut_short(summary),
            cts_counts_skipped(counts, summary->strict), summary->seconds);
}

void cts_junit_begin(FILE *file, const cts_summary_t *summary)
{
    const json_t *manifest = summary->manifest;
    const char *emulation  = cts_json_get_text(manifest, "emulation");
    char *verdict          = cts_summary_verdict(summary);

    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", file);
    write_counts(file, summary);
    fputs("<testsuite", file);
    write_attribute(file, "name",
                    (emulation[0] != '\0') ? "uct-cts (emulated)" : "uct-cts");
    write_attribute(file, "hostname", cts_json_get_text(manifest, "host"));
    write_counts(file, summary);
    fputs("<properties>\n", file);
    write_property(file, "verdict", verdict);
    write_property(file, "suite", cts_json_get_text(manifest, "suite"));
    write_property(
            file, "ucx",
            cts_json_get_text(json_object_get(manifest, "ucx"), "version"));
    write_property(file, "emulation", emulation);
    fprintf(file,
            "<property name=\"known\" value=\"%zu\"/>\n<property "
            "name=\"warnings\" value=\"%zu\"/>\n",
            summary->counts.of[CTS_KNOWN], summary->counts.of[CTS_WARN]);
    fputs("</properties>\n", file);
    if (is_cut_short(summary)) {
        fputs("<testcase classname=\"uct-cts\" name=\"complete\"><error "
              "message=\"the run stopped before its last case\"/></testcase>\n",
              file);
    }
    free(verdict);
}

static const char *element_for(cts_status_t status, bool strict)
{
    if (cts_status_is_red(status, strict)) {
        return (status == CTS_BROKEN) ? "error" : "failure";
    }
    return (status == CTS_WARN) ? NULL : "skipped";
}

static void write_outcome(FILE *file, const cts_summary_t *summary,
                          const cts_result_t *result)
{
    cts_status_t status = result->status;
    const char *element = element_for(status, summary->strict);
    const char *log     = result->log;
    char *explanation   = cts_result_explain(summary, result);

    if (element != NULL) {
        fprintf(file, "<%s", element);
        write_attribute(file, "message", result->reason);
        if (cts_status_is_red(status, summary->strict)) {
            write_attribute(file, "type", cts_status_name(result->status));
        }
        fputc('>', file);
        cts_write_markup(file, (status == CTS_SKIP) ? "" : explanation);
        fprintf(file, "</%s>", element);
    }
    if ((element == NULL) || (log[0] != '\0')) {
        fputs("<system-out>", file);
        cts_write_markup(file, (element == NULL) ? explanation : "");
        cts_write_markup(file, log);
        fputs("</system-out>", file);
    }
    free(explanation);
}

void cts_junit_add(FILE *file, const cts_summary_t *summary,
                   const cts_result_t *result)
{
    char *class_name =
            cts_format("%s/%s%c%s", result->transport, result->device,
                       summary->for_jenkins ? '.' : '/', result->area);

    fputs("<testcase", file);
    write_attribute(file, "classname", class_name);
    write_attribute(file, "name", result->name);
    fprintf(file, " time=\"%.3f\">", result->seconds);
    if (result->status != CTS_PASS) {
        write_outcome(file, summary, result);
    }
    fputs("</testcase>\n", file);
    free(class_name);
}

void cts_junit_end(FILE *file)
{
    fputs("</testsuite>\n</testsuites>\n", file);
}

/*
 * report.html: the verdict as plain markup, the results as JSON, and the style
 * and scripts of page/, which draw the rest from that JSON.
 */
#include "report/render.h"

#include "results/embedded.h"
#include "results/folder.h"

#include <stdlib.h>
#include <string.h>

#define LOG_KEPT (4 * CTS_KIB)

extern const cts_embedded_t cts_page_files[];

/* The page can load nothing, whatever a text in it may say. */
static const char preamble[] =
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src "
        "'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n";

/* No text can end the script element if it has no '<'. */
static int write_escaped(const char *bytes, size_t size, void *file)
{
    for (size_t i = 0; i < size; ++i) {
        if (bytes[i] == '<') {
            fputs("\\u003c", file);
        } else {
            putc_unlocked(bytes[i], file);
        }
    }
    return 0;
}

static void write_json(FILE *file, const json_t *value)
{
    json_dump_callback(value, write_escaped, file,
                       CTS_JSON_FLAGS | JSON_COMPACT);
}

static void write_page_files(FILE *file, const char *glob)
{
    for (const cts_embedded_t *part = cts_page_files; part->name != NULL;
         ++part) {
        if (cts_matches(glob, part->name)) {
            fputs(part->text, file);
        }
    }
}

void cts_html_begin(FILE *file, const cts_summary_t *summary)
{
    char *verdict = cts_summary_verdict(summary);
    json_t *run =
            json_pack("{sO sO* sO*}", "head", summary->head, "perf",
                      summary->perf, "qualification", summary->qualification);

    fprintf(file, "%s<title>uct-cts: ", preamble);
    cts_write_markup(file, verdict);
    fputs("</title>\n<style>\n", file);
    write_page_files(file, "*.css");
    fputs("</style>\n<header>\n<p>UCT conformance report</p>\n<h1>", file);
    cts_write_markup(file, verdict);
    fputs("</h1>\n", file);
    if (summary->total > 0) {
        char *counts = cts_counts_text(&summary->counts, summary->strict);

        fprintf(file, "<p id=\"counts\">%s</p>", counts);
        free(counts);
    }
    fputs("</header>\n<noscript>The rest of this report is drawn by its "
          "script. results.json holds the same facts.</noscript>\n"
          "<main></main>\n<script type=\"application/json\" id=\"data\">[",
          file);
    write_json(file, run);
    json_decref(run);
    free(verdict);
}

void cts_html_add(FILE *file, const cts_result_t *result, const char *log_file)
{
    json_t *json    = cts_result_to_json(result);
    const char *log = result->log;

    if (strlen(log) > LOG_KEPT) {
        log += strlen(log) - LOG_KEPT;
        while ((*log & 0xc0) == 0x80) {
            ++log; /* To the start of a character */
        }
        cts_json_set_text(json, "log", "[the start is in %s]\n%s",
                          (log_file != NULL) ? log_file : CTS_RESULTS_FILE,
                          log);
    }
    fputs(",\n", file);
    write_json(file, json);
    json_decref(json);
}

void cts_html_end(FILE *file, const json_t *closing)
{
    fputs(",\n", file);
    write_json(file, closing);
    fputs("]</script>\n<script>\n\"use strict\";\n", file);
    write_page_files(file, "*.js");
    fputs("</script>\n</html>\n", file);
}

/*
 * The last screen of a run: what went wrong, what is known to be wrong, and
 * what to do about either.
 */
#include "report/terminal.h"

#include "results/catalog.h"

#define CAUSES_SHOWN    5
#define LINES_OF_CAUSE  3
#define LINES_OF_DEFECT 2

/* Titles, blank lines and the counts of what is left out. */
#define OTHER_LINES 8

static void print_cause(const char *prefix, size_t index, const json_t *cause)
{
    const char *rule   = cts_json_get_text(cause, "rule");
    const char *again  = cts_json_get_text(cause, "again");
    json_int_t not_run = json_integer_value(json_object_get(cause, "not_run"));

    printf("%s%2zu. %s", prefix, index + 1,
           cts_json_get_text(cause, "summary"));
    if (not_run > 0) {
        printf("; %lld more %s not run", not_run,
               (not_run == 1) ? "was" : "were");
    }
    printf("\n%s    %s: %s%s%s\n", prefix,
           json_string_value(
                   json_array_get(json_object_get(cause, "cases"), 0)),
           rule, (rule[0] != '\0') ? ", " : "",
           cts_json_get_text(cause, "reason"));
    if (again[0] != '\0') {
        printf("%s    again: %s\n", prefix, again);
    }
}

/* Gives how many it has shown. */
static size_t print_causes(const char *prefix, const json_t *causes)
{
    size_t count = json_array_size(causes),
           shown = CTS_MIN(count, CAUSES_SHOWN);

    if (count > 0) {
        printf("%s\n%sThe failures have %zu likely cause%s:\n", prefix, prefix,
               count, (count == 1) ? "" : "s; mend the first one first");
    }
    for (size_t i = 0; i < shown; ++i) {
        print_cause(prefix, i, json_array_get(causes, i));
    }
    if (count > shown) {
        printf("%s    and %zu more, which report.html shows with --output\n",
               prefix, count - shown);
    }
    return shown;
}

static void print_defect(const char *prefix, const char *id,
                         const json_t *defect)
{
    const char *when   = cts_json_get_text(defect, "when");
    const char *remedy = cts_json_get_text(defect, "remedy");

    printf("%s  %s (%s): %s\n%s    ", prefix, id,
           cts_json_get_text(defect, "harm"),
           cts_json_get_text(defect, "summary"), prefix);
    if (when[0] != '\0') {
        printf("Only if %s. ", when);
    }
    puts((remedy[0] != '\0') ? remedy : "No remedy is known.");
}

static void print_defects(const cts_terminal_t *terminal,
                          const cts_tally_t *tally, const char *prefix,
                          size_t room)
{
    size_t harmful  = json_array_size(terminal->harmful),
           shown    = CTS_MIN(harmful, room);
    size_t others   = json_object_size(tally->defect_hits) - shown;
    json_t *defects = cts_catalog_defects();

    if (shown + others > 0) {
        printf("%s\n", prefix);
    }
    if (shown > 0) {
        printf("%sKnown defects of this UCX that can spoil data or crash with "
               "these settings:\n",
               prefix);
    }
    for (size_t i = 0; i < shown; ++i) {
        const char *id =
                json_string_value(json_array_get(terminal->harmful, i));

        print_defect(prefix, id, json_object_get(defects, id));
    }
    if (others > 0) {
        printf("%s%zu %sknown defect%s showed", prefix, others,
               (shown > 0) ? "other " : "", (others == 1) ? "" : "s");
        if (harmful > shown) {
            printf(", %zu as harmful", harmful - shown);
        }
        puts("; see `uct-cts defects --installed`.");
    }
    json_decref(defects);
}

static void print_absent_defects(const cts_terminal_t *terminal,
                                 const cts_tally_t *tally, const char *prefix)
{
    size_t count = 0;
    const char *id;
    json_t *unused;

    json_object_foreach (terminal->defect_passes, id, unused) {
        if (json_object_get(tally->defect_hits, id) == NULL) {
            printf("%s%s%s", (count == 0) ? prefix : "",
                   (count == 0) ? "Listed for this release, but mended in this "
                                  "build, so nothing needs doing: " :
                                  ", ",
                   id);
            ++count;
        }
    }
    if (count > 0) {
        putchar('\n');
    }
}

void cts_print_closing(const cts_terminal_t *terminal, const cts_tally_t *tally,
                       const char *prefix)
{
    size_t used = OTHER_LINES +
                  (LINES_OF_CAUSE * print_causes(prefix, terminal->causes));

    print_defects(terminal, tally, prefix,
                  (CTS_CLOSING_LINES - used) / LINES_OF_DEFECT);
    print_absent_defects(terminal, tally, prefix);
}

#include "report/terminal.h"

#include "model/defects.h"
#include "model/registry.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BLOCKS_ALWAYS 10
#define HOSTS_NAMED   8
#define BAR_WIDTH     30
#define BAR_SECONDS   0.05
#define CLEAR_LINE    "\r\033[K"

static const char *prefix_of(const cts_terminal_t *terminal)
{
    return (terminal->style == CTS_STYLE_TAP) ? "# " : "";
}

static void print_lines(const char *prefix, const char *indent,
                        const char *text)
{
    while (*text != '\0') {
        int length = (int)strcspn(text, "\n");

        printf("%s%s%.*s\n", prefix, indent, length, text);
        text += length + (text[length] == '\n');
    }
}

static void print_one_line(const char *text)
{
    for (; *text != '\0'; ++text) {
        putchar(((*text == '\n') || (*text == '#')) ? ' ' : *text);
    }
}

static void print_title(const cts_result_t *result)
{
    for (const char *c = cts_status_name(result->status); *c != '\0'; ++c) {
        putchar(toupper((unsigned char)*c));
    }
    putchar(' ');
    print_one_line(result->name);
}

void cts_print_failure(const cts_result_t *result, const char *prefix,
                       bool with_log)
{
    const cts_rule_t *rule = cts_rule_find(result->rule);

    fputs(prefix, stdout);
    print_title(result);
    if (rule != NULL) {
        printf("   %s: %s", rule->id, rule->text);
    }
    putchar('\n');
    print_lines(prefix, "  ", result->reason);
    if (result->again[0] != '\0') {
        printf("%s  %s%sagain: %s\n", prefix, result->where,
               (result->where[0] != '\0') ? "    " : "", result->again);
    }
    if ((result->finding[0] != '\0') || (result->facts[0] != '\0')) {
        printf("%s  finding: %s%s%s\n", prefix, result->finding,
               (result->facts[0] != '\0') ? " " : "", result->facts);
    }
    for (size_t i = 0; with_log && (i < result->stack.count); ++i) {
        print_lines(prefix, "  ", result->stack.items[i]);
    }
    if (with_log) {
        print_lines(prefix, "  | ", result->log);
    }
}

static void print_hosts(const char *prefix, const json_t *manifest)
{
    const json_t *hosts = json_object_get(manifest, "hosts");
    json_t *item;
    size_t i;

    json_array_foreach (hosts, i, item) {
        if (i == 0) {
            printf("%s%zu hosts:", prefix, json_array_size(hosts));
        } else if (i == HOSTS_NAMED) {
            printf(" and %zu more\n", json_array_size(hosts) - i);
            break;
        }
        printf(" %s%s", cts_json_get_text(item, "host"),
               (i + 1 < json_array_size(hosts)) ? "," : "\n");
    }
}

void cts_print_notices(const char *prefix, const json_t *notices)
{
    json_t *item;
    size_t i;

    json_array_foreach (notices, i, item) {
        print_lines(prefix, "NOTICE ", json_string_value(item));
    }
}

void cts_print_heading(const char *prefix, const json_t *manifest,
                       size_t planned, uint64_t seed)
{
    const json_t *ucx     = json_object_get(manifest, "ucx");
    const char *emulation = cts_json_get_text(manifest, "emulation");

    printf("%sUCX %s (%s), ", prefix, cts_json_get_text(ucx, "version"),
           cts_json_get_text(ucx, "path"));
    if (planned > 0) {
        printf("%zu case%s, ", planned, (planned == 1) ? "" : "s");
    }
    printf("seed %ju\n", (uintmax_t)seed);
    print_hosts(prefix, manifest);
    cts_print_notices(prefix, json_object_get(manifest, "notices"));
    if (emulation[0] != '\0') {
        printf("%sEMULATED (%s): these results say nothing about hardware\n",
               prefix, emulation);
    }
    fflush(stdout);
}

void cts_terminal_begin(cts_terminal_t *terminal, const json_t *manifest,
                        uint64_t seed)
{
    terminal->started       = cts_now();
    terminal->notices       = json_object_get(manifest, "notices");
    terminal->defect_passes = json_object();
    terminal->findings      = json_object();
    cts_print_heading(prefix_of(terminal), manifest, terminal->planned, seed);
}

static void draw_bar(cts_terminal_t *terminal, const cts_tally_t *tally)
{
    size_t shown  = CTS_MIN(terminal->shown, terminal->planned);
    size_t filled = BAR_WIDTH * shown / CTS_MAX(terminal->planned, 1);

    fputs(CLEAR_LINE "[", stdout);
    for (size_t i = 0; i < BAR_WIDTH; ++i) {
        putchar((i < filled) ? '#' : '.');
    }
    printf("] %zu/%zu, %zu failed", shown, terminal->planned,
           cts_counts_failed(&tally->total, tally->strict));
    terminal->bar_drawn = cts_now();
}

/* What follows the name of a case that gets one line. */
static void print_remark(const cts_result_t *result)
{
    if (result->defects.count > 0) {
        printf("known defect %s: ", result->defects.items[0]);
    } else if (result->rule[0] != '\0') {
        printf("%s: ", result->rule);
    }
    print_one_line(result->reason);
}

static void show_tap(const cts_terminal_t *terminal, const cts_result_t *result,
                     bool red)
{
    cts_status_t status = result->status;

    printf("%sok %zu - ", red ? "not " : "", terminal->shown);
    print_one_line(result->name);
    if (!red && ((status == CTS_SKIP) || (status == CTS_KNOWN))) {
        fputs(" # SKIP ", stdout);
        print_remark(result);
    }
    putchar('\n');
    if (red || (status == CTS_WARN)) {
        cts_print_failure(result, "# ", red);
    }
}

static void note_passed_defects(cts_terminal_t *terminal,
                                const cts_result_t *result)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->defect_count; ++i) {
        const cts_defect_t *defect = registry->defects[i];

        if (!defect->intermittent &&
            cts_defect_is_in(defect, terminal->library) &&
            cts_defect_covers(defect, result->name)) {
            json_object_set_new(terminal->defect_passes, defect->id,
                                json_true());
        }
    }
}

/* A flood of like failures gets one line for each. */
static bool deserves_block(cts_terminal_t *terminal, const cts_result_t *result)
{
    char *key   = cts_format("%s %s", result->rule, result->finding);
    bool is_new = cts_json_count(terminal->findings, key) == 1;

    free(key);
    return (++terminal->red <= BLOCKS_ALWAYS) || is_new || terminal->verbose;
}

void cts_terminal_show(cts_terminal_t *terminal, const cts_tally_t *tally,
                       const cts_result_t *result)
{
    cts_status_t status = result->status;
    bool red            = cts_status_is_red(status, tally->strict);

    ++terminal->shown;
    terminal->lacks_v2_header |= strcmp(result->finding, "v2-header") == 0;
    if (status == CTS_PASS) {
        note_passed_defects(terminal, result);
    }

    if (terminal->style == CTS_STYLE_TAP) {
        show_tap(terminal, result, red);
    } else if (red && deserves_block(terminal, result)) {
        fputs((terminal->style == CTS_STYLE_BAR) ? CLEAR_LINE : "", stdout);
        cts_print_failure(result, "", true);
    } else if (red || (terminal->style == CTS_STYLE_LINES)) {
        fputs((terminal->style == CTS_STYLE_BAR) ? CLEAR_LINE : "", stdout);
        print_title(result);
        if (status != CTS_PASS) {
            fputs("   ", stdout);
            print_remark(result);
        }
        putchar('\n');
    }
    if (result->after_others[0] != '\0') {
        printf("%s%sNOTICE ",
               (terminal->style == CTS_STYLE_BAR) ? CLEAR_LINE : "",
               prefix_of(terminal));
        print_one_line(result->name);
        fputs(" fails only after other cases in the same process; ", stdout);
        print_one_line(result->after_others);
        putchar('\n');
        ++terminal->after_others;
    }
    if ((terminal->style == CTS_STYLE_BAR) &&
        (red || (cts_now() > terminal->bar_drawn + BAR_SECONDS))) {
        draw_bar(terminal, tally);
    }
    fflush(stdout);
}

void cts_terminal_end(cts_terminal_t *terminal, const cts_tally_t *tally,
                      const char *stop)
{
    char *counts       = cts_counts_text(&tally->total, tally->strict);
    const char *prefix = prefix_of(terminal);

    if (terminal->style == CTS_STYLE_BAR) {
        fputs(CLEAR_LINE, stdout);
    } else if ((terminal->style == CTS_STYLE_TAP) && (stop != NULL)) {
        printf("Bail out! %s\n", stop);
    } else if (terminal->style == CTS_STYLE_TAP) {
        printf("1..%zu\n", terminal->shown);
    }
    printf("%s\n", prefix);
    cts_print_table(tally, prefix);
    for (size_t i = 0; i < json_array_size(terminal->notes); ++i) {
        print_lines(prefix, "",
                    json_string_value(json_array_get(terminal->notes, i)));
    }
    if (terminal->shown > CTS_CLOSING_LINES) {
        cts_print_notices(prefix, terminal->notices);
    }
    cts_print_closing(terminal, tally, prefix);
    if (terminal->after_others > 0) {
        printf("%s%zu failed only after other cases in the same process, and "
               "not alone; see the notices above.\n",
               prefix, terminal->after_others);
    }
    if (terminal->lacks_v2_header) {
        printf("%sThe v2 API was not tested: this build has no uct_v2.h. Name "
               "UCX's source tree with -Ducx_source.\n",
               prefix);
    }

    printf("%s\n%s%zu of %zu cases in %.1f s", prefix, prefix,
           CTS_MIN(terminal->shown, terminal->planned), terminal->planned,
           cts_now() - terminal->started);
    printf("%s%s\n", (stop != NULL) ? "; " : "", (stop != NULL) ? stop : "");
    printf("%s%s\n", prefix, counts);
    free(counts);
    json_decref(terminal->findings);
    fflush(stdout);
    json_decref(terminal->defect_passes);
}

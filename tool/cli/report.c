#include "cli.h"

#include "report/render.h"
#include "results/folder.h"

#include <stdlib.h>

static bool for_jenkins;

static int merge(char **folders)
{
    cts_summary_t summary;
    char *counts;
    json_t *note;
    bool is_red;
    size_t i;

    cts_shards_merge(folders, cts_options.output);
    cts_render(cts_options.output, for_jenkins);
    summary = cts_summary_read(cts_options.output);
    json_array_foreach (json_object_get(summary.head, "notes"), i, note) {
        puts(json_string_value(note));
    }
    counts = cts_counts_text(&summary.counts, summary.strict);
    printf("%s\n%s/" CTS_HTML_FILE "\n", counts, cts_options.output);
    is_red = (cts_counts_failed(&summary.counts, summary.strict) > 0) ||
             json_is_false(json_object_get(summary.head, "complete"));
    if (!is_red) {
        cts_counts_require_run(&summary.counts);
    }
    free(counts);
    cts_summary_free(&summary);
    return is_red ? CTS_EXIT_RED : CTS_EXIT_GREEN;
}

static int report(char **operands)
{
    if (cts_options.output != NULL) {
        return merge(operands);
    }
    if (operands[1] != NULL) {
        cts_die("merging shards needs --output");
    }
    cts_render(operands[0], for_jenkins);
    printf("%s/" CTS_HTML_FILE "\n", operands[0]);
    return CTS_EXIT_GREEN;
}

static const cts_option_t report_options[] = {
        {"output", "DIR", "merge the folders of a run's shards into this one",
         cts_set_text, &cts_options.output, 'o'},
        {"jenkins", NULL, "in junit.xml, make each resource a package",
         cts_set_flag, &for_jenkins},
        {0}};

CTS_COMMAND(report,
            .summary  = "Render a folder's reports again, or merge shards",
            .operands = "DIR...", .min_operands = 1,
            .max_operands = CTS_SHARDS_MAX, .options = {report_options},
            .run = report);

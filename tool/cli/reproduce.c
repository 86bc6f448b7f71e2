#include "cli.h"

#include "reproduce/reproduce.h"

#define RUNS_MAX 1000

static unsigned runs = 10;

static void set_runs(const cts_option_t *option, const char *value)
{
    runs = cts_parse_number(option, value, 0, RUNS_MAX);
}

static int reproduce(char **operands)
{
    if (cts_options.output == NULL) {
        cts_die("reproduce needs --output, the folder for its files");
    }
    /* So that a known defect keeps its stack and its log. */
    cts_options.keeps_evidence = true;
    cts_options.one_host       = true;
    cts_reproduce(operands[0], &cts_options, runs);
    cts_pool_resend_signal();
    return CTS_EXIT_GREEN;
}

static const cts_option_t reproduce_options[] = {
        {"output", "DIR", "write the report and the program there",
         cts_set_text, &cts_options.output, 'o'},
        {"runs", "N", "how often to run the defect's case (default: 10)",
         set_runs, NULL},
        {0}};

CTS_COMMAND(reproduce,
            .summary  = "Write a report of a known defect, with a program that "
                        "shows it",
            .operands = "DEFECT", .min_operands = 1, .max_operands = 1,
            .options = {reproduce_options, cts_resource_options,
                        cts_case_options, cts_plugin_options, cts_job_options},
            .run     = reproduce);

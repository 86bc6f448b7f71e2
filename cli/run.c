#include "cli.h"

#include "report/journal.h"
#include "report/manifest.h"
#include "report/terminal.h"
#include "runner/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct outputs {
    cts_tally_t tally;
    cts_terminal_t terminal;
    cts_journal_t *journal;
} outputs_t;

static bool on_verdict(void *arg, size_t index, json_t *result)
{
    outputs_t *outputs = arg;

    if (outputs->journal != NULL) {
        cts_journal_add(outputs->journal, index, result);
    }
    cts_tally_add(&outputs->tally, result);
    cts_terminal_show(&outputs->terminal, &outputs->tally, result);
    return !cts_options.fail_fast ||
           !cts_status_is_red(cts_result_status(result), cts_options.strict);
}

static cts_style_t choose_style(void)
{
    if (cts_options.tap) {
        return CTS_STYLE_TAP;
    }
    return (isatty(STDOUT_FILENO) && !cts_options.verbose &&
            (cts_options.wrap == NULL)) ?
                   CTS_STYLE_BAR :
                   CTS_STYLE_LINES;
}

static int exit_status(const cts_counts_t *total)
{
    if (cts_counts_failed(total, cts_options.strict) > 0) {
        return CTS_EXIT_RED;
    }
    if (cts_counts_passed(total) + total->of[CTS_KNOWN] == 0) {
        cts_die("no case could run: all that were selected are skipped");
    }
    return CTS_EXIT_GREEN;
}

/* A wrapped rank starts through exec, so it must load the plugins again. */
static char *wrap_with_plugins(void)
{
    char *command = cts_format("%s \"$@\"", cts_options.wrap);

    for (size_t i = 0; i < cts_options.plugins.count; ++i) {
        char *path    = cts_shell_quote(cts_options.plugins.items[i]),
             *shorter = command;

        command = cts_format("%s --plugin %s", shorter, path);
        free(shorter);
        free(path);
    }
    if (strlen(command) >= CTS_WRAP_MAX) {
        cts_die("--wrap and the plugins' paths may have %d bytes together",
                CTS_WRAP_MAX - 1);
    }
    return command;
}

static int run(char **operands)
{
    outputs_t outputs = {.tally.strict = cts_options.strict};
    cts_inventory_t *inventory;
    const char *stop = NULL;
    json_t *manifest;
    cts_plan_t plan;

    cts_needs_check_names(&cts_options.required);
    if (cts_options.wrap != NULL) {
        cts_options.wrap = wrap_with_plugins();
    }
    inventory = cts_inventory_take(&cts_options);
    plan      = cts_plan_make(inventory);
    manifest  = cts_manifest(inventory);
    if (cts_options.output != NULL) {
        outputs.journal = cts_journal_open(cts_options.output, manifest,
                                           cts_options.seed);
    }
    outputs.terminal = (cts_terminal_t){.style   = choose_style(),
                                        .planned = plan.count,
                                        .library = &inventory->library};
    cts_terminal_begin(&outputs.terminal, manifest, cts_options.seed);

    if (!cts_run_plan(inventory, &plan, on_verdict, &outputs)) {
        stop = (cts_pool_interrupted() != 0) ? "interrupted" :
                                               "stopped at the first failure";
    }

    if (outputs.journal != NULL) {
        cts_journal_close(outputs.journal, stop == NULL);
    }
    cts_terminal_end(&outputs.terminal, &outputs.tally, stop);
    cts_tally_free(&outputs.tally);
    json_decref(manifest);
    cts_plan_free(&plan);
    cts_inventory_free(inventory);
    cts_pool_resend_signal();
    return exit_status(&outputs.tally.total);
}

static void set_jobs(const cts_option_t *option, const char *value)
{
    cts_options.jobs = cts_parse_number(option, value, 1, CTS_RANKS_MAX);
}

static void set_wrapped_rank(const cts_option_t *option, const char *value)
{
    cts_options.wrapped_rank =
            cts_parse_number(option, value, 0, CTS_RANKS_MAX - 1);
}

static const cts_option_t run_options[] = {
        {"jobs", "N",
         "cases side by side (default: by the cores; 1 on hardware)", set_jobs,
         NULL, 'j'},
        {"require", "NAME,...",
         "capabilities or memory kinds whose absence is red", cts_add_items,
         &cts_options.required},
        {"strict", NULL, "known defects count as failures", cts_set_flag,
         &cts_options.strict},
        {"fail-fast", NULL, "stop at the first red case", cts_set_flag,
         &cts_options.fail_fast},
        {"output", "DIR", "write the results there", cts_set_text,
         &cts_options.output, 'o'},
        {"tap", NULL, "print the Test Anything Protocol", cts_set_flag,
         &cts_options.tap},
        {"wrap", "COMMAND", "start one rank under it, such as 'gdb --args'",
         cts_set_text, &cts_options.wrap},
        {"wrap-rank", "N", "that rank (default: 0)", set_wrapped_rank, NULL},
        {0}};

CTS_COMMAND(run, .summary = "Run the conformance cases",
            .options = {cts_resource_options, cts_case_options,
                        cts_plugin_options, cts_rank_options, run_options},
            .run     = run);

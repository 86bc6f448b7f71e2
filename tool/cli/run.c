#include "cli.h"

#include "runner/host_pairs.h"
#include "runner/rerun.h"
#include "runner/session.h"

#include <stdlib.h>
#include <string.h>

#define RETRIES_MAX 1000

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
    cts_session_t session = {0};
    cts_inventory_t *inventory;
    cts_plan_t plan;

    cts_needs_check_names(&cts_options.required);
    if (cts_options.resume && (cts_options.output == NULL)) {
        cts_die("--resume needs the --output folder of the run");
    }
    if ((cts_options.shard.count > 0) &&
        (cts_options.pairs != CTS_PAIRS_FIRST)) {
        cts_die("--shard and --pairs exclude each other");
    }
    if (cts_options.quiet && cts_options.verbose) {
        cts_die("--quiet and --verbose exclude each other");
    }
    if (cts_options.wrap != NULL) {
        cts_options.wrap = wrap_with_plugins();
    }
    if (cts_options.baseline != NULL) {
        session.baseline =
                cts_baseline_load(cts_options.baseline, &cts_options);
    }
    inventory         = cts_inventory_take(&cts_options);
    plan              = cts_plan_make(inventory);
    session.inventory = inventory;
    session.plan      = &plan;

    if (cts_options.rerun != NULL) {
        cts_rerun_check(&cts_options, &plan);
    }
    cts_host_pairs_spread(inventory, &plan);
    cts_session_open(&session);
    cts_session_run(&session);
    cts_session_finish(&session);
    cts_session_close(&session);

    if (session.baseline != NULL) {
        cts_baseline_free(session.baseline);
    }
    cts_plan_free(&plan);
    cts_inventory_free(inventory);
    cts_pool_resend_signal();
    return cts_session_status(&session);
}

static void set_retries(const cts_option_t *option, const char *value)
{
    cts_options.retries = cts_parse_number(option, value, 0, RETRIES_MAX);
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

static void set_pairs(const cts_option_t *option, const char *value)
{
    if ((strcmp(value, "ring") != 0) && (strcmp(value, "all") != 0)) {
        cts_die("--pairs takes ring or all, not '%s'", value);
    }
    cts_options.pairs =
            (strcmp(value, "ring") == 0) ? CTS_PAIRS_RING : CTS_PAIRS_ALL;
}

static const cts_option_t run_options[] = {
        {"jobs", "N", "cases side by side (default: by the cores; 1 on a card)",
         set_jobs, NULL, 'j'},
        {"cold", NULL, "new processes for each case on a GPU too", cts_set_flag,
         &cts_options.cold},
        {"pairs", "ring|all",
         "under a launcher, repeat the cases on these pairs of hosts",
         set_pairs, NULL},
        {"trial", "GLOB",
         "all trials that match, in place of a sample; repeatable",
         cts_add_item, &cts_options.trials},
        {"require", "NAME,...",
         "capabilities or memory kinds whose absence is red", cts_add_items,
         &cts_options.required},
        {"strict", NULL, "known defects count as failures", cts_set_flag,
         &cts_options.strict},
        {"baseline", "FILE",
         "results.json or failures.csv: only what got worse is red",
         cts_set_text, &cts_options.baseline},
        {"retries", "N", "rerun failures to tell flaky from steady",
         set_retries, NULL},
        {"fail-fast", NULL, "stop at the first red case", cts_set_flag,
         &cts_options.fail_fast},
        {"output", "DIR", "write the results there", cts_set_text,
         &cts_options.output, 'o'},
        {"resume", NULL, "go on with the run that --output holds", cts_set_flag,
         &cts_options.resume},
        {"quiet", NULL, "print only what is red, and the summary", cts_set_flag,
         &cts_options.quiet, 'q'},
        {"tap", NULL, "print the Test Anything Protocol", cts_set_flag,
         &cts_options.tap},
        {"wrap", "COMMAND", "start one rank under it, such as 'gdb --args'",
         cts_set_text, &cts_options.wrap},
        {"wrap-rank", "N", "that rank (default: 0)", set_wrapped_rank, NULL},
        {0}};

CTS_COMMAND(run, .summary = "Run the conformance cases",
            .options = {cts_resource_options, cts_launcher_options,
                        cts_case_options, cts_subset_options,
                        cts_plugin_options, cts_job_options, cts_rank_options,
                        run_options},
            .run     = run);

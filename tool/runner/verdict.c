#include "runner/verdict.h"

#include "model/defects.h"
#include "model/registry.h"
#include "runner/launch.h"
#include "runner/limits.h"
#include "runner/placement.h"
#include "runner/stack.h"
#include "runner/variables.h"

#include <stdlib.h>
#include <string.h>

static void print_option(FILE *text, const char *option, const char *value)
{
    char *quoted;

    if (value != NULL) {
        quoted = cts_shell_quote(value);
        fprintf(text, " %s %s", option, quoted);
        free(quoted);
    }
}

static void print_layout(FILE *text, const cts_options_t *options)
{
    if (options->layout.ranks != 0) {
        fprintf(text, " --ranks %u", options->layout.ranks);
    }
    if (options->layout.per_process != 0) {
        fprintf(text, " --ranks-per-process %u", options->layout.per_process);
    }
    if (options->layout.threads) {
        fputs(" --threads", text);
    }
    if (options->max_ranks != CTS_DEFAULT_MAX_RANKS) {
        fprintf(text, " --max-ranks %u", options->max_ranks);
    }
}

void cts_verdict_print_setup(FILE *text, const cts_options_t *options)
{
    for (size_t i = 0; i < options->settings.count; ++i) {
        print_option(text, "--config", options->settings.items[i]);
    }
    for (size_t i = 0; i < options->plugins.count; ++i) {
        print_option(text, "--plugin", options->plugins.items[i]);
    }
    if (options->rank_memory != 0) {
        fprintf(text, " --rank-memory %u", options->rank_memory);
    }
    if (options->one_host) {
        fputs(" --one-host", text);
    }
    if (options->time_scale != 1) {
        fprintf(text, " --time-scale %g", options->time_scale);
    }
}

static void set_rerun_command(const cts_options_t *options,
                              const cts_entry_t *entry, cts_result_t *result)
{
    const cts_dut_t *dut           = entry->dut;
    const cts_resource_t *resource = &dut->resource;
    const char *device             = (dut->whole != NULL) ?
                                             dut->placements->resource.device :
                                             resource->device;
    char *name =
            cts_format("%s/%s%s", resource->tl, device,
                       cts_name_after(cts_entry_case_name(entry), resource));
    char *devices = (dut->placement_count > 0) ?
                            cts_placement_devices(dut, entry->test_case) :
                    resource->leaves_host ? cts_format("%s", device) :
                                            NULL;
    char *line;
    size_t size;
    FILE *text = open_memstream(&line, &size);

    fprintf(text, "%suct-cts run", cts_variables_prefix());
    print_option(text, "--filter", name);
    fprintf(text, " --seed %ju", (uintmax_t)options->seed);
    print_option(text, "--tier", options->full_tier ? "full" : NULL);
    print_option(text, "--device", devices);
    print_layout(text, options);
    print_option(text, "--peer-device", options->peer_device);
    cts_verdict_print_setup(text, options);
    fclose(text);
    result->again = cts_result_text(result, "%s", line);
    free(line);
    free(name);
    free(devices);
}

void cts_verdict_rerun_all(const cts_options_t *options, cts_result_t *result)
{
    if (result->again[0] == '\0') {
        return;
    }
    result->again =
            cts_result_text(result, "%suct-cts", cts_variables_prefix());
    for (char **word = options->command_line + 1; *word != NULL; ++word) {
        char *quoted = cts_shell_quote(*word);

        result->again = cts_result_text(result, "%s %s", result->again, quoted);
        free(quoted);
    }
}

/* The first finding of the highest weight decides the result. A crash weighs
 * most, because the other findings may be its consequences. A new warning
 * outweighs one that a known defect explains. */
static int weight(cts_status_t status, bool is_known)
{
    if (status < CTS_FAIL) {
        return (2 * (int)status) + ((status == CTS_WARN) && !is_known);
    }
    return (2 * CTS_FAIL) + (status == CTS_CRASH);
}

bool cts_verdict_outweighs(const cts_result_t *result,
                           const cts_result_t *other)
{
    return weight(result->status, result->defects.count > 0) >
           weight(other->status, other->defects.count > 0);
}

/* Whether the case has gone on to a call that the header forbids. */
static bool follows_misuse(const cts_result_t *result,
                           const cts_finding_t *finding)
{
    const cts_rule_t *rule = (result->rules.count > 0) ?
                                     cts_rule_find(result->rules.items[0]) :
                                     NULL;

    return (rule != NULL) && rule->misuse && !result->probe &&
           cts_has_word("execute free", finding->state.phase);
}

static bool only_warns(const cts_result_t *result, const cts_finding_t *finding,
                       bool is_known)
{
    const cts_rule_t *rule = cts_rule_find(finding->state.rule);
    bool gave_up           = (finding->status == CTS_TIMEOUT) &&
                   (strcmp(finding->id, "case-timeout") != 0);

    if ((finding->status < CTS_FAIL) || (finding->status == CTS_BROKEN)) {
        return false;
    }
    return follows_misuse(result, finding) ||
           ((rule != NULL) && (rule->level == CTS_SHOULD) &&
            ((finding->status == CTS_FAIL) || gave_up || is_known ||
             rule->may_crash));
}

static cts_status_t judge(const cts_inventory_t *inventory, const char *name,
                          const cts_job_t *job, const cts_finding_t *finding,
                          cts_result_t *result, bool *is_known)
{
    const cts_defect_t *defect = NULL;

    /* A defect of the UCX on one host may show at a rank on another. */
    for (unsigned p = 0; (defect == NULL) && (p < job->process_count); ++p) {
        defect = cts_defect_match(cts_launch_library(inventory, job, p), name,
                                  finding);
    }
    if (defect != NULL) {
        cts_result_add(result, &result->defects, defect->id);
    }
    *is_known = defect != NULL;
    if (only_warns(result, finding, *is_known)) {
        return CTS_WARN;
    }
    return (defect != NULL) ? CTS_KNOWN : finding->status;
}

static void describe(cts_result_t *result, const cts_finding_t *finding,
                     const char *host)
{
    const cts_rank_state_t *state = &finding->state;
    bool has_phase                = (finding->status == CTS_CRASH) ||
                     (finding->status == CTS_TIMEOUT) ||
                     (strcmp(state->phase, "execute") != 0);

    result->finding = cts_result_text(result, "%s", finding->id);
    result->facts   = cts_result_text(result, "%s", state->facts);
    if (finding->status == CTS_SKIP) {
        result->reason = cts_result_text(result, "%s", finding->message);
        return;
    }
    result->reason = cts_result_text(
            result, "rank %u%s%s%s%s%s%s: %s", state->rank,
            (host[0] != '\0') ? " on " : "", host, has_phase ? ", phase " : "",
            has_phase ? state->phase : "",
            (state->context[0] != '\0') ? ", " : "", state->context,
            finding->message);
    if ((finding->status != CTS_BROKEN) && (state->rule[0] != '\0')) {
        result->rule = cts_result_text(result, "%s", state->rule);
    }
    if (state->file[0] != '\0') {
        result->where =
                cts_result_text(result, "%s:%d", state->file, state->line);
    }
}

static void judge_job(const cts_inventory_t *inventory,
                      const cts_entry_t *entry, const cts_job_t *job,
                      cts_result_t *result)
{
    bool across_hosts      = entry->dut->placement_count > 0;
    cts_finding_t decisive = {.status = CTS_PASS};
    int most               = weight(result->status, true);

    result->probe = job == entry->dut->problem;
    for (size_t i = 0; i < job->finding_count; ++i) {
        cts_finding_t finding = job->findings[i];
        cts_status_t status;
        bool is_known;

        if (finding.status == CTS_CRASH) {
            cts_note_assertion(&finding, job->log, job->log_length);
        }
        status = judge(inventory, cts_entry_case_name(entry), job, &finding,
                       result, &is_known);
        if (weight(status, is_known) > most) {
            most           = weight(status, is_known);
            result->status = status;
            decisive       = finding;
        }
    }
    if ((decisive.status >= CTS_FAIL) && (entry->instance.op != CTS_OP_NONE) &&
        !result->probe && !cts_facts_match("op=*", decisive.state.facts)) {
        cts_facts_set(decisive.state.facts, "op",
                      cts_op_info(entry->instance.op)->name);
    }
    if (decisive.status != CTS_PASS) {
        describe(result, &decisive,
                 across_hosts ? cts_placement_host(inventory->cluster, job,
                                                   decisive.state.rank) :
                                "");
    }
    if (result->status > CTS_SKIP) {
        set_rerun_command(inventory->options, entry, result);
    }
    if ((result->status > CTS_SKIP) && (job->log_length > 0)) {
        char *log = cts_printable(job->log, job->log_length);

        cts_stack_take(
                result, log, decisive.state.rank,
                !across_hosts &&
                        cts_status_is_red(
                                result->status,
                                inventory->options->strict ||
                                        inventory->options->keeps_evidence));
        result->log = cts_result_text(result, "%s", log);
        free(log);
    }
    if (cts_status_is_red(result->status, false) && !job->hides_limits &&
        !result->probe) {
        cts_limits_blame(inventory, job, result);
    }
    if (across_hosts) {
        cts_placement_describe(inventory->cluster, job, result);
    }
    result->seconds = job->seconds;
}

static cts_result_t *new_result(const char *name,
                                const cts_resource_t *resource,
                                const char *area, cts_status_t status)
{
    cts_result_t *result = cts_result_create(name, status);

    result->transport = cts_result_text(result, "%s", resource->tl);
    result->device    = cts_result_text(result, "%s", resource->device);
    result->area      = cts_result_text(result, "%s", area);
    return result;
}

static cts_result_t *result_for(const cts_entry_t *entry, cts_status_t status)
{
    cts_result_t *result = new_result(entry->name, &entry->dut->resource,
                                      entry->test_case->area, status);
    char *rules          = cts_entry_rules(entry);

    CTS_FOR_WORDS (id, rules) {
        cts_result_add(result, &result->rules, id);
    }
    free(rules);
    return result;
}

cts_result_t *cts_verdict(const cts_inventory_t *inventory,
                          const cts_entry_t *entry, const cts_job_t *job)
{
    cts_result_t *result =
            result_for(entry, (job != NULL) ? CTS_PASS : CTS_SKIP);

    if (job != NULL) {
        judge_job(inventory, entry, job, result);
    } else {
        result->finding = cts_result_text(
                result, "%s",
                (entry->skip_id[0] != '\0') ? entry->skip_id : "unmet");
        result->reason = cts_result_text(result, "%s", entry->skip);
    }
    return result;
}

cts_result_t *cts_verdict_lost(const cts_inventory_t *inventory,
                               const cts_entry_t *entry)
{
    cts_result_t *result = result_for(entry, CTS_CRASH);

    result->finding = "run-killed";
    result->reason  = "was running when the run was killed or the host went "
                      "down, and may be the cause";
    set_rerun_command(inventory->options, entry, result);
    return result;
}

void cts_verdict_null_slot(const cts_inventory_t *inventory,
                           const cts_entry_t *entry, cts_result_t *result)
{
    result->status  = CTS_FAIL;
    result->rule    = "IFACE-21";
    result->finding = "null-slot";
    result->reason  = cts_result_text(
             result, "the iface advertises an operation whose slot is NULL: %s",
             entry->dut->resource.null_slots);
    set_rerun_command(inventory->options, entry, result);
}

bool cts_verdict_add_retry(cts_result_t *failure, cts_result_t *retry,
                           unsigned retries)
{
    ++failure->retries;
    failure->flaky = !cts_status_is_red(retry->status, false);
    if (failure->flaky) {
        failure->reason = cts_result_text(
                failure, "%s\nflaky: retry %u gave `%s`", failure->reason,
                failure->retries, cts_status_name(retry->status));
    } else if (failure->retries == retries) {
        failure->reason =
                cts_result_text(failure, "%s\nsteady: it failed all %u times",
                                failure->reason, retries + 1);
    }
    cts_result_free(retry);
    return !failure->flaky && (failure->retries < retries);
}

cts_result_t *cts_verdict_of(const cts_resource_t *resource, const char *area,
                             const char *name, const char *finding)
{
    char *full = cts_format("%s/%s/%s/%s", resource->tl, resource->device, area,
                            name);
    cts_result_t *result = new_result(full, resource, area, CTS_FAIL);

    result->finding = finding;
    free(full);
    return result;
}

cts_result_t *cts_verdict_host_lost(const cts_inventory_t *inventory)
{
    cts_result_t *result = cts_verdict_of(&inventory->duts->resource, "hosts",
                                          "lost", "host-lost");

    result->status = CTS_BROKEN;
    result->reason =
            cts_result_text(result, "%s", cts_pool_loss(inventory->pool));
    return result;
}

cts_result_t *cts_verdict_required(const cts_dut_t *dut, const char *name)
{
    cts_result_t *result =
            cts_verdict_of(&dut->resource, "require", name, "required-missing");

    result->reason =
            cts_result_text(result, "lacks %s, which --require asks for", name);
    return result;
}
